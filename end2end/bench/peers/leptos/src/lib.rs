//! What the pages share: a card, the archive and the peers' match rule.

use std::sync::Arc;

use gloo_net::http::Request;
use js_sys::JsString;
use leptos::prelude::*;

/// An id, a title and a summary.
pub type Row = (String, String, String);

pub struct Entry {
    pub row: Row,
    text: String,
}

impl Entry {
    pub fn matches(&self, words: &[String]) -> bool {
        words.iter().all(|word| self.text.contains(word))
    }
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase().replace('"', "'");
    }
    let parts = String::from(JsString::from(text).normalize("NFD").to_lower_case());
    let letters = parts.chars().filter(|part| !('\u{300}'..='\u{36f}').contains(part));
    letters.map(|letter| if "\"‘’‚‛“”„‟«»‹›".contains(letter) { '\'' } else { letter }).collect()
}

pub fn words(query: &str) -> Vec<String> {
    fold(query).split_whitespace().map(str::to_owned).collect()
}

pub fn body_data(name: &str) -> String {
    document().body().and_then(|body| body.get_attribute(&format!("data-{name}"))).unwrap_or_default()
}

pub async fn load_archive() -> Vec<Arc<Entry>> {
    let mut entries = Vec::new();
    for page in 0..body_data("pages").parse().expect("a number of pages") {
        let response = Request::get(&format!("/archive/{page}.json")).send().await.expect("an answer");
        let rows: Vec<Row> = response.json().await.expect("rows");
        let entry = |row: Row| Arc::new(Entry { text: fold(&format!("{}\n{}", row.1, row.2)), row });
        entries.extend(rows.into_iter().map(entry));
    }
    entries
}

pub fn mark(name: &str) {
    _ = window().performance().map(|performance| performance.mark(name));
}

#[component]
pub fn Headline(row: Row) -> impl IntoView {
    let (id, title, summary) = row;
    view! { <h2><a href=format!("/a/{id}")>{title}</a></h2><p>{summary}</p> }
}

pub fn card(entry: Arc<Entry>) -> impl IntoView {
    view! { <article data-article-id=entry.row.0.clone()><Headline row=entry.row.clone() /></article> }
}
