//! Two demo widgets, only on a site with a bar: a list that hydrates as it nears the viewport, and a ticker
//! that pauses as soon as it leaves it.

mod most_read;
mod ticker;

pub use self::most_read::{MOST_READ, MOST_READ_PATH, MostRead, StoryLink};
pub use self::ticker::{TICKER_HEADLINES, Ticker};
