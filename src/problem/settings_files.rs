//! Telling which files are settings, so that those which are not read can be reported.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::findings::Findings;
use crate::files;
use crate::message::Remark;
use crate::text::pattern;

const OURS: &str = "problem.toml";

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
    let is_misspelt = name.ends_with(".toml") && strsim::damerau_levenshtein(name, OURS) <= 2;
    is_misspelt || SETTINGS.is_match(name)
}

/// A warning, if this file holds the settings of a judge whose format is known and not read.
pub fn foreign(path: &Path) -> Option<Remark> {
    let holds = |sign: &str| {
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
        read.is_ok() && String::from_utf8_lossy(&start).contains(sign)
    };
    let name = files::name_of(path).to_lowercase();
    let judge = match name.as_str() {
        "data.yml" | "data.yaml" => "SYZOJ",
        "task.yaml" | "contest.yaml" => "CMS",
        "dataconf.xml" => "Cena",
        "config.yml" | "config.yaml" if holds("timeLimit") || holds("subtaskId") => "Luogu",
        "problem.conf" if holds("n_tests") => "UOJ",
        _ if name.ends_with(".xml") && holds("<fps") => "HUSTOJ's FPS",
        _ => return None,
    };
    Some(Remark::ForeignSettings {
        file: path.to_owned(),
        judge: judge.to_owned(),
    })
}

/// Warns of each file among `paths` that looks like settings, other than the one that is `used`.
pub fn report_unread(
    folder: &Path,
    paths: &[PathBuf],
    used: Option<&Path>,
    findings: &mut Findings,
) {
    for path in paths {
        if let Some(remark) = foreign(path).filter(|_| used.is_none()) {
            findings.caveat(remark);
            continue;
        }
        if Some(path.as_path()) == used || !looks_like_settings(&files::name_of(path)) {
            continue;
        }
        let file = path.clone();
        findings.caveat(match used {
            Some(used) => Remark::OtherSettingsApply {
                file,
                used: used.to_owned(),
            },
            None => Remark::DefaultsApply {
                file,
                expected: folder.join(OURS),
            },
        });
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
