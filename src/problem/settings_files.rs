//! Telling which files are settings, so that those which are not read can be reported.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::Problem;
use crate::files;
use crate::text::pattern;

/// The settings files that are read. Of two in one folder, the first wins.
pub const MARKERS: [&str; 3] = ["problem.toml", "problem.yaml", "problem.xml"];

pub fn is_marker(name: &str) -> bool {
    MARKERS
        .iter()
        .any(|marker| marker.eq_ignore_ascii_case(name))
}

/// Ours, a misspelling of ours, or another judge's.
pub fn looks_like_settings(name: &str) -> bool {
    static SETTINGS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix)^(?: prob[^.]*\.(?:toml|tml|ya?ml|xml|json|conf|cfg|ini)
                      | (?:config|settings|init|task|testdata|limits)\.(?:toml|ya?ml|json|conf|cfg|ini)
                      | domjudge-problem\.ini | mazejudge\.toml
                   )(?:\.\w+)?$",
        )
    });
    let is_misspelt = name.ends_with(".toml") && strsim::damerau_levenshtein(name, MARKERS[0]) <= 2;
    is_misspelt || SETTINGS.is_match(name)
}

impl Problem {
    /// Warns of each file among `paths` that looks like settings, other than the one that is `read`.
    pub(super) fn report_unread_settings(&mut self, paths: &[PathBuf], read: Option<&Path>) {
        for path in paths.iter().filter(|path| Some(path.as_path()) != read) {
            if !looks_like_settings(&files::name_of(path)) {
                continue;
            }
            let cause = match read {
                Some(read) => format!("the settings come from {} alone", read.display()),
                None => format!(
                    "the defaults apply; settings belong in {}",
                    self.folder.join(MARKERS[0]).display()
                ),
            };
            self.caveat(format!("{} is not read: {cause}", path.display()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_told_from_other_files() {
        for name in [
            "problem.toml.txt",
            "Problem.yml",
            "porblem.toml",
            "problem (1).toml",
            "config.yaml",
            "init.yml",
        ] {
            assert!(looks_like_settings(name), "{name}");
        }
        for name in [
            "problem.md",
            "problem.pdf",
            "Cargo.toml",
            "config.h",
            "1.in",
        ] {
            assert!(!looks_like_settings(name), "{name}");
        }
    }
}
