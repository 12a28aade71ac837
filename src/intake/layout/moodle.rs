//! `Name_101_assignsubmission_file/…`, or the same without folders. For group work the name and the
//! number are the group's.

use std::sync::LazyLock;

use regex::Regex;

use super::claim::Claim;
use super::paths::{after, top};
use crate::text::pattern;

const MARK: &str = "_assignsubmission_";

static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?)(?:_([0-9]+))?_assignsubmission_(?:file|onlinetext)_?"));

pub fn recognises(path: &str) -> bool {
    top(path).contains(MARK) && PREFIX.is_match(top(path))
}

pub fn claim(path: &str) -> Option<Claim> {
    let found = PREFIX.captures(top(path))?;
    let own_path = after(path, found[0].len());
    Some(match found.get(2) {
        Some(id) => Claim::with_id(&found[1], id.as_str(), own_path),
        // The group of those who are in no group has no number.
        None => Claim {
            student: found[1].to_owned(),
            path: own_path.to_owned(),
            ..Claim::default()
        },
    })
}
