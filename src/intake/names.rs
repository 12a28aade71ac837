//! Telling which problem a name stands for.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::problem::Location;
use crate::program::Likeness;
use crate::text::pattern;

/// What browsers and file managers add to a name that is taken.
static COPY_MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(\s*[(（][0-9]{1,2}[)）]| (- )?(copy|副本)( [0-9])?)+$"));
static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\p{Lu}\p{Lo}]*\p{Ll}+|[\p{Lu}\p{Lo}]+|[0-9]+"));

/// No longer name is looked up, which keeps the work on a path linear in its length.
const LONGEST_NAME: usize = 255;
/// Shorter names, such as `a`, turn up in other names by chance.
const SHORTEST_TELLING_NAME: usize = 3;

/// A place in the list of the workspace's problems.
pub type ProblemId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub problem: ProblemId,
    pub likeness: Likeness,
}

pub struct ProblemNames {
    names: Vec<String>,
    exact: FxHashMap<String, ProblemId>,
    /// By letters and digits alone, because a Java class or Python module cannot be `maze-count`.
    /// `None` where that would be ambiguous.
    loose: FxHashMap<String, Option<ProblemId>>,
    /// The most parts that a name such as `week1/maze` has.
    depth: usize,
}

/// Letters and digits in lower case. Numbers stay apart, because `hw1-1` is not `hw11`.
fn loosened(name: &str) -> String {
    let mut loose = String::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        if loose.ends_with(|c: char| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_digit())
        {
            loose.push('-');
        }
        loose += &word.to_lowercase();
    }
    loose
}

pub fn without_copy_mark(stem: &str) -> &str {
    if stem.ends_with([')', '）']) || stem.contains(' ') {
        return COPY_MARK
            .find(stem)
            .map_or(stem, |mark| &stem[..mark.start()]);
    }
    stem
}

impl ProblemNames {
    pub fn new(locations: &[Location]) -> ProblemNames {
        let (mut exact, mut loose) = (FxHashMap::default(), FxHashMap::default());
        for (id, location) in locations.iter().enumerate() {
            for name in [&location.name, &location.long_name] {
                exact.insert(name.clone(), id);
                exact.entry(name.to_lowercase()).or_insert(id);
                for spelling in [loosened(name), loosened(name).replace('-', "")] {
                    if *loose.entry(spelling.clone()).or_insert(Some(id)) != Some(id) {
                        loose.insert(spelling, None);
                    }
                }
            }
        }
        loose.remove("");
        let depth = exact
            .keys()
            .map(|name| name.split('/').count())
            .max()
            .unwrap_or(1);
        ProblemNames {
            names: locations
                .iter()
                .map(|location| location.name.clone())
                .collect(),
            exact,
            loose,
            depth,
        }
    }

    pub fn name(&self, problem: ProblemId) -> &str {
        &self.names[problem]
    }

    pub fn is_telling(&self, problem: ProblemId) -> bool {
        let name = self.name(problem);
        name.len() >= SHORTEST_TELLING_NAME && !name.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// The problem that the whole name stands for.
    pub fn find(&self, name: &str) -> Option<Match> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        let exact = |name: &str| {
            self.exact
                .get(name)
                .or_else(|| self.exact.get(&name.to_lowercase()))
                .copied()
        };
        let loose = |name: &str| *self.loose.get(&loosened(name))?;
        let found = |problem: Option<ProblemId>, likeness| {
            Some(Match {
                problem: problem?,
                likeness,
            })
        };
        let original = without_copy_mark(name);
        if original.len() < name.len() {
            // `hw (1)` is a copy of `hw` before it is a spelling of `hw1`.
            return found(exact(name), Likeness::Exact)
                .or_else(|| found(exact(original).or_else(|| loose(original)), Likeness::Copy))
                .or_else(|| found(loose(name), Likeness::Loose));
        }
        found(exact(name), Likeness::Exact).or_else(|| found(loose(name), Likeness::Loose))
    }

    /// The problem that the last of these parts of a path stand for; the more parts, the better.
    pub fn ending(&self, parts: &[&str]) -> Option<Match> {
        (parts.len().saturating_sub(self.depth)..parts.len())
            .find_map(|first| self.find(&parts[first..].join("/")))
    }

    /// The one problem whose name is among the words of `name`, as in `ann_maze_final`.
    pub fn within(&self, name: &str) -> Option<Match> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        let words: Vec<_> = WORD.find_iter(name).map(|word| word.range()).collect();
        let (mut found, mut first) = (None, 0);
        while first < words.len() {
            let longest = (first..words.len().min(first + 8)).rev().find_map(|last| {
                let problem = (*self
                    .loose
                    .get(&loosened(&name[words[first].start..words[last].end]))?)?;
                // `hw1` is not in `hw12`, nor `maze` in `maze2`.
                let runs_on = name[words[last].end..].starts_with(|c: char| c.is_ascii_digit());
                (self.is_telling(problem) && !runs_on).then_some((problem, last))
            });
            match longest {
                Some((problem, _)) if found.is_some_and(|other| other != problem) => return None,
                Some((problem, last)) => (found, first) = (Some(problem), last + 1),
                None => first += 1,
            }
        }
        Some(Match {
            problem: found?,
            likeness: Likeness::Partial,
        })
    }
}

#[cfg(test)]
pub fn names_of(problems: &[&str]) -> ProblemNames {
    ProblemNames::new(
        &problems
            .iter()
            .map(|name| Location::at(name.as_ref()))
            .collect::<Vec<_>>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_name_beats_a_loose_one() {
        let names = names_of(&[
            "hw",
            "hw1",
            "hw11",
            "maze",
            "maze-2",
            "maze-count",
            "a",
            "lab1-2",
        ]);
        for (name, problem, likeness) in [
            ("HW1", "hw1", Likeness::Exact),
            ("hw_11", "hw11", Likeness::Loose),
            ("hw1 (1)", "hw1", Likeness::Copy),
            ("hw(1)", "hw", Likeness::Copy),
            ("maze - Copy (2)", "maze", Likeness::Copy),
            ("Maze2", "maze-2", Likeness::Loose),
            ("Lab12", "lab1-2", Likeness::Loose),
            ("hw1-1", "hw1", Likeness::Partial),
            ("ann_maze_count_final", "maze-count", Likeness::Partial),
            ("MyMazeSolver", "maze", Likeness::Partial),
        ] {
            let found = names.find(name).or_else(|| names.within(name)).unwrap();
            assert_eq!(
                (names.name(found.problem), found.likeness),
                (problem, likeness),
                "{name}"
            );
        }
        for name in ["a_star", "hw12", "maze3", "amazed", "maze_and_hw1"] {
            assert_eq!(
                names.find(name).or_else(|| names.within(name)),
                None,
                "{name}"
            );
        }
    }
}
