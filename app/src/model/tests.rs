use idlewire_scheduler::Priority;
use proptest::prelude::*;

use super::link::RESUMES;
use super::run::Choice;
use super::*;
use idlewire_leptos::timeline::{Kind, ms};

fn try_run(query: &str) -> Result<Run, Refusal> {
    Link::parse(query)?.scenario.run()
}

fn run(query: &str) -> Run {
    try_run(query).unwrap()
}

fn preset(name: &str) -> Run {
    Preset::named(name).unwrap().scenario().run().unwrap()
}

fn timeline(run: &Run) -> String {
    let spans = run.spans.iter().map(|span| format!("{} {}-{}", span.name, ms(span.start), ms(span.end)));
    spans.collect::<Vec<_>>().join(", ")
}

fn times(run: &Run, name: &str) -> Vec<(f64, f64)> {
    run.spans.iter().filter(|span| span.name == name).map(|span| (span.start, span.end)).collect()
}

fn delays(run: &Run) -> Vec<f64> {
    run.keys.iter().map(|key| key.delay).collect()
}

#[test]
fn tasks_queued_together_run_by_priority() {
    assert_eq!(timeline(&preset("priority-order")), "hero-image 0-10, product-list 10-40, analytics 40-60");
}

#[test]
fn keys_wait_for_the_whole_of_an_unsliced_search() {
    let run = preset("search-unsliced");
    assert_eq!(
        timeline(&run),
        "search 0-240, handler 240-246, render 246-250, handler 250-256, render 256-260, handler 260-266, \
         render 272-276"
    );
    assert_eq!(delays(&run), [210.0, 160.0, 110.0]);
    assert_eq!(run.keys.iter().filter_map(|key| key.latency).collect::<Vec<_>>(), [220.0, 170.0, 126.0]);
    assert_eq!((run.figures().long_tasks, run.figures().frames), (1, 3));
}

#[test]
fn keys_wait_only_for_the_slice_that_they_land_in() {
    for (name, slices, waits) in
        [("search-sliced-40", 6, [10.0, 0.0, 30.0]), ("search-sliced-16", 15, [2.0, 0.0, 14.0])]
    {
        let run = preset(name);
        assert_eq!(delays(&run), waits);
        assert_eq!(times(&run, "search").len(), slices);
        assert_eq!((run.figures().work_ends, run.figures().long_tasks), (Some(270.0), 0));
    }
    assert!(times(&preset("search-sliced-40"), "search").contains(&(140.0, 180.0)));
}

#[test]
fn a_key_exactly_on_a_boundary_goes_before_the_next_slice() {
    assert_eq!(delays(&preset("key-on-boundary")), [0.0, 39.0]);
    assert_eq!(delays(&run("task=a,user-visible,5&slice=0.1&keys=0.8")), [0.0]);
}

#[test]
fn a_continuation_keeps_its_place_or_takes_turns() {
    let (front, back) = (preset("continuation-front"), preset("continuation-back"));
    assert_eq!(timeline(&front), "A 0-30, A 30-60, A 60-90, B 90-120, B 120-150, B 150-180");
    assert_eq!(timeline(&back), "A 0-30, B 30-60, A 60-90, B 90-120, A 120-150, B 150-180");
}

#[test]
fn urgent_work_and_an_abort_take_effect_at_the_next_boundary() {
    assert_eq!(
        timeline(&preset("abort")),
        "search 0-40, search 40-80, search 80-120, urgent 120-140, search 140-180, handler 180-186, \
         render 186-190"
    );
}

#[test]
fn a_key_does_not_abort_a_task_that_is_yet_to_come() {
    assert_eq!(times(&run("task=a,user-visible,5,at:50,key:abort&keys=10"), "a"), [(50.0, 55.0)]);
}

#[test]
fn background_work_starves_unless_it_has_a_deadline() {
    let (starved, saved) = (preset("starvation"), preset("starvation-deadline"));
    assert_eq!(times(&starved, "banner").last(), Some(&(280.0, 300.0)));
    assert_eq!(times(&starved, "index"), [(300.0, 320.0), (320.0, 340.0), (340.0, 360.0)]);
    assert_eq!(times(&saved, "index"), [(100.0, 120.0), (140.0, 160.0), (180.0, 200.0)]);
    assert!(saved.spans.iter().all(|span| span.promoted == (span.name == "index")));
}

