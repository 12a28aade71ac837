//! The names that an answer file may have.

use rustc_hash::FxHashMap;

use super::names::without_copy_mark;
use crate::files::{base_name, split_extension};
use crate::problem::Case;

/// In order of preference.
pub const EXTENSIONS: [&str; 3] = ["out", "ans", "txt"];

pub fn preference(path: &str) -> Option<usize> {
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
    pub case: usize,
    pub is_a_copy: bool,
    pub extra_folders: usize,
    pub preference: usize,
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
