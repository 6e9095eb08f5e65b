//! Renders the app's pages with `leptos_axum`.

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use idlewire_app::pages::{Notice, Paper};
use idlewire_app::shell::shell;
use leptos::nonce::Nonce;
use leptos::prelude::*;

use super::Site;
use crate::http::content_security_policy;

impl Site {
    /// The page at `uri`, whose route takes its data from what `context` provides.
    pub async fn render(&self, uri: &Uri, context: impl Fn() + Clone + Send + Sync + 'static) -> Html<Bytes> {
        let paper = self.edition.load().paper.clone();
        Html(self.render_view(uri, paper, context, shell).await)
    }

    pub(super) async fn render_view<V: IntoView + 'static>(
        &self,
        uri: &Uri,
        paper: Paper,
        context: impl Fn() + Clone + Send + Sync + 'static,
        view: impl Fn() -> V + Clone + Send + Sync + 'static,
    ) -> Bytes {
        let assets = self.assets.clone();
        let context = move || {
            // The policy allows scripts by hash, and a page's bytes must not vary.
            take_context::<Nonce>();
            provide_context(assets.clone());
            provide_context(paper.clone());
            context();
        };
        let mut request = Request::new(Body::empty());
        *request.uri_mut() = uri.clone();
        let page = leptos_axum::render_app_async_with_context(context, view)(request).await;
        to_bytes(page.into_body(), usize::MAX).await.expect("a rendered body has no error")
    }

    pub async fn notice(&self, status: StatusCode, notice: Notice) -> Response {
        (status, self.render(&Uri::default(), move || provide_context(notice.clone())).await).into_response()
    }

    pub async fn not_found(&self) -> Response {
        self.notice(StatusCode::NOT_FOUND, Notice::not_found()).await
    }

    /// The Content Security Policy. Its hashes come from a page with nothing of any feed in it.
    pub async fn policy(&self) -> String {
        let page = self
            .render_view(&Uri::default(), Paper::default(), || provide_context(Notice::not_found()), shell)
            .await;
        let watching = self.assets.options.as_ref().filter(|_| std::env::var_os("LEPTOS_WATCH").is_some());
        content_security_policy(&String::from_utf8_lossy(&page), watching.map(|options| options.reload_port))
    }
}