#[test]
fn a_deadline_of_fractions_passes_on_its_tick() {
    let run = run("task=a,user-blocking,1&task=b,background,0.1,at:0.1,deadline:0.2&slice=0.1");
    assert_eq!(times(&run, "b"), [(0.3, 0.4)]);
}

#[test]
fn a_raised_priority_takes_over_at_the_next_yield() {
    let run = preset("priority-change");
    assert_eq!(times(&run, "gallery"), [(60.0, 80.0), (80.0, 100.0)]);
    assert_eq!(run.spans[3].kind, Kind::UserBlocking);
    assert!(run.reason(&run.steps[3]).ends_with("At 50 ms gallery was moved to user-blocking."));
}

#[test]
fn idle_jobs_come_last_and_those_that_must_run_lead() {
    assert!(timeline(&preset("idle")).ends_with("list 50-70, beacon 70-80, prefetch 80-92"));
}

#[test]
fn an_idle_period_of_two_milliseconds_starts_no_job() {
    let job = |key: &str| times(&run(&format!("task=job,idle,1,at:9&keys={key}")), "job");
    assert_eq!((job("7"), job("8")), (vec![(13.0, 14.0)], vec![(20.0, 21.0)]));
}

#[test]
fn with_no_idle_time_the_queue_drains_in_pieces_after_its_timeout() {
    let run = preset("idle-timeout");
    assert_eq!(
        (times(&run, "beacon"), times(&run, "prefetch")),
        (vec![(112.0, 122.0)], vec![(138.0, 150.0)])
    );
    let busy = self::run("task=banner,user-blocking,10,until:3000&task=a,idle,6&task=b,idle,6");
    assert_eq!((times(&busy, "a"), times(&busy, "b")), (vec![(2000.0, 2006.0)], vec![(2016.0, 2022.0)]));
}

#[test]
fn a_job_queued_during_a_drain_does_not_prolong_it() {
    let run =
        run("task=busy,user-visible,10,until:200&task=a,idle,6,deadline:0&task=b,idle,6&task=c,idle,6,at:3");
    assert_eq!((times(&run, "b"), times(&run, "c")), (vec![(16.0, 22.0)], vec![(202.0, 208.0)]));
}

#[test]
fn each_yield_costs_time_and_finishing_does_not() {
    assert_eq!(timeline(&run("task=a,background,25&slice=10&yield=4")), "a 0-10, a 14-24, a 28-33");
    let yields = run("task=a,background,25&slice=10&yield=4").yields;
    assert_eq!(
        yields.iter().map(|span| (span.start, span.end)).collect::<Vec<_>>(),
        [(10.0, 14.0), (24.0, 28.0)]
    );
}

#[test]
fn only_the_last_search_of_a_word_runs_to_its_end() {
    let spent = |run: Run| times(&run, "search").iter().map(|(start, end)| end - start).sum::<f64>();
    assert_eq!(spent(preset("typing")), 80.0 + 48.0 + 64.0 + 120.0);
}

#[test]
fn typing_is_predicted_on_the_callers_clock() {
    let predict = |slice| {
        let keys = predict_typing(240.0, slice, &[9000.0, 9100.0, 9500.0]).unwrap();
        keys.iter().map(|key| (key.at, key.delay)).collect::<Vec<_>>()
    };
    assert_eq!(predict(None), [(9000.0, 0.0), (9100.0, 144.0), (9500.0, 0.0)]);
    assert_eq!(predict(Some(40.0)), [(9000.0, 0.0), (9100.0, 24.0), (9500.0, 0.0)]);
    assert_eq!(predict_typing(240.0, None, &[]), Ok(vec![]));
}

#[test]
fn a_step_shows_what_waited_and_why_it_was_chosen() {
    let run = preset("starvation-deadline");
    let step = &run.steps[6];
    let entries = run.queues(step).into_iter().flat_map(|queue| {
        queue.entries.into_iter().map(move |entry| format!("{}: {} {}", queue.name, entry.text, entry.chosen))
    });
    assert_eq!(
        entries.collect::<Vec<_>>(),
        ["overdue: index, 40 ms left false", "user-blocking: banner, 20 ms left true"]
    );
    assert_eq!(run.headline(step), "Run banner, 120 to 140 ms");
    assert!(run.reason(step).starts_with("Overdue and user-blocking work take turns"));
}

#[test]
fn a_preset_links_by_its_name_and_takes_overrides() {
    for preset in &PRESETS {
        let query = format!("scenario={}", preset.name);
        assert_eq!(Link::parse(&query).unwrap().to_string(), query);
    }
    assert_eq!(run("scenario=search-unsliced&slice=16"), preset("search-sliced-16"));
}

