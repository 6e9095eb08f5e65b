//! Turns an edition's stories into what their cards show.

use std::hash::BuildHasher;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use foldhash::quality::FixedState;
use idlewire_app::pages::Headline;

use super::dates::{Dates, Format};
use crate::sections::Sections;
use crate::story::Story;

/// A story this close to the newest shows its time.
/// The clock has no part in it, so a page lasts for its edition.
const RECENT: TimeDelta = TimeDelta::hours(24);

pub struct Cards {
    pub sections: Sections,
    pub dates: Dates,
    /// The site's, for the stories that name none.
    pub language: String,
    pub newest: Option<DateTime<Utc>>,
}

impl Cards {
    pub fn language_of<'a>(&'a self, story: &'a Story) -> &'a str {
        story.language.as_ref().unwrap_or(&self.language)
    }

    /// As a page shows it.
    pub fn headline(&self, story: &Story) -> Headline {
        let is_recent = story.published.zip(self.newest).is_some_and(|(time, newest)| newest - time < RECENT);
        let card = self.card(story, if is_recent { Format::Minute } else { Format::Day });
        Headline { story: Arc::new(card), picture: story.picture.clone() }
    }

    /// As the archive holds it: with no time, which would change its chunk as it aged.
    pub fn archived(&self, story: &Story) -> idlewire_search::Story {
        self.card(story, Format::Day)
    }

    /// A hash of all that [`Self::archived`] reads, at a fraction of its cost.
    pub fn fingerprint(&self, story: &Story) -> u64 {
        let Story { id, title, summary, published, language, revision, .. } = story;
        let (section, dated_in) = (self.sections.of(story), self.language_of(story));
        FixedState::default().hash_one((id, title, summary, section, published, language, dated_in, revision))
    }

    fn card(&self, story: &Story, format: Format) -> idlewire_search::Story {
        let date = story.published.map(|time| self.dates.write(time, self.language_of(story), format));
        idlewire_search::Story {
            id: story.id.clone(),
            title: story.title.clone(),
            summary: story.summary.clone(),
            section: self.sections.of(story).unwrap_or_default().to_owned(),
            date: date.unwrap_or_default(),
            language: story.language.clone().unwrap_or_default(),
            revision: story.revision,
        }
    }
}
