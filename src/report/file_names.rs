//! Names for contestants' files that are safe in a shell, a link and on Windows.

use rustc_hash::FxHashMap;

use super::parts::digest;

const MAX_CHARACTERS: usize = 50;

/// Where two names would be alike both get a suffix, so that neither passes for the other.
pub fn for_class(contestants: &[&str]) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    for contestant in contestants {
        *counts.entry(plain(contestant).to_lowercase()).or_default() += 1;
    }
    let name_of = |contestant: &&str| {
        let name = plain(contestant);
        if counts[&name.to_lowercase()] == 1 {
            name
        } else {
            suffixed(contestant)
        }
    };
    contestants.iter().map(name_of).collect()
}

/// Whether the contestant gets this name in some class.
pub fn could_be_of(name: &str, contestant: &str) -> bool {
    name == plain(contestant) || name == suffixed(contestant)
}

fn plain(contestant: &str) -> String {
    let words: Vec<&str> = contestant
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "contestant".into()
    } else {
        words.join("-").chars().take(MAX_CHARACTERS).collect()
    }
}

/// A name that depends on no other.
pub fn suffixed(contestant: &str) -> String {
    format!("{}.{}", plain(contestant), digest(contestant))
}
