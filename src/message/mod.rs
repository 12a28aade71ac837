//! What people read, as values that get their words last.
//!
//! Students read [`Message`]s. The code that finds something has an enum for it, marked as a
//! [`Topic`]. A variant's name is the id of a line in `en.ftl`, and its fields are that line's
//! variables. Teachers and authors read [`Remark`]s, which are worded in `remark.rs`.

mod encoding;
mod locale;
mod remark;
mod shortfall;
mod time_margins;
mod untidiness;
mod value;
mod words;

pub use encoding::EncodingNote;
pub use locale::Locale;
pub use remark::Remark;
pub use shortfall::{ScoreCause, Shortfall};
pub use time_margins::{TimeMargins, TimedRun};
pub use untidiness::Untidiness;
pub use value::{Message, Topic};
#[cfg(test)]
pub use words::assert_has_words;
pub use words::{as_words, as_words_if_any};
