//! Where new cases go, so that they land in the right group and no old case moves.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::cases::{inner_names, own_files};
use super::model::Problem;
use super::naming::is_public;
use super::pairing::{NewCase, Pair, ensure_only_adds, name_new_cases, pair};
use super::subtask::{Subtask, root_of_names};
use crate::files;
use crate::text::plural;

/// Besides those that are needed, this many numbers are tried in a name.
const SPARE_NUMBERS: usize = 1000;
const WILDCARDS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// Unused paths for `count` more secret cases, named like the old ones if the group allows that.
pub fn place_new_cases(
    problem: &Problem,
    group: Option<&Subtask>,
    count: usize,
) -> Result<Vec<NewCase<PathBuf>>> {
    let folder = &problem.folder;
    let paths = inner_names(folder, &own_files(folder)?);
    let needs_answers = problem.judging.needs_answer_files();
    let like_the_old = name_new_cases(&paths, needs_answers, count);
    let new = match group {
        None => like_the_old?,
        Some(group) => {
            let old = pair(&paths, needs_answers).cases;
            let placer = Placer {
                problem,
                group,
                paths: &paths,
                old: &old,
            };
            placer.best(like_the_old.ok(), count)?
        }
    };
    let place = |new: NewCase<String>| NewCase {
        input: folder.join(new.input),
        answer: folder.join(new.answer),
    };
    Ok(new.into_iter().map(place).collect())
}

type Placement = Vec<NewCase<String>>;

struct Placer<'a> {
    problem: &'a Problem,
    group: &'a Subtask,
    paths: &'a [String],
    old: &'a [Pair],
}

/// What stands before and after the number in a case's name.
struct NameShape {
    before: String,
    after: String,
}

impl Placer<'_> {
    /// Of the ways that work, the first of those that put the cases in the fewest other groups.
    fn best(&self, like_the_old: Option<Placement>, count: usize) -> Result<Placement> {
        let mut placements = Vec::from_iter(like_the_old);
        let root = self.root_for_new();
        for shape in self.shapes() {
            let widths = [2, 1, 3].into_iter();
            placements.extend(widths.map(|digits| self.numbered(&root, &shape, digits, count)));
        }
        let rated = placements
            .into_iter()
            .filter(|new| new.len() == count)
            .filter_map(|new| Some((self.memberships(&new)?, new)));
        let (_, best) = rated
            .min_by_key(|(memberships, _)| *memberships)
            .with_context(|| {
                format!(
                    "group `{}`: there are no free names like `{}` for {}",
                    self.group.name,
                    self.group.pattern(),
                    plural(count, "more case")
                )
            })?;
        Ok(best)
    }

    fn root(&self, cases: &[Pair]) -> PathBuf {
        let case_paths: Vec<&str> = cases.iter().map(|case| case.case_path.as_str()).collect();
        root_of_names(&case_paths, &self.problem.subtasks)
    }

    /// Beside the old cases, and never among the samples.
    fn root_for_new(&self) -> PathBuf {
        if self.old.is_empty() {
            return PathBuf::from("cases");
        }
        let root = self.root(self.old);
        let is_secret = |folder: &&Path| !is_public(&folder.join("1").to_string_lossy());
        root.ancestors().find(is_secret).unwrap_or(&root).to_owned()
    }

    /// As its last case is named, and as its pattern suggests.
    fn shapes(&self) -> Vec<NameShape> {
        let shape = |before: &str, after: &str| NameShape {
            before: before.to_owned(),
            after: after.replace('*', ""),
        };
        let pattern = self.group.pattern();
        let mut stored = self
            .problem
            .cases
            .iter()
            .filter(|case| case.recipe.is_none());
        let last = stored.rfind(|case| case.groups.contains(&self.group.name));
        let mut shapes = Vec::from_iter(
            last.and_then(|case| case.name.strip_suffix(char::is_numeric))
                .map(|name| shape(name.trim_end_matches(char::is_numeric), "")),
        );
        if let Some((before, _)) = pattern.split_once(WILDCARDS) {
            shapes.push(shape(
                before,
                pattern.rsplit(WILDCARDS).next().unwrap_or(""),
            ));
        }
        shapes.extend(
            pattern
                .split_once('*')
                .map(|(before, after)| shape(before, after)),
        );
        shapes
    }

    /// Fewer than `count` if the pattern has no room for more.
    fn numbered(&self, root: &Path, shape: &NameShape, digits: usize, count: usize) -> Placement {
        let taken: FxHashSet<String> = self.paths.iter().map(|path| path.to_lowercase()).collect();
        let files_of = |name: &String| NewCase {
            input: format!("{}.in", root.join(name).display()),
            answer: format!("{}.ans", root.join(name).display()),
        };
        let is_free = |name: &String| {
            let NewCase { input, answer } = files_of(name);
            !taken.contains(&input.to_lowercase()) && !taken.contains(&answer.to_lowercase())
        };
        let mut names: Vec<String> = (1..=count + self.old.len() + SPARE_NUMBERS)
            .map(|number| format!("{}{number:0digits$}{}", shape.before, shape.after))
            .filter(|name| self.group.matches(name) && is_free(name))
            .collect();
        let fewest = names.iter().map(|name| self.groups_of(name).len()).min();
        names.retain(|name| Some(self.groups_of(name).len()) == fewest);
        names.iter().take(count).map(files_of).collect()
    }

    fn groups_of(&self, name: &str) -> Vec<&str> {
        let matching = self
            .problem
            .subtasks
            .iter()
            .filter(|group| group.matches(name));
        matching.map(|group| group.name.as_str()).collect()
    }

    /// In how many groups the new cases are, all told. `None` if one misses the group, or an old
    /// case would change its groups.
    fn memberships(&self, new: &Placement) -> Option<usize> {
        let needs_answers = self.problem.judging.needs_answer_files();
        let after = ensure_only_adds(self.paths, self.old, new, needs_answers).ok()?;
        let (old_root, new_root) = (self.root(self.old), self.root(&after));
        let groups = |case: &Pair, root: &Path| {
            self.groups_of(&files::relative(Path::new(&case.case_path), root))
        };
        let stays = |case: &Pair| groups(case, &old_root) == groups(case, &new_root);
        if !self.old.iter().all(stays) {
            return None;
        }
        let added = after.iter().filter(|case| case.input >= self.paths.len());
        added
            .map(|case| groups(case, &new_root))
            .map(|groups| groups.contains(&&*self.group.name).then_some(groups.len()))
            .sum()
    }
}
