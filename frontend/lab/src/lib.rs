//! The reader's islands together with the inspector, the model and the live figures.
#![cfg(target_arch = "wasm32")]

use idlewire_app as _;
use idlewire_lab as _;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_islands();
}
