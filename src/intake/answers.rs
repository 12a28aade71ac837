//! Answer files, and the cases that they are named for.

use rustc_hash::FxHashMap;

use super::GradedProblem;
use super::layout::without_copy_number;
use super::matching::Placed;
use super::names::without_copy_mark;
use crate::files::{base_name, split_extension};
use crate::problem::Case;

/// In order of preference.
const EXTENSIONS: [&str; 3] = ["out", "ans", "txt"];

fn preference(path: &str) -> Option<usize> {
    EXTENSIONS
        .iter()
        .position(|known| known.eq_ignore_ascii_case(split_extension(path).1))
}

pub fn has_answer_extension(path: &str) -> bool {
    preference(path).is_some()
}

/// A problem's cases, by the names that an answer file may have.
pub struct CaseNames {
    /// `None` for a base name that several cases have.
    cases: FxHashMap<String, Option<usize>>,
    /// The most parts that a case's name has.
    depth: usize,
}

/// How well a file stands for a case. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CaseMatch {
    case: usize,
    is_a_copy: bool,
    extra_folders: usize,
    preference: usize,
}

impl CaseNames {
    pub fn new(all: &[Case]) -> CaseNames {
        let mut cases = FxHashMap::<String, Option<usize>>::default();
        let names = || all.iter().map(|case| case.name.as_str()).zip(0..);
        for (name, index) in names() {
            cases
                .entry(base_name(name).to_lowercase())
                .and_modify(|shared| *shared = None)
                .or_insert(Some(index));
        }
        cases.extend(names().map(|(name, index)| (name.to_lowercase(), Some(index))));
        cases.extend(names().map(|(name, index)| (name.to_owned(), Some(index))));
        CaseNames {
            cases,
            depth: names()
                .map(|(name, _)| name.split('/').count())
                .max()
                .unwrap_or(1),
        }
    }

    pub fn find(&self, path: &str) -> Option<CaseMatch> {
        let preference = preference(path)?;
        let stem = split_extension(path).0;
        let find = |stem: &str, is_a_copy| {
            let starts: Vec<usize> = [0]
                .into_iter()
                .chain(stem.match_indices('/').map(|(slash, _)| slash + 1))
                .collect();
            (starts.len().saturating_sub(self.depth)..starts.len()).find_map(|extra_folders| {
                let name = &stem[starts[extra_folders]..];
                let case = (*self
                    .cases
                    .get(name)
                    .or_else(|| self.cases.get(&name.to_lowercase()))?)?;
                Some(CaseMatch {
                    case,
                    is_a_copy,
                    extra_folders,
                    preference,
                })
            })
        };
        find(stem, false).or_else(|| find(without_copy_mark(stem), true))
    }
}

/// Places in the list of a student's files.
pub struct Answers {
    pub by_case: Vec<Option<usize>>,
    /// Each file that lost, with the one that it lost to.
    pub passed_over: Vec<Rivals>,
}

pub struct Rivals {
    pub chosen: usize,
    pub other: usize,
    pub is_toss_up: bool,
}

/// `own` are the places of the files that are for this problem and can be read.
pub fn find(
    files: &[Placed],
    own: &[usize],
    graded: &GradedProblem,
    has_copy_numbers: bool,
) -> Answers {
    let case_of = |file: &Placed| {
        let as_a_copy = || {
            let found = graded.cases.find(&without_copy_number(file.inner))?;
            has_copy_numbers.then_some(CaseMatch {
                is_a_copy: true,
                ..found
            })
        };
        let as_the_only_answer = || {
            let preference = preference(file.inner)?;
            let is_alone =
                own.len() == 1 && EXTENSIONS[preference] != "txt" && !file.file.path.contains('/');
            let is_meant =
                graded.loaded.cases().len() == 1 && (file.likeness.is_some() || is_alone);
            is_meant.then_some(CaseMatch {
                case: 0,
                is_a_copy: false,
                extra_folders: usize::MAX,
                preference,
            })
        };
        graded
            .cases
            .find(file.inner)
            .or_else(as_a_copy)
            .or_else(as_the_only_answer)
    };
    let mut ranked: Vec<(CaseMatch, usize)> = own
        .iter()
        .filter_map(|&index| Some((case_of(&files[index])?, index)))
        .collect();
    ranked.sort_unstable();
    let mut answers = Answers {
        by_case: vec![None; graded.loaded.cases().len()],
        passed_over: Vec::new(),
    };
    for rivals in ranked.chunk_by(|a, b| a.0.case == b.0.case) {
        let (best, chosen) = rivals[0];
        answers.by_case[best.case] = Some(chosen);
        for &(found, other) in &rivals[1..] {
            let is_toss_up = found.preference == best.preference;
            answers.passed_over.push(Rivals {
                chosen,
                other,
                is_toss_up,
            });
        }
    }
    answers
}
