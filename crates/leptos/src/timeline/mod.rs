//! A live timeline of the scheduler's lanes, with the page's input handlers and long tasks.
//!
//! [`Timeline`] is all that most apps need. [`use_recorder`] records before a timeline is shown, and takes
//! work of your own. [`use_canvas`] draws a [`Scene`] that stands still, such as a saved run.
//!
//! ```text
//! scheduler's trace, input, long tasks -> recording -> viewport -> scene -> geometry -> drawing -> canvas
//! ```
//!
//! # Styling
//!
//! It needs no style sheet. These custom properties replace its defaults:
//!
//! | Property | Sets |
//! | --- | --- |
//! | `--timeline-height` | The height of the canvas |
//! | `--lane-NAME` | The colour of the lane with that [name](Kind::name) |
//! | `--timeline-paper`, `--timeline-rule`, `--timeline-muted`, `--timeline-alarm` | Its other colours |

mod bursts;
mod canvas;
mod component;
mod drawing;
mod geometry;
mod player;
mod probes;
mod recorder;
mod recording;
mod scene;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod trace_file;
mod viewport;

pub use self::canvas::{Canvas, use_canvas};
pub use self::component::Timeline;
pub use self::geometry::Hit;
pub use self::recorder::{Cost, Entry, Recorder, use_recorder};
pub use self::scene::{Key, Kind, LONG_TASK, Scene, Span, duration, ms};
