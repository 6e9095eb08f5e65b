//! The browser as a host. It declares its own few bindings, since `web-sys` hides `Scheduler` behind an
//! unstable flag and lacks `yield`.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::Via;
use crate::trace::NativeApis;
use crate::{Priority, idle, runtime};

#[wasm_bindgen]
extern "C" {
    /// Any JavaScript object. Which members it has is known where it is used.
    #[wasm_bindgen(js_name = Object)]
    type Js;

    #[wasm_bindgen(js_namespace = globalThis, js_name = valueOf)]
    fn global() -> Js;

    #[wasm_bindgen(constructor, js_class = Object)]
    fn new() -> Js;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Js, name: &str) -> Option<Js>;
    #[wasm_bindgen(method, setter)]
    fn set_priority(this: &Js, priority: &str);
    #[wasm_bindgen(method, setter)]
    fn set_delay(this: &Js, ms: f64);
    #[wasm_bindgen(method, setter)]
    fn set_onmessage(this: &Js, callback: &Js);

    #[wasm_bindgen(method)]
    fn now(this: &Js) -> f64;
    #[wasm_bindgen(method)]
    fn bind(this: &Js, receiver: u32, signal: u32) -> Js;
    #[wasm_bindgen(method, js_name = postTask)]
    fn post_task(this: &Js, callback: &Js, options: &Js);
    #[wasm_bindgen(method, js_name = "yield")]
    fn yield_(this: &Js) -> Js;
    #[wasm_bindgen(method)]
    fn then(this: &Js, callback: &Js);
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post_message(this: &Js, message: u32);
    #[wasm_bindgen(method, getter)]
    fn data(this: &Js) -> u32;
    #[wasm_bindgen(method, js_name = timeRemaining)]
    fn time_remaining(this: &Js) -> f64;
    #[wasm_bindgen(method, getter)]
    fn hidden(this: &Js) -> bool;
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn add_event_listener(this: &Js, name: &str, callback: &Js);

    #[wasm_bindgen(extends = Js)]
    type MessageChannel;
    #[wasm_bindgen(constructor)]
    fn new() -> MessageChannel;

    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Js, ms: f64);
    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &Js);
    #[wasm_bindgen(js_name = requestIdleCallback)]
    fn request_idle_callback(callback: &Js);
    #[wasm_bindgen(js_name = queueMicrotask)]
    fn queue_microtask(callback: &JsValue);
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: &JsValue);
    #[wasm_bindgen(catch, js_namespace = Reflect, js_name = apply)]
    fn try_call(function: &mut dyn FnMut(), receiver: u32, arguments: &Js) -> Result<(), JsValue>;
}

// What the browser is calling about. 0 to 2 are wakes, at `Priority as u32`.
const MESSAGE: u32 = 3;
const FRAME: u32 = 4;
const IDLE_PERIOD: u32 = 5;
const VISIBILITY_CHANGE: u32 = 6;
const PAGE_HIDE: u32 = 7;
const PAGE_SHOW: u32 = 8;
const FLUSH: u32 = 9;
/// Alarms are numbered upwards from here, and only the newest counts.
const ALARMS: u32 = 10;

/// A replaced alarm is ignored, not cancelled, so this bounds its life. A longer wait takes several.
const LONGEST_TIMER: f64 = 10_000.0;

struct Browser {
    apis: NativeApis,
    /// Looking it up costs about as much as reading the clock.
    performance: Js,
    scheduler: Option<Js>,
    /// Absent in a worker.
    document: Option<Js>,
    dispatch: Js,
    /// The channel is kept, or some browsers collect its receiving port.
    _channel: MessageChannel,
    sender: Js,
    alarm: Cell<u32>,
    /// The priority that `scheduler.yield` would inherit from the running browser task.
    inherited: Cell<Option<Priority>>,
    /// `pagehide` can come while `document.hidden` is still false.
    left: Cell<bool>,
}

thread_local!(static BROWSER: Cell<Option<&'static Browser>> = const { Cell::new(None) });

/// It is made on first use, and lives as long as the listeners that it adds.
fn browser() -> &'static Browser {
    let browser = BROWSER.get().unwrap_or_else(|| Box::leak(Box::new(Browser::new())));
    BROWSER.set(Some(browser));
    browser
}

const fn priority_of(signal: u32) -> Priority {
    match signal {
        0 => Priority::Background,
        1 => Priority::UserVisible,
        _ => Priority::UserBlocking,
    }
}

