//! Feeds on the web.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use reqwest::header::{ACCEPT, CONTENT_TYPE, ETAG, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use reqwest::redirect::{Attempt, Policy};
use reqwest::{Client, StatusCode};
use url::Url;

use super::Label;
use crate::feeds::formats::{self, Document, Origin, without_secrets};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For the whole exchange, so that a server cannot hold it open by dripping bytes.
const TIMEOUT: Duration = Duration::from_secs(30);
/// After decompression.
const MAX_BYTES: usize = 64 << 20;
const MAX_REDIRECTS: usize = 5;
const FEED_TYPES: &str = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8";

/// A document, and the stamp to give when asking whether it has changed.
pub type Fetched = (Document, String);

pub fn client() -> anyhow::Result<Client> {
    // This fails only when a provider is installed already.
    #[allow(deprecated, reason = "`ring` has no post-quantum key exchange, but is far quicker to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .user_agent(concat!("Idlewire/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(TIMEOUT)
        .referer(false)
        .redirect(Policy::custom(|attempt| match refusal(&attempt) {
            Some(cause) => attempt.error(cause),
            None => attempt.follow(),
        }))
        .build()
        .context("cannot set up the HTTP client")
}

fn refusal(attempt: &Attempt) -> Option<String> {
    if attempt.previous().len() > MAX_REDIRECTS {
        return Some(format!("it redirects more than {MAX_REDIRECTS} times"));
    }
    let (from, to) = (attempt.previous().last()?, attempt.url());
    (!is_same_site(from, to)).then(|| {
        format!("it redirects to {}; give that address as the feed if you trust it", Label::of_url(to).name)
    })
}

/// Another port is another service, except in the step from `http` to `https` on their usual ports.
fn is_same_site(from: &Url, to: &Url) -> bool {
    let is_upgrade = to.scheme() == "https" && from.port().is_none() && to.port().is_none();
    from.origin() == to.origin() || (is_upgrade && from.host() == to.host())
}

/// Nothing, if the document is still the one that `stamp` came with.
pub async fn fetch(client: &Client, url: &Url, stamp: &str) -> anyhow::Result<Option<Fetched>> {
    let mut request = client.get(url.clone()).header(ACCEPT, FEED_TYPES);
    for (name, value) in [IF_NONE_MATCH, IF_MODIFIED_SINCE].into_iter().zip(stamp.split('\n')) {
        if !value.is_empty() {
            request = request.header(name, value);
        }
    }
    let mut response = request.send().await.map_err(cause)?;
    if response.status() == StatusCode::NOT_MODIFIED && !stamp.trim().is_empty() {
        return Ok(None);
    }
    ensure!(response.status().is_success(), "the server answered {}", response.status());

    let header =
        |name| response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let stamp = [header(ETAG), header(LAST_MODIFIED)].join("\n");
    let charset = header(CONTENT_TYPE).split([';', ' ']).find_map(|part| part.strip_prefix("charset="));
    let charset = charset.map(|name| name.trim_matches('"').into());
    let origin = Origin { url: Some(without_secrets(response.url().clone())), charset };
    let check = |length| {
        ensure!(length <= MAX_BYTES as u64, "it is larger than {} MiB", MAX_BYTES >> 20);
        Ok(())
    };
    check(response.content_length().unwrap_or(0))?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(cause)? {
        check((bytes.len() + chunk.len()) as u64)?;
        bytes.extend_from_slice(&chunk);
    }
    let document = tokio::task::spawn_blocking(move || formats::parse(bytes, &origin)).await??;
    Ok(Some((document, stamp)))
}

/// The innermost cause says the most, and unlike the outermost it does not quote the URL.
fn cause(error: reqwest::Error) -> anyhow::Error {
    if error.is_timeout() {
        return anyhow!("the server took too long to answer");
    }
    anyhow!("{}", anyhow::Error::from(error.without_url()).root_cause())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_may_change_the_path_or_upgrade_to_https_and_nothing_else() {
        let allows = |from: &str, to: &str| is_same_site(&from.parse().unwrap(), &to.parse().unwrap());
        assert!(allows("http://a.example/feed", "http://a.example/rss"));
        assert!(allows("http://a.example/feed", "https://a.example/feed"));
        assert!(!allows("https://a.example/feed", "http://a.example/feed"));
        assert!(!allows("http://a.example/feed", "https://b.example/feed"));
        assert!(!allows("http://a.example/feed", "http://a.example:8080/feed"));
    }
}
