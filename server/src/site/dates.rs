//! Dates as readers see them: in the site's time zone, and in a story's language.

use std::sync::{Mutex, PoisonError};

use chrono::{DateTime, FixedOffset, Locale, Utc};
use foldhash::HashMap;
use jiff::Timestamp;
use jiff::tz::TimeZone;

#[derive(Clone, Copy)]
pub enum Format {
    /// `4 Jan 2027`
    Day,
    /// `4 Jan 2027, 18:30`
    Minute,
    /// `Monday 4 January 2027`
    Dateline,
    /// `4 January 2027, 18:30 AEDT`
    Byline,
}

#[derive(Clone, Copy)]
enum Convention {
    DayFirst(Locale),
    /// As in Chinese, Japanese and Korean. The locale's own pattern is used.
    YearFirst(Locale),
    /// Digits are the least wrong for a language that the C library's tables lack.
    Unknown,
}

pub struct Dates {
    zone: TimeZone,
    by_language: Mutex<HashMap<String, Convention>>,
}

impl Dates {
    pub fn new(zone: TimeZone) -> Self {
        Self { zone, by_language: Mutex::default() }
    }

    /// `language` is a BCP 47 tag.
    pub fn write(&self, time: DateTime<Utc>, language: &str, format: Format) -> String {
        let zone = self.zone.to_offset_info(Timestamp::from_second(time.timestamp()).unwrap_or_default());
        let offset = FixedOffset::east_opt(zone.offset().seconds()).expect("a zone is within a day of UTC");
        let (locale, short, long) = match self.convention(language) {
            Convention::DayFirst(locale) => (locale, "%-d %b %Y", ["%-d %B %Y", "%A %-d %B %Y"]),
            Convention::YearFirst(locale) => (locale, "%x", ["%x", "%x %A"]),
            Convention::Unknown => (Locale::POSIX, "%F", ["%F", "%F"]),
        };
        let write = |pattern| time.with_timezone(&offset).format_localized(pattern, locale).to_string();
        match format {
            Format::Day => write(short),
            Format::Minute => format!("{}, {}", write(short), write("%R")),
            Format::Dateline => write(long[1]),
            Format::Byline => format!("{}, {} {}", write(long[0]), write("%R"), zone.abbreviation()),
        }
    }

    fn convention(&self, language: &str) -> Convention {
        let mut known = self.by_language.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(language).copied().unwrap_or_else(|| {
            let convention = locale(language).map_or(Convention::Unknown, |locale| {
                let mut epoch = String::new();
                // chrono cannot write the patterns of Thai, Persian and a few others, so those get ours.
                let is_year_first = DateTime::UNIX_EPOCH
                    .format_localized("%x", locale)
                    .write_to(&mut epoch)
                    .is_ok()
                    && epoch.trim_start_matches(|letter: char| !letter.is_ascii_digit()).starts_with("1970")
                    && !epoch.contains('-');
                if is_year_first { Convention::YearFirst(locale) } else { Convention::DayFirst(locale) }
            });
            known.insert(language.to_owned(), convention);
            convention
        })
    }
}

/// Every locale names a country: the tag's, else the language's own, as in `de_DE`, else the first that there
/// is.
fn locale(tag: &str) -> Option<Locale> {
    let mut parts = tag.split('-');
    let language = match &*parts.next()?.to_ascii_lowercase() {
        // Feeds often use these older codes.
        "no" => "nb".to_owned(),
        "iw" => "he".to_owned(),
        language => language.to_owned(),
    };
    let any = ('A'..='Z').flat_map(|first| ('A'..='Z').map(move |second| format!("{first}{second}")));
    let mut countries = parts.chain([&*language]).map(str::to_ascii_uppercase).chain(any);
    countries.find_map(|country| Locale::try_from(&*format!("{language}_{country}")).ok())
}

#[test]
fn dates_follow_the_language_and_the_zone() {
    let dates = Dates::new(TimeZone::posix("AEST-10AEDT,M10.1.0,M4.1.0/3").unwrap());
    let time = "2027-01-04T18:30:00Z".parse().unwrap();
    for (language, format, expected) in [
        ("en", Format::Day, "5 Jan 2027"),
        ("en-us", Format::Minute, "5 Jan 2027, 05:30"),
        ("en-GB", Format::Byline, "5 January 2027, 05:30 AEDT"),
        ("de", Format::Dateline, "Dienstag 5 Januar 2027"),
        ("de-AT", Format::Dateline, "Dienstag 5 Jänner 2027"),
        ("ru", Format::Dateline, "Вторник 5 января 2027"),
        ("no", Format::Dateline, "tirsdag 5 januar 2027"),
        ("ur", Format::Day, "5 جنوری 2027"),
        ("zh-Hans-CN", Format::Dateline, "2027年01月05日 星期二"),
        ("zh-TW", Format::Day, "西元2027年01月05日"),
        ("th", Format::Day, "5 ม.ค. 2027"),
        ("x-klingon", Format::Dateline, "2027-01-05"),
    ] {
        assert_eq!(dates.write(time, language, format), expected, "{language}");
    }
    assert_eq!(
        dates.write("2027-07-04T13:59:00Z".parse().unwrap(), "en", Format::Minute),
        "4 Jul 2027, 23:59"
    );
}

#[test]
fn every_language_has_dates() {
    let (dates, time) = (Dates::new(TimeZone::UTC), "2027-01-04T18:30:00Z".parse().unwrap());
    let two_letters = ('a'..='z').flat_map(|first| ('a'..='z').map(move |second| format!("{first}{second}")));
    for language in two_letters.chain(["shn", "mnw", "lzh", "az-IR"].map(String::from)) {
        for format in [Format::Day, Format::Minute, Format::Dateline, Format::Byline] {
            assert!(dates.write(time, &language, format).contains("2027"), "{language}");
        }
    }
}
