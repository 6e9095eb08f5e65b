//! The periods that counts are kept for, and the ranges that they are read by.

use std::ops::RangeInclusive;

/// Seconds since the Unix epoch.
pub type Time = i64;

pub const MINUTE: Time = 60;
pub const HOUR: Time = 60 * MINUTE;
pub const DAY: Time = 24 * HOUR;

/// 1 January 2024. Idlewire is younger, so an earlier time comes from a clock that was not set.
pub const EARLIEST: Time = 19_723 * DAY;

/// The length of a period. Periods follow UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    Minute,
    Hour,
    Day,
    Ever,
}

impl Span {
    pub const ALL: [Self; 4] = [Self::Minute, Self::Hour, Self::Day, Self::Ever];

    /// `Ever` has no length, and is stored as 0.
    pub fn seconds(self) -> Time {
        match self {
            Self::Minute => MINUTE,
            Self::Hour => HOUR,
            Self::Day => DAY,
            Self::Ever => 0,
        }
    }

    /// When the period that holds `at` began.
    pub fn start(self, at: Time) -> Time {
        at.checked_rem_euclid(self.seconds()).map_or(0, |into| at - into)
    }
}

/// A stretch of time that ends now: some whole periods, the last of which is still running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Range {
    Hour,
    Day,
    Week,
    Month,
    #[default]
    All,
}

impl Range {
    pub const ALL: [Self; 5] = [Self::Hour, Self::Day, Self::Week, Self::Month, Self::All];

    /// The times that count. All time also has those of a clock that was wrong.
    pub fn times(self, now: Time) -> RangeInclusive<Time> {
        if self == Self::All { Time::MIN..=Time::MAX } else { self.periods(now).1..=now }
    }

    /// The periods that make up the range: their length, and when the first began.
    pub fn periods(self, now: Time) -> (Span, Time) {
        let (span, count) = match self {
            Self::Hour => (Span::Minute, 60),
            Self::Day => (Span::Hour, 24),
            Self::Week => (Span::Day, 7),
            Self::Month => (Span::Day, 30),
            Self::All => (Span::Ever, 1),
        };
        (span, span.start(now) - (count - 1) * span.seconds())
    }
}
