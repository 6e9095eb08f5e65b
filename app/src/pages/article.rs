//! An article's page.

use leptos::prelude::*;

use super::masthead::{Colophon, Masthead};
use super::preview::Preview;
use super::section::SectionLink;
use super::sections::{Headline, blocks};
use crate::counting::Counting;
use crate::language::{ENGLISH, Language};
use crate::place::Surface;
use crate::search::PlainSearchForm;
use crate::settings::{PageContext, PageSettings};

#[derive(Clone)]
pub struct Article {
    pub id: String,
    pub title: String,
    pub summary: String,
    /// The body starts with the summary, which is then not shown above it.
    pub repeats_summary: bool,
    pub section: Option<String>,
    pub author: Option<String>,
    /// For machines, and for people.
    pub published: Option<(String, String)>,
    pub language: Language,
    pub picture: Option<String>,
    /// The body shows the picture too.
    pub repeats_picture: bool,
    pub original: Option<String>,
    /// Already sanitised.
    pub body_html: String,
    pub further: Vec<Headline>,
    pub settings: PageSettings,
}

#[component]
pub fn ArticlePage() -> impl IntoView {
    let article: Article = expect_context();
    let (title, summary, picture) = (article.title, article.summary, article.picture);
    let description = if summary.is_empty() { title.clone() } else { summary.clone() };
    let further = (!article.further.is_empty()).then(|| {
        let cards = blocks(&article.further, Surface::Article, 0);
        view! { <section class="section listing"><h2 lang=ENGLISH>"More stories"</h2>{cards}</section> }
    });
    view! {
        <Preview
            title=title.clone()
            description
            path=format!("/a/{}", article.id)
            picture=picture.clone()
            is_article=true
            published=article.published.clone().map(|(exact, _)| exact)
        />
        <Masthead page=title.clone() language=article.language><PlainSearchForm /></Masthead>
        <main id="main">
            <article class="story">
                {article.section.map(|name| view! { <p class="kicker"><SectionLink name /></p> })}
                <h1>{title}</h1>
                {(!article.repeats_summary).then(|| view! { <p class="standfirst">{summary}</p> })}
                <p class="byline">
                    {article.author.map(|author| view! { <bdi>{author}</bdi> })}
                    {article.published.map(|(exact, readable)| view! { <time datetime=exact dir="auto">{readable}</time> })}
                </p>
                {picture.filter(|_| !article.repeats_picture).map(|url| view! { <img class="picture" alt="" src=url /> })}
                <div class="prose" inner_html=article.body_html></div>
                <p class="onward" lang=ENGLISH>
                    {article.original.map(|url| view! { <a href=url rel="noopener noreferrer">"Read the original"</a> })}
                    <a href="/">"Back to the front page"</a>
                </p>
            </article>
            {further}
        </main>
        <Colophon />
        <PageContext page=article.settings><Counting children=Box::new(|| ().into_any()) /></PageContext>
    }
}
