//! The pages that readers see. Each takes its data from the context that the server's handler provides.

mod article;
mod front;
mod masthead;
mod notice;
mod preview;
mod section;
mod sections;

pub use self::article::{Article, ArticlePage};
pub use self::front::{FrontPage, FrontPageData, Harness};
pub use self::masthead::{InstrumentPage, Paper};
pub use self::notice::{Notice, NoticePage};
pub use self::section::{MORE_NEWS, SECTION_STORIES, SectionPage, SectionPageData, section_key};
pub use self::sections::{FRONT_STORIES, Headline, Sections};
