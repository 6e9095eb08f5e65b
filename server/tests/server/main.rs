//! The real binary, run as an operator would run it.

mod backup;
mod clients;
mod durability;
mod editorial;
mod http;
mod log;
mod process;
mod starting;
