//! The scheduler model, as `idlewire model`.

use std::io::Write;

use idlewire_app::model::{Link, Preset, Run};
use idlewire_leptos::timeline::{Key, Span, ms};
use serde_json::{Value, json};

const BAR_COLUMNS: f64 = 48.0;

/// Prints the timeline of a preset, or of the scenario in a `/model` address or its query.
pub fn print(scenario: &str, json: bool, out: &mut dyn Write) -> anyhow::Result<()> {
    let scenario = match scenario.split_once('?') {
        Some((_, query)) => Link::parse(query)?.scenario,
        None if scenario.contains('=') => Link::parse(scenario)?.scenario,
        None => Preset::named(scenario)?.scenario(),
    };
    let mut run = scenario.run()?;
    run.keys.sort_by(|a, b| a.at.total_cmp(&b.at));
    if json { writeln!(out, "{}", to_json(&run)) } else { write_table(&run, out) }?;
    Ok(())
}

fn to_json(run: &Run) -> Value {
    let time = |time: f64| if time.fract() == 0.0 { json!(time as u64) } else { json!(time) };
    let span = |span: &Span| json!({"name": span.name, "lane": span.kind.name(), "start": time(span.start), "end": time(span.end)});
    let input =
        |key: &Key| json!({"at": time(key.at), "delay": time(key.delay), "latency": key.latency.map(time)});
    let figures = run.figures();
    json!({
        "spans": run.spans.iter().map(span).collect::<Value>(),
        "inputs": run.keys.iter().map(input).collect::<Value>(),
        "long_tasks": figures.long_tasks,
        "frames": figures.frames,
    })
}

fn write_table(run: &Run, out: &mut dyn Write) -> std::io::Result<()> {
    let names = run.spans.iter().map(|span| span.name.len()).fold("name".len(), usize::max);
    let column = |time: f64| (time / run.end() * BAR_COLUMNS).round() as usize;
    writeln!(out, "{:>8} {:>8}  {:names$}  lane", "start", "end", "name")?;
    for span in &run.spans {
        let (start, end, name, lane) = (ms(span.start), ms(span.end), &span.name, span.kind.name());
        let indent = " ".repeat(column(span.start));
        let bar = "█".repeat((column(span.end) - indent.len()).max(1));
        let long = if span.is_long() { " long" } else { "" };
        let overdue = if span.promoted { " overdue" } else { "" };
        writeln!(out, "{start:>8} {end:>8}  {name:names$}  {lane:13}  {indent}{bar}{long}{overdue}")?;
    }
    if !run.keys.is_empty() {
        writeln!(out, "\n{:>8} {:>8} {:>8}", "key", "delay", "latency")?;
    }
    for key in &run.keys {
        writeln!(
            out,
            "{:>8} {:>8} {:>8}",
            ms(key.at),
            ms(key.delay),
            key.latency.map(ms).unwrap_or_default()
        )?;
    }
    let figures = run.figures();
    writeln!(out, "\nLong tasks: {}. Frames: {}. Times are in ms.", figures.long_tasks, figures.frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(scenario: &str, json: bool) -> anyhow::Result<String> {
        let mut out = Vec::new();
        print(scenario, json, &mut out)?;
        Ok(String::from_utf8(out)?)
    }

    #[test]
    fn json_lists_spans_and_inputs_in_order_of_time() {
        let run: Value = serde_json::from_str(&printed("keys=90,30.5", true).unwrap()).unwrap();
        assert_eq!(
            run["spans"][0],
            json!({"name": "search", "lane": "user-visible", "start": 0, "end": 240})
        );
        assert_eq!(
            run["inputs"],
            json!([{"at": 30.5, "delay": 209.5, "latency": 219.5}, {"at": 90, "delay": 160, "latency": 170}])
        );
    }

    #[test]
    fn the_table_draws_each_span_to_scale() {
        let table = printed("priority-order", false).unwrap();
        let row =
            format!("      10       40  product-list  user-visible   {}{}", " ".repeat(8), "█".repeat(24));
        assert_eq!(table.lines().nth(2), Some(&*row));
    }

    #[test]
    fn a_pasted_address_prints_its_scenario() {
        let pasted = printed("http://127.0.0.1:3000/model?scenario=search-unsliced&slice=40&step=3", false);
        assert_eq!(pasted.unwrap(), printed("search-sliced-40", false).unwrap());
    }

    #[test]
    fn an_unknown_name_is_answered_with_the_known_ones() {
        assert!(printed("serach", true).unwrap_err().to_string().contains("starvation-deadline"));
    }
}
