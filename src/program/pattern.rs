//! The regular expressions in a language's settings.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// A regular expression that is compiled when first used.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            if self.is_empty() {
                return None;
            }
            Regex::new(&self.source).ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    pub fn check(&self) -> Result<(), regex::Error> {
        Regex::new(&self.source).map(drop)
    }

    /// The first group of the first match, or else the whole match. An empty pattern finds nothing.
    pub fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.find_each(text).next()
    }

    /// As [`Pattern::find`], for every match.
    pub fn find_each<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let matches = self
            .regex()
            .into_iter()
            .flat_map(move |regex| regex.captures_iter(text));
        matches.filter_map(|found| {
            let first_group = found.iter().skip(1).flatten().next();
            Some(first_group.or(found.get(0))?.as_str())
        })
    }

    /// The first two groups of every match.
    pub fn find_pairs<'a>(&self, text: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let matches = self
            .regex()
            .into_iter()
            .flat_map(move |regex| regex.captures_iter(text));
        matches.filter_map(|found| Some((found.get(1)?.as_str(), found.get(2)?.as_str())))
    }

    /// Where the first match from `start` on lies. An empty match is none.
    pub fn next_from(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let found = self.regex()?.find_at(text, start)?;
        (!found.is_empty()).then(|| found.range())
    }

    pub fn is_empty(&self) -> bool {
        self.source.is_empty()
    }

    /// Every match, a line each. `None` for an empty pattern.
    pub fn find_all(&self, text: &str) -> Option<String> {
        Some(
            self.regex()?
                .find_iter(text)
                .flat_map(|found| [found.as_str(), "\n"])
                .collect(),
        )
    }
}
