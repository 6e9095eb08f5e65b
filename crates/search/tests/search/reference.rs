//! The match rule and the ranking, written plainly for the few characters in `PIECES`.

use idlewire_search::{Request, Sort, Story};

/// What the property tests make stories and queries of.
pub const PIECES: &[&str] = &[
    "a", "a", "b", "b", "ab", "A", "é", "e", "ß", "s", "1", "2", "+", " ", " ", " ", " ", "-", "–", ".", ",",
    "(", "’", "\u{ad}", "東", "京", "バ", "ハ", "ข", "้", "。",
];

fn is_spaceless(letter: char) -> bool {
    "東京バハข้".contains(letter)
}

fn is_punctuation(letter: char) -> bool {
    " -.,('。".contains(letter)
}

/// A folded letter, and whether a word starts at it for ranking.
type Letters = Vec<(char, bool)>;

fn fold(text: &str) -> Letters {
    let plain = [("é", "e"), ("ß", "ss"), ("–", "-"), ("’", "'"), ("\u{ad}", "")];
    let text = plain.iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to));
    let (mut letters, mut gap) = (Letters::new(), String::new());
    for letter in text.chars() {
        if is_punctuation(letter) {
            gap.push(letter);
            continue;
        }
        let gap = std::mem::take(&mut gap);
        let Some(&(before, _)) = letters.last() else {
            letters.push((letter, true));
            continue;
        };
        let is_number = before.is_ascii_digit() && letter.is_ascii_digit();
        let (kept, is_break) = if gap.contains(' ') {
            (" ".into(), true)
        } else if is_spaceless(before) || is_spaceless(letter) {
            (if gap == "." || gap.chars().all(|mark| mark == '-') { "" } else { " " }.into(), true)
        } else if is_number {
            (gap.clone(), gap.chars().count() > 1 || gap == "-" || gap == "'")
        } else {
            (gap.replace(['-', '.'], ""), !gap.is_empty() && gap != ".")
        };
        letters.extend(kept.chars().chain([letter]).map(|letter| (letter, is_break)));
    }
    letters
}

/// Quotes must stand apart from letters.
fn terms(query: &str) -> Vec<Vec<char>> {
    let parts = query.split('"').enumerate();
    let terms = parts.flat_map(|(n, part)| if n % 2 == 1 { vec![part] } else { part.split(' ').collect() });
    let letters = |term| fold(term).into_iter().map(|(letter, _)| letter).collect::<Vec<_>>();
    terms.map(letters).filter(|term| !term.is_empty()).collect()
}

/// For each place where `term` occurs, whether it starts a word and whether it ends one.
fn places(term: &[char], text: &Letters) -> Vec<(bool, bool)> {
    let is_boundary = |at: usize| text.get(at).is_none_or(|(_, is_start)| *is_start);
    let is_at = |at: &usize| text[*at..].iter().map(|(letter, _)| letter).take(term.len()).eq(term);
    (0..text.len()).filter(is_at).map(|at| (is_boundary(at), is_boundary(at + term.len()))).collect()
}

pub fn tier(query: &str, story: &Story) -> Option<usize> {
    let (title, summary) = (fold(&story.title), fold(&story.summary));
    let terms = terms(query);
    let all = |fields: &[&Letters], fits: fn((bool, bool)) -> bool| {
        terms.iter().all(|term| fields.iter().any(|field| places(term, field).into_iter().any(fits)))
    };
    let tiers = [
        all(&[&title], |(starts, ends)| starts && ends),
        all(&[&title, &summary], |(starts, ends)| starts && ends),
        all(&[&title], |(starts, _)| starts),
        all(&[&title, &summary], |(starts, _)| starts),
        all(&[&title, &summary], |_| true),
    ];
    tiers.iter().position(|holds| *holds)
}

pub fn matches(request: &Request, stories: &[Story]) -> Vec<Story> {
    let is_wanted = |story: &&Story| request.section.as_ref().is_none_or(|section| story.section == *section);
    let ranked = |story: &Story| Some((tier(&request.text, story)?, story.clone()));
    let mut found: Vec<_> = stories.iter().filter(is_wanted).filter_map(ranked).collect();
    if request.sort == Sort::Best {
        found.sort_by_key(|(tier, _)| *tier);
    }
    found.into_iter().map(|(_, story)| story).collect()
}
