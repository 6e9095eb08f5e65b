//! The files that `build.rs` put inside the binary. Pages ask for them under a hash of them all.

use std::hash::Hash;
use std::sync::LazyLock;

use axum::extract::Request;
use axum::response::Response;
use foldhash::HashMap;
use idlewire_app::shell::{Assets, LOADER};
use idlewire_leptos::islands::LOADER_JS;
use xxhash_rust::xxh3::Xxh3;

use super::{JS, SPLIT_MANIFEST};
use crate::http::{Cache, Resource};

/// Each file's path, its bytes, and those compressed with brotli.
static FILES: &[(&str, &[u8], &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

static PREFIX: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Xxh3::new();
    (FILES, LOADER_JS).hash(&mut hash);
    format!("/assets/{:016x}", hash.digest())
});

static BY_URL: LazyLock<HashMap<String, Resource>> = LazyLock::new(|| {
    let mut by_url = HashMap::default();
    // `./dev dist` puts a minified one among the files.
    by_url.insert(format!("{}/{LOADER}", *PREFIX), Resource::new(LOADER_JS, JS, Cache::Forever));
    for &(path, plain, packed) in FILES {
        let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
        let resource = |cache| Resource::new(plain, kind, cache).with_brotli(packed);
        by_url.insert(format!("{}/{path}", *PREFIX), resource(Cache::Forever));
        // Such as `/robots.txt`.
        if !path.contains('/') {
            by_url.insert(format!("/{path}"), resource(Cache::Day));
        }
    }
    by_url
});

pub fn find() -> anyhow::Result<Assets> {
    let manifest =
        FILES.iter().find(|(path, ..)| *path == SPLIT_MANIFEST).map(|(_, json, _)| str::from_utf8(json));
    Ok(Assets {
        prefix: PREFIX.clone(),
        split_manifest: manifest.transpose()?.map(str::to_owned),
        options: None,
    })
}

pub async fn serve(_: &Assets, request: Request) -> Option<Response> {
    Some(BY_URL.get(request.uri().path())?.respond(request.headers()))
}
