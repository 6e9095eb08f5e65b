use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::archive::{Damaged, FIRST_CHUNK_BYTES, encode};
use super::fold::fold;
use super::*;
use crate::card::Card;

fn card(n: usize, title: String, summary: String) -> Card<'static> {
    Card {
        id: format!("s{n}").into(),
        title: title.into(),
        summary: summary.into(),
        section: "World news".into(),
        date: if n.is_multiple_of(2) { "1 Jan 2027" } else { "" }.into(),
        language: "en".into(),
    }
}

/// Enough stories for several chunks, with a few common words and a long tail of rare ones.
fn long_archive() -> Vec<Card<'static>> {
    let word = |n: usize| format!("W{:x}é", n.wrapping_mul(2_654_435_761) % (1 << (4 + n % 19)));
    let text =
        |n: usize, words: usize| (0..words).map(|k| word(n * 31 + k * 7)).collect::<Vec<_>>().join(" ");
    (0..9_000).map(|n| card(n, text(n, 6), text(n + 100_000, 24))).collect()
}

fn load(cards: &[Card]) -> (Archive, Index) {
    let (mut archive, mut index) = (Archive::default(), Index::default());
    encode(cards.iter().cloned()).1.into_iter().for_each(|chunk| archive.add(chunk).unwrap());
    while index.step(&archive) {}
    (archive, index)
}

/// The match rule, word for word.
fn expected(cards: &[Card], text: &str) -> Vec<usize> {
    let matches = |card: &Card| {
        let fields = [fold(&card.title), fold(&card.summary)];
        fold(text).split_whitespace().all(|word| fields.iter().any(|field| field.contains(word)))
    };
    (0..cards.len()).filter(|n| matches(&cards[*n])).collect()
}

fn found(text: &str, archive: &Archive, index: &Index) -> Vec<usize> {
    Search::new(Query::new(text), archive, None).finish(archive, index).stories().collect()
}

#[test]
fn case_accents_and_quote_marks_are_ignored() {
    let titles = ["Café “World’s” end", "cafe\u{301}", "ΟΔΟΣ", "İzmir", "東京の天気", "Ёлка"];
    let cards: Vec<_> =
        titles.iter().enumerate().map(|(n, title)| card(n, (*title).into(), "x".into())).collect();
    let (archive, index) = load(&cards);
    for (text, stories) in [
        ("CAFE", &[0, 1][..]),
        ("café", &[0, 1]),
        ("\"world's\"", &[0]),
        ("οδός", &[2]),
        ("izmir", &[3]),
        ("の天", &[4]),
        ("елка", &[5]),
        ("end\u{a0}x  caf", &[0]),
        ("endx", &[]),
        ("news", &[]),
        ("2027", &[]),
    ] {
        assert_eq!(found(text, &archive, &index), stories, "{text}");
    }
}

#[test]
fn matches_are_marked_in_the_text_as_written() {
    let marked = |query, text| {
        let mut out = String::new();
        Query::new(query).split(text, &mut |piece, is_match| {
            out += &if is_match { format!("[{piece}]") } else { piece.to_owned() };
        });
        out
    };
    assert_eq!(marked("cafe", "Le Cafe\u{301}, le CAFÉ"), "Le [Cafe\u{301}], le [CAFÉ]");
    assert_eq!(marked("ana nan", "bananas"), "b[anana]s");
    assert_eq!(marked("e ’s", "Éve’s eel's"), "[É]ve[’s] eel['s]");
    assert_eq!(marked("е 東", "Её 東東"), "[Е]ё [東東]");
    assert_eq!(marked("하", "한국"), "[한]국");
}

