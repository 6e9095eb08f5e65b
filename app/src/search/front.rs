//! Hides the front page behind results, and fetches it for a page that was loaded with a query.

use std::time::Duration;

use idlewire_leptos::impressions::Impressions;
use idlewire_leptos::sleep;
use idlewire_scheduler::Task;
use leptos::html;
use leptos::prelude::*;
use web_sys::RequestCache;

use super::fetch;
use super::state::SearchState;

/// Answers with the front page's stories alone, as HTML.
pub const FRONT_PATH: &str = "/front";
const TIMEOUT: Duration = Duration::from_secs(30);

#[component]
pub fn Front(has_front: bool, children: Children) -> impl IntoView {
    let (search, impressions) = (expect_context::<SearchState>(), expect_context::<Impressions>());
    let is_covered = Memo::new(move |_| !search.answer.read().is_blank);
    let (fetched, is_asked_for) = (NodeRef::<html::Div>::new(), StoredValue::new(has_front));
    Effect::new(move || {
        if !is_covered.get() && !std::mem::replace(&mut *is_asked_for.write_value(), true) {
            search.has_front_to_come.set(true);
            Task::new("front page").spawn(async move {
                let html = fetch_front().await;
                if let Some(fetched) = fetched.get_untracked() {
                    fetched.set_inner_html(&html);
                    impressions.watch_within(&fetched);
                }
                search.has_front_to_come.set(false);
            });
        }
    });
    view! { <div class="front" data-covered=is_covered>{children()} <div node_ref=fetched></div></div> }
}

async fn fetch_front() -> String {
    let mut failures = 0;
    loop {
        let bytes = fetch::bytes(FRONT_PATH, RequestCache::Default, TIMEOUT).await;
        if let Some(html) = bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
            return html;
        }
        failures += 1;
        sleep("wait to retry", fetch::backoff(failures)).await;
    }
}
