//! Opens the scheduler to JavaScript, so that one test can drive both it and the browser's own.
//! `../page/crate.ts` holds the types of these exports.
#![cfg(target_arch = "wasm32")]

use std::cell::Cell;
use std::time::Duration;

use idlewire_scheduler::{Idle, Priority, Task, checkpoint, trace, yield_now};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

#[wasm_bindgen]
extern "C" {
    pub type Options;
    #[wasm_bindgen(method, getter)]
    fn priority(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn delay(this: &Options) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn deadline(this: &Options) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = beforePaint)]
    fn before_paint(this: &Options) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = mustRun)]
    fn must_run(this: &Options) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn timeout(this: &Options) -> Option<f64>;

    /// A generator. What it yields says how the task pauses.
    pub type Steps;
    #[wasm_bindgen(method)]
    fn next(this: &Steps) -> Step;

    type Step;
    #[wasm_bindgen(method, getter)]
    fn done(this: &Step) -> bool;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Step) -> JsValue;
}

fn priority(name: &str) -> Priority {
    Priority::ALL.into_iter().find(|priority| priority.name() == name).expect("the type allows three names")
}

fn duration(ms: f64) -> Duration {
    Duration::from_secs_f64(ms / 1e3)
}

async fn perform(steps: Steps) -> JsValue {
    loop {
        let step = steps.next();
        if step.done() {
            return step.value();
        }
        match step.value().as_string().as_deref() {
            Some("yield") => yield_now().await,
            Some("checkpoint") => checkpoint().await,
            Some(_) => panic!("the test asked for a panic"),
            None => _ = JsFuture::from(step.value().unchecked_into::<Promise>()).await,
        }
    }
}

fn spawn(mut task: Task, options: &Options, steps: Steps) -> Promise {
    task = options.priority().map_or(task, |name| task.priority(priority(&name)));
    task = options.delay().map_or(task, |ms| task.delay(duration(ms)));
    task = options.deadline().map_or(task, |ms| task.deadline(duration(ms)));
    task = if options.before_paint() == Some(true) { task.before_paint() } else { task };
    let handle = task.spawn(perform(steps));
    future_to_promise(async { handle.await.map_err(|aborted| aborted.reason().into()) })
}

#[wasm_bindgen]
pub fn post(options: &Options, steps: Steps) -> Promise {
    spawn(Task::new("test"), options, steps)
}

#[wasm_bindgen]
pub struct Controller(idlewire_scheduler::Controller);

#[wasm_bindgen]
impl Controller {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str) -> Self {
        Self(idlewire_scheduler::Controller::new(priority(name)))
    }

    pub fn post(&self, options: &Options, steps: Steps) -> Promise {
        spawn(Task::new("test").controller(&self.0), options, steps)
    }

    #[wasm_bindgen(js_name = setPriority)]
    pub fn set_priority(&self, name: &str) {
        self.0.set_priority(priority(name));
    }

    pub fn abort(&self, reason: String) {
        self.0.abort(reason);
    }
}

/// A yield from another executor's future.
#[wasm_bindgen(js_name = yieldNow)]
pub async fn yield_outside_a_task() {
    yield_now().await;
}

#[wasm_bindgen]
pub fn idle(options: &Options, job: Function) {
    let mut idle = Idle::new("test");
    if options.must_run() == Some(true) {
        idle = idle.must_run();
    }
    if let Some(ms) = options.timeout() {
        idle = idle.timeout(duration(ms));
    }
    idle.run(move |reason| {
        let answer = job.call1(&JsValue::NULL, &format!("{reason:?}").into()).unwrap_throw();
        assert!(answer != "panic", "the test asked for a panic");
    });
}

#[wasm_bindgen(js_name = nativeApis)]
pub fn native_apis() -> Vec<String> {
    let apis = trace::native_apis();
    [
        (apis.post_task, "postTask"),
        (apis.scheduler_yield, "yield"),
        (apis.idle_callback, "requestIdleCallback"),
    ]
    .into_iter()
    .filter(|(present, _)| *present)
    .map(|(_, name)| name.to_owned())
    .collect()
}

/// The benchmark's load: `count` tasks fold their numbers into a checksum that depends on their order, and
/// one more hands it to `done`.
#[wasm_bindgen(js_name = postMany)]
pub fn post_many(count: i32, done: Function) {
    thread_local!(static CHECKSUM: Cell<i32> = const { Cell::new(0) });
    for number in 0..count {
        Task::new("small").run(move || CHECKSUM.set(CHECKSUM.get().wrapping_mul(31).wrapping_add(number)));
    }
    Task::new("done").run(move || done.call1(&JsValue::NULL, &CHECKSUM.take().into()));
}
