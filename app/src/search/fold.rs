//! Removes the differences that a search ignores: letter case, accents and the kind of quote mark.

pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    // Runs of plain ASCII are copied whole.
    let mut copied = 0;
    while let Some(offset) = text[copied..].bytes().position(|byte| !byte.is_ascii() || byte == b'\'') {
        let (run, rest) = text[copied..].split_at(offset);
        let Some(letter) = rest.chars().next() else { break };
        folded.push_str(run);
        fold_char(letter, &mut folded);
        copied += offset + letter.len_utf8();
    }
    folded.push_str(&text[copied..]);
    folded.make_ascii_lowercase();
    folded
}

/// One character may fold to none, or to several.
pub fn fold_char(letter: char, folded: &mut String) {
    match letter {
        // Unicode's Quotation_Mark property.
        '\''
        | '«'
        | '»'
        | '‘'..='‟'
        | '‹'
        | '›'
        | '⹂'
        | '「'..='』'
        | '〝'..='〟'
        | '﹁'..='﹄'
        | '＂'
        | '＇'
        | '｢'
        | '｣' => folded.push('"'),
        // Han characters have no case or accents, and are too many to look up.
        '\u{3400}'..='\u{9fff}' => folded.push(letter),
        'ς' => folded.push('σ'),
        _ => lower_and_strip_marks(letter, folded),
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn lower_and_strip_marks(letter: char, folded: &mut String) {
    use unicode_normalization::UnicodeNormalization;
    use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

    let parts = letter.to_lowercase().nfd();
    folded.extend(parts.filter(|part| part.general_category() != GeneralCategory::NonspacingMark));
}

/// The browser has Unicode's tables already, and they are larger than the rest of the module.
#[cfg(target_arch = "wasm32")]
fn lower_and_strip_marks(letter: char, folded: &mut String) {
    use std::cell::RefCell;

    use js_sys::{JsString, RegExp};

    /// Each letter has one slot. An alphabet's letters are neighbours, so they do not evict one another.
    const SLOTS: usize = 2048;
    thread_local!(static KNOWN: RefCell<Vec<(char, String)>> = vec![('\0', String::new()); SLOTS].into());
    thread_local!(static MARKS: RegExp = RegExp::new(r"\p{Mn}", "gu"));
    KNOWN.with_borrow_mut(|known| {
        let slot = &mut known[letter as usize % SLOTS];
        if slot.0 != letter {
            let parts = JsString::from(&*letter.encode_utf8(&mut [0; 4])).to_lower_case().normalize("NFD");
            *slot = (letter, MARKS.with(|marks| parts.replace_by_pattern(marks, "")).into());
        }
        folded.push_str(&slot.1);
    });
}
