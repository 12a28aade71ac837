//! From a message to its words.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use serde::Deserialize;
use serde_json::Value;

use super::{General, Message};

/// A list is cut short after this many items.
const LISTED: usize = 8;

static ENGLISH: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let mut bundle = FluentBundle::new_concurrent(vec!["en".parse().expect("a language's code")]);
    // The marks that isolate right-to-left text would show in a terminal.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(include_str!("en.ftl").to_owned())
        .expect("the message file is valid");
    bundle.add_resource(resource).expect("no id is used twice");
    bundle
});

pub fn of(message: &Message) -> String {
    // A results file from a later release may hold messages that this one does not know.
    let Some(pattern) = ENGLISH
        .get_message(&message.id)
        .and_then(|found| found.value())
    else {
        return message.id.clone();
    };
    let variables: FluentArgs = message
        .fields
        .iter()
        .map(|(name, value)| (name.as_str(), variable(value)))
        .collect();
    let mut errors = Vec::new();
    let words = ENGLISH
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
pub fn assert_has_words<T: super::Topic>() {
    for variant in T::VARIANTS {
        let id = crate::text::pattern("([A-Z])").replace_all(variant, "-$1")[1..].to_lowercase();
        assert!(ENGLISH.has_message(&id), "en.ftl has no `{id}`");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
