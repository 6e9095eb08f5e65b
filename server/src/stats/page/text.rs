//! Numbers and times as the page writes them.

use chrono::{DateTime, Timelike};
use idlewire_app::format::grouped;
use leptos::prelude::*;

use crate::stats::rate::Rate;
use crate::store::Time;

/// Stands for a figure that has nothing to rest on.
pub const NONE: &str = "–";

pub fn number(number: u64) -> String {
    grouped(number as usize)
}

pub fn counted(count: u64, one: &str, many: &str) -> String {
    idlewire_app::format::counted(count as usize, one, many)
}

pub fn percent(rate: Rate) -> AnyView {
    match rate.fraction() {
        Some(fraction) => figure(format!("{:.1}%", fraction * 100.0), rate.is_small_sample()),
        None => NONE.into_any(),
    }
}

pub fn figure(text: String, is_small_sample: bool) -> AnyView {
    if !is_small_sample {
        return text.into_any();
    }
    view! { <span class="stats-small">{text}<sup role="img" aria-label="small sample">"†"</sup></span> }
        .into_any()
}

/// `14:05`, in UTC.
pub fn clock(at: Time) -> String {
    let at = DateTime::from_timestamp_secs(at).unwrap_or_default();
    format!("{:02}:{:02}", at.hour(), at.minute())
}

/// `2 Jan`, in UTC.
pub fn date(at: Time) -> String {
    DateTime::from_timestamp_secs(at).unwrap_or_default().format("%-d %b").to_string()
}

pub fn ago(at: Time, now: Time) -> String {
    match (now - at).max(0) {
        seconds @ ..60 => format!("{seconds} s ago"),
        seconds @ ..3_600 => format!("{} min ago", seconds / 60),
        _ => format!("{}, {} UTC", date(at), clock(at)),
    }
}
