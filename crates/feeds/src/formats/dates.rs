//! Dates as feeds write them. Every word must be understood, so that a date is right or not read at all.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Utc};

/// In English, French, German, Spanish, Portuguese, Italian, Dutch, the Nordic languages and Finnish.
const MONTHS: [&str; 12] = [
    "january janvier januar jänner enero janeiro gennaio januari tammikuuta",
    "february février fevrier februar febrero fevereiro febbraio februari helmikuuta",
    "march mars märz maerz mrz marzo março maart mrt marts maaliskuuta",
    "april avril abril aprile huhtikuuta",
    "may mai mayo maio maggio mei maj toukokuuta",
    "june juin juni junio junho giugno kesäkuuta",
    "july juillet juli julio julho luglio heinäkuuta",
    "august août aout agosto augustus augusti elokuuta",
    "september septembre septiembre setembro settembre syyskuuta",
    "october octobre oktober octubre outubro ottobre lokakuuta",
    "november novembre noviembre novembro marraskuuta",
    "december décembre decembre dezember diciembre dezembro dicembre desember joulukuuta",
];
const FINNISH_WEEKDAYS: [&str; 7] = ["ma", "ti", "ke", "to", "pe", "la", "su"];

const TIMES: [&str; 9] = [
    "%I:%M:%S %p",
    "%I:%M %p",
    "%I.%M %p",
    "%H:%M:%S %p",
    "%H:%M:%S%.f",
    "%H:%M",
    "%H.%M.%S",
    "%H.%M",
    "%Hh%M",
];

/// Minutes east of UTC. Those of RFC 822 mean what it says; others with two meanings, such as IST, are left
/// out.
const ZONES: [(i32, &[&str]); 24] = [
    (-600, &["hst"]),
    (-540, &["akst"]),
    (-480, &["pst", "akdt"]),
    (-420, &["pdt", "mst"]),
    (-360, &["mdt", "cst"]),
    (-300, &["cdt", "est"]),
    (-240, &["edt"]),
    (-210, &["nst"]),
    (-180, &["brt", "art", "adt"]),
    (-150, &["ndt"]),
    (0, &["", "z", "ut", "utc", "gmt", "wet"]),
    (60, &["bst", "cet", "mez", "west", "wat"]),
    (120, &["cest", "mesz", "eet", "sast", "cat"]),
    (180, &["eest", "msk", "eat"]),
    (300, &["pkt"]),
    (420, &["wib", "ict"]),
    (480, &["hkt", "sgt", "awst", "pht"]),
    (540, &["jst", "kst"]),
    (570, &["acst"]),
    (600, &["aest"]),
    (630, &["acdt"]),
    (660, &["aedt"]),
    (720, &["nzst"]),
    (780, &["nzdt"]),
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
    let strict = DateTime::parse_from_str(text, "%a, %d %b %Y %T %z").ok().filter(|date| date.year() > 99);
    if let Some(date) = strict.or_else(|| DateTime::parse_from_str(text, "%a %b %e %T %z %Y").ok()) {
        return Some(date);
    }
    let text = text.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
    let (date, rest) = in_numbers(&text).or_else(|| with_month_name(&text))?;
    let rest = rest.trim_start_matches([' ', ',', 't']).trim_start_matches("- ").trim_start_matches("at ");
    let (time, zone) = TIMES
        .iter()
        .find_map(|format| NaiveTime::parse_and_remainder(rest, format).ok())
        .unwrap_or((NaiveTime::MIN, rest));
    date.and_time(time).and_local_timezone(offset(zone)?).single()
}

fn in_numbers(text: &str) -> Option<(NaiveDate, &str)> {
    let starts_with_year = text.get(..4)?.bytes().all(|byte| byte.is_ascii_digit());
    // Wherever dates are written with dots, the day comes before the month.
    let forms: &[&str] = if starts_with_year { &["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"] } else { &["%d.%m.%Y"] };
    forms.iter().find_map(|form| NaiveDate::parse_and_remainder(text, form).ok())
}

/// Reads `tue, 5 march 2024` and `march 5th, 2024`. The weekday is not checked: it is often wrong.
fn with_month_name(text: &str) -> Option<(NaiveDate, &str)> {
    let (mut words, mut rest) = (Vec::new(), text);
    while words.iter().filter(|word: &&&str| word.starts_with(|c: char| c.is_ascii_digit())).count() < 2 {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let word;
        (word, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()));
        match word {
            "" => return None,
            "de" | "of" => {}
            word => words.push(word),
        }
    }
    let [.., first, second, year] = words[..] else { return None };
    let number = |word: &str| word.trim_end_matches(char::is_alphabetic).parse().ok();
    let (day, month) = number(first).map(|day| (day, second)).or_else(|| Some((number(second)?, first)))?;
    let month = match month {
        // It may be marraskuu, or a Finnish weekday on an English date.
        "mar" if FINNISH_WEEKDAYS.contains(&words[0]) => return None,
        "mar" => 3,
        name => month_number(name)?,
    };
    let year = match (year.len(), year.parse::<i32>().ok()?) {
        (2, year @ 0..50) if !rest.starts_with([':', '.']) => 2000 + year,
        (2, year) if !rest.starts_with([':', '.']) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    Some((NaiveDate::from_ymd_opt(year, month, day)?, rest))
}

/// The one month with a name that starts with `word`.
fn month_number(word: &str) -> Option<u32> {
    let mut months =
        (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(word)));
    let (number, _) = months.next()?;
    (word.chars().count() >= 3 && months.next().is_none()).then_some(number)
}

/// Reads `est`, `+0100 (cet)` and `gmt+5:30`.
fn offset(zone: &str) -> Option<FixedOffset> {
    let Some(sign) = zone.find(['+', '-']) else {
        let name = zone.trim_matches([' ', '(', ')']);
        return FixedOffset::east_opt(60 * ZONES.iter().find(|(_, names)| names.contains(&name))?.0);
    };
    let digits = zone[sign + 1..].split([' ', '(', '[']).next()?.replace(':', "");
    let number: u16 = digits.parse().ok()?;
    let (hours, minutes) = if digits.len() <= 2 { (number, 0) } else { (number / 100, number % 100) };
    let is_valid = hours <= 14 && minutes < 60 && matches!(zone[..sign].trim(), "" | "gmt" | "utc" | "ut");
    let seconds = 60 * i32::from(hours * 60 + minutes);
    FixedOffset::east_opt(if zone[sign..].starts_with('-') { -seconds } else { seconds }).filter(|_| is_valid)
}
