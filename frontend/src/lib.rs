//! The reader's module. Each island exports itself, so it only has to be linked.
#![cfg(target_arch = "wasm32")]

use idlewire_app as _;
