//! The periods that counts are kept for, and the ranges that they are read by.

use std::ops::RangeInclusive;

use idlewire_app::stats::Range;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Seconds since the Unix epoch.
pub type Time = i64;

pub const MINUTE: Time = 60;
pub const HOUR: Time = 60 * MINUTE;
pub const DAY: Time = 24 * HOUR;

/// 1 January 2024. An earlier time predates Idlewire, so it comes from a clock that was not set.
pub const EARLIEST: Time = 19_723 * DAY;

/// The length of a period.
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

    /// The start of the period that holds `at`. A day is a date in `zone`, and is named by that date's
    /// midnight in UTC: so all days are equally far apart, and keep their dates if the zone changes.
    pub fn start(self, at: Time, zone: &TimeZone) -> Time {
        let at = if self == Self::Day { local(at, zone) } else { at };
        at.checked_rem_euclid(self.seconds()).map_or(0, |into| at - into)
    }
}

/// The time at which a clock in UTC reads as one in `zone` does at `at`.
pub fn local(at: Time, zone: &TimeZone) -> Time {
    at + Time::from(zone.to_offset(Timestamp::from_second(at).unwrap_or_default()).seconds())
}

/// Consecutive periods, by the starts of the first and the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Periods {
    pub span: Span,
    pub first: Time,
    pub last: Time,
}

impl Periods {
    pub fn of(range: Range, now: Time, zone: &TimeZone) -> Self {
        let (span, count) = match range {
            Range::Hour => (Span::Minute, 60),
            Range::Day => (Span::Hour, 24),
            Range::Week => (Span::Day, 7),
            Range::Month => (Span::Day, 30),
            Range::All => (Span::Ever, 1),
        };
        let last = span.start(now, zone);
        Self { span, first: last - (count - 1) * span.seconds(), last }
    }

    /// The starts that belong to them. A day that was stored in another time zone may be ahead of today.
    pub fn starts(self) -> RangeInclusive<Time> {
        self.first..=if self.span == Span::Day { self.last + 2 * DAY } else { self.last }
    }

    /// The instants that they hold. All time also has those of a clock that was wrong.
    pub fn times(self, now: Time, zone: &TimeZone) -> RangeInclusive<Time> {
        match self.span {
            Span::Ever => Time::MIN..=Time::MAX,
            Span::Day => self.first - (local(self.first, zone) - self.first)..=now,
            Span::Minute | Span::Hour => self.first..=now,
        }
    }
}
