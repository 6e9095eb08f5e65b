//! A story's summary: the start of its text, without its headline or its publisher's "Continue reading".

use unicode_segmentation::UnicodeSegmentation;

use super::Text;

/// The longest summary in characters, with its ellipsis.
pub const SUMMARY_CHARS: usize = 300;
/// The longest headline that is made from a story's text.
const MADE_TITLE_CHARS: usize = 80;
const BETWEEN_PARAGRAPHS: &str = " · ";

/// What publishing systems put after an excerpt.
const INVITATIONS: [&str; 11] = [
    "continue reading",
    "keep reading",
    "read more",
    "read the full story",
    "read the full article",
    "read the rest of this entry",
    "to read this article in full, please click here",
    "weiterlesen",
    "lire la suite",
    "leer más",
    "leia mais",
];

/// From the first of `texts` that says more than `title` does.
pub fn under<'a>(title: &str, mut texts: impl Iterator<Item = &'a Text>) -> String {
    let summary = texts.find_map(|text| {
        let mut paragraphs = excerpt(text, title);
        let first = paragraphs.first_mut()?;
        if let Some(rest) = after_sentence(first, title).or(after_sentence(title, first).map(|_| "")) {
            *first = rest.into();
        }
        Some(join(&paragraphs)).filter(|summary| !summary.is_empty())
    });
    summary.unwrap_or_default()
}

/// For an item with no title: its first words as one, and a summary that goes on from there.
pub fn with_made_title<'a>(texts: impl Iterator<Item = &'a Text>) -> Option<(String, String)> {
    let mut paragraphs = texts.map(|text| excerpt(text, "")).find(|paragraphs| !paragraphs.is_empty())?;
    let (title, rest) = cut(&paragraphs[0], MADE_TITLE_CHARS);
    paragraphs[0] = rest.into();
    Some((title, join(&paragraphs)))
}

/// Enough paragraphs to fill a summary after the headline and an invitation that repeats it are gone.
fn excerpt(text: &Text, title: &str) -> Vec<String> {
    let mut paragraphs = text.paragraphs(2 * (SUMMARY_CHARS + title.len()));
    for paragraph in &mut paragraphs {
        paragraph.truncate(without_invitation(paragraph, title).len());
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    // The publisher's own cut.
    if let Some(last) = paragraphs.last_mut()
        && let Some(kept) = last.strip_suffix(" […]").or(last.strip_suffix(" [...]"))
    {
        *last = format!("{}…", kept.trim_end_matches('.'));
    }
    paragraphs
}

fn without_invitation<'a>(paragraph: &'a str, title: &str) -> &'a str {
    let footer = paragraph.rfind("The post ").filter(|&start| {
        [" appeared first on ", " first appeared on "].iter().any(|words| paragraph[start..].contains(words))
    });
    let paragraph = paragraph[..footer.unwrap_or(paragraph.len())].trim_end();
    let lower_case = paragraph.to_ascii_lowercase();
    let kept = INVITATIONS.iter().filter(|words| lower_case.contains(**words)).find_map(|words| {
        let (before, invitation) = paragraph.split_at(lower_case.rfind(words)?);
        let after = bare(&invitation[words.len()..]);
        let is_set_apart = invitation.starts_with(char::is_uppercase) || before.ends_with(['[', '(']);
        let names_a_site =
            (after.starts_with("on ") || after.starts_with("at ")) && after.split(' ').count() <= 5;
        (is_set_apart && (["", "here", bare(title)].contains(&after) || names_a_site)).then_some(before)
    });
    kept.map_or(paragraph, |kept| kept.trim_end_matches([' ', '[', '(', '|', '»', '-', '–', '—']))
}

/// What `text` goes on to say, if it opens with `sentence` and that is not just the start of a longer one.
fn after_sentence<'a>(text: &'a str, sentence: &str) -> Option<&'a str> {
    let core = sentence.trim_end_matches(['.', '…', '!', '?']);
    let (start, rest) = text.split_at_checked(core.len())?;
    let after = rest.trim_start_matches([' ', '.', '…', '!', '?', ':', '|', '-', '–', '—']);
    let gap = &rest[..rest.len() - after.len()];
    let is_whole = after.is_empty() || (gap.ends_with(' ') && gap != " ");
    (is_whole && start.to_lowercase() == core.to_lowercase()).then_some(after)
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

fn join(paragraphs: &[String]) -> String {
    let paragraphs: Vec<_> = paragraphs.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
    cut(&paragraphs.join(BETWEEN_PARAGRAPHS), SUMMARY_CHARS).0
}

/// At most `max_chars` of `text`, with an ellipsis if there is more, and the rest.
fn cut(text: &str, max_chars: usize) -> (String, &str) {
    let mut from_last = text.char_indices().skip(max_chars - 1);
    let (Some((limit, last)), Some(_)) = (from_last.next(), from_last.next()) else {
        return (text.into(), "");
    };
    let space = text[..limit + last.len_utf8()].rfind(' ').filter(|space| *space > limit / 2);
    // Chinese, Japanese and Thai have no spaces to cut at.
    let letter =
        || text.grapheme_indices(true).map(|(start, _)| start).take_while(|start| *start <= limit).last();
    let (kept, rest) = text.split_at(space.or_else(letter).unwrap_or(limit));
    (format!("{}…", kept.trim_end_matches([' ', ',', '.', ';', ':', '·', '…'])), rest.trim_start())
}
