//! Lets an open page follow the news.

use std::time::Duration;

use idlewire_leptos::Timer;
use idlewire_scheduler::{Idle, Priority, Task};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::fetch;
use crate::format::counted;
use crate::settings::use_settings;

/// Answers with the current [`EditionSummary`] as JSON, or with 304.
pub const EDITION_PATH: &str = "/api/edition";
const CHECK_EVERY: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EditionSummary {
    pub name: String,
    /// The ids of the front page's newest stories.
    pub newest: Vec<String>,
}

impl EditionSummary {
    pub const NEWEST: usize = 50;

    /// How many of its newest stories a page that shows `earlier` lacks.
    fn new_since(&self, earlier: &Self) -> usize {
        let is_known = |id: &String| earlier.newest.contains(id);
        // Below the last known story come those that moved up into the list as others were taken off.
        let last_known =
            self.newest.iter().rposition(is_known).filter(|_| earlier.newest.len() == Self::NEWEST);
        self.newest[..last_known.unwrap_or(self.newest.len())].iter().filter(|id| !is_known(id)).count()
    }
}

#[derive(Clone, Copy)]
pub struct Edition {
    /// The latest that the page has heard of.
    pub name: RwSignal<String>,
    new_stories: RwSignal<usize>,
    shown: StoredValue<EditionSummary>,
    url: StoredValue<String>,
}

/// Asks for the current edition now and then, in idle time, while the page is visible.
pub fn use_edition(shown: EditionSummary) -> Edition {
    let name = RwSignal::new(shown.name.clone());
    let url = StoredValue::new(use_settings().read_untracked().url(EDITION_PATH));
    let edition = Edition { name, new_stories: RwSignal::new(0), shown: StoredValue::new(shown), url };
    let ticks = Trigger::new();
    Effect::new(move |last: Option<Timer>| {
        ticks.track();
        if last.is_some() && !document().hidden() {
            Idle::new("edition").key("edition").run(move |_| edition.check());
        }
        let timer = Timer::default();
        timer.start("follow the news", CHECK_EVERY, move || ticks.notify());
        timer
    });
    Effect::new(move |_| {
        gloo_events::EventListener::new(&document(), "visibilitychange", move |_| ticks.notify())
    });
    edition
}

impl Edition {
    pub fn check(self) {
        Task::new("edition").priority(Priority::Background).deadline(Duration::from_millis(100)).spawn(
            async move {
                if let Some(latest) = fetch::json::<EditionSummary>(&self.url.get_value(), CHECK_EVERY).await
                {
                    self.new_stories.set(latest.new_since(&self.shown.read_value()));
                    self.hear_of(&latest.name);
                }
            },
        );
    }

    pub fn hear_of(self, name: &str) {
        if *self.name.read_untracked() != name {
            self.name.set(name.to_owned());
        }
    }
}

/// Offers the new front page. It floats, so it moves nothing that is being read.
#[component]
pub fn NewStories(edition: Edition, href: String) -> impl IntoView {
    let count = Memo::new(move |_| edition.new_stories.get());
    let text = move || match count.get() {
        EditionSummary::NEWEST => format!("{}+ new stories", EditionSummary::NEWEST),
        count => counted(count, "new story", "new stories"),
    };
    // A browser takes a link to the same address for a reload, and would keep the reader's place.
    let to_top = |_| window().scroll_to_with_x_and_y(0.0, 0.0);
    view! {
        <div class="new-stories" aria-live="polite">
            {move || (count.get() > 0).then(|| view! { <a href=href.clone() on:click=to_top>{text}</a> })}
        </div>
    }
}

#[test]
fn only_stories_that_came_in_above_the_known_ones_are_new() {
    let edition = |ids: &mut dyn Iterator<Item = i32>| EditionSummary {
        name: String::new(),
        newest: ids.take(EditionSummary::NEWEST).map(|id| id.to_string()).collect(),
    };
    let shown = edition(&mut (0..));
    assert_eq!(edition(&mut (-3..)).new_since(&shown), 3);
    assert_eq!(edition(&mut (2..)).new_since(&shown), 0);
    assert_eq!(edition(&mut (-900..)).new_since(&shown), EditionSummary::NEWEST);
    assert_eq!(edition(&mut (0..4)).new_since(&edition(&mut (0..3))), 1);
}
