//! A `[[group]]` of `problem.toml`, as the author's tools need it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use rustc_hash::FxHashMap;

use super::case::Case;
use crate::files;
use crate::text::Place;

#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    pub has_points: bool,
    /// The longest side of its mazes, if it has a limit of its own.
    pub max_size: Option<usize>,
    pub place: Place,
    glob: GlobMatcher,
}

impl Subtask {
    /// Without a `pattern`, its cases are those in the folder of its name.
    pub fn new(name: &str, pattern: Option<&str>, place: Place) -> Result<Subtask> {
        let own_folder = format!("{}/*", folder_for(name));
        let glob = GlobBuilder::new(pattern.unwrap_or(&own_folder))
            .case_insensitive(true)
            .build()?;
        Ok(Subtask {
            name: name.to_owned(),
            has_points: false,
            max_size: None,
            place,
            glob: glob.compile_matcher(),
        })
    }

    pub fn pattern(&self) -> &str {
        self.glob.glob().glob()
    }

    pub fn matches(&self, case_name: &str) -> bool {
        self.glob.is_match(case_name)
    }
}

/// Names in order, so that a pattern is tried only on those that begin as it does.
pub struct NameIndex<'a>(Vec<(String, &'a str, usize)>);

impl<'a> NameIndex<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<_> = names
            .enumerate()
            .map(|(place, name)| (name.to_ascii_lowercase(), name, place))
            .collect();
        sorted.sort_unstable();
        NameIndex(sorted)
    }

    /// The places of the names that the subtask's pattern matches.
    pub fn matching(&self, subtask: &Subtask) -> impl Iterator<Item = usize> {
        let is_plain = |c: &char| c.is_ascii() && !"*?[{\\".contains(*c);
        let start: String = subtask
            .pattern()
            .to_ascii_lowercase()
            .chars()
            .take_while(is_plain)
            .collect();
        let first = self.0.partition_point(|(lower, ..)| *lower < start);
        self.0[first..]
            .iter()
            .take_while(move |(lower, ..)| lower.starts_with(&start))
            .filter(|(_, name, _)| subtask.matches(name))
            .map(|(.., place)| *place)
    }
}

/// The places of the cases in each group, by its name.
pub fn members_by_group(cases: &[Case]) -> FxHashMap<&str, Vec<usize>> {
    let mut members = FxHashMap::<&str, Vec<usize>>::default();
    for (place, case) in cases.iter().enumerate() {
        for group in &case.groups {
            members.entry(group).or_default().push(place);
        }
    }
    members
}

/// A group's name as a part of a path.
pub fn folder_for(group: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || character == '_';
    group.replace(|character| !is_plain(character), "-")
}

/// The folder from which stored cases are named: the one that they share, or one above it if the
/// patterns ask for that, as `small/*` does while all the cases are in `small`.
pub fn root_of_names(case_paths: &[&str], subtasks: &[Subtask]) -> PathBuf {
    let shared = files::shared_folder(case_paths.iter().map(Path::new)).unwrap_or(Path::new(""));
    if subtasks.is_empty() {
        return shared.to_owned();
    }
    let filled_groups = |root: &Path| {
        let names: Vec<String> = case_paths
            .iter()
            .map(|path| files::relative(Path::new(path), root))
            .collect();
        let index = NameIndex::new(names.iter().map(String::as_str));
        let is_filled = |subtask: &&Subtask| index.matching(subtask).next().is_some();
        subtasks.iter().filter(is_filled).count()
    };
    let best = shared
        .ancestors()
        .min_by_key(|root| Reverse(filled_groups(root)));
    best.unwrap_or(shared).to_owned()
}
