//! Text as it is searched. Stories and queries go the same way: characters to folded letters to words.

mod fold;
mod words;

pub use self::fold::{is_double_quote, is_spaceless};
pub use self::words::{Entry, SEPARATOR, Word, Words};
