//! An article's page.

use leptos::prelude::*;

use super::masthead::{Colophon, Masthead};
use crate::counting::Counting;
use crate::search::PlainSearchForm;
use crate::settings::{PageContext, PageSettings};

#[derive(Clone)]
pub struct Article {
    pub id: String,
    pub title: String,
    /// Left out where the body starts with it.
    pub summary: Option<String>,
    pub section: String,
    pub author: Option<String>,
    /// For machines, and for people.
    pub published: Option<(String, String)>,
    pub language: Option<String>,
    pub picture: Option<String>,
    pub original: Option<String>,
    /// Already sanitised.
    pub body_html: String,
    pub is_prefetched: bool,
}

#[component]
pub fn ArticlePage() -> impl IntoView {
    let Article {
        id,
        title,
        summary,
        section,
        author,
        published,
        language,
        picture,
        original,
        body_html,
        is_prefetched,
    } = expect_context();
    let page = PageSettings { article: Some(id), is_prefetched, ..PageSettings::default() };
    view! {
        <Masthead page=title.clone()><PlainSearchForm /></Masthead>
        <main id="main">
            <article class="story" lang=language>
                <p class="kicker" dir="auto">{section}</p>
                <h1 dir="auto">{title}</h1>
                {summary.map(|summary| view! { <p class="standfirst" dir="auto">{summary}</p> })}
                <p class="byline">
                    {author.map(|author| view! { <span dir="auto">{author}</span> })}
                    {published.map(|(exact, readable)| view! { <time datetime=exact lang="en">{readable}</time> })}
                </p>
                {picture.map(|url| view! { <img class="picture" alt="" src=url /> })}
                <div class="prose" dir="auto" inner_html=body_html></div>
                <p class="onward" lang="en">
                    {original.map(|url| view! { <a href=url rel="noopener noreferrer">"Read the original"</a> })}
                    <a href="/">"Back to the front page"</a>
                </p>
            </article>
        </main>
        <Colophon />
        <PageContext page><Counting>{()}</Counting></PageContext>
    }
}
