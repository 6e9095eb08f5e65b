//! The browser as a host. It declares its own few bindings, since `web-sys` hides `Scheduler` behind an
//! unstable flag and lacks `yield`.

use std::cell::{Cell, OnceCell};

use wasm_bindgen::prelude::*;

use super::Via;
use crate::trace::NativeApis;
use crate::{Priority, idle, runtime};

#[wasm_bindgen]
extern "C" {
    /// Any JavaScript object. Which members it has is known where it is used.
    #[wasm_bindgen(js_name = Object)]
    type Js;

    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static GLOBAL: Js;
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Js;

    #[wasm_bindgen(constructor, js_class = Object)]
    fn new() -> Js;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Js, name: &str) -> Option<Js>;
    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Js, name: &str, value: &JsValue);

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
    fn set_timeout(callback: &Js, ms: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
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
const ALARM: u32 = 4;
const FRAME: u32 = 5;
const IDLE_PERIOD: u32 = 6;
const VISIBILITY_CHANGE: u32 = 7;
const PAGE_HIDE: u32 = 8;
const PAGE_SHOW: u32 = 9;
const FLUSH: u32 = 10;

/// `setTimeout` fires at once past this.
const LONGEST_TIMER: f64 = i32::MAX as f64;

struct Browser {
    apis: NativeApis,
    scheduler: Option<Js>,
    /// Absent in a worker.
    document: Option<Js>,
    callbacks: [Js; FLUSH as usize + 1],
    options: [Js; 3],
    /// The channel is kept, or some browsers collect its receiving port.
    channel: OnceCell<(MessageChannel, Js)>,
    timer: Cell<JsValue>,
    /// The priority that `scheduler.yield` would inherit from the running browser task.
    inherited: Cell<Priority>,
    /// `pagehide` can come while `document.hidden` is still false.
    left: Cell<bool>,
}

thread_local!(static BROWSER: Browser = Browser::new());

const fn priority_of(signal: u32) -> Priority {
    match signal {
        0 => Priority::Background,
        1 => Priority::UserVisible,
        _ => Priority::UserBlocking,
    }
}

impl Browser {
    fn new() -> Self {
        let dispatch: Js = Closure::<dyn Fn(u32, Js)>::new(dispatch).into_js_value().unchecked_into();
        let callbacks = std::array::from_fn(|signal| dispatch.bind(0, signal as u32));
        let options = std::array::from_fn(|signal| {
            let options = Js::new();
            options.set("priority", &priority_of(signal as u32).name().into());
            options
        });
        GLOBAL.with(|global| {
            let scheduler = global.get("scheduler");
            let has = |name| scheduler.as_ref().is_some_and(|scheduler| scheduler.get(name).is_some());
            let apis = NativeApis {
                post_task: has("postTask"),
                scheduler_yield: has("yield"),
                idle_callback: global.get("requestIdleCallback").is_some(),
            };
            let document = global.get("document");
            if let Some(document) = &document {
                document.add_event_listener("visibilitychange", &callbacks[VISIBILITY_CHANGE as usize]);
                global.add_event_listener("pagehide", &callbacks[PAGE_HIDE as usize]);
                global.add_event_listener("pageshow", &callbacks[PAGE_SHOW as usize]);
            }
            let (channel, timer, inherited, left) = Default::default();
            Self { apis, scheduler, document, callbacks, options, channel, timer, inherited, left }
        })
    }

    // Nested timers are clamped to 4 ms; messages are not.
    fn post_message(&self, priority: Priority) {
        let (_, sender) = self.channel.get_or_init(|| {
            let channel = MessageChannel::new();
            let port = |name| channel.get(name).unwrap_throw();
            port("port1").set("onmessage", &self.callbacks[MESSAGE as usize]);
            let sender = port("port2");
            (channel, sender)
        });
        sender.post_message(priority as u32);
    }
}

fn dispatch(signal: u32, argument: Js) {
    BROWSER.with(|browser| {
        browser.inherited.set(if signal < MESSAGE { priority_of(signal) } else { Priority::UserVisible });
        if matches!(signal, PAGE_HIDE | PAGE_SHOW) {
            browser.left.set(signal == PAGE_HIDE);
        }
    });
    match signal {
        ..MESSAGE => runtime::on_wake(priority_of(signal)),
        MESSAGE => runtime::on_wake(priority_of(argument.data())),
        ALARM => runtime::on_alarm(),
        FRAME => runtime::on_frame(),
        IDLE_PERIOD => idle::on_idle_period(&|| argument.time_remaining()),
        FLUSH => idle::on_flush(),
        _ if is_hidden() && signal != PAGE_SHOW => idle::on_hidden(),
        _ => {}
    }
}

pub(crate) fn exists() -> bool {
    true
}

pub(crate) fn now() -> f64 {
    PERFORMANCE.with(Js::now)
}

pub(crate) fn native_apis() -> NativeApis {
    BROWSER.with(|browser| browser.apis)
}

pub(crate) fn is_hidden() -> bool {
    BROWSER.with(|browser| browser.left.get() || browser.document.as_ref().is_some_and(Js::hidden))
}

pub(crate) fn request_wake(priority: Priority, via: Via) {
    BROWSER.with(|browser| {
        let callback = &browser.callbacks[priority as usize];
        let can_yield = browser.apis.scheduler_yield && browser.inherited.get() == priority;
        match (&browser.scheduler, via) {
            (Some(scheduler), Via::Yield) if can_yield => scheduler.yield_().then(callback),
            (Some(scheduler), Via::Yield | Via::PostTask) if browser.apis.post_task => {
                scheduler.post_task(callback, &browser.options[priority as usize]);
            }
            _ => browser.post_message(priority),
        }
    });
}

pub(crate) fn set_alarm(ms: f64) {
    BROWSER.with(|browser| {
        let timer = set_timeout(&browser.callbacks[ALARM as usize], ms.ceil().min(LONGEST_TIMER));
        clear_timeout(&browser.timer.replace(timer));
    });
}

pub(crate) fn request_frame() {
    BROWSER.with(|browser| {
        if browser.document.is_some() {
            request_animation_frame(&browser.callbacks[FRAME as usize]);
        }
    });
}

/// Returns whether the browser has idle periods to give.
pub(crate) fn request_idle_period() -> bool {
    BROWSER.with(|browser| {
        if browser.apis.idle_callback {
            request_idle_callback(&browser.callbacks[IDLE_PERIOD as usize]);
        }
        browser.apis.idle_callback
    })
}

pub(crate) fn request_flush() {
    BROWSER.with(|browser| queue_microtask(&browser.callbacks[FLUSH as usize]));
}

/// A panic in WASM is a trap, which only JavaScript can catch. It is reported as an uncaught error would be.
pub(crate) fn survives(mut work: &mut dyn FnMut()) -> bool {
    // An object with no `length` is an empty list of arguments.
    BROWSER
        .with(|browser| try_call(&mut work, 0, &browser.options[0]))
        .map_err(|error| report_error(&error))
        .is_ok()
}
