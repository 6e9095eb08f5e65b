//! Which way a story or a page reads.

/// The language of the site's own words, and of a site whose feeds name none.
pub const ENGLISH: &str = "en";

const RIGHT_TO_LEFT: [&str; 12] = ["ar", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "ug", "ur", "yi"];

/// The `lang` and `dir` of a page.
#[derive(Clone, Debug)]
pub struct Language {
    pub tag: String,
    pub direction: &'static str,
}

impl Language {
    pub fn new(tag: &str, text: &str) -> Self {
        Self { tag: tag.to_owned(), direction: direction(tag, text) }
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::new(ENGLISH, "")
    }
}

/// The value for `dir`. The BCP 47 tag decides, or most of `text` where the tag is missing or a publishing
/// tool's default. `dir="auto"` would go by the first letter, and so turn a Hebrew story that starts "BBC:"
/// around.
pub fn direction(language: &str, text: &str) -> &'static str {
    let is_named = language
        .split('-')
        .next()
        .is_some_and(|language| RIGHT_TO_LEFT.iter().any(|known| known.eq_ignore_ascii_case(language)));
    let weight = |letter| match letter {
        '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => 1,
        'A'..='Z' | 'a'..='z' | '\u{c0}'..='\u{1fff}' | '\u{3040}'..='\u{d7ff}' => -1,
        _ => 0,
    };
    let is_named = is_named && !language.contains("-Latn");
    if is_named || text.chars().map(weight).sum::<i32>() > 0 { "rtl" } else { "ltr" }
}

#[test]
fn the_language_decides_and_else_most_of_the_text() {
    for (language, text, expected) in [
        ("he-IL", "BBC World Service: כן", "rtl"),
        ("ur-Latn", "Aaj ki khabar", "ltr"),
        ("", "BBC: גשם ראשון בצפון", "rtl"),
        ("en-US", "BBC: أمطار في الشمال", "rtl"),
        ("en", "שלום means peace", "ltr"),
        ("", "2027", "ltr"),
    ] {
        assert_eq!(direction(language, text), expected, "{language} {text}");
    }
}
