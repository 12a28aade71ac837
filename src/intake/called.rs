//! The names that a student or a problem answers to when a teacher types one.

use rustc_hash::FxHashMap;

/// `Student One (101)` also answers to `student one` and to `101`.
fn spellings(name: &str) -> [String; 3] {
    let (plain, id) = name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once(" ("))
        .unwrap_or((name, name));
    [name, plain, id].map(key)
}

fn key(name: &str) -> String {
    let words: Vec<&str> = name.trim_end_matches('/').split_whitespace().collect();
    words.join(" ").to_lowercase()
}

pub fn is_called(name: &str, wanted: &str) -> bool {
    spellings(name).contains(&key(wanted))
}

/// For looking up many names.
pub struct Directory<'a>(FxHashMap<String, Vec<&'a str>>);

impl<'a> Directory<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut by_spelling = FxHashMap::<String, Vec<&str>>::default();
        for name in names {
            for spelling in spellings(name) {
                let namesakes = by_spelling.entry(spelling).or_default();
                if namesakes.last() != Some(&name) {
                    namesakes.push(name);
                }
            }
        }
        Directory(by_spelling)
    }

    /// The one with exactly this name, or else all who answer to it.
    pub fn find(&self, wanted: &str) -> &[&'a str] {
        let alike = self.0.get(&key(wanted)).map_or(&[][..], Vec::as_slice);
        match alike.iter().find(|name| **name == wanted) {
            Some(exact) => std::slice::from_ref(exact),
            None => alike,
        }
    }
}
