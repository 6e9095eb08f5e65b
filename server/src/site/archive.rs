//! What an open page asks for: the current edition's name, its manifest and its chunks.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use foldhash::HashMap;
use idlewire_search::Archive;

use super::samples::Served;
use crate::http::{Cache, JSON, Resource};

pub struct ArchiveFiles {
    manifest: Resource,
    chunks: HashMap<String, Arc<Resource>>,
}

impl ArchiveFiles {
    /// A chunk that `previous` had stays as it is, compressed.
    pub fn new(archive: &Archive, previous: Option<&Self>) -> Self {
        let manifest = archive.manifest().expect("an archive that was just written has a manifest");
        let file = |name: &str| match previous.and_then(|previous| previous.chunks.get(name)) {
            Some(kept) => Arc::clone(kept),
            None => {
                let bytes = archive.chunk_bytes(name).expect("and has every chunk").to_vec();
                Arc::new(Resource::new(bytes, "application/octet-stream", Cache::Forever))
            }
        };
        Self {
            manifest: json(manifest),
            chunks: manifest.chunks.iter().map(|chunk| (chunk.name.clone(), file(&chunk.name))).collect(),
        }
    }
}

pub fn json(value: &impl serde::Serialize) -> Resource {
    Resource::new(serde_json::to_vec(value).expect("plain fields are valid JSON"), JSON, Cache::Revalidate)
}

pub async fn edition(Served(edition): Served, headers: HeaderMap) -> Response {
    edition.summary_file.respond(&headers)
}

pub async fn manifest(Served(edition): Served, headers: HeaderMap) -> Response {
    edition.files.manifest.respond(&headers)
}

/// Only the current edition's, since an older one may hold a story that has been withdrawn.
pub async fn chunk(Served(edition): Served, Path(name): Path<String>, headers: HeaderMap) -> Response {
    match edition.files.chunks.get(&name) {
        Some(chunk) => chunk.respond(&headers),
        None => (StatusCode::NOT_FOUND, "the current edition has no such chunk\n").into_response(),
    }
}
