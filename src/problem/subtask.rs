//! A `[[group]]` of `problem.toml`, as the author's tools need it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};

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

/// A group's name as a part of a path.
pub fn folder_for(group: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || character == '_';
    group.replace(|character| !is_plain(character), "-")
}

/// The folder from which stored cases are named: the one that they share, or one above it if the
/// patterns ask for that, as `small/*` does while all the cases are in `small`.
pub fn root_of_names(case_paths: &[&str], subtasks: &[Subtask]) -> PathBuf {
    let shared = files::shared_folder(case_paths.iter().map(Path::new)).unwrap_or(Path::new(""));
    let filled_groups = |root: &Path| {
        let is_filled = |subtask: &&Subtask| {
            let mut paths = case_paths.iter().map(Path::new);
            paths.any(|path| subtask.matches(&files::relative(path, root)))
        };
        subtasks.iter().filter(is_filled).count()
    };
    let best = shared
        .ancestors()
        .min_by_key(|root| Reverse(filled_groups(root)));
    best.unwrap_or(shared).to_owned()
}
