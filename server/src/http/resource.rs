//! A body that is compressed once for each encoding asked for, and revalidated by its hash.

use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use axum::body::Body;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::Response;
use brotli::enc::BrotliEncoderParams;
use bytes::Bytes;
use flate2::write::GzEncoder;
use xxhash_rust::xxh3::xxh3_64;

pub const HTML: &str = "text/html; charset=utf-8";
pub const JSON: &str = "application/json";
/// A larger body takes milliseconds to compress, which would hold up other requests.
const QUICK_BYTES: usize = 16 * 1024;
/// A page that is sent this often is compressed again, in the background. That takes an eighth off the front page
/// and a third of a second, which is too much to spend on an edition that few will see.
const POPULAR_AFTER: u32 = 100;
const BEST_QUALITY: i32 = 11;

#[derive(Clone, Copy)]
pub enum Cache {
    /// Its address changes whenever it does.
    Forever,
    Day,
    /// Long enough for a click to use a prefetch. A shared cache would hide prefetches from the count.
    Article,
    /// It changes with the edition.
    Revalidate,
    /// As `Revalidate`, for a page of cards, which also differs by `Save-Data`.
    Cards,
}

impl Cache {
    pub fn headers(self) -> [(HeaderName, HeaderValue); 2] {
        let (cache_control, vary) = match self {
            Self::Forever => ("public, max-age=31536000, immutable", "Accept-Encoding"),
            Self::Day => ("public, max-age=86400", "Accept-Encoding"),
            Self::Article => ("private, max-age=300", "Accept-Encoding, Save-Data"),
            Self::Revalidate => ("no-cache", "Accept-Encoding"),
            Self::Cards => ("no-cache", "Accept-Encoding, Save-Data"),
        };
        [(header::CACHE_CONTROL, cache_control), (header::VARY, vary)]
            .map(|(name, value)| (name, HeaderValue::from_static(value)))
    }
}

pub struct Resource {
    plain: Bytes,
    brotli: OnceLock<Bytes>,
    gzip: OnceLock<Bytes>,
    etag: HeaderValue,
    content_type: HeaderValue,
    cache: [(HeaderName, HeaderValue); 2],
    /// Only a page of cards, since every reader gets one.
    recompressed: Option<Arc<Recompressed>>,
}

#[derive(Default)]
struct Recompressed {
    times_sent: AtomicU32,
    brotli: OnceLock<Bytes>,
}

impl Resource {
    pub fn new(body: impl Into<Bytes>, content_type: &'static str, cache: Cache) -> Self {
        let plain: Bytes = body.into();
        Self {
            // Weak, since it stands for every encoding.
            etag: format!("W/\"{:016x}\"", xxh3_64(&plain))
                .try_into()
                .expect("hex digits are a valid header"),
            plain,
            brotli: OnceLock::new(),
            gzip: OnceLock::new(),
            content_type: HeaderValue::from_static(content_type),
            cache: cache.headers(),
            recompressed: matches!(cache, Cache::Cards).then(Arc::default),
        }
    }

    #[cfg(feature = "embed")]
    pub fn with_brotli(self, packed: &'static [u8]) -> Self {
        Self { brotli: Bytes::from_static(packed).into(), ..self }
    }

    pub fn respond(&self, request: &HeaderMap) -> Response {
        let mut response = Response::new(Body::empty());
        let headers = response.headers_mut();
        headers.reserve(10);
        headers.insert(header::ETAG, self.etag.clone());
        headers.extend(self.cache.clone());
        let is_current =
            |tag: &str| tag == "*" || tag.trim_start_matches("W/").as_bytes() == &self.etag.as_bytes()[2..];
        if items(request, header::IF_NONE_MATCH).any(is_current) {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
            return response;
        }

        headers.insert(header::CONTENT_TYPE, self.content_type.clone());
        let body = match preferred(request) {
            Encoding::Brotli => {
                headers.insert(header::CONTENT_ENCODING, const { HeaderValue::from_static("br") });
                self.smallest().unwrap_or_else(|| self.encoded(&self.brotli, Self::make_brotli))
            }
            Encoding::Gzip => {
                headers.insert(header::CONTENT_ENCODING, const { HeaderValue::from_static("gzip") });
                self.encoded(&self.gzip, Self::make_gzip)
            }
            Encoding::Identity => &self.plain,
        };
        *response.body_mut() = body.clone().into();
        response
    }

