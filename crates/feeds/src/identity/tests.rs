use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use proptest::prelude::*;

use super::{Corpus, Id, Listing};
use crate::{Document, Origin, Story, parse};

/// A corpus with a clock that starts on 1 February 2024, and gains a minute at each reading.
#[derive(Default)]
struct Site {
    corpus: Corpus,
    readings: i64,
}

impl Site {
    fn now(&self) -> DateTime<Utc> {
        "2024-02-01T00:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::minutes(self.readings)
    }

    /// Reads the feed "main" or "section".
    fn read_as(&mut self, key: &str, document: Document) -> Listing {
        self.readings += 1;
        self.corpus.update(key, document, self.now());
        self.corpus.listing(&["main", "section"])
    }

    fn read(&mut self, items: &[impl AsRef<str>]) -> Listing {
        self.read_as("main", rss("", items))
    }
}

fn document(text: &str) -> Document {
    parse(text.as_bytes(), &Origin::default()).unwrap()
}

/// Each item is `guid|title|link|day of January 2024|summary`. A day that is not a number is the whole date.
fn rss(head: &str, items: &[impl AsRef<str>]) -> Document {
    let field = |(name, value): (&str, &str)| match name {
        _ if value.is_empty() => String::new(),
        "link" => format!("<link>https://a.example/{value}</link>"),
        "pubDate" if value.len() <= 2 => format!("<pubDate>2024-01-{value}</pubDate>"),
        _ => format!("<{name}>{value}</{name}>"),
    };
    let names = ["guid", "title", "link", "pubDate", "description"];
    let item = |item: &str| {
        format!("<item>{}</item>", String::from_iter(names.into_iter().zip(item.split('|')).map(field)))
    };
    let items: String = items.iter().map(|text| item(text.as_ref())).collect();
    document(&format!("<rss><channel><title>Courier</title>{head}{items}</channel></rss>"))
}

/// A pulled story's is in brackets.
fn titles(listing: &Listing) -> Vec<String> {
    let title =
        |story: &Arc<Story>| if story.is_pulled { format!("({})", story.title) } else { story.title.clone() };
    listing.stories.iter().map(title).collect()
}

fn ids(listing: &Listing) -> Vec<&str> {
    listing.stories.iter().map(|story| story.id.as_str()).collect()
}

#[test]
fn an_id_does_not_change_between_versions() {
    assert_eq!(ids(&Site::default().read(&["1|Title"])), ["4t5kahzqrwwk"]);
    assert_eq!("4t5kahzqrwwk".parse::<Id>().unwrap().to_string(), "4t5kahzqrwwk");
}

#[test]
fn an_id_survives_an_edited_headline_even_without_a_history() {
    for item in ["1|?", "|?|page", "|?||1", "|?|||Text"] {
        let id = |title| Site::default().read(&[&item.replace('?', title), "|Other"]).stories[0].id.clone();
        assert_eq!(id("Before"), id("After"), "{item}");
    }
}

#[test]
fn an_item_that_changes_is_one_story_with_its_first_id() {
    for (before, after, revision) in [
        ("1|Guilty", "1|Not guilty", 1),
        ("g|Guilty|guilty|1", "g|Not guilty|not-guilty|1|Corrected", 1),
        ("1|Guilty|guilty|1|Verdict", "1|Not guilty|not-guilty|1|Verdict", 1),
        ("|Guilty|guilty|1|Verdict", "|Not guilty|not-guilty|1|Verdict", 1),
        ("p#0|Guilty|page|1|Verdict", "p#1|Not guilty|page|1|Verdict", 1),
        ("x|Not guilty|x|1", "y|Not guilty|y|1", 0),
        ("x|Not guilty|x|soon", "y|Not guilty|y|soon", 0),
        ("x|Not guilty|page|1", "y|Not guilty|page|2", 0),
    ] {
        let mut site = Site::default();
        let (first, second) = (site.read(&[before]), site.read(&[after]));
        assert_eq!((ids(&second), titles(&second)), (ids(&first), vec!["Not guilty".into()]), "{after}");
        assert_eq!(second.stories[0].revision, revision, "{after}");
    }
}

