//! Somebody else's app, which `crates/check-packages.sh` builds with the scheduler and without it. It finds the
//! lines of a text that hold what is typed.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    fn on_input(handler: JsValue);
    fn show(text: &str);
    fn remember(query: &str);
}

#[wasm_bindgen]
pub fn start(text: String) {
    let lines: Rc<[String]> = text.lines().map(String::from).collect();
    on_input(Closure::<dyn FnMut(String)>::new(searcher(lines)).into_js_value());
}

fn report(found: &[&str]) {
    show(&format!("{} found: {}", found.len(), found.join(", ")));
}

#[cfg(not(feature = "idlewire-scheduler"))]
fn searcher(lines: Rc<[String]>) -> impl FnMut(String) {
    move |query| {
        let found: Vec<&str> =
            lines.iter().map(String::as_str).filter(|line| line.contains(&query)).collect();
        report(&found);
        remember(&query);
    }
}

/// It uses every part of the scheduler that a page would, so that none is left out of the measure.
#[cfg(feature = "idlewire-scheduler")]
fn searcher(lines: Rc<[String]>) -> impl FnMut(String) {
    use idlewire_scheduler::{Controller, Idle, Priority, Scope, Task, for_each_sliced};
    use std::time::Duration;

    let mut latest = Controller::default();
    move |query| {
        std::mem::take(&mut latest).abort("a newer key");
        let lines = Rc::clone(&lines);
        Task::new("search").controller(&latest).deadline(Duration::from_secs(1)).before_paint().spawn(
            async move {
                let scope = Scope::new();
                Task::new("spinner").delay(Duration::from_secs(60)).scope(&scope).run(|| show("searching"));
                let mut found = Vec::new();
                for_each_sliced(lines.iter(), |line| {
                    if line.contains(&query) {
                        found.push(line.as_str());
                    }
                })
                .await;
                report(&found);
                Idle::new("remember").key("query").must_run().run(move |_| remember(&query));
            },
        );
        latest.set_priority(Priority::UserBlocking);
    }
}
