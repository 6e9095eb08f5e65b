use std::collections::HashSet;

use super::section::{HEADLINE_CHARS, SUMMARY_CHARS};
use super::template::Facts;
use super::*;

fn assert_clean(text: &str) {
    assert_eq!(text, text.split_whitespace().collect::<Vec<_>>().join(" "));
    assert!(!text.contains(['{', '}', '|', '_', '"', '\'']), "{text}");
    assert!(!text.contains(char::is_control) && !text.starts_with(char::is_lowercase), "{text}");
}

#[test]
fn a_longer_edition_starts_with_the_shorter_one() {
    let long = collection(900).stories;
    for count in [0, 1, 9, 500] {
        assert_eq!(collection(count).stories, long[..count]);
    }
    assert_eq!(long[0].published.unwrap().to_rfc3339(), "2027-01-01T18:00:00+00:00");
    assert!(long.is_sorted_by(|newer, older| newer.published > older.published));
}

#[test]
fn the_largest_edition_repeats_no_headline_or_id() {
    let stories = collection(MAX_STORIES).stories;
    assert_eq!(stories.iter().map(|s| &s.title).collect::<HashSet<_>>().len(), MAX_STORIES);
    assert_eq!(stories.iter().map(|s| &s.id).collect::<HashSet<_>>().len(), MAX_STORIES);
}

#[test]
fn every_story_is_finished_plain_text() {
    for story in collection(DEFAULT_STORIES).stories {
        assert_eq!(story.id.len(), 12);
        assert!(story.id.bytes().all(|b| matches!(b, b'a'..=b'z' | b'2'..=b'7')));
        assert!(story.summary.chars().count() <= idlewire_feeds::SUMMARY_CHARS);
        let Body::Text(body) = &story.body else { panic!("{} is not text", story.id) };
        assert!((4..=7).contains(&body.split("\n\n").count()), "{body}");
        body.split("\n\n").chain([&*story.title, &*story.summary]).for_each(assert_clean);
    }
}

#[test]
fn the_front_page_shares_its_stories_evenly_among_the_sections() {
    let stories = collection(500).stories;
    for (section, _) in SECTIONS {
        let count = stories.iter().filter(|story| story.section == section).count();
        assert!((62..=63).contains(&count), "{section} has {count}");
    }
}

#[test]
fn no_outline_is_too_long_or_short_to_be_printed() {
    let lexicon = Lexicon::parse(include_str!("text/words.txt"));
    let mut misfits = Vec::new();
    for outline in SECTIONS.iter().flat_map(|(section, text)| Section::parse(section, text).outlines) {
        let headlines = outline.headlines.map(|headline| (headline, HEADLINE_CHARS));
        for (template, limits) in headlines.into_iter().chain([(outline.summary, SUMMARY_CHARS)]) {
            let fits = |facts| limits.contains(&lexicon.fill(template, facts).chars().count());
            if !(0..4).all(|variant| (0..20).any(|seed| fits(Facts { seed, variant }))) {
                misfits.push(template);
            }
        }
    }
    assert!(misfits.is_empty(), "{misfits:#?}");
}

#[test]
fn slots_agree_within_a_story() {
    let lexicon = Lexicon::parse("tree: é, o + lm");
    for seed in 0..8 {
        let text = lexicon.fill("{Tree} {tree} {tree2} {a|b} {c|d}", Facts { seed, variant: 3 });
        assert!(["Élm élm olm b d", "Olm olm élm b d"].contains(&&*text), "{text}");
    }
}

#[test]
fn every_picture_is_a_small_repeatable_svg() {
    for story in collection(2_000).stories {
        let path = story.picture.as_deref().unwrap();
        let name = path.strip_prefix("/pictures/").unwrap().strip_suffix(".svg").unwrap();
        let svg = picture(name).unwrap_or_else(|| panic!("{name} is not drawn"));
        assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>"));
        assert!(svg.len() <= 3_072, "{name} takes {} bytes", svg.len());
        assert_eq!(picture(name), Some(svg));
    }
}

#[test]
fn other_names_have_no_picture() {
    assert_ne!(picture("harbour-1"), picture("harbour-2"));
    for name in ["", "harbour", "harbour-", "harbour-01", "harbour-+1", "harbour-1000", "moat-1"] {
        assert_eq!(picture(name), None, "{name}");
    }
}
