//! The five tiers. A story's tiers are a byte, with a bit for each that it qualifies for, the best one lowest.
//! The places where a term occurs are combined with OR, and the terms of a query with AND.

use std::ops::Range;

use crate::text::Entry;

pub const TIERS: usize = 5;
pub const ALL_TIERS: u8 = 0b11111;
pub const LAST_TIER: u8 = 0b10000;

/// How well a query word fits a word of a story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Inside,
    Start,
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Title,
    Summary,
}

impl Field {
    pub const ALL: [Self; 2] = [Self::Title, Self::Summary];
}

impl Fit {
    pub const ALL: [Self; 3] = [Self::Inside, Self::Start, Self::Whole];

    #[inline]
    pub fn of(entry: Entry, place: Range<usize>) -> Self {
        match entry.is_boundary(place.start) {
            true if entry.is_boundary(place.end) => Self::Whole,
            true => Self::Start,
            false => Self::Inside,
        }
    }

    #[inline]
    pub fn tiers(self, field: Field) -> u8 {
        match (self, field) {
            (Self::Whole, Field::Title) => ALL_TIERS,
            (Self::Whole, Field::Summary) => 0b11010,
            (Self::Start, Field::Title) => 0b11100,
            (Self::Start, Field::Summary) => 0b11000,
            (Self::Inside, _) => LAST_TIER,
        }
    }
}

/// Unlike `any`, this compiles to SIMD.
pub fn any_match(tiers: &[u8]) -> bool {
    tiers.iter().fold(0, |all, story| all | story) != 0
}