impl Browser {
    fn new() -> Self {
        let global = global();
        let scheduler = global.get("scheduler");
        let has = |name| scheduler.as_ref().is_some_and(|scheduler| scheduler.get(name).is_some());
        let channel = MessageChannel::new();
        let port = |name| channel.get(name).unwrap_throw();
        let receiver = port("port1");
        let browser = Self {
            apis: NativeApis {
                post_task: has("postTask"),
                scheduler_yield: has("yield"),
                idle_callback: global.get("requestIdleCallback").is_some(),
            },
            performance: global.get("performance").unwrap_throw(),
            scheduler,
            document: global.get("document"),
            dispatch: Closure::<dyn Fn(u32, Js)>::new(dispatch).into_js_value().unchecked_into(),
            sender: port("port2"),
            _channel: channel,
            alarm: Cell::new(ALARMS),
            inherited: Cell::new(None),
            left: Cell::new(false),
        };
        receiver.set_onmessage(&browser.callback(MESSAGE));
        if let Some(document) = &browser.document {
            document.add_event_listener("visibilitychange", &browser.callback(VISIBILITY_CHANGE));
            global.add_event_listener("pagehide", &browser.callback(PAGE_HIDE));
            global.add_event_listener("pageshow", &browser.callback(PAGE_SHOW));
        }
        browser
    }

    fn callback(&self, signal: u32) -> Js {
        self.dispatch.bind(0, signal)
    }

    /// Returns whether the browser has `postTask`.
    fn post_task(&self, signal: u32, priority: Priority, delay: f64) -> bool {
        let Some(scheduler) = self.scheduler.as_ref().filter(|_| self.apis.post_task) else { return false };
        let options = Js::new();
        options.set_priority(priority.name());
        options.set_delay(delay);
        scheduler.post_task(&self.callback(signal), &options);
        true
    }
}

fn dispatch(signal: u32, argument: Js) {
    let browser = browser();
    browser.inherited.set(match signal {
        ..MESSAGE => Some(priority_of(signal)),
        MESSAGE => Some(Priority::UserVisible),
        _ => None,
    });
    match signal {
        ..MESSAGE => runtime::on_wake(priority_of(signal)),
        MESSAGE => runtime::on_wake(priority_of(argument.data())),
        FRAME => runtime::on_frame(),
        IDLE_PERIOD => idle::on_idle_period(&|| argument.time_remaining()),
        VISIBILITY_CHANGE | PAGE_HIDE | PAGE_SHOW => {
            browser.left.set(signal == PAGE_HIDE);
            if signal != PAGE_SHOW && is_hidden() {
                idle::on_hidden();
            }
        }
        FLUSH => idle::on_flush(),
        alarm if alarm == browser.alarm.get() => runtime::on_alarm(),
        _ => {}
    }
}

pub(crate) fn exists() -> bool {
    true
}

pub(crate) fn now() -> f64 {
    browser().performance.now()
}

pub(crate) fn native_apis() -> NativeApis {
    browser().apis
}

pub(crate) fn is_hidden() -> bool {
    browser().left.get() || browser().document.as_ref().is_some_and(Js::hidden)
}

pub(crate) fn request_wake(priority: Priority, via: Via) {
    let browser = browser();
    let can_yield = browser.apis.scheduler_yield && browser.inherited.get() == Some(priority);
    match (&browser.scheduler, via) {
        (Some(scheduler), Via::Yield) if can_yield => {
            scheduler.yield_().then(&browser.callback(priority as u32));
        }
        (_, Via::Yield | Via::PostTask) if browser.post_task(priority as u32, priority, 0.0) => {}
        // Nested timers are clamped to 4 ms; messages are not.
        _ => browser.sender.post_message(priority as u32),
    }
}

/// Replaces the last alarm. It prefers `postTask`, since the page's user-blocking tasks can starve a timer.
pub(crate) fn set_alarm(ms: f64) {
    let browser = browser();
    let (alarm, ms) = (browser.alarm.get() + 1, ms.ceil().min(LONGEST_TIMER));
    browser.alarm.set(alarm);
    if !browser.post_task(alarm, Priority::UserBlocking, ms) {
        set_timeout(&browser.callback(alarm), ms);
    }
}

pub(crate) fn request_frame() {
    let browser = browser();
    if browser.document.is_some() {
        request_animation_frame(&browser.callback(FRAME));
    }
}

/// Returns whether the browser has idle periods to give.
pub(crate) fn request_idle_period() -> bool {
    let browser = browser();
    if browser.apis.idle_callback {
        request_idle_callback(&browser.callback(IDLE_PERIOD));
    }
    browser.apis.idle_callback
}

pub(crate) fn request_flush() {
    queue_microtask(&browser().callback(FLUSH));
}

/// A panic in WASM is a trap, which only JavaScript can catch. It is reported as an uncaught error would be.
pub(crate) fn survives(mut work: &mut dyn FnMut()) -> bool {
    // An object with no `length` is an empty list of arguments.
    try_call(&mut work, 0, &Js::new()).map_err(|error| report_error(&error)).is_ok()
}
