//! Two widgets that show the classes of work that counting and search do not: one wakes as it nears the viewport,
//! and one pauses at once as it leaves. Only a site with a bar has them.

mod most_read;
mod ticker;

pub use self::most_read::{MOST_READ, MOST_READ_PATH, MostRead, StoryLink};
pub use self::ticker::{TICKER_HEADLINES, Ticker};
