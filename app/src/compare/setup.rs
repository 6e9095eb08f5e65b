//! A comparison's settings, as its address holds them.

use serde::{Deserialize, Serialize};

use crate::format::grouped;
use crate::mode::Mode;

/// The sample editions that a server with a bar also serves, in stories.
pub const ARCHIVE_SIZES: [usize; 3] = [1_000, 10_000, 100_000];
pub const MOST_COST_MS: u32 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub stories: usize,
    /// Synthetic, for each search.
    pub cost_ms: u32,
}

impl Setup {
    /// With the mode to play, if the query names one. The error is a sentence.
    pub fn parse(query: &str) -> Result<(Self, Option<Mode>), String> {
        let (mut setup, mut mode) = (Self { stories: ARCHIVE_SIZES[1], cost_ms: 0 }, None);
        for (name, value) in form_urlencoded::parse(query.as_bytes()).filter(|(_, value)| !value.is_empty()) {
            match &*name {
                "stories" => {
                    let size = value.parse().ok().filter(|size| ARCHIVE_SIZES.contains(size));
                    let sizes = ARCHIVE_SIZES.map(|size| size.to_string()).join(", ");
                    setup.stories = size.ok_or(format!("The setting stories is one of {sizes}."))?;
                }
                "cost" => {
                    let cost = value.parse().ok().filter(|cost| *cost <= MOST_COST_MS);
                    setup.cost_ms =
                        cost.ok_or(format!("The setting cost is a whole number from 0 to {MOST_COST_MS}."))?;
                }
                "play" => mode = Some(Mode::from_name(&value).ok_or("The setting play names no mode.")?),
                _ => {}
            }
        }
        Ok((setup, mode))
    }

    pub fn address(self, play: Option<Mode>) -> String {
        let play = play.map(|mode| format!("&play={}", mode.name())).unwrap_or_default();
        format!("/compare?stories={}&cost={}{play}", self.stories, self.cost_ms)
    }

    pub fn in_words(self) -> String {
        let cost = match self.cost_ms {
            0 => "no synthetic cost".to_owned(),
            ms => format!("a synthetic {ms} ms in each search"),
        };
        format!("{} sample stories, {cost}", grouped(self.stories))
    }
}

#[test]
fn an_address_is_read_back_and_a_bad_one_names_its_setting() {
    let setup = Setup { stories: 100_000, cost_ms: 60 };
    let address = setup.address(Some(Mode::Worker)) + "&utm_source=x";
    assert_eq!(Setup::parse(address.split_once('?').unwrap().1), Ok((setup, Some(Mode::Worker))));
    for (name, value) in [("stories", "7"), ("cost", "1001"), ("cost", "-1"), ("play", "fast")] {
        assert!(Setup::parse(&format!("{name}={value}")).unwrap_err().contains(name));
    }
}
