//! Removes the differences between characters that a search ignores.

use std::ops::Range;
use std::sync::OnceLock;

use icu_normalizer::DecomposingNormalizerBorrowed;
use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;
use icu_properties::props::{
    Dash, DefaultIgnorableCodePoint, GeneralCategory, QuotationMark, TerminalPunctuation,
};
use icu_properties::{CodePointMapData, CodePointSetData};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Space,
    Dash,
    Dot,
    /// Sentence punctuation, brackets and quote marks.
    Punctuation,
    Digit,
    /// A letter or mark of a script that is written without spaces.
    Spaceless,
    /// The mark that makes バ or パ of ハ. It is a part of its letter.
    Voicing,
    /// Any other letter, mark or symbol.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub value: char,
    pub class: Class,
    /// Unicode's canonical combining class, which orders the marks on one letter.
    order: u8,
}

/// Replaces `letters` with those of `text`, each with the bytes that it came from.
pub fn fold(text: &str, letters: &mut Vec<(Letter, Range<usize>)>) {
    letters.clear();
    for (start, written) in text.char_indices() {
        let source = start..start + written.len_utf8();
        if let Some(letter) = single_letter(written) {
            push(letters, letter, source);
            continue;
        }
        let before = letters.len();
        fold_char(written, &mut |letter| push(letters, letter, source.clone()));
        // An accent folds to nothing, and stays with its letter.
        if letters.len() == before
            && let Some((_, last)) = letters.last_mut()
        {
            last.end = source.end;
        }
    }
}

#[inline]
fn push(letters: &mut Vec<(Letter, Range<usize>)>, letter: Letter, source: Range<usize>) {
    let mut place = letters.len();
    letters.push((letter, source));
    while letter.order > 0 && place > 0 && letters[place - 1].0.order > letter.order {
        (letters[place].0, letters[place - 1].0) = (letters[place - 1].0, letter);
        place -= 1;
    }
}

/// Most characters fold to one letter. Those are looked up once, a page of neighbours at a time.
#[inline]
fn single_letter(written: char) -> Option<Letter> {
    const PAGE: usize = 128;
    static PAGES: [OnceLock<Vec<Option<Letter>>>; 0x10000 / PAGE] = [const { OnceLock::new() }; _];
    let (page, place) = (written as usize / PAGE, written as usize % PAGE);
    let look_up = |code: usize| {
        let (mut last, mut count) = (None, 0);
        fold_char(char::from_u32(code as u32)?, &mut |letter| (last, count) = (Some(letter), count + 1));
        last.filter(|_| count == 1)
    };
    PAGES.get(page)?.get_or_init(|| (page * PAGE..(page + 1) * PAGE).map(look_up).collect())[place]
}

/// One character may fold to no letter, or to several.
fn fold_char(written: char, each: &mut dyn FnMut(Letter)) {
    // Typed for an apostrophe, and would decompose to a space and an accent.
    let written = if written == '´' { '\'' } else { written };
    let parts = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter([written].into_iter());
    for part in parts.flat_map(char::to_lowercase).filter(|part| !is_ignored(*part)) {
        match plain_spelling(part) {
            Some(plain) => plain.chars().for_each(|value| each(classify(value))),
            None => each(classify(part)),
        }
    }
}

fn is_ignored(part: char) -> bool {
    match part {
        // The stroke that makes ≠ of =.
        '\u{338}' => false,
        // Tatweel, which only stretches an Arabic word.
        'ـ' => true,
        // The blocks of Latin, Greek, Cyrillic, Hebrew, Arabic and Syriac marks.
        '\u{300}'..='\u{74f}'
        | '\u{870}'..='\u{8ff}'
        | '\u{1ab0}'..='\u{1aff}'
        | '\u{1dc0}'..='\u{1dff}'
        | '\u{fb1e}'..='\u{fe2f}'
            if category(part) == GeneralCategory::NonspacingMark =>
        {
            true
        }
        _ if part.is_control() => !part.is_whitespace(),
        _ => CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(part),
    }
}

/// How a letter that Unicode does not decompose is typed on a keyboard that lacks it.
fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'æ' => "ae",
        'ɓ' | 'ƀ' => "b",
        'đ' | 'ð' | 'ɗ' | 'ɖ' => "d",
        'ə' | 'ǝ' | 'ɛ' => "e",
        'ƒ' => "f",
        'ǥ' => "g",
        'ħ' => "h",
        'ı' | 'ɨ' => "i",
        'ƙ' => "k",
        'ł' => "l",
        'ŋ' | 'ɲ' => "n",
        'ø' | 'ɔ' => "o",
        'œ' => "oe",
        'ß' => "ss",
        'ŧ' => "t",
        'þ' => "th",
        'ʉ' => "u",
        'ƴ' => "y",
        'ƶ' => "z",
        'ς' => "σ",
        'ґ' => "г",
        'ٱ' => "ا",
        'ک' | 'ڪ' => "ك",
        'ة' | 'ۃ' | 'ە' | 'ہ' | 'ھ' => "ه",
        'ى' | 'ی' | 'ے' => "ي",
        '٠'..='٩' | '۰'..='۹' => &"0123456789"[letter as usize % 16..][..1],
        '٪' => "%",
        '٫' => ".",
        '٬' | '،' => ",",
        '⁄' => "/",
        '`' | 'ʹ' | 'ʻ' | 'ʼ' | '′' | '׳' | '״' => "'",
        _ => return None,
    })
}

fn classify(value: char) -> Letter {
    use GeneralCategory::{ClosePunctuation, DecimalNumber, OpenPunctuation};

    let (value, class) = match value {
        '.' | '·' | '・' | '‧' => ('.', Class::Dot),
        '¡' | '¿' => (value, Class::Punctuation),
        '\u{3099}' | '\u{309a}' => (value, Class::Voicing),
        _ if value.is_whitespace() => (' ', Class::Space),
        _ if CodePointSetData::new::<Dash>().contains(value) => ('-', Class::Dash),
        _ if CodePointSetData::new::<QuotationMark>().contains(value) => ('\'', Class::Punctuation),
        _ if CodePointSetData::new::<TerminalPunctuation>().contains(value) => (value, Class::Punctuation),
        _ => match category(value) {
            OpenPunctuation | ClosePunctuation => (value, Class::Punctuation),
            _ if is_spaceless(value) => (value, Class::Spaceless),
            DecimalNumber => (value, Class::Digit),
            _ => (value, Class::Other),
        },
    };
    Letter { value, class, order: CanonicalCombiningClassMapBorrowed::new().get_u8(value) }
}

fn category(value: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(value)
}

/// By block, since Unicode gives marks such as ー no script of their own.
pub fn is_spaceless(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{109f}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{1950}'..='\u{19df}' | '\u{1a20}'..='\u{1aaf}' // Tai
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{312f}' | '\u{31f0}'..='\u{31ff}' // kana, Bopomofo
        | '\u{3400}'..='\u{a4cf}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' // Han, Yi
    )
}

/// Whether it opens or closes a phrase.
pub fn is_double_quote(written: char) -> bool {
    matches!(written, '"' | '＂' | '“'..='‟' | '«' | '»' | '⹂' | '「'..='』' | '｢' | '｣' | '〝'..='〟')
}
