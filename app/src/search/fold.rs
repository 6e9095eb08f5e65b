//! Removes the differences that a search ignores: letter case, accents and the kind of quote mark.

pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut rest = text;
    // Most text is runs of plain ASCII, which are copied whole.
    loop {
        let plain = rest.bytes().position(|byte| !byte.is_ascii() || byte == b'\'');
        let (run, after) = rest.split_at(plain.unwrap_or(rest.len()));
        folded.push_str(run);
        let mut letters = after.chars();
        let Some(letter) = letters.next() else { break };
        fold_char(letter, &mut folded);
        rest = letters.as_str();
    }
    folded.make_ascii_lowercase();
    folded
}

/// One character may fold to none, or to several.
fn fold_char(letter: char, folded: &mut String) {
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

    thread_local!(static KNOWN: RefCell<Vec<(char, String)>> = const { RefCell::new(Vec::new()) });
    KNOWN.with_borrow_mut(|known| {
        let place = known.binary_search_by_key(&letter, |(known, _)| *known).unwrap_or_else(|place| {
            let parts = JsString::from(&*letter.encode_utf8(&mut [0; 4])).to_lower_case().normalize("NFD");
            known.insert(place, (letter, parts.replace_by_pattern(&RegExp::new(r"\p{Mn}", "gu"), "").into()));
            place
        });
        folded.push_str(&known[place].1);
    });
}