#[test]
fn in_doubt_both_stories_are_kept() {
    let readings: [&[&[&str]]; 9] = [
        // Present together, with one of link, title and summary different.
        &[&[
            "a|Same|a|1|Text",
            "b|Same|b|1|Text",
            "c|Same|a#part|1|Text",
            "d|Same|a|1|Other",
            "e|Other|a|1|Text",
        ]],
        &[&["a|No link||1", "b|No link||1"]],
        // They share a date and an empty summary, or a title and no date.
        &[&["a|One|a|1"], &["b|Two|b|1"]],
        &[&["a|Weather|a"], &["b|Weather|b"]],
        // An item that stayed has the date and the summary too.
        &[
            &["b|Two|b|1|No abstract", "a|One|a|1|No abstract"],
            &["c|Three|c|1|No abstract", "b|Two|b|1|No abstract"],
        ],
        // The first vanished in an earlier reading.
        &[&["a|Update|a|1"], &["b|Other|b|2"], &["c|Update|c|1"]],
        // The guid is a position.
        &[&["item-1|One|a|1"], &["item-1|Two|b|1"]],
        &[&["1|One|a|1|Text", "2|Two|b|1|Text"], &["1|Three|c|1|Text", "2|Four|d|1|Text"]],
        &[&["0|One||1|First"], &["0|Two||1|Second"]],
    ];
    for readings in readings {
        let mut site = Site::default();
        let last = readings.iter().map(|items| site.read(items)).last().unwrap();
        assert_eq!(last.stories.len(), BTreeSet::from_iter(readings.concat()).len(), "{readings:?}");
    }
}

#[test]
fn links_and_guids_that_change_at_each_reading_make_no_new_stories() {
    let mut site = Site::default();
    let mut read =
        |reading| site.read(&Vec::from_iter((1..=20).map(|n| format!("{n}.{reading}|T{n}|{n}?{reading}|3"))));
    let first = read(0);
    for reading in 1..12 {
        assert_eq!(ids(&read(reading)), ids(&first));
    }
}

#[test]
fn copies_in_one_feed_or_in_two_are_one_story_with_the_id_that_was_given_first() {
    let mut site = Site::default();
    let section = |items: &[&str]| rss("<link>https://a.example/section</link>", items);
    let first = site.read_as("section", section(&["s|Wall falls|wall|1|Text"]));
    let both = site.read(&["w#0|Wall falls|wall|1|Text", "w#3|Wall falls|wall|1|Text"]);
    assert_eq!(ids(&both), ids(&first));
    assert_eq!(Vec::from_iter(both.aliases.values()), ids(&first));

    let corrected = site.read_as("section", section(&["s|Wall leans|wall|1|Text"]));
    assert_eq!((ids(&corrected), titles(&corrected)), (ids(&first), vec!["Wall leans".into()]));
    let parted = site.read(&["w#0|Wall leans|wall|1|Text", "w#3|Wall: in pictures|wall|1|Photos"]);
    assert_eq!(titles(&parted), ["Wall leans", "Wall: in pictures"]);
}

#[test]
fn two_stories_that_become_alike_are_merged_and_both_ids_lead_to_it() {
    let mut site = Site::default();
    let first = site.read(&["a|Wall falls|wall|1"]);
    let two = site.read_as("section", rss("", &["b|Wall leans|wall|1"]));
    let merged = site.read(&["a|Wall leans|wall|1"]);
    assert_eq!(ids(&merged), ids(&first));
    assert_eq!(merged.aliases[ids(&two)[1]], ids(&first)[0]);
}

#[test]
fn feeds_with_the_same_name_and_guids_keep_their_stories_apart() {
    let mut site = Site::default();
    site.read(&["1|Ours", "2|Both"]);
    assert_eq!(
        titles(&site.read_as("section", rss("", &["1|Theirs", "2|Both"]))),
        ["Ours", "Both", "Theirs"]
    );
}

#[test]
fn a_story_is_pulled_if_it_leaves_while_newer_than_half_and_returns_with_its_item() {
    let mut site = Site::default();
    let mut read =
        |days: &[u8]| titles(&site.read(&Vec::from_iter(days.iter().map(|n| format!("g{n}x|{n}|{n}|{n}")))));
    read(&[6, 5, 4, 3, 2, 1]);
    assert_eq!(read(&[5, 4, 3, 1]), ["(6)", "5", "4", "3", "2", "1"]);
    assert_eq!(read(&[7, 5, 3]), ["7", "(6)", "5", "(4)", "3", "2", "1"]);
    assert_eq!(read(&[7, 6, 5]), ["7", "6", "5", "(4)", "3", "2", "1"]);
    assert_eq!(read(&[]), ["7", "6", "5", "(4)", "3", "2", "1"]);
}

#[test]
fn a_story_is_pulled_only_when_it_has_left_every_feed() {
    let [new, old] = ["n|New|new|2", "o|Old|old|1"];
    let mut site = Site::default();
    site.read(&[new, old]);
    site.read_as("section", rss("", &[new, old]));
    assert_eq!(titles(&site.read(&[old])), ["New", "Old"]);
    assert_eq!(titles(&site.read_as("section", rss("", &[old]))), ["(New)", "Old"]);
    site.read_as("section", rss("", &[new]));
    assert_eq!(titles(&site.read_as("section", rss("", &["l|Later|later|3"]))), ["Later", "New", "Old"]);
}