#[test]
fn results_are_right_at_every_stage_of_loading_and_indexing() {
    let cards = long_archive();
    let chunks = encode(cards.iter().cloned()).1;
    assert!(chunks.len() > 2 && chunks[0].len() <= FIRST_CHUNK_BYTES);
    let queries = ["w", "W1e", "ab", "3fe 7", "w2 a1 ce", "zz"].map(|text| (text, expected(&cards, text)));
    let (mut archive, mut index) = (Archive::default(), Index::default());
    for chunk in chunks {
        assert!(!archive.is_complete());
        archive.add(chunk).unwrap();
        for (text, all) in &queries {
            let mut search = Search::new(Query::new(text), &archive, None);
            // The index grows under the search.
            for _ in 0..6 {
                search.step(&archive, &index);
                index.step(&archive);
            }
            let stories: Vec<_> = search.finish(&archive, &index).stories().collect();
            assert_eq!(stories, all[..all.partition_point(|n| *n < archive.stories())], "{text}");
        }
    }
    while index.step(&archive) {}
    assert!(archive.is_complete() && index.stories() == cards.len());
    queries.iter().for_each(|(text, all)| assert_eq!(&found(text, &archive, &index), all, "{text}"));
    (0..cards.len()).for_each(|n| assert_eq!(archive.card(n).as_ref(), Some(&cards[n])));
}

#[test]
fn a_chunk_out_of_turn_cut_short_or_of_another_edition_is_refused() {
    let [ours, theirs] = ["One", "Two"].map(|title: &str| {
        let mut cards = long_archive();
        cards[8_999].id = title.into();
        encode(cards).1
    });
    let mut archive = Archive::default();
    assert_eq!(archive.add(ours[1].clone()), Err(Damaged));
    assert_eq!(archive.add(b"<html>Sign in to the Wi-Fi".to_vec()), Err(Damaged));
    archive.add(ours[0].clone()).unwrap();
    assert_eq!(archive.add(theirs[1].clone()), Err(Damaged));
    assert_eq!(archive.add(ours[1][..ours[1].len() - 1].to_vec()), Err(Damaged));
    assert_eq!(archive.add(ours[1].clone()), Ok(()));
}

#[test]
fn an_empty_archive_is_complete_and_matches_nothing() {
    let (archive, index) = load(&[]);
    assert!(archive.is_complete());
    assert_eq!(found("a", &archive, &index), [0; 0]);
}

fn cards() -> impl Strategy<Value = Vec<Card<'static>>> {
    let text = || prop::collection::vec("[abAÉé'’ж\u{301}]{1,4}", 0..6).prop_map(|words| words.join(" "));
    prop::collection::vec((text(), text()), 0..80).prop_map(|texts| {
        texts.into_iter().enumerate().map(|(n, (title, summary))| card(n, title, summary)).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_key_finds_what_the_rule_says(cards in cards(), keys in "[abeЖ\" <]{1,12}", is_indexed: bool) {
        let (archive, index) = load(&cards);
        let index = if is_indexed { index } else { Index::default() };
        let (mut text, mut last) = (String::new(), None);
        for key in keys.chars() {
            if key == '<' { text.pop(); } else { text.push(key); }
            let matches = Search::new(Query::new(&text), &archive, last.as_ref()).finish(&archive, &index);
            prop_assert_eq!(matches.stories().collect::<Vec<_>>(), expected(&cards, &text));
            prop_assert_eq!(matches.count(), matches.stories().count());
            last = Some(matches);
        }
    }

    #[test]
    fn a_damaged_chunk_is_refused_or_harmless(cards in cards(), seeds in prop::collection::vec(any::<[u16; 4]>(), 40)) {
        let clean = encode(cards).1.remove(0);
        for [first, second, value, cut] in seeds {
            let mut bytes = clean.clone();
            // Half of the damage lands in the header, where it matters most.
            bytes[usize::from(first) % clean.len().min(40)] ^= (value as u8) * u8::from(cut % 2 == 0);
            bytes[usize::from(second) % clean.len()] = (value >> 8) as u8;
            bytes.truncate(if cut % 8 == 1 { usize::from(cut) % clean.len() } else { clean.len() });
            let (mut archive, mut index) = (Archive::default(), Index::default());
            let added = archive.add(bytes);
            prop_assert_eq!(added.is_ok(), archive.chunks() == 1);
            while index.step(&archive) {}
            prop_assert_eq!(index.stories(), archive.stories());
            for story in found("a \"", &archive, &index) {
                prop_assert!(story < archive.stories());
                archive.card(story);
            }
        }
    }
}
