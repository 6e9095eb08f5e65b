//! Dates as feeds write them.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Utc};

/// How each month's name starts in English, French, German, Spanish, Portuguese, Italian and Dutch.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "mrz", "maa", "mrt"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag", "mei"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aoû", "ago"],
    &["sep", "set"],
    &["oct", "okt", "out", "ott"],
    &["nov"],
    &["dec", "déc", "dez", "dic"],
];

/// A date without a zone is in UTC. One that could be read two ways, such as `01/02/2024`, is not read.
pub fn parse(text: &str) -> Option<DateTime<Utc>> {
    let text = text.trim();
    let date = DateTime::parse_from_rfc3339(text).ok().or_else(|| loose(text))?.to_utc();
    // Publishing systems write year 1, or the epoch, for "no date".
    ((1000..=9999).contains(&date.year()) && date.timestamp() != 0).then_some(date)
}

fn loose(text: &str) -> Option<DateTime<FixedOffset>> {
    if text.len() > 80 {
        return None;
    }
    if let Ok(date) = DateTime::parse_from_str(text, "%a %b %e %T %z %Y") {
        return Some(date);
    }
    let (date, rest) = in_numbers(text).or_else(|| with_month_name(text))?;
    let rest = rest.trim_start_matches([' ', ',', 'T', '-']).trim_start_matches("at ");
    let (time, zone) = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"]
        .iter()
        .find_map(|format| NaiveTime::parse_and_remainder(rest, format).ok())
        .unwrap_or((NaiveTime::MIN, ""));
    date.and_time(time).and_local_timezone(offset(zone.trim())?).single()
}

fn in_numbers(text: &str) -> Option<(NaiveDate, &str)> {
    let starts_with_year = text.get(..4)?.bytes().all(|byte| byte.is_ascii_digit());
    // Wherever dates are written with dots, the day comes before the month.
    let forms: &[&str] = if starts_with_year { &["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"] } else { &["%d.%m.%Y"] };
    forms.iter().find_map(|form| NaiveDate::parse_and_remainder(text, form).ok())
}

/// Reads `Tue, 5 March 2024` and `March 5th, 2024`. The weekday is ignored: it is often wrong or translated.
fn with_month_name(text: &str) -> Option<(NaiveDate, &str)> {
    let (mut day, mut month, mut rest) = (None, None, text);
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let word;
        (word, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()));
        if word.is_empty() {
            return None;
        }
        match (word.trim_end_matches(char::is_alphabetic).parse::<u16>(), day) {
            (Ok(number), None) => day = Some(number.into()),
            (Ok(year), Some(day)) if !rest.starts_with(':') => {
                let century = match year {
                    0..50 if word.len() == 2 => 2000,
                    50..100 if word.len() == 2 => 1900,
                    _ => 0,
                };
                return Some((NaiveDate::from_ymd_opt(century + i32::from(year), month?, day)?, rest));
            }
            (Ok(_), Some(_)) => return None,
            // The last name wins, since "mar" is also Tuesday.
            (Err(_), _) => month = month_number(word).or(month),
        }
    }
}

fn month_number(word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    (1..).zip(MONTHS).find(|(_, names)| names.iter().any(|name| word.starts_with(name))).map(|(n, _)| n)
}

fn offset(zone: &str) -> Option<FixedOffset> {
    if let Some(sign) = zone.find(['+', '-']) {
        let digits: String = zone[sign + 1..].chars().filter(char::is_ascii_digit).take(4).collect();
        let number: i32 = digits.parse().ok()?;
        let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
        return FixedOffset::east_opt(minutes * if zone[sign..].starts_with('-') { -60 } else { 60 });
    }
    let hours = match zone {
        "HST" => -10,
        "PST" => -8,
        "PDT" | "MST" => -7,
        "MDT" | "CST" => -6,
        "CDT" | "EST" => -5,
        "EDT" => -4,
        "BRT" => -3,
        "BST" | "CET" | "MEZ" | "WEST" => 1,
        "CEST" | "MESZ" | "EET" | "SAST" => 2,
        "EEST" | "MSK" => 3,
        "HKT" | "SGT" | "AWST" => 8,
        "JST" | "KST" => 9,
        "AEST" => 10,
        "AEDT" => 11,
        "NZST" => 12,
        "NZDT" => 13,
        _ => 0,
    };
    FixedOffset::east_opt(hours * 3600)
}
