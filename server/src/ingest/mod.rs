//! `POST /i`: takes a batch, and answers once it is stored.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::map_response;
use axum::response::Response;
use foldhash::HashMap;
use idlewire_app::counting::wire;
use idlewire_app::place::Place;
use idlewire_leptos::delivery::DEFAULT_ENDPOINT;
use idlewire_leptos::delivery::receiver::{ReceiveOptions, Received, Refusal, receive_with_options};

use crate::catalogue::LiveCatalogue;
use crate::store::{Batch, Receipt, Store, Unavailable};

/// The most ids in a batch, all its lists together.
const MAX_IDS: usize = 5_000;

pub fn router(store: Store, catalogue: LiveCatalogue) -> Router {
    let sink = move |Received { receipt, payload, headers }| {
        let (store, catalogue) = (store.clone(), catalogue.load_full());
        async move {
            let batch = validate(receipt, payload)?;
            if is_crawler(&headers) {
                Ok(())
            } else {
                store.record_batch(batch, catalogue).await.map_err(unavailable)
            }
        }
    };
    // The store drops repeats, in one transaction with the counts.
    let route = receive_with_options(sink, ReceiveOptions::default().remembered(0));
    let refused = Arc::new(AtomicU64::new(0));
    let log = move |answer: Response| {
        log_refusal(answer.status(), &refused);
        async { answer }
    };
    Router::new().route(DEFAULT_ENDPOINT, route.layer(map_response(log)))
}

/// Whether the user agent is a crawler. HTTP libraries and automated browsers are not, so they are counted.
pub fn is_crawler(headers: &HeaderMap) -> bool {
    let agent = headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
    let is_tool = |tag: &String| matches!(tag.as_str(), "http-library" | "browser-automation");
    agent.and_then(iscrawl::crawler_info).is_some_and(|crawler| !crawler.tags.iter().any(is_tool))
}

fn validate(receipt: Option<Receipt>, payload: wire::Batch) -> Result<Batch, Refusal> {
    let wire::Batch {
        reason,
        ids,
        id,
        viewable,
        reads,
        clicks,
        places,
        click_places,
        prefetches_used,
        vitals,
    } = payload;
    if [&ids, &viewable, &clicks, &reads].into_iter().all(Option::is_none) && id.is_none() && vitals.is_none()
    {
        return Err(Refusal::Malformed(
            "a batch needs `ids`, `id`, `viewable`, `clicks`, `reads` or `vitals`".into(),
        ));
    }
    let [mut impressions, viewable, clicks, reads, prefetches_used] =
        [ids, viewable, clicks, reads, prefetches_used].map(Option::unwrap_or_default);
    impressions.extend(id);
    if impressions.len() + viewable.len() + clicks.len() + reads.len() + prefetches_used.len() > MAX_IDS {
        return Err(Refusal::TooLarge(format!("a batch may hold at most {MAX_IDS} ids")));
    }
    let (places, click_places) = (by_id(&impressions, places), by_id(&clicks, click_places));
    Ok(Batch {
        receipt,
        reason,
        impressions,
        viewable,
        clicks,
        reads,
        prefetches_used,
        places,
        click_places,
        vitals,
    })
}

/// An id whose place is missing or unknown still counts.
fn by_id(ids: &[String], places: Option<Vec<String>>) -> HashMap<String, Place> {
    let pairs = ids.iter().zip(places.unwrap_or_default());
    pairs.filter_map(|(id, place)| Some((id.clone(), Place::parse(&place)?))).collect()
}

fn unavailable(why: Unavailable) -> Refusal {
    let cause = match why {
        Unavailable::QueueFull => "too many batches are waiting to be stored; send this one again",
        Unavailable::WriteFailed => "the store cannot be written to now; send the batch again",
        Unavailable::Closed => "the server is stopping; send the batch again",
    };
    Refusal::Unavailable(cause.into())
}

/// Logs the first final refusal, the second, the fourth and so on, so that a flood cannot fill the log.
fn log_refusal(status: StatusCode, refused: &AtomicU64) {
    let cause = match status {
        StatusCode::FORBIDDEN => {
            "it came from another site's page, or through a proxy that does not pass Host on"
        }
        StatusCode::BAD_REQUEST => "it was malformed",
        StatusCode::PAYLOAD_TOO_LARGE => "it was too large",
        _ => return,
    };
    let count = refused.fetch_add(1, Ordering::Relaxed) + 1;
    if count.is_power_of_two() {
        tracing::warn!("refused a post to /i with {}: {cause} ({count} refused so far)", status.as_u16());
    }
}
