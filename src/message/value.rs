//! A message before it has words.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// An enum of things to say. It needs `#[serde(tag = "id", rename_all = "kebab-case")]`.
pub trait Topic: Serialize + strum::VariantNames {}

/// Any topic's value, in the form that the cache keeps. A field may be a number, a text, another
/// message, or a list of those. The default message says nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub(super) id: String,
    #[serde(flatten)]
    pub(super) fields: Map<String, Value>,
}

impl<T: Topic> From<T> for Message {
    fn from(value: T) -> Message {
        if let Ok(Value::Object(mut fields)) = serde_json::to_value(value)
            && let Some(Value::String(id)) = fields.remove("id")
        {
            return Message { id, fields };
        }
        panic!("a topic is an enum that is tagged `id`")
    }
}

#[derive(Serialize, Deserialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub(super) enum General {
    Verbatim { text: String },
    AndMore { listed: String, more: usize },
    Lines { first: Message, rest: Message },
}

impl Topic for General {}

impl Message {
    /// Words that are not ours to choose, such as a checker's or a compiler's.
    pub fn verbatim(text: impl Into<String>) -> Message {
        let text = text.into();
        if text.is_empty() {
            return Message::default();
        }
        General::Verbatim { text }.into()
    }

    /// Each message that says something, on a line of its own.
    pub fn lines(
        messages: impl IntoIterator<Item = Message, IntoIter: DoubleEndedIterator>,
    ) -> Message {
        messages
            .into_iter()
            .filter(|message| !message.is_empty())
            .rev()
            .reduce(|rest, first| General::Lines { first, rest }.into())
            .unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.id.is_empty()
    }

    /// Whether `other` is all of this message, or the first of its [`Message::lines`].
    pub fn opens_with(&self, other: &Message) -> bool {
        self == other
            || matches!(self.as_general(), Some(General::Lines { first, .. }) if first == *other)
    }

    /// Reports that have room for one line show only the first.
    pub fn amend_first_line(self, amend: impl FnOnce(Message) -> Message) -> Message {
        match self.as_general() {
            Some(General::Lines { first, rest }) => Message::lines([amend(first), rest]),
            Some(General::Verbatim { text }) => {
                let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
                Message::lines([amend(Message::verbatim(first)), Message::verbatim(rest)])
            }
            _ => amend(self),
        }
    }

    fn as_general(&self) -> Option<General> {
        serde_json::to_value(self)
            .and_then(serde_json::from_value)
            .ok()
    }
}
