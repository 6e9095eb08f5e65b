//! Reads a batch's JSON.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Receipt, Refusal};

const VIEW_LENGTH: RangeInclusive<usize> = 8..=64;

#[derive(Deserialize)]
struct Envelope {
    view: Option<String>,
    seq: Option<u64>,
}

/// A body's receipt and payload, as [`receive`](super::receive) reads them.
pub fn parse<P: DeserializeOwned>(body: &[u8]) -> Result<(Option<Receipt>, P), Refusal> {
    let malformed = |cause: &str| Refusal::Malformed(cause.to_owned());
    let body = str::from_utf8(body).map_err(|_| malformed("the body must be UTF-8"))?;
    // Serde would also take an array, as the fields in order.
    if !body.trim_ascii_start().starts_with('{') {
        return Err(malformed("the body must be a JSON object"));
    }
    let invalid = |error| Refusal::Malformed(format!("invalid JSON batch: {error}"));
    let Envelope { view, seq } = serde_json::from_str(body).map_err(invalid)?;
    let receipt = match (view, seq) {
        (None, None) => None,
        (Some(view), _) if !is_view(&view) => {
            return Err(malformed("`view` must be 8 to 64 characters of A-Za-z0-9_-"));
        }
        (Some(view), Some(seq)) => Some(Receipt { view, seq }),
        _ => return Err(malformed("`view` and `seq` go together: send both or neither")),
    };
    Ok((receipt, serde_json::from_str(body).map_err(invalid)?))
}

fn is_view(view: &str) -> bool {
    VIEW_LENGTH.contains(&view.len())
        && view.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
