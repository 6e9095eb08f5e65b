//! Feeds on the web.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use chrono::{DateTime, Utc};
use idlewire_feeds::{Origin, without_secrets};
use reqwest::header::{
    ACCEPT, CONTENT_TYPE, ETAG, HeaderName, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED, LOCATION,
    RETRY_AFTER,
};
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Response, StatusCode};
use url::Url;

use super::Reading;
use super::redirects::{self, IsPublic, PublicOnly};
use crate::feeds::catch_panic;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For the whole exchange, so that a server cannot hold it open by dripping bytes.
const TIMEOUT: Duration = Duration::from_secs(30);
const TOO_SLOW: &str = "the server took too long to answer";
/// After decompression.
const MAX_BYTES: usize = 64 << 20;
const MAX_REDIRECTS: usize = 5;
const FEED_TYPES: &str = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8";
/// A shorter part of a URL, such as `feed` or `rss.xml`, is no token.
const MIN_SECRET_BYTES: usize = 8;

#[derive(Clone)]
pub struct Fetcher {
    anywhere: Client,
    /// For every step after one that a public address answered.
    public_only: Client,
    is_public: IsPublic,
}

/// The server answered, and not with the feed.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub retry_after: Option<Duration>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let remedy =
            if self.status == StatusCode::GONE { ", so it is not asked again until a restart" } else { "" };
        write!(formatter, "the server answered {}{remedy}", self.status)
    }
}

impl std::error::Error for Refusal {}

impl Fetcher {
    pub fn new() -> anyhow::Result<Self> {
        Self::with(Client::builder, redirects::is_public)
    }

    pub fn with(builder: impl Fn() -> ClientBuilder, is_public: IsPublic) -> anyhow::Result<Self> {
        // This fails only when a provider is installed already.
        #[allow(deprecated, reason = "`ring` has no post-quantum key exchange, but is far quicker to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let build = |builder: ClientBuilder| {
            builder
                .user_agent(concat!("Idlewire/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(CONNECT_TIMEOUT)
                .redirect(Policy::none())
                .build()
                .context("cannot set up the HTTP client")
        };
        let public_only = build(builder().dns_resolver(PublicOnly(is_public)))?;
        Ok(Self { anywhere: build(builder())?, public_only, is_public })
    }

    /// Nothing, if the document is still the one that `stamp` came with. An error holds no secret of `url`.
    pub async fn fetch(&self, url: &Url, stamp: &str) -> Reading {
        let downloaded = tokio::time::timeout(TIMEOUT, self.download(url, stamp)).await;
        let Some((bytes, origin, stamp)) = downloaded.unwrap_or_else(|_| bail!(TOO_SLOW))? else {
            return Ok(None);
        };
        let parse = move || catch_panic(|| idlewire_feeds::parse(&bytes, &origin));
        let document = tokio::task::spawn_blocking(parse).await?;
        // The error may quote the document, which may quote its address.
        let document = document.map_err(|error| anyhow!(redact(format!("{error:#}"), url)))?;
        Ok(Some((document, stamp)))
    }

    async fn download(&self, url: &Url, stamp: &str) -> anyhow::Result<Option<(Vec<u8>, Origin, String)>> {
        let mut response = self.get(url, stamp).await?;
        let status = response.status();
        if status == StatusCode::NOT_MODIFIED && !stamp.trim().is_empty() {
            return Ok(None);
        }
        ensure!(
            status.is_success(),
            Refusal { status, retry_after: retry_after(header(&response, RETRY_AFTER), Utc::now()) }
        );

        let stamp = [header(&response, ETAG), header(&response, LAST_MODIFIED)].join("\n");
        let kind = header(&response, CONTENT_TYPE).to_ascii_lowercase();
        let charset = kind.split([';', ' ']).find_map(|part| part.strip_prefix("charset="));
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
        Ok(Some((bytes, origin, stamp)))
    }

    /// Follows redirects itself, since `reqwest`'s policy is not told what address was connected to.
    async fn get(&self, configured: &Url, stamp: &str) -> anyhow::Result<Response> {
        let (mut url, mut was_public) = (configured.clone(), false);
        for _ in 0..=MAX_REDIRECTS {
            let client = if was_public { &self.public_only } else { &self.anywhere };
            let mut request = client.get(url.clone()).header(ACCEPT, FEED_TYPES);
            for (name, value) in [IF_NONE_MATCH, IF_MODIFIED_SINCE].into_iter().zip(stamp.split('\n')) {
                if !value.is_empty() {
                    request = request.header(name, value);
                }
            }
            let response = request.send().await.map_err(cause)?;
            let location = response.headers().get(LOCATION);
            let Some(location) =
                location.filter(|_| matches!(response.status().as_u16(), 301..=303 | 307 | 308))
            else {
                return Ok(response);
            };
            was_public |= response.remote_addr().is_none_or(|address| (self.is_public)(address.ip()));
            let location = String::from_utf8_lossy(location.as_bytes());
            url = redirects::follow(configured, &url, &location, was_public.then_some(self.is_public))?;
        }
        bail!("it redirects more than {MAX_REDIRECTS} times")
    }
}

fn header(response: &Response, name: HeaderName) -> &str {
    response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// A number of seconds, or a date.
fn retry_after(value: &str, now: DateTime<Utc>) -> Option<Duration> {
    let until = || (DateTime::parse_from_rfc2822(value).ok()?.to_utc() - now).to_std().ok();
    value.parse().ok().map(Duration::from_secs).or_else(until)
}

/// The innermost cause says the most, and unlike the outermost it does not quote the URL.
fn cause(error: reqwest::Error) -> anyhow::Error {
    if error.is_timeout() {
        return anyhow!(TOO_SLOW);
    }
    anyhow!("{}", anyhow::Error::from(error.without_url()).root_cause())
}

/// `text` without any part of `url` that could be a token.
fn redact(text: String, url: &Url) -> String {
    let parts = [url.path(), url.query().unwrap_or_default(), url.password().unwrap_or_default()];
    let parts = parts.into_iter().flat_map(|part| part.split(['/', '&', '=']));
    parts.filter(|part| part.len() >= MIN_SECRET_BYTES).fold(text, |text, secret| text.replace(secret, "…"))
}

#[test]
fn retry_after_is_seconds_or_a_date() {
    let now = "2024-01-01T00:00:00Z".parse().unwrap();
    let values = ["90", "Mon, 01 Jan 2024 00:02:00 GMT", "Sun, 31 Dec 2023 00:00:00 GMT", "soon"];
    assert_eq!(
        values.map(|value| Some(retry_after(value, now)?.as_secs())),
        [Some(90), Some(120), None, None]
    );
}
