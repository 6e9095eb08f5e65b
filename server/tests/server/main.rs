//! The real binary, run as an operator would run it.

mod clients;
mod durability;
mod http;
mod process;
mod starting;
