//! The files inside the binary, at addresses that hold their hashes, and the sample edition's pictures.

use std::sync::{Arc, LazyLock};

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::Response;

use super::Site;
use crate::http::{Cache, Effort, Resource};
use crate::sample;

const JS: &str = "text/javascript; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const WASM: &str = "application/wasm";
const SVG: &str = "image/svg+xml";

pub struct Asset {
    path: String,
    pub resource: Resource,
}

impl Asset {
    fn new(name: &str, content_type: &'static str, effort: Effort, bytes: &'static [u8]) -> Self {
        let resource = Resource::new(bytes, content_type, Cache::Forever, effort);
        Self {
            path: format!("/assets/{}", name.replace('.', &format!("-{:016x}.", resource.hash()))),
            resource,
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }
}

macro_rules! assets {
    ($($asset:ident: $name:literal, $type:ident, $effort:ident, $folder:expr;)*) => {
        $(pub static $asset: LazyLock<Asset> = LazyLock::new(|| {
            Asset::new($name, $type, Effort::$effort, include_bytes!(concat!($folder, "/", $name)))
        });)*
        static ALL: &[&LazyLock<Asset>] = &[$(&$asset),*];
    };
}

assets! {
    SITE_CSS: "site.css", CSS, Ahead, env!("OUT_DIR");
    LOADER: "loader.js", JS, Ahead, "../../../frontend";
    READER_JS: "reader.js", JS, Ahead, env!("OUT_DIR");
    READER_WASM: "reader_bg.wasm", WASM, Ahead, env!("OUT_DIR");
    LAB_CSS: "lab.css", CSS, Bulk, env!("OUT_DIR");
    LAB_JS: "lab.js", JS, Bulk, env!("OUT_DIR");
    LAB_WASM: "lab_bg.wasm", WASM, Bulk, env!("OUT_DIR");
    ICON: "icon.svg", SVG, Ahead, "../../../public";
    RELOAD: "reload.js", JS, Bulk, "../../../frontend";
}

/// Compresses what every reader loads.
pub fn compress_ahead() {
    [&SITE_CSS, &READER_JS, &READER_WASM].iter().for_each(|asset| asset.resource.compress_ahead());
}

pub async fn hashed(State(site): State<Arc<Site>>, Path(name): Path<String>, headers: HeaderMap) -> Response {
    let asset = ALL.iter().find(|asset| asset.path.strip_prefix("/assets/") == Some(&name));
    asset.map_or_else(|| site.not_found(), |asset| asset.resource.respond(&headers))
}

pub async fn picture(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Response {
    match name.strip_suffix(".svg").and_then(sample::picture) {
        Some(svg) => Resource::new(svg, SVG, Cache::Day, Effort::OneRequest).respond(&headers),
        None => site.not_found(),
    }
}
