//! A recording in the Trace Event Format, which Chrome's performance panel and Perfetto open.

use serde_json::{Value, json};

use super::Kind;
use super::recording::Recording;

/// Each lane has this many thread ids to itself.
const ROWS_IN_LANE: usize = 10_000;

struct Slice<'a> {
    name: &'a str,
    start: f64,
    end: f64,
    details: Value,
}

pub fn trace_file(recording: &Recording, title: &str) -> String {
    let mut events =
        vec![json!({"ph": "M", "name": "process_name", "pid": 1, "tid": 0, "args": {"name": title}})];
    let keys = recording.keys().iter().map(|key| Slice {
        name: key.name(),
        start: key.at,
        end: key.at + key.latency.unwrap_or(key.delay),
        details: json!({"delay_ms": key.delay, "to_paint_ms": key.latency}),
    });
    write_lane(&mut events, 0, "keys", keys.collect());
    for kind in Kind::ALL {
        let spans = recording.spans().iter().filter(|span| span.kind == kind).map(|span| Slice {
            name: &span.name,
            start: span.start,
            end: span.end,
            details: json!({"long": span.is_long(), "promoted": span.promoted}),
        });
        write_lane(&mut events, 1 + kind as usize, kind.name(), spans.collect());
    }
    json!({"traceEvents": events, "displayTimeUnit": "ms"}).to_string()
}

/// A lane is a thread. Viewers drop slices that overlap on one, so those go to further threads.
fn write_lane(events: &mut Vec<Value>, lane: usize, name: &str, mut slices: Vec<Slice>) {
    slices.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut taken_to: Vec<i64> = Vec::new();
    for slice in slices {
        let [start, end] = [slice.start, slice.end].map(|ms| (ms * 1e3).round() as i64);
        let row = taken_to.iter().position(|taken| *taken <= start).unwrap_or(taken_to.len());
        let thread = 1 + lane * ROWS_IN_LANE + row;
        if row == taken_to.len() {
            taken_to.push(end);
            for (field, args) in
                [("thread_name", json!({"name": name})), ("thread_sort_index", json!({"sort_index": thread}))]
            {
                events.push(json!({"ph": "M", "name": field, "pid": 1, "tid": thread, "args": args}));
            }
        }
        taken_to[row] = end;
        events.push(json!({
            "ph": "X", "name": slice.name, "cat": name, "pid": 1, "tid": thread,
            "ts": start, "dur": end - start, "args": slice.details,
        }));
    }
}
