//! What students read, as values that get their words last.
//!
//! The code that finds something has an enum for it, marked as a [`Topic`]. A variant's name is the
//! id of a line in `en.ftl`, and its fields are that line's variables.

mod words;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// An enum of things to say. It needs `#[serde(tag = "id", rename_all = "kebab-case")]`.
pub trait Topic: Serialize + strum::VariantNames {}

/// Any topic's value, in the form that the cache keeps. A field may be a number, a text, another
/// message, or a list of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    id: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

impl<T: Topic> From<T> for Message {
    fn from(value: T) -> Message {
        serde_json::to_value(value)
            .and_then(serde_json::from_value)
            .expect("a topic is an enum that is tagged `id`")
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&words::of(self))
    }
}

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum General {
    Verbatim { text: String },
    AndMore { listed: String, more: usize },
}

impl Topic for General {}

impl Message {
    /// Words that are not ours to choose, such as a checker's or a compiler's.
    pub fn verbatim(text: impl Into<String>) -> Message {
        General::Verbatim { text: text.into() }.into()
    }
}

#[cfg(test)]
pub use words::assert_has_words;
