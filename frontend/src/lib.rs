//! The WASM entry point. Each island exports itself, and the loader decides when to call it.
#![cfg(target_arch = "wasm32")]

use idlewire_app as _;
use wasm_bindgen::prelude::*;

/// Smaller and quicker than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_islands();
}
