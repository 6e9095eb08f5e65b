use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::{feed, titles};
use crate::feeds::formats::{Origin, parse};
use crate::feeds::ids::Ids;
use crate::feeds::shelf::{Changes, Shelf, collect};

fn merge(shelf: &mut Shelf, ids: &mut Ids, document: &str) -> Changes {
    shelf.merge(parse(document.into(), &Origin::default()).unwrap(), ids, usize::MAX)
}

fn ids_of(shelf: &Shelf) -> Vec<String> {
    shelf.entries.iter().map(|entry| entry.story.id.clone()).collect()
}

fn first_reading(document: &str) -> Vec<String> {
    let mut shelf = Shelf::default();
    merge(&mut shelf, &mut Ids::default(), document);
    ids_of(&shelf)
}

fn rss(items: &[&str]) -> String {
    format!("<rss><channel><item>{}</item></channel></rss>", items.join("</item><item>"))
}

#[test]
fn an_id_does_not_change_between_versions() {
    assert_eq!(first_reading(&feed(&[("1", "Title")])), ["4t5kahzqrwwk"]);
}

#[test]
fn an_id_survives_an_edited_headline_even_without_the_archive() {
    for rest in [
        "<guid>1</guid>",
        "<link>https://a.example/1</link>",
        "<pubDate>2024-01-01</pubDate>",
        "<description>Text</description>",
    ] {
        let id =
            |title| first_reading(&rss(&[&format!("<title>{title}</title>{rest}"), "<title>Other</title>"]));
        assert_eq!(id("Before"), id("After"), "{rest}");
    }
}

#[test]
fn the_archive_keeps_an_id_when_the_feed_is_renamed() {
    let (mut shelf, mut ids) = Default::default();
    merge(&mut shelf, &mut ids, &feed(&[("1", "Title")]));
    let before = ids_of(&shelf);
    merge(&mut shelf, &mut ids, &feed(&[("1", "Edited")]).replace("Courier", "Herald"));
    assert_eq!(ids_of(&shelf), before);
}

#[test]
fn feeds_that_look_alike_share_an_id_only_for_the_same_story() {
    let (mut shelves, mut ids) = (<[Shelf; 2]>::default(), Ids::default());
    merge(&mut shelves[0], &mut ids, &feed(&[("1", "Ours"), ("2", "Both")]));
    merge(&mut shelves[1], &mut ids, &feed(&[("1", "Theirs"), ("2", "Both")]));
    assert_eq!(titles(&collect(shelves.iter(), 10)), ["Ours", "Both", "Theirs"]);
}

#[test]
fn guids_that_number_the_positions_neither_overwrite_nor_double_a_story() {
    let (mut shelf, mut ids) = (Shelf::default(), Ids::default());
    let mut given = BTreeMap::new();
    for newest in 1..5 {
        let items = [(1, newest), (2, newest - 1)].map(|(guid, n)| {
            let link = format!("<link>https://a.example/{n}</link>");
            format!("<guid>{guid}</guid><title>{n}</title><description>Text {n}</description>{link}")
        });
        merge(&mut shelf, &mut ids, &rss(&items.each_ref().map(String::as_str)));
        for story in shelf.entries.iter().map(|entry| &entry.story) {
            assert_eq!(&story.id, given.entry(story.title.clone()).or_insert(story.id.clone()));
        }
    }
    assert_eq!(titles(&collect([&shelf].into_iter(), 9)), ["4", "3", "2", "1", "0"]);
}

#[test]
fn past_the_limit_the_oldest_are_left_out() {
    let items =
        ["2021", "2023", "2020", "2022"].map(|y| format!("<title>{y}</title><pubDate>{y}-01-01</pubDate>"));
    let document = parse(rss(&items.each_ref().map(String::as_str)).into(), &Origin::default()).unwrap();
    let mut shelf = Shelf::default();
    let changes = shelf.merge(document, &mut Ids::default(), 3);
    assert_eq!((changes.written.len(), changes.removed.len()), (3, 1));
    assert_eq!(titles(&collect([&shelf].into_iter(), 9)), ["2023", "2022", "2021"]);
    assert_eq!(titles(&collect([&shelf].into_iter(), 2)), ["2023", "2022"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    /// The feed is a window of three that slides over the items, and every reading edits every headline.
    #[test]
    fn items_that_share_a_guid_or_a_link_stay_apart_and_keep_their_ids(
        shared in prop::sample::select(vec!["", "<guid>1</guid>", "<link>https://a.example/live</link>"]),
        days in prop::collection::vec(prop::option::of(1..4), 3..9),
    ) {
        let (mut shelf, mut ids, mut given) = (Shelf::default(), Ids::default(), BTreeMap::new());
        for start in 0..days.len() - 2 {
            let items = [start + 2, start + 1, start].map(|n| {
                let date = days[n].map(|day| format!("<pubDate>2024-01-0{day}</pubDate>")).unwrap_or_default();
                format!("<title>Take {start}</title><description>Text {n}</description>{date}{shared}")
            });
            let document = rss(&items.each_ref().map(String::as_str));
            prop_assert!(merge(&mut shelf, &mut ids, &document).any);
            prop_assert!(!merge(&mut shelf, &mut ids, &document).any);
            for entry in &shelf.entries {
                prop_assert_eq!(&entry.story.id, given.entry(entry.story.summary.clone()).or_insert(entry.story.id.clone()));
            }
        }
        prop_assert_eq!(shelf.entries.len(), days.len());
        prop_assert_eq!(given.values().collect::<BTreeSet<_>>().len(), days.len());
    }
}
