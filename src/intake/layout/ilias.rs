//! `Sheet 1/Submissions/Family_Given_login_301/…`, with a folder `Team 7` around a team's members.

use std::sync::LazyLock;

use regex::Regex;

use super::claim::Claim;
use crate::text::pattern;

static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let exercise = "(?<exercise>(?:[^/]+/)?(?:Submissions|Abgaben)/)?";
    let team = "(?<team>Team[ _][0-9]+)/";
    let person = "(?<name>[^/]+_[^/]*)_(?<login>[^/_]+)_[0-9]+/";
    pattern(&format!("^{exercise}(?:{team}|{person})"))
});

/// Anybody may name a folder `a_b_c_1`, so it takes ILIAS's own folder around it to be sure.
pub fn recognises(path: &str) -> bool {
    let has_exercise = path
        .split('/')
        .take(2)
        .any(|part| part == "Submissions" || part == "Abgaben");
    has_exercise
        && PREFIX
            .captures(path)
            .is_some_and(|found| found.name("exercise").is_some())
}

pub fn claim(path: &str) -> Option<Claim> {
    let found = PREFIX.captures(path)?;
    let own_path = &path[found[0].len()..];
    if let Some(team) = found.name("team") {
        return Some(Claim {
            student: team.as_str().to_owned(),
            path: own_path.to_owned(),
            ..Claim::default()
        });
    }
    Some(Claim::with_id(
        found["name"].replace('_', " ").trim(),
        &found["login"],
        own_path,
    ))
}
