//! Turns the body of `POST /i` into a batch that the store can trust.

use std::ops::RangeInclusive;

use idlewire_app::impressions::wire;

use super::Refusal;
use crate::store::{Batch, Receipt};

/// The most ids in a batch, all its lists together.
pub const MAX_IDS: usize = 5_000;

const VIEW_LENGTH: RangeInclusive<usize> = 8..=64;

pub fn parse(body: &[u8]) -> Result<Batch, Refusal> {
    let body = str::from_utf8(body).map_err(|_| malformed("the body must be UTF-8"))?;
    // Serde would also take an array, as the fields in order.
    if !body.trim_ascii_start().starts_with('{') {
        return Err(malformed("the body must be a JSON object"));
    }
    let wire::Batch { view, seq, reason, ids, id, viewable, reads, vitals } = serde_json::from_str(body)
        .map_err(|error| Refusal::Malformed(format!("invalid JSON batch: {error}")))?;
    if ids.is_none() && id.is_none() && viewable.is_none() && reads.is_none() && vitals.is_none() {
        return Err(malformed("a batch needs `ids`, `id`, `viewable`, `reads` or `vitals`"));
    }
    let [mut impressions, viewable, reads] = [ids, viewable, reads].map(Option::unwrap_or_default);
    impressions.extend(id);
    if impressions.len() + viewable.len() + reads.len() > MAX_IDS {
        return Err(Refusal::TooManyIds);
    }
    Ok(Batch { receipt: receipt(view, seq)?, reason, impressions, viewable, reads, vitals })
}

fn receipt(view: Option<String>, seq: Option<u64>) -> Result<Option<Receipt>, Refusal> {
    match (view, seq) {
        (None, None) => Ok(None),
        (Some(view), _) if !is_view(&view) => {
            Err(malformed("`view` must be 8 to 64 characters of A-Za-z0-9_-"))
        }
        (Some(view), Some(seq)) => Ok(Some(Receipt { view, seq })),
        _ => Err(malformed("`view` and `seq` go together: send both or neither")),
    }
}

fn is_view(view: &str) -> bool {
    VIEW_LENGTH.contains(&view.len())
        && view.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

fn malformed(cause: &str) -> Refusal {
    Refusal::Malformed(cause.to_owned())
}
