//! The document around a page's body. It has no inline script or style, so the CSP needs no nonce.

use leptos::prelude::*;

use super::assets::{ICON, LAB_CSS, LAB_JS, LAB_WASM, LOADER, READER_JS, READER_WASM, RELOAD, SITE_CSS};

/// The WASM that hydrates a page's islands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Module {
    None,
    Reader,
    Lab,
}

pub struct Shell<'a> {
    title: String,
    module: Module,
    /// `data-` attributes of the body. They are the server's own words, so they are not escaped.
    pub settings: Vec<(&'static str, &'a str)>,
}

impl Shell<'_> {
    pub fn new(title: String, module: Module) -> Self {
        Self { title, module, settings: Vec::new() }
    }

    pub fn wrap(self, body: String) -> String {
        let files = match self.module {
            Module::None => None,
            Module::Reader => Some((READER_JS.path(), READER_WASM.path())),
            Module::Lab => Some((LAB_JS.path(), LAB_WASM.path())),
        };
        let scripts = files.map(|(js, wasm)| {
            view! {
                <link rel="modulepreload" href=js />
                <link rel="preload" href=wasm r#as="fetch" crossorigin="anonymous" />
                <script type="module" r#async src=LOADER.path() data-module=js data-wasm=wasm></script>
            }
        });
        let reload = crate::http::reload_port()
            .map(|port| view! { <script type="module" src=RELOAD.path() data-port=port></script> });
        let head = view! {
            <meta charset="utf-8" />
            <meta name="viewport" content="width=device-width, initial-scale=1" />
            <title inner_html=html_escape::encode_text(&self.title).into_owned()></title>
            <link rel="icon" href=ICON.path() />
            <link rel="stylesheet" href=SITE_CSS.path() />
            {(self.module == Module::Lab).then(|| view! { <link rel="stylesheet" href=LAB_CSS.path() /> })}
            {scripts}
            {reload}
        };
        let settings: String =
            self.settings.iter().map(|(name, value)| format!(" data-{name}=\"{value}\"")).collect();
        format!(
            "<!DOCTYPE html><html lang=\"en\"><head>{}</head><body{settings}>{body}</body></html>",
            head.to_html()
        )
    }
}
