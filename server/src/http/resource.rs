//! A body that is compressed once for each encoding asked for, and revalidated by its hash.

use std::io::Write;
use std::sync::OnceLock;

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::Response;
use brotli::enc::BrotliEncoderParams;
use bytes::Bytes;
use flate2::write::GzEncoder;
use xxhash_rust::xxh3::xxh3_64;

pub const HTML: &str = "text/html; charset=utf-8";

#[derive(Clone, Copy)]
pub enum Cache {
    /// Its address changes whenever it does.
    Forever,
    Day,
    /// Long enough for a click to use a prefetch. A shared cache would hide prefetches from the count.
    Article,
    /// The front page differs by `Save-Data`, and with `--naive-share` by chance.
    Front,
}

/// How hard to compress: more for what is sent more often.
#[derive(Clone, Copy)]
pub enum Effort {
    OneRequest,
    /// Large, and a reader may be waiting for it.
    Bulk,
    Edition,
    /// Every reader gets it, and it is compressed before they ask.
    Ahead,
}

pub struct Resource {
    plain: Bytes,
    brotli: OnceLock<Bytes>,
    gzip: OnceLock<Bytes>,
    hash: u64,
    etag: HeaderValue,
    content_type: HeaderValue,
    cache_control: HeaderValue,
    vary: HeaderValue,
    effort: Effort,
}

impl Resource {
    pub fn new(body: impl Into<Bytes>, content_type: &'static str, cache: Cache, effort: Effort) -> Self {
        let plain: Bytes = body.into();
        let hash = xxh3_64(&plain);
        let (cache_control, vary) = match cache {
            Cache::Forever => ("public, max-age=31536000, immutable", "Accept-Encoding"),
            Cache::Day => ("public, max-age=86400", "Accept-Encoding"),
            Cache::Article => ("private, max-age=300", "Accept-Encoding"),
            Cache::Front => ("no-cache", "Accept-Encoding, Save-Data"),
        };
        Self {
            plain,
            brotli: OnceLock::new(),
            gzip: OnceLock::new(),
            hash,
            // Weak, since it stands for every encoding.
            etag: format!("W/\"{hash:016x}\"").try_into().expect("hex digits are a valid header"),
            content_type: HeaderValue::from_static(content_type),
            cache_control: HeaderValue::from_static(cache_control),
            vary: HeaderValue::from_static(vary),
            effort,
        }
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Compresses now, so that no request waits for it.
    pub fn compress_ahead(&self) {
        self.brotli.get_or_init(|| self.make_brotli());
    }

    pub fn respond(&self, request: &HeaderMap) -> Response {
        let mut response = Response::new(Body::empty());
        let headers = response.headers_mut();
        headers.reserve(10);
        headers.insert(header::ETAG, self.etag.clone());
        headers.insert(header::CACHE_CONTROL, self.cache_control.clone());
        headers.insert(header::VARY, self.vary.clone());
        let is_current =
            |tag: &str| tag == "*" || tag.trim_start_matches("W/").as_bytes() == &self.etag.as_bytes()[2..];
        if items(request, header::IF_NONE_MATCH).any(is_current) {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
            return response;
        }

        headers.insert(header::CONTENT_TYPE, self.content_type.clone());
        let body = if accepts(request, "br") {
            headers.insert(header::CONTENT_ENCODING, const { HeaderValue::from_static("br") });
            self.encoded(&self.brotli, Self::make_brotli)
        } else if accepts(request, "gzip") {
            headers.insert(header::CONTENT_ENCODING, const { HeaderValue::from_static("gzip") });
            self.encoded(&self.gzip, Self::make_gzip)
        } else {
            &self.plain
        };
        *response.body_mut() = body.clone().into();
        response
    }

    fn encoded<'a>(&self, kept: &'a OnceLock<Bytes>, make: fn(&Self) -> Bytes) -> &'a Bytes {
        let compress = || kept.get_or_init(|| make(self));
        match (kept.get(), self.effort) {
            (Some(body), _) => body,
            (None, Effort::OneRequest) => compress(),
            (None, _) => tokio::task::block_in_place(compress),
        }
    }

    fn make_brotli(&self) -> Bytes {
        let quality = match self.effort {
            Effort::OneRequest => 2,
            Effort::Bulk => 5,
            // The best quality would add seconds to each restart of a watch build.
            Effort::Ahead if !cfg!(debug_assertions) => 11,
            Effort::Edition | Effort::Ahead => 9,
        };
        let lgwin = (self.plain.len().next_power_of_two().ilog2() as i32).clamp(10, 22);
        let params =
            BrotliEncoderParams { quality, lgwin, size_hint: self.plain.len(), ..Default::default() };
        let mut packed = Vec::new();
        brotli::BrotliCompress(&mut &self.plain[..], &mut packed, &params).expect("a Vec takes any write");
        packed.into()
    }

    fn make_gzip(&self) -> Bytes {
        let level = if matches!(self.effort, Effort::OneRequest) { 1 } else { 6 };
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(level));
        encoder.write_all(&self.plain).and_then(|()| encoder.finish()).expect("a Vec takes any write").into()
    }
}

fn items(headers: &HeaderMap, name: header::HeaderName) -> impl Iterator<Item = &str> {
    headers
        .get_all(name)
        .into_iter()
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(','))
        .map(str::trim)
}

fn accepts(request: &HeaderMap, encoding: &str) -> bool {
    items(request, header::ACCEPT_ENCODING).any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        name.trim().eq_ignore_ascii_case(encoding)
            && weight.trim().trim_start_matches("q=").parse() != Ok(0.0_f32)
    })
}