#[test]
fn a_tombstone_deletes_a_story_until_its_entry_is_published_again() {
    let mut site = Site::default();
    let mut is_deleted_after = |body: &str| {
        let feed = format!(r#"<feed xmlns:at="http://purl.org/atompub/tombstones/1.0">{body}</feed>"#);
        let listing = site.read_as("main", document(&feed));
        listing.deleted.contains_key(&listing.stories[0].id)
    };
    let entry =
        |day| format!("<entry><id>tag:a</id><title>T</title><updated>2024-01-0{day}</updated></entry>");
    let tombstone = r#"<at:deleted-entry ref="tag:a" when="2024-01-02T00:00:00Z"/>"#;
    assert!(!is_deleted_after(&entry(1)));
    assert!(is_deleted_after(&(entry(1) + tombstone)));
    assert!(is_deleted_after(""));
    assert!(!is_deleted_after(&(entry(3) + tombstone)));
    assert!(is_deleted_after(tombstone));
}

#[test]
fn a_date_that_cannot_be_believed_is_when_the_story_was_first_seen_after_the_first_import() {
    let mut site = Site::default();
    let imported = ["a|Imported|a|2072-01-01", "b|Imported, unread|b|soon", "c|Tonight|c|2024-02-01 23:00"];
    site.read(&imported);
    let all = [&imported[..], &["d|Later|d|2072-01-01", "e|Later, unread|e|soon", "f|No date|f"]].concat();
    site.read(&all);
    let seen = Some(site.now());
    let listing = site.read(&all);
    assert_eq!(
        titles(&listing),
        ["Tonight", "Later", "Later, unread", "Imported", "Imported, unread", "No date"]
    );
    assert_eq!(
        Vec::from_iter(listing.stories[1..].iter().map(|story| story.published)),
        [seen, seen, None, None, None]
    );
}

#[test]
fn a_feed_is_kin_only_to_one_with_its_id_or_most_of_its_items() {
    let (own, home) =
        (r#"<atom:link rel="self" href="https://a.example/feed"/>"#, "<link>https://a.example/</link>");
    let mut site = Site::default();
    site.read_as("main", rss(&[own, home].concat(), &["1|A", "2|B", "3|C", "4|D"]));
    let kinship = |head, items: &[&str]| site.corpus.history("main").unwrap().kinship(&rss(head, items));
    assert_eq!(kinship(own, &["9|Z"]), Some(0));
    assert_eq!(kinship("", &["9|Z", "1|A", "2|B", "3|C"]), Some(3));
    assert_eq!(kinship(home, &["1|A", "2|B"]), None);
    assert_eq!(kinship(home, &["1|W", "2|X", "3|Y", "4|Z"]), None);
}

#[test]
fn only_what_changed_is_new_in_the_listing_and_unsaved() {
    let mut site = Site::default();
    let before = site.read(&["b|B|b|2", "a|A|a|1"]);
    site.corpus.mark_saved();
    let after = site.read(&["c|C|c|3", "b|B|b|2", "a|A|a|1"]);
    assert!(before.stories.iter().zip(&after.stories[1..]).all(|(old, new)| Arc::ptr_eq(old, new)));
    let unsaved = &site.corpus.history("main").unwrap().unsaved().stories;
    assert_eq!(Vec::from_iter(unsaved.iter().map(Id::to_string)), ids(&after)[..1]);
}

#[test]
fn past_the_limit_the_oldest_are_left_out() {
    let mut site = Site { corpus: Corpus::with_limit(3), readings: 0 };
    assert_eq!(titles(&site.read(&["|2||2", "|4||4", "|1||1", "|3||3"])), ["4", "3", "2"]);
    let both = site.read_as("section", rss("", &["|5||5"]));
    assert_eq!((titles(&both).concat(), both.left_out), ("543".into(), 1));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    /// The feed is a window of three that slides over the items, and every reading may edit every headline.
    #[test]
    fn items_stay_apart_and_keep_their_ids_whatever_their_guids_and_links(
        guid in prop::sample::select(vec!["", "shared", "PLACE", "NUMBER."]),
        link in prop::sample::select(vec!["", "live", "NUMBER"]),
        edits in any::<bool>(),
        days in prop::collection::vec(prop::sample::select(vec!["", "1", "2"]), 3..9),
    ) {
        // An undated item whose guid and headline both change has too little left to know it by.
        let edits = edits && !(guid == "PLACE" && days.contains(&""));
        let (mut site, mut given) = (Site::default(), BTreeMap::new());
        for start in 0..days.len() - 2 {
            let items = [0, 1, 2].map(|place| {
                let (n, take) = (start + 2 - place, if edits { start } else { 0 });
                let item = format!("{guid}|Story NUMBER, take {take}|{link}|{}|Text NUMBER", days[n]);
                item.replace("PLACE", &place.to_string()).replace("NUMBER", &n.to_string())
            });
            for story in site.read(&items).stories {
                prop_assert_eq!(&story.id, given.entry(story.summary.clone()).or_insert(story.id.clone()));
            }
            prop_assert_eq!(site.corpus.update("main", rss("", &items), site.now()), None);
        }
        prop_assert_eq!(given.values().collect::<BTreeSet<_>>().len(), days.len());
    }
}
