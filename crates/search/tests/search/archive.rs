use std::cell::Cell;
use std::io::Write;
use std::ops::RangeInclusive;

use idlewire_search::{
    Archive, Damaged, MAX_CHUNK_BYTES, MAX_FIELD_BYTES, Progress, Request, Search, Story, encode,
};

use crate::{Random, archive, download, edition, fingerprint, ids, search, story, unindexed};

/// Stories of 300 letters, from 30,000 random words. That compresses no better than prose.
fn stories(count: usize, alphabet: RangeInclusive<char>, word_length: usize, space: &str) -> Vec<Story> {
    let (mut random, alphabet) = (Random(1), Vec::from_iter(alphabet));
    let mut word = |_| -> String {
        (0..=random.below(word_length)).map(|_| alphabet[random.skewed(alphabet.len())]).collect()
    };
    let words: Vec<String> = (0..30_000).map(&mut word).collect();
    let mut text = |letters: usize| -> String {
        let words = std::iter::repeat_with(|| [&words[random.skewed(words.len())], space]);
        words.flatten().flat_map(str::chars).take(letters).collect()
    };
    (0..count)
        .map(|n| story(format!("{:x}", fingerprint(&story(n, "", ""))), &text(60), &text(300)))
        .collect()
}

fn compressed(bytes: &[u8]) -> usize {
    let mut writer = brotli::CompressorWriter::new(Vec::new(), 4096, 5, 22);
    writer.write_all(bytes).unwrap();
    writer.into_inner().len()
}

#[test]
fn one_change_costs_at_most_two_small_chunks_in_any_script() {
    for (alphabet, word_length, space) in [
        ('a'..='z', 11, " "),
        ('ά'..='ώ', 11, " "),
        ('ก'..='ฮ', 8, ""),
        ('一'..='嗀', 3, ""),
        ('가'..='낗', 5, " "),
    ] {
        let all = stories(1500, alphabet, word_length, space);
        let before = archive(&all);
        // The first story of a chunk is the worst to withdraw, since the cut goes with it.
        let first_stories = before
            .manifest()
            .unwrap()
            .chunks
            .iter()
            .scan(0, |next, chunk| Some(std::mem::replace(next, *next + chunk.stories)));
        for place in first_stories.take(5) {
            let mut rest = all.clone();
            let withdrawn = rest.remove(place);
            let built = Cell::new(0);
            let build = |n: usize| {
                built.set(built.get() + 1);
                rest[n].clone()
            };
            let after = encode(&before, rest.len(), |n| &rest[n].id, |n| fingerprint(&rest[n]), build);

            let mut reader = before.clone();
            reader.set_manifest(after.manifest().unwrap().clone());
            let size: usize =
                reader.missing().map(|chunk| compressed(after.chunk_bytes(&chunk.name).unwrap())).sum();
            assert!(size < 80_000, "{size} bytes after withdrawing {}", withdrawn.title);
            assert_eq!(built.get(), reader.missing().map(|chunk| chunk.stories).sum::<usize>());
        }
    }
}

#[test]
fn nothing_is_left_of_a_withdrawn_story() {
    let mut all = stories(1000, 'a'..='z', 11, " ");
    all[400] = story("secret-id", "secretword", "");
    let holds_secret = |served: &Archive| {
        let mut chunks =
            served.manifest().unwrap().chunks.iter().map(|chunk| served.chunk_bytes(&chunk.name).unwrap());
        chunks.any(|bytes| bytes.windows(6).any(|part| part == b"secret"))
    };
    let before = archive(&all);
    assert!(holds_secret(&before));
    assert_eq!(search(&before, "secretwork").suggestion(), Some("secretword"));
    all.remove(400);
    let after = edition(&before, &all);
    assert!(!holds_secret(&after));
    assert_eq!(search(&after, "secretword").total(), 0);
    assert_eq!(search(&after, "secretwork").suggestion(), None);
    assert_ne!(before.manifest().unwrap().edition(), after.manifest().unwrap().edition());
}

#[test]
fn text_that_swells_as_it_is_folded_still_fits() {
    let long = |n: usize| story(n, &format!("{n}{}", "㌖".repeat(1300)), &"ﷺ".repeat(5000));
    let served = archive(&Vec::from_iter((0..40).map(long)));
    assert!(served.manifest().unwrap().chunks.iter().all(|chunk| chunk.bytes <= MAX_CHUNK_BYTES));
    let matches = search(&served, "キロ");
    assert_eq!(matches.total(), 40);
    assert_eq!(matches.stories(0..1)[0].summary, "ﷺ".repeat(MAX_FIELD_BYTES / 3));
}

#[test]
fn a_damaged_chunk_is_refused_and_changes_nothing() {
    let served = archive(&[story(1, "Tide tables, revised", "For the quay")]);
    let name = &served.manifest().unwrap().chunks[0].name;
    let bytes = served.chunk_bytes(name).unwrap();
    let mut reader = Archive::default();
    assert!(!reader.is_complete());
    download(&mut reader, &served, || false);
    for place in 0..bytes.len() {
        let mut flipped = bytes.to_vec();
        flipped[place] ^= 1 << (place % 8);
        assert_eq!(reader.add(name, flipped), Err(Damaged));
        assert_eq!(reader.add(name, bytes[..place].to_vec()), Err(Damaged));
    }
    assert_eq!(reader.add("other", bytes.to_vec()), Ok(()));
    assert_eq!(reader.progress(), Progress { indexed: 0, loaded: 0, total: 1 });
    assert_eq!(reader.add(name, bytes.to_vec()), Ok(()));
    assert!(reader.is_complete());
}

#[test]
fn an_empty_edition_is_complete() {
    let reader = unindexed(&archive(&[]));
    assert!(reader.is_complete());
    assert_eq!(search(&reader, "anything").total(), 0);
}

#[test]
fn a_search_answers_for_the_edition_that_it_began_on() {
    let mut served = archive(&[story("old", "Quay", "")]);
    let mut begun = Search::new(&Request { text: "quay".into(), ..Request::default() }, &served);
    begun.step();
    served = edition(&served, &[story("new", "Quay", "")]);
    assert_eq!(ids(&begun.finish()), ["old"]);
    assert_eq!(ids(&search(&served, "quay")), ["new"]);
}

#[test]
fn a_large_index_survives_editions() {
    let numbered = |n: usize| story(n, &format!("No {n}"), if n % 7 == 3 { "東京" } else { "京東" });
    let mut all: Vec<Story> = (0..70_000).map(numbered).collect();
    let mut served = archive(&all);
    let mut reader = unindexed(&served);
    assert!(search(&reader, "no").was_scanned());
    while reader.index_step() {}

    // Only the segments that change lose their index.
    for (withdrawn, least_indexed) in [(40_000..40_001, 35_000), (100..25_000, 30_000)] {
        all.drain(withdrawn);
        served = edition(&served, &all);
        download(&mut reader, &served, || true);
        assert!(reader.progress().indexed >= least_indexed, "{reader:?}");
        let expected = all.iter().filter(|story| story.summary == "東京" && story.title.contains("99"));
        let expected: Vec<Story> = expected.cloned().collect();
        let request = Request { text: "東京 99 o".into(), ..Request::default() };
        for archive in [&served, &reader] {
            assert_eq!(Search::new(&request, archive).finish().stories(0..usize::MAX), expected);
        }
        while reader.index_step() {}
        assert!(!search(&reader, "no").was_scanned());
    }
}
