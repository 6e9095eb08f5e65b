//! The error page.

use leptos::prelude::*;

use super::masthead::{Colophon, Masthead};
use crate::search::PlainSearchForm;

#[derive(Clone, Debug)]
pub struct Notice {
    pub heading: &'static str,
    pub text: String,
}

impl Notice {
    pub fn not_found() -> Self {
        Self { heading: "Page not found", text: "There is nothing at this address.".to_owned() }
    }

    pub fn withdrawn() -> Self {
        Self { heading: "Story withdrawn", text: "This story has been taken off the site.".to_owned() }
    }
}

#[component]
pub fn NoticePage(notice: Notice) -> impl IntoView {
    view! {
        <Masthead page=notice.heading><PlainSearchForm /></Masthead>
        <main id="main" class="story">
            <h1>{notice.heading}</h1>
            <p class="standfirst">{notice.text}</p>
            <p class="onward"><a href="/">"Go to the front page"</a></p>
        </main>
        <Colophon />
    }
}
