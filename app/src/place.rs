//! Where a card is shown: on which surface of the site, and how far down.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Surface {
    // The store keeps these numbers.
    Front = 0,
    Section = 1,
    Search = 2,
    /// The further stories under an article.
    Article = 3,
}

impl Surface {
    pub const ALL: [Self; 4] = [Self::Front, Self::Section, Self::Search, Self::Article];

    pub fn name(self) -> &'static str {
        match self {
            Self::Front => "front",
            Self::Section => "section",
            Self::Search => "search",
            Self::Article => "article",
        }
    }

    /// The place of this surface's card number `index`, counted from 0.
    pub fn place(self, index: usize) -> Place {
        Place { surface: self, number: index + 1 }
    }
}

/// Written as `front:1`, on a card and in a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub surface: Surface,
    /// The first card is 1.
    pub number: usize,
}

impl Place {
    pub fn parse(text: &str) -> Option<Self> {
        let (name, number) = text.split_once(':')?;
        let surface = Surface::ALL.into_iter().find(|surface| surface.name() == name)?;
        Some(Self { surface, number: number.parse().ok().filter(|number| *number > 0)? })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, text: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(text, "{}:{}", self.surface.name(), self.number)
    }
}