#[test]
fn endless_and_malformed_scenarios_are_refused_with_their_cause() {
    let many_tasks = "task=a,idle,1&".repeat(17);
    let many_keys = format!("keys={}", "1,".repeat(201));
    let long = "&".repeat(9000);
    for (query, cause) in [
        ("slice=0", "without end"),
        ("slice=0.001", "without end"),
        ("task=a,background,0,until:10", "without end"),
        ("task=a,background,5,until:inf", "without end"),
        ("task=a,background,3600000&slice=0.01", "does not end within 20000 steps"),
        ("task=a,background,0", "at least 0.01"),
        ("keys=-1", "from 0 to 3600000"),
        ("yield=NaN", "cost of a yield"),
        ("keys=soon", "\"soon\" is not a number"),
        ("scenario=nope", "Choose from search-unsliced, "),
        ("slise=5", "no setting \"slise\""),
        ("task=a,urgent,5", "no priority \"urgent\""),
        ("task=a", "name,priority,cost"),
        ("task=a%26b,idle,5", "cannot name a task"),
        ("task=a,idle,5,until:9", "idle job"),
        ("task=a,idle,5,soon", "no task option"),
        (&many_tasks, "1 to 16 tasks"),
        (&many_keys, "at most 200 keys"),
        (&long, "8192 bytes"),
    ] {
        let refusal = try_run(query).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{query}: {refusal}");
    }
}

fn time(hundredths: std::ops::Range<u32>) -> impl Strategy<Value = f64> {
    hundredths.prop_map(|time| f64::from(time) / 100.0)
}

fn any_work() -> impl Strategy<Value = Work> {
    let maybe = || prop::option::weighted(0.3, time(0..20_000));
    let class = prop::sample::select(&Class::ALL[..]);
    let follows = (prop::sample::select(&Priority::ALL[..]), prop::sample::select(&OnKey::ALL[..]));
    (class, time(100..8000), time(0..10_000), maybe(), maybe(), maybe(), follows).prop_map(
        |(class, cost, at, deadline, until, change, (priority, on_key))| {
            let work = Work { at, deadline, ..Work::new("", class, cost) };
            let change = change.map(|at| (at, priority));
            if class.is_idle() { work } else { Work { until, change, on_key, ..work } }
        },
    )
}

fn any_scenario() -> impl Strategy<Value = Scenario> {
    let lists = (prop::collection::vec(any_work(), 1..6), prop::collection::vec(time(0..30_000), 0..6));
    let slicing = (prop::option::of(time(100..6000)), prop::sample::select(&RESUMES[..]), time(0..400));
    (lists, slicing, time(0..1000)).prop_map(|((mut work, keys), (slice, resume, yield_cost), handler)| {
        work.iter_mut().zip(0..).for_each(|(work, place): (_, u8)| work.name = format!("task-{place}"));
        Scenario { work, keys, slice, resume, yield_cost, handler }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_link_holds_the_whole_scenario(scenario in any_scenario(), step in 0..9_usize, edited: bool) {
        let link = Link { preset: edited.then_some(&PRESETS[0]), scenario, step };
        prop_assert_eq!(Link::parse(&link.to_string()), Ok(link));
    }

    #[test]
    fn work_is_never_early_lost_or_overlapped(scenario in any_scenario()) {
        let run = scenario.run().unwrap();
        prop_assert!(run.spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        prop_assert!(run.steps.windows(2).all(|pair| pair[0].end == pair[1].start));
        prop_assert!(run.keys.iter().all(|key| key.delay >= 0.0 && key.latency > Some(key.delay)));
        for work in &scenario.work {
            let times = times(&run, &work.name);
            prop_assert!(times.iter().all(|(start, _)| *start >= work.at));
            if work.until.is_none() && work.on_key == OnKey::Nothing {
                prop_assert_eq!(ms(times.iter().map(|(start, end)| end - start).sum()), ms(work.cost));
            }
        }
    }

    #[test]
    fn every_choice_is_among_what_was_shown_waiting(scenario in any_scenario()) {
        let run = scenario.run().unwrap();
        for step in &run.steps {
            let chosen = run.queues(step).iter().flat_map(|queue| &queue.entries).any(|entry| entry.chosen);
            prop_assert_eq!(chosen, step.choice != Choice::Sleep);
        }
    }
}
