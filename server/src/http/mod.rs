//! HTTP itself: connections and their limits, security headers, compression and revalidation.

mod layers;
mod listener;
mod resource;

pub use self::layers::{content_security_policy, with_layers};
pub use self::listener::serve;
pub use self::resource::{Cache, HTML, JSON, Resource};
