//! An article's page, and the page that says why there is none.

use leptos::prelude::*;

use super::masthead::{Colophon, Paper};
use crate::impressions::ReadReceipt;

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
}

#[component]
pub fn ArticlePage(paper: Paper, article: Article) -> impl IntoView {
    let Article { id, title, summary, section, author, published, language, picture, original, body_html } =
        article;
    view! {
        {paper.masthead()}
        <main id="main">
            <article class="story" data-read=id lang=language>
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
        <Colophon paper />
        <ReadReceipt />
    }
}

#[component]
pub fn Notice(paper: Paper, heading: &'static str, text: String) -> impl IntoView {
    view! {
        {paper.masthead()}
        <main id="main" class="story">
            <h1>{heading}</h1>
            <p class="standfirst">{text}</p>
            <p class="onward"><a href="/">"Go to the front page"</a></p>
        </main>
        <Colophon paper />
    }
}