    /// Counts a request for brotli, and gives the best compression once that is ready.
    fn smallest(&self) -> Option<&Bytes> {
        let recompressed = self.recompressed.as_ref()?;
        let ready = recompressed.brotli.get();
        if ready.is_none() && recompressed.times_sent.fetch_add(1, Ordering::Relaxed) == POPULAR_AFTER {
            let (plain, recompressed) = (self.plain.clone(), Arc::clone(recompressed));
            tokio::task::spawn_blocking(move || recompressed.brotli.set(brotli(&plain, BEST_QUALITY)));
        }
        ready
    }

    fn encoded<'a>(&self, kept: &'a OnceLock<Bytes>, make: fn(&Self) -> Bytes) -> &'a Bytes {
        let compress = || kept.get_or_init(|| make(self));
        if kept.get().is_some() || self.plain.len() <= QUICK_BYTES {
            compress()
        } else {
            tokio::task::block_in_place(compress)
        }
    }

    fn make_brotli(&self) -> Bytes {
        brotli(&self.plain, if self.recompressed.is_some() { 9 } else { 5 })
    }

    fn make_gzip(&self) -> Bytes {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(&self.plain).and_then(|()| encoder.finish()).expect("a Vec takes any write").into()
    }
}

fn brotli(mut plain: &[u8], quality: i32) -> Bytes {
    let lgwin = (plain.len().next_power_of_two().ilog2() as i32).clamp(10, 22);
    let params = BrotliEncoderParams { quality, lgwin, size_hint: plain.len(), ..Default::default() };
    let mut packed = Vec::new();
    brotli::BrotliCompress(&mut plain, &mut packed, &params).expect("a Vec takes any write");
    packed.into()
}

fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers
        .get_all(name)
        .into_iter()
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(','))
        .map(str::trim)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Identity,
    Gzip,
    Brotli,
}

/// The encoding with the greatest weight, and of equals the smallest.
fn preferred(request: &HeaderMap) -> Encoding {
    let weight_of = |wanted: &str| {
        items(request, header::ACCEPT_ENCODING).find_map(|item| {
            let (name, weight) = item.split_once(';').unwrap_or((item, "q=1"));
            name.trim().eq_ignore_ascii_case(wanted).then(|| weight.trim().get(2..)?.parse::<f32>().ok())?
        })
    };
    let weights = [(Encoding::Identity, "identity"), (Encoding::Gzip, "gzip"), (Encoding::Brotli, "br")]
        .map(|(encoding, name)| (encoding, weight_of(name).or_else(|| weight_of("*")).unwrap_or(0.0)));
    let accepted = weights.into_iter().filter(|(_, weight)| *weight > 0.0);
    accepted.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Encoding::Identity, |(encoding, _)| encoding)
}

#[test]
fn the_weights_of_accept_encoding_decide() {
    for (accepted, expected) in [
        ("gzip, deflate, br", Encoding::Brotli),
        ("br;q=0.1, gzip;Q=0.9", Encoding::Gzip),
        ("br;q=0, *", Encoding::Gzip),
        ("gzip;q=0.5, identity", Encoding::Identity),
        ("zstd", Encoding::Identity),
    ] {
        let request = HeaderMap::from_iter([(header::ACCEPT_ENCODING, HeaderValue::from_static(accepted))]);
        assert_eq!(preferred(&request), expected, "{accepted}");
    }
}

#[test]
fn a_popular_page_is_sent_smaller_and_still_whole() {
    let page: String = (0..500_u32).map(|n| format!("<p>Story {}</p>", n.pow(3))).collect();
    let resource = Resource::new(page.clone(), HTML, Cache::Cards);
    let request = HeaderMap::from_iter([(header::ACCEPT_ENCODING, HeaderValue::from_static("br"))]);
    let send = |times| {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let _inside = runtime.enter();
        let response = (0..times).map(|_| resource.respond(&request)).reduce(|first, _| first).unwrap();
        // The blocking pool starts its tasks in order, and dropping the runtime waits for those that have begun.
        runtime.block_on(runtime.spawn_blocking(|| ())).unwrap();
        runtime.block_on(axum::body::to_bytes(response.into_body(), usize::MAX)).unwrap()
    };
    let (first, later) = (send(POPULAR_AFTER + 1), send(1));
    assert!(later.len() < first.len(), "{} and then {}", first.len(), later.len());
    let mut unpacked = Vec::new();
    brotli::BrotliDecompress(&mut &later[..], &mut unpacked).unwrap();
    assert_eq!(unpacked, page.as_bytes());
}
