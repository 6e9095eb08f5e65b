//! The scheduler model, as `idlewire model` and `GET /model`.

use std::io::Write;

use axum::Router;
use axum::extract::RawQuery;
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::get;
use idlewire_lab::model::{Link, ModelPage, Preset, Run};
use idlewire_lab::timeline::{Key, Span, ms};
use leptos::prelude::{Owner, RenderHtml, view};
use serde_json::{Value, json};

const BAR_COLUMNS: f64 = 48.0;

/// Prints the timeline of a preset, or of the scenario in a `/model` address or its query.
pub fn print(scenario: &str, json: bool, out: &mut dyn Write) -> anyhow::Result<()> {
    let scenario = match scenario.split_once('?') {
        Some((_, query)) => Link::parse(query)?.scenario,
        None if scenario.contains('=') => Link::parse(scenario)?.scenario,
        None => Preset::named(scenario)?.scenario(),
    };
    let mut run = scenario.run()?;
    run.keys.sort_by(|a, b| a.at.total_cmp(&b.at));
    if json { writeln!(out, "{}", to_json(&run)) } else { write_table(&run, out) }?;
    Ok(())
}

/// `shell` wraps a title and a body in a document.
pub fn router(shell: impl Fn(&str, &str) -> String + Clone + Send + Sync + 'static) -> Router {
    let page = move |RawQuery(query): RawQuery| async move {
        let link = Link::parse(&query.unwrap_or_default()).and_then(|link| link.scenario.run().map(|_| link));
        let status = if link.is_ok() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        // The owner frees the island's signals.
        let body = Owner::new().with(|| view! { <ModelPage link /> }.to_html());
        (status, Html(shell("Scheduler model", &body)))
    };
    Router::new().route("/model", get(page))
}

fn to_json(run: &Run) -> Value {
    let time = |time: f64| if time.fract() == 0.0 { json!(time as u64) } else { json!(time) };
    let span = |span: &Span| json!({"name": span.name, "lane": span.kind.name(), "start": time(span.start), "end": time(span.end)});
    let input =
        |key: &Key| json!({"at": time(key.at), "delay": time(key.delay), "latency": key.latency.map(time)});
    let figures = run.figures();
    json!({
        "spans": run.spans.iter().map(span).collect::<Value>(),
        "inputs": run.keys.iter().map(input).collect::<Value>(),
        "long_tasks": figures.long_tasks,
        "frames": figures.frames,
    })
}

fn write_table(run: &Run, out: &mut dyn Write) -> std::io::Result<()> {
    let names = run.spans.iter().map(|span| span.name.len()).fold("name".len(), usize::max);
    let column = |time: f64| (time / run.end() * BAR_COLUMNS).round() as usize;
    writeln!(out, "{:>8} {:>8}  {:names$}  lane", "start", "end", "name")?;
    for span in &run.spans {
        let (start, end, name, lane) = (ms(span.start), ms(span.end), &span.name, span.kind.name());
        let indent = " ".repeat(column(span.start));
        let bar = "█".repeat((column(span.end) - indent.len()).max(1));
        let long = if span.is_long() { " long" } else { "" };
        let overdue = if span.promoted { " overdue" } else { "" };
        writeln!(out, "{start:>8} {end:>8}  {name:names$}  {lane:13}  {indent}{bar}{long}{overdue}")?;
    }
    if !run.keys.is_empty() {
        writeln!(out, "\n{:>8} {:>8} {:>8}", "key", "delay", "latency")?;
    }
    for key in &run.keys {
        writeln!(
            out,
            "{:>8} {:>8} {:>8}",
            ms(key.at),
            ms(key.delay),
            key.latency.map(ms).unwrap_or_default()
        )?;
    }
    let figures = run.figures();
    writeln!(out, "\nLong tasks: {}. Frames: {}. Times are in ms.", figures.long_tasks, figures.frames)
}

#[cfg(test)]
mod tests {
    use axum::body::{Body, to_bytes};
    use axum::http::Request;
    use tower::ServiceExt;

    use super::*;

    fn printed(scenario: &str, json: bool) -> anyhow::Result<String> {
        let mut out = Vec::new();
        print(scenario, json, &mut out)?;
        Ok(String::from_utf8(out)?)
    }

    async fn fetch(url: &str) -> (StatusCode, String) {
        let request = Request::get(url).body(Body::empty()).unwrap();
        let response = router(|_, body| body.to_owned()).oneshot(request).await.unwrap();
        let status = response.status();
        (status, String::from_utf8(to_bytes(response.into_body(), usize::MAX).await.unwrap().into()).unwrap())
    }

    #[test]
    fn json_lists_spans_and_inputs_in_order_of_time() {
        let run: Value = serde_json::from_str(&printed("keys=90,30.5", true).unwrap()).unwrap();
        assert_eq!(
            run["spans"][0],
            json!({"name": "search", "lane": "user-visible", "start": 0, "end": 240})
        );
        assert_eq!(
            run["inputs"],
            json!([{"at": 30.5, "delay": 209.5, "latency": 219.5}, {"at": 90, "delay": 160, "latency": 170}])
        );
    }

    #[test]
    fn the_table_draws_each_span_to_scale() {
        let table = printed("priority-order", false).unwrap();
        let row =
            format!("      10       40  product-list  user-visible   {}{}", " ".repeat(8), "█".repeat(24));
        assert_eq!(table.lines().nth(2), Some(&*row));
    }

    #[test]
    fn a_pasted_address_prints_its_scenario() {
        let pasted = printed("http://127.0.0.1:3000/model?scenario=search-unsliced&slice=40&step=3", false);
        assert_eq!(pasted.unwrap(), printed("search-sliced-40", false).unwrap());
    }

    #[test]
    fn an_unknown_name_is_answered_with_the_known_ones() {
        assert!(printed("serach", true).unwrap_err().to_string().contains("starvation-deadline"));
    }

    #[tokio::test]
    async fn the_page_is_rendered_at_the_step_in_its_address() {
        let (status, page) = fetch("/model?scenario=search-sliced-40&step=2").await;
        assert_eq!(status, StatusCode::OK);
        assert!(page.contains("has waited 10 ms for the thread"));
        assert!(!page.contains("style="));
    }

    #[tokio::test]
    async fn a_refusal_names_its_cause_as_text() {
        let (status, page) = fetch("/model?slice=0").await;
        assert_eq!(status, StatusCode::BAD_REQUEST);
        assert!(page.contains("without end") && !page.contains("leptos-island"));
        assert!(fetch("/model?scenario=%3Cb%3E").await.1.contains("&lt;b&gt;"));
    }
}
