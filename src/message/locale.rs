//! The languages that messages have words in.

use std::cell::Cell;
use std::sync::OnceLock;

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;

/// The first is the default, and stands in for any message that another lacks.
const FILES: [(&str, &str); 2] = [
    ("en", include_str!("en.ftl")),
    ("zh-CN", include_str!("zh-CN.ftl")),
];

/// A place in [`FILES`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Locale(usize);

thread_local! {
    /// `None` while words are for staff.
    static CURRENT: Cell<Option<Locale>> = const { Cell::new(None) };
}

impl Locale {
    pub fn names() -> [&'static str; FILES.len()] {
        FILES.map(|(name, _)| name)
    }

    pub fn named(name: &str) -> Option<Locale> {
        FILES
            .iter()
            .position(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(Locale)
    }

    /// Every message that `write` puts into words on this thread is for students, in this language.
    pub fn speak<T>(self, write: impl FnOnce() -> T) -> T {
        let before = CURRENT.replace(Some(self));
        let written = write();
        CURRENT.set(before);
        written
    }

    pub(super) fn of_students() -> Option<Locale> {
        CURRENT.get()
    }

    pub(super) fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; FILES.len()] =
            [const { OnceLock::new() }; FILES.len()];
        BUNDLES[self.0].get_or_init(|| {
            let (name, text) = FILES[self.0];
            let mut bundle =
                FluentBundle::new_concurrent(vec![name.parse().expect("a language's code")]);
            // The marks that isolate right-to-left text would show in a terminal.
            bundle.set_use_isolating(false);
            let resource =
                FluentResource::try_new(text.to_owned()).expect("the message file is valid");
            bundle.add_resource(resource).expect("no id is used twice");
            bundle
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::text::pattern;

    fn variables_by_id(file: &str) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut found = BTreeMap::<&str, BTreeSet<&str>>::new();
        let mut id = "";
        for word in pattern(r"(?m)^[a-z][a-z-]* =|\$\w+").find_iter(file) {
            match word.as_str().strip_suffix(" =") {
                Some(next) => {
                    id = next;
                    found.insert(id, BTreeSet::new());
                }
                None => drop(found.entry(id).or_default().insert(word.as_str())),
            }
        }
        found
    }

    #[test]
    fn every_language_has_every_message_with_the_same_variables() {
        let english = variables_by_id(FILES[0].1);
        for (name, file) in FILES {
            let translated = variables_by_id(file);
            for (id, variables) in &english {
                assert_eq!(translated.get(id), Some(variables), "{name}: {id}");
                assert!(Locale::named(name).unwrap().bundle().has_message(id));
            }
            assert_eq!(translated.len(), english.len(), "{name}");
        }
    }
}
