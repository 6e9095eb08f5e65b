//! The reader's module. Each island exports itself, so it only has to be linked.
#![cfg(target_arch = "wasm32")]

use idlewire_app as _;

/// Smaller and quicker than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
