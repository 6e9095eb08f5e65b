//! Numbers as people read them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.bytes().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit.into());
    }
    text
}

/// `2 stories`.
pub fn counted(count: impl ToString, one: &str, many: &str) -> String {
    let count = grouped(count);
    [&*count, " ", if count == "1" { one } else { many }].concat()
}

#[test]
fn thousands_are_grouped() {
    assert_eq!([0, 999, 1_000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
}
