//! Who handed in the same program as someone else.

use rustc_hash::FxHashMap;

use crate::outcome::{Copies, Report};

/// In the order of their first contestants.
pub fn find_copies(report: &Report) -> Vec<Copies> {
    let mut places = FxHashMap::default();
    let mut sets: Vec<Copies> = Vec::new();
    for result in &report.results {
        let Some(digest) = &result.source_digest else {
            continue;
        };
        let place = *places
            .entry((&result.problem, digest))
            .or_insert(sets.len());
        if place == sets.len() {
            sets.push(Copies {
                problem: result.problem.clone(),
                contestants: Vec::new(),
            });
        }
        sets[place].contestants.push(result.contestant.clone());
    }
    sets.retain(|set| set.contestants.len() > 1);
    sets
}
