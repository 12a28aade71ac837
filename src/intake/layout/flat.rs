//! `ann.py`, `ann.zip`, `ann_maze.py` or `maze_ann.py`: the file's name says whose it is.

use rustc_hash::FxHashMap;

use super::claim::Claim;
use super::vocabulary::{is_generic, is_handout, may_be_work, stem};
use crate::files::base_name;
use crate::intake::Course;
use crate::intake::archive::is_archive;
use crate::intake::listing::is_hidden;
use crate::intake::names::{Match, without_copy_mark};

/// One way to part a name into a student and a problem.
#[derive(Clone, Copy)]
struct Split<'a> {
    student: &'a str,
    problem: &'a str,
    found: Match,
    student_comes_first: bool,
}

fn splits<'a>(stem: &'a str, course: &Course) -> Vec<Split<'a>> {
    const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
    let mut splits = Vec::new();
    for (cut, _) in stem.match_indices(SEPARATORS) {
        let (left, right) = (&stem[..cut], &stem[cut + 1..]);
        let left = left.strip_suffix(" -").unwrap_or(left);
        let right = right.strip_prefix("- ").unwrap_or(right);
        for (student, problem, student_comes_first) in [(left, right, true), (right, left, false)] {
            let is_whole = !problem.starts_with(SEPARATORS) && !problem.ends_with(SEPARATORS);
            if let Some(found) = course.names.find(problem)
                && is_whole
                && !student.trim().is_empty()
            {
                splits.push(Split {
                    student: student.trim(),
                    problem,
                    found,
                    student_comes_first,
                });
            }
        }
    }
    splits
}

/// A document is a student's only if it is named for a problem as well, like `ann_maze.pdf`.
pub fn may_be_a_student(name: &str, course: &Course) -> bool {
    let is_named_as_work = || {
        splits(own_stem(name, course), course)
            .iter()
            .any(|split| !is_handout(split.student) && !is_generic(split.student))
    };
    !is_hidden(name) && !is_handout(stem(name)) && (may_be_work(name, course) || is_named_as_work())
}

/// Also without the `.py` of `ann.py.txt`.
fn own_stem<'a>(name: &'a str, course: &Course) -> &'a str {
    if name.ends_with(".txt") && course.languages.is_program(stem(name)) {
        stem(stem(name))
    } else {
        stem(name)
    }
}

pub fn claims(paths: &[&str], course: &Course) -> Vec<Option<Claim>> {
    let is_work =
        |path: &str| may_be_a_student(base_name(path), course) && !path.split('/').any(is_hidden);
    let all: Vec<Option<Vec<Split>>> = paths
        .iter()
        .map(|path| {
            is_work(path)
                .then(|| splits(without_copy_mark(own_stem(base_name(path), course)), course))
        })
        .collect();
    // An archive holds all of a student's problems, so its name says nothing of the habit.
    let telling = paths.iter().zip(&all).filter_map(|(path, splits)| {
        splits
            .as_ref()
            .filter(|splits| !splits.is_empty() || !is_archive(path))
    });
    let habit = Habit::of(telling);
    let mut spellings = FxHashMap::default();
    let mut claims = Vec::new();
    for (path, splits) in paths.iter().zip(&all) {
        claims.push(splits.as_ref().map(|splits| {
            let name = base_name(path);
            let (student, problem) = match habit.choose(splits, course) {
                // `Ann_p.py` and `ann_q.py` are one student's.
                Some(split) => (
                    *spellings
                        .entry(split.student.to_lowercase())
                        .or_insert(split.student),
                    split.problem,
                ),
                None => (own_stem(name, course), ""),
            };
            Claim {
                student: student.to_owned(),
                path: (*path).to_owned(),
                telling_name: Some(format!(
                    "{problem}{}",
                    &name[own_stem(name, course).len()..]
                )),
                ..Claim::default()
            }
        }));
    }
    claims
}

/// How the class names its files. It settles `max_sum.py` where both words are problems.
struct Habit {
    names_problems: bool,
    student_comes_first: Option<bool>,
}

impl Habit {
    fn of<'a>(files: impl Iterator<Item = &'a Vec<Split<'a>>>) -> Habit {
        let (mut plain, mut split, mut student_first, mut problem_first) = (0, 0, 0, 0);
        for splits in files {
            if splits.is_empty() {
                plain += 1;
                continue;
            }
            split += 1;
            student_first += usize::from(splits.iter().all(|split| split.student_comes_first));
            problem_first += usize::from(splits.iter().all(|split| !split.student_comes_first));
        }
        Habit {
            names_problems: split >= plain,
            student_comes_first: (student_first != problem_first)
                .then_some(student_first > problem_first),
        }
    }

    /// The longest problem name wins, so that `maze_2_bob` is for `maze-2` and not for `maze`.
    fn choose<'a>(&self, splits: &[Split<'a>], course: &Course) -> Option<Split<'a>> {
        let possible = splits
            .iter()
            .filter(|split| self.names_problems || course.grades(split.found.problem));
        let rank = |split: &&Split| {
            let is_usual = self.student_comes_first == Some(split.student_comes_first);
            (
                is_usual,
                split.problem.len(),
                split.found.likeness,
                split.student_comes_first,
            )
        };
        possible.max_by_key(rank).copied()
    }
}
