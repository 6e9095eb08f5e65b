//! What the server renders: the body of each page that readers see.

mod article;
mod front;
mod masthead;
mod results;
mod sections;

pub use self::article::{Article, ArticlePage, Notice};
pub use self::front::FrontPage;
pub use self::masthead::{Masthead, Paper};
pub use self::results::Results;
pub use self::sections::{FRONT_STORIES, Headline, sections};
