//! The WASM entry point. Each island exports itself, and the loader decides when to call it.
#![cfg(target_arch = "wasm32")]

use std::sync::Arc;

use hydration_context::CsrSharedContext;
use idlewire_app as _;
use leptos::prelude::Owner;
use wasm_bindgen::prelude::*;

/// Smaller and quicker than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    // This is `leptos::mount::hydrate_islands` without its reader of serialised resources, which is 6 KB of the
    // first download. Call that instead if an island comes to use a `Resource`, or asks whether it is hydrating.
    _ = any_spawner::Executor::init_wasm_bindgen();
    let root = Owner::new_root(Some(Arc::new(CsrSharedContext)));
    root.set();
    std::mem::forget(root);
}
