//! What a search engine or a chat shows of a link to a page.

use leptos::prelude::*;
use leptos_meta::{Link, Meta};

use super::Paper;

/// A page is rendered once for all its readers, so no request's `Host` may go into it. Its addresses are
/// absolute if the site's own is known.
#[component]
pub fn Preview(
    title: String,
    description: String,
    /// The page's one address, from the site's root.
    #[prop(into)]
    path: String,
    #[prop(optional_no_strip)] picture: Option<String>,
    #[prop(optional)] is_article: bool,
    /// In RFC 3339.
    #[prop(optional_no_strip)]
    published: Option<String>,
) -> impl IntoView {
    let Paper { title: site, origin, .. } = expect_context();
    let url = format!("{}{path}", origin.as_deref().unwrap_or_default());
    // Open Graph takes no relative address.
    let picture =
        picture.and_then(|url| if url.starts_with('/') { Some(origin.clone()? + &url) } else { Some(url) });
    let card = if picture.is_some() { "summary_large_image" } else { "summary" };
    let properties = [
        ("og:type", Some(if is_article { "article" } else { "website" }.to_owned())),
        ("og:site_name", Some(site)),
        ("og:title", Some(title)),
        ("og:description", Some(description.clone())),
        ("og:url", origin.is_some().then(|| url.clone())),
        ("og:image", picture),
        ("article:published_time", published),
    ];
    let meta = |(property, content): (&'static str, Option<String>)| {
        Some(view! { <Meta property content=content? /> })
    };
    view! {
        <Link rel="canonical" href=url />
        <Meta name="description" content=description />
        {properties.map(meta)}
        <Meta name="twitter:card" content=card />
    }
}
