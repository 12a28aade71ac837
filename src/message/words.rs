//! From a message to its words.

use std::fmt;

use fluent_bundle::{FluentArgs, FluentValue};
use serde::Deserialize;
use serde_json::Value;

use super::locale::Locale;
use super::value::{General, Message};

/// A list is cut short after this many items.
const LISTED: usize = 8;

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        out.write_str(&of(self))
    }
}

/// For `#[serde(with)]`: a results file holds a message as its words.
pub mod as_words {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Message;

    pub fn serialize<S: Serializer>(message: &Message, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(message)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Message, D::Error> {
        String::deserialize(source).map(Message::verbatim)
    }
}

/// As [`as_words`], for a field that may be absent.
pub mod as_words_if_any {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Message;

    pub fn serialize<S: Serializer>(message: &Option<Message>, out: S) -> Result<S::Ok, S::Error> {
        message.as_ref().map(Message::to_string).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Message>, D::Error> {
        Ok(Option::<String>::deserialize(source)?.map(Message::verbatim))
    }
}

fn of(message: &Message) -> String {
    // A results file from a later release may hold messages that this one does not know.
    let Some((bundle, pattern)) = [Locale::of_students().unwrap_or_default(), Locale::default()]
        .into_iter()
        .find_map(|locale| {
            Some((
                locale.bundle(),
                locale.bundle().get_message(&message.id)?.value()?,
            ))
        })
    else {
        return message.id.clone();
    };
    let mut variables: FluentArgs = message
        .fields
        .iter()
        .map(|(name, value)| (name.as_str(), variable(value)))
        .collect();
    variables.set(
        "reader",
        if Locale::of_students().is_some() {
            "student"
        } else {
            "staff"
        },
    );
    let mut errors = Vec::new();
    let words = bundle
        .format_pattern(pattern, Some(&variables), &mut errors)
        .into_owned();
    debug_assert!(errors.is_empty(), "{}: {errors:?}", message.id);
    words
}

fn variable(value: &Value) -> FluentValue<'static> {
    match value.as_f64() {
        Some(number) => number.into(),
        None => text(value).into(),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let listed = items
                .iter()
                .take(LISTED)
                .map(text)
                .collect::<Vec<_>>()
                .join(", ");
            match items.len().saturating_sub(LISTED) {
                0 => listed,
                more => of(&General::AndMore { listed, more }.into()),
            }
        }
        other => Message::deserialize(other).map_or_else(|_| other.to_string(), |inner| of(&inner)),
    }
}

/// Each topic has a test that calls this.
#[cfg(test)]
pub fn assert_has_words<T: super::value::Topic>() {
    for variant in T::VARIANTS {
        // Some topics have their variants' names in kebab-case already.
        let dashed = crate::text::pattern("([A-Z])").replace_all(variant, "-$1");
        let id = dashed.trim_start_matches('-').to_lowercase();
        assert!(
            Locale::default().bundle().has_message(&id),
            "en.ftl has no `{id}`"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_is_known_without_its_words() {
        let [first, second] = ["a", "b"].map(Message::verbatim);
        let joined = Message::lines([first.clone(), Message::default(), second.clone()]);
        assert!(joined.opens_with(&first) && !joined.opens_with(&second));
        for message in [joined, Message::verbatim("a\nb")] {
            let amended = message.amend_first_line(|line| Message::verbatim(format!("{line}!")));
            assert_eq!(amended.to_string(), "a!\nb");
        }
    }

    #[test]
    fn messages_nest_and_long_lists_are_cut_short() {
        assert_has_words::<General>();
        let items: Vec<Message> = (1..=10)
            .map(|number| Message::verbatim(format!("{{{number}}}")))
            .collect();
        let listed = text(&serde_json::to_value(items).unwrap());
        assert_eq!(listed, "{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8} and 2 more");
    }
}
