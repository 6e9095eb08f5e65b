//! `GET /archive/:edition/:number`: the chunks that the browser searches.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use idlewire_app::search::archive::chunk_path;

use super::Site;
use crate::http::{Cache, Effort, Resource};

pub struct ArchiveFiles {
    pub edition: String,
    chunks: Vec<Resource>,
}

impl ArchiveFiles {
    pub fn new(edition: String, chunks: Vec<Vec<u8>>) -> Arc<Self> {
        let resource = |chunk| Resource::new(chunk, "application/octet-stream", Cache::Forever, Effort::Bulk);
        let files = Arc::new(Self { edition, chunks: chunks.into_iter().map(resource).collect() });
        let ahead = Arc::clone(&files);
        std::thread::spawn(move || ahead.chunks.iter().for_each(Resource::compress_ahead));
        files
    }
}

pub async fn chunk(
    State(site): State<Arc<Site>>,
    Path((edition, number)): Path<(String, usize)>,
    headers: HeaderMap,
) -> Response {
    let current = Arc::clone(&site.edition.load().files);
    let first_of_current = chunk_path(&current.edition, 0);
    match [current]
        .into_iter()
        .chain(site.previous_archive.load_full())
        .find(|files| files.edition == edition)
    {
        Some(files) => {
            files.chunks.get(number).map_or_else(|| site.not_found(), |chunk| chunk.respond(&headers))
        }
        // The page sees another edition in the chunk's header, and starts again with that one.
        None => {
            ([(header::CACHE_CONTROL, "no-store")], Redirect::temporary(&first_of_current)).into_response()
        }
    }
}
