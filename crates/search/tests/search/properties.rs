use std::cmp::Reverse;

use idlewire_search::{Archive, Query, Request, Search, Sort, Story};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::reference::{self, PIECES};
use crate::{Random, archive, download, edition, ids, search, story, unindexed};

const SECTIONS: &[&str] = &["", "Sport", "World"];

fn text(pieces: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..pieces).prop_map(|pieces| pieces.concat())
}

fn query() -> impl Strategy<Value = String> {
    let part = prop_oneof![3 => text(4), 1 => text(6).prop_map(|phrase| format!("\"{phrase}\""))];
    vec(part, 1..3).prop_map(|parts| parts.join(" "))
}

fn request() -> impl Strategy<Value = Request> {
    let section = proptest::option::weighted(0.3, select(SECTIONS).prop_map(String::from));
    (query(), select(&[Sort::Best, Sort::Best, Sort::Newest]), section)
        .prop_map(|(text, sort, section)| Request { text, sort, section })
}

/// Its long id makes a chunk of every few stories.
fn large_story() -> impl Strategy<Value = Story> {
    (any::<u64>(), text(12), text(30), select(SECTIONS)).prop_map(|(id, title, summary, section)| Story {
        section: section.into(),
        ..story(format!("{id:4000}"), &title, &summary)
    })
}

fn loaded_stories(reader: &Archive, stories: &[Story]) -> Vec<Story> {
    let mut rest = stories.iter().cloned();
    let mut loaded = Vec::new();
    for chunk in &reader.manifest().unwrap().chunks {
        let own: Vec<Story> = rest.by_ref().take(chunk.stories).collect();
        loaded.extend(own.into_iter().filter(|_| !reader.missing().any(|missing| missing == chunk)));
    }
    loaded
}

fn check(archive: &Archive, stories: &[Story], request: &Request) -> Result<(), TestCaseError> {
    let matches = Search::new(request, archive).finish();
    let expected = reference::matches(request, stories);
    let brief = |stories: &[Story]| {
        Vec::from_iter(stories.iter().map(|story| (story.title.clone(), story.summary.clone())))
    };
    prop_assert_eq!(brief(&matches.stories(0..usize::MAX)), brief(&expected), "{:?}", request);
    prop_assert_eq!(matches.total(), expected.len());
    prop_assert!(matches.stories(3..9) == Vec::from_iter(expected.iter().skip(3).take(6).cloned()));

    let anywhere = reference::matches(&Request { section: None, ..request.clone() }, stories);
    let count = |section: &str| anywhere.iter().filter(|story| story.section == section).count();
    let mut sections: Vec<&str> =
        SECTIONS[1..].iter().copied().filter(|section| count(section) > 0).collect();
    sections.sort_by_key(|section| Reverse(count(section)));
    prop_assert_eq!(matches.sections(), sections);

    if let Some(text) = matches.suggestion() {
        prop_assert!(anywhere.is_empty());
        let suggested = Request { text: text.into(), ..request.clone() };
        prop_assert!(!reference::matches(&suggested, stories).is_empty());
    }
    let afresh = Search::new(request, &crate::archive(stories)).finish();
    prop_assert_eq!(matches.suggestion(), afresh.suggestion());
    Ok(())
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn agrees_with_the_reference_at_every_stage_of_every_edition(
        mut stories in vec(large_story(), 0..80),
        rounds in vec((vec((any::<Index>(), 0..2_usize, proptest::option::of(large_story())), 0..4), 0..8, vec(request(), 3)), 1..5),
        seed: u64,
    ) {
        let (mut served, mut reader, mut random) = (Archive::default(), Archive::default(), Random(seed));
        for (edits, index_steps, requests) in rounds {
            for (place, removed, added) in edits {
                let place = place.index(stories.len() + 1);
                stories.splice(place..stories.len().min(place + removed), added);
            }
            served = edition(&served, &stories);
            let afresh = archive(&stories);
            prop_assert_eq!(served.manifest(), afresh.manifest());
            download(&mut reader, &served, || random.below(4) > 0);
            (0..index_steps).for_each(|_| _ = reader.index_step());
            let loaded = loaded_stories(&reader, &stories);
            prop_assert_eq!(reader.progress().loaded, loaded.len());
            prop_assert_eq!(reader.is_complete(), loaded.len() == stories.len());
            for request in &requests {
                check(&served, &stories, request)?;
                check(&reader, &loaded, request)?;
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn ranks_any_part_of_a_story_as_the_reference_does(
        fields in vec((text(10), text(20)), 1..12),
        parts in vec((any::<Index>(), 1..7_usize, any::<bool>()), 1..3),
    ) {
        let stories: Vec<Story> = fields.iter().enumerate().map(|(n, (title, summary))| story(n, title, summary)).collect();
        let letters: Vec<char> = format!("{} {}", fields[0].0, fields[0].1).chars().collect();
        let part = |(start, length, is_phrase): &(Index, usize, bool)| {
            let part: String = letters[start.index(letters.len())..].iter().take(*length).collect();
            if *is_phrase { format!("\"{part}\" ") } else { part + " " }
        };
        let request = Request { text: parts.iter().map(part).collect(), ..Request::default() };
        let served = archive(&stories);
        check(&served, &stories, &request)?;
        check(&unindexed(&served), &stories, &request)?;
    }

    #[test]
    fn marks_a_text_if_and_only_if_it_holds_the_phrase(title in text(20), phrase in text(4)) {
        let text = format!("\"{phrase}");
        let query = Query::new(&text);
        let marks = query.highlight(&title);
        let holds = |title: &str| reference::tier(&text, &story(0, title, "")).is_some();
        prop_assert_eq!(!marks.is_empty(), !query.is_blank() && holds(&title));
        prop_assert!(marks.iter().all(|mark| holds(&title[mark.clone()])));
        prop_assert!(marks.windows(2).all(|pair| pair[0].end < pair[1].start));
    }

    #[test]
    fn any_text_comes_back_as_it_was_and_finds_itself(
        fields in vec(vec(prop_oneof![any::<char>(), select(Vec::from_iter("ﷺ㍿ำ…´ ุ่\u{3099}ｶﾞİ.\n".chars()))], 0..12), 6),
        revision: u32,
    ) {
        let [id, title, summary, section, date, language] = std::array::from_fn(|n| String::from_iter(&fields[n]));
        let stories = [Story { id, title, summary, section, date, language, revision }];
        let (served, Story { id, title, summary, .. }) = (archive(&stories), &stories[0]);
        prop_assert_eq!(search(&served, "").stories(0..9), &stories);
        prop_assert_eq!(ids(&search(&served, title)), [&**id]);
        prop_assert_eq!(ids(&search(&unindexed(&served), title)), [&**id]);
        search(&served, &format!("{title}x {summary}qq"));
        prop_assert!(Query::new(title).highlight(summary).into_iter().all(|mark| summary.get(mark).is_some()));
    }
}
