//! The pages that readers see. Each takes its data from the context that the server's handler provides.

mod article;
mod front;
mod masthead;
mod notice;
mod sections;

pub use self::article::{Article, ArticlePage};
pub use self::front::{FrontPage, FrontPageData, Harness};
pub use self::masthead::{InstrumentPage, Paper};
pub use self::notice::{Notice, NoticePage};
pub use self::sections::{FRONT_STORIES, Headline, Sections};
