//! Search: from a key to a list of results.
//!
//! ```text
//! box -> request -> use_deferred: the server, or the archive once it is here -> answer -> <SlicedFor> of <Card>
//! ```

mod answer;
mod archive;
mod edition;
mod engine;
pub(crate) mod fetch;
mod form;
mod front;
mod history;
pub mod parameters;
mod place;
mod results;
mod state;

use leptos::prelude::*;

pub use self::answer::{Answer, MOST_RESULTS, PAGE, SEARCH_PATH};
pub use self::archive::{CHUNKS_PATH, MANIFEST_PATH};
use self::edition::NewStories;
pub use self::edition::{EDITION_PATH, EditionSummary};
use self::form::SearchBox;
pub use self::form::{PlainSearchForm, use_search_shortcut};
pub use self::front::FRONT_PATH;
use self::front::Front;
use self::parameters::Kept;
pub use self::parameters::title;
use self::results::Results;
use self::state::SearchState;

/// The front page's head and stories, which give way to results as the reader types.
#[cfg_attr(feature = "lazy", island(lazy))]
#[cfg_attr(not(feature = "lazy"), island)]
pub fn Search(
    paper: String,
    /// The server's answer to the page's address.
    answer: Answer,
    edition: EditionSummary,
    kept: Kept,
    /// The front page's stories, unless the address has a query.
    children: Children,
) -> impl IntoView {
    let has_front = answer.is_blank;
    let search = SearchState::new(answer, edition, kept);
    provide_context(search);
    let history = history::use_history(search, paper.clone());
    view! {
        <header class="nameplate">
            <h1><a href="/">{paper}</a></h1>
            <SearchBox history />
        </header>
        <main id="main" node_ref=search.main>
            <Results history />
            <Front has_front>{children()}</Front>
        </main>
        <NewStories edition=search.edition href=search.kept.read_value().link(&Default::default(), 1) />
    }
}
