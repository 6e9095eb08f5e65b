//! A page of search results, which the browser takes over once it is hydrated.

use leptos::prelude::*;

use crate::search::{Archive, Index, PAGE, Query, Search, tally};

#[derive(Clone, Debug, Default)]
pub struct Results {
    pub text: String,
    /// `None` for a blank query.
    pub total: Option<usize>,
    cards: String,
    /// Counted from 1.
    page: usize,
}

impl Results {
    pub fn find(text: String, page: usize, archive: &Archive, index: &Index) -> Self {
        let query = Query::new(&text);
        if query.is_blank() {
            return Self { text, ..Self::default() };
        }
        let matches = Search::new(query, archive, None).finish(archive, index);
        let total = matches.count();
        let page = page.clamp(1, total.div_ceil(PAGE).max(1));
        let mut cards = String::new();
        for card in
            matches.stories().skip((page - 1) * PAGE).take(PAGE).filter_map(|story| archive.card(story))
        {
            card.write(None, &matches.query, &mut cards);
        }
        Self { text, total: Some(total), cards, page }
    }
}

#[component]
pub fn ResultList(results: Results) -> impl IntoView {
    let Results { text, total, cards, page } = results;
    let link = |page: usize| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        format!("/?{}", query.append_pair("q", &text).append_pair("page", &page.to_string()).finish())
    };
    let (newer, older) = ((page > 1).then(|| link(page - 1)), link(page + 1));
    view! {
        <div class="results">
            <h2 class="unseen">"Search results"</h2>
            <p role="status">{total.map(tally)}</p>
            <progress max="100" aria-label="Archive loaded" hidden></progress>
            <div data-results data-query=text data-total=total.unwrap_or(0) aria-busy="false" inner_html=cards></div>
            <a rel="next" href=older hidden={total.unwrap_or(0) <= page * PAGE}>"More results"</a>
            {newer.map(|href| view! { <a rel="prev" href=href>"Newer results"</a> })}
        </div>
    }
}
