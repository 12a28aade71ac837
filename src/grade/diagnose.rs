//! Naming the one mistake that explains a submission.

use std::sync::OnceLock;

use super::{PreparedCase, CaseRecord};
use crate::maze::mistakes::{Mistake, Variation, fingerprint, variations};
use crate::outcome::Verdict;
use crate::problem::Problem;

/// Hundreds of variations are tried on the smallest failed case, so it must be quick to solve.
const MAX_FIRST_AREA: usize = 1_100_000;

type Printed = OnceLock<Option<u64>>;

pub struct MistakeFinder {
    variations: Vec<Variation>,
    /// What each variation prints on each case, worked out once for the whole class.
    printed: Vec<OnceLock<Box<[Printed]>>>,
}

impl MistakeFinder {
    pub fn new(problem: &Problem) -> MistakeFinder {
        MistakeFinder {
            variations: problem.maze.iter().flat_map(variations).collect(),
            printed: problem.cases.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn diagnose(&self, cases: &[PreparedCase], judged: &[CaseRecord]) -> Option<&'static Mistake> {
        let mut evidence = Vec::new();
        for (index, judgement) in judged.iter().enumerate() {
            if let Some(printed) = judgement.fingerprint {
                let (spec, solved) = cases[index].solved().ok()??;
                evidence.push((
                    judgement.ruling.verdict == Verdict::Ac,
                    solved.area(),
                    index,
                    printed,
                    spec,
                    solved,
                ));
            }
        }
        evidence.sort_by_key(|&(is_right, area, ..)| (is_right, area));
        evidence
            .first()
            .filter(|&&(is_right, area, ..)| !is_right && area <= MAX_FIRST_AREA)?;
        let explains = |(place, variation): &(usize, &Variation)| {
            evidence.iter().all(|&(_, _, case, printed, spec, solved)| {
                let known = self.printed[case]
                    .get_or_init(|| self.variations.iter().map(|_| OnceLock::new()).collect());
                *known[*place].get_or_init(|| {
                    variation
                        .output(spec, solved)
                        .map(|output| fingerprint(spec, output.as_bytes()))
                }) == Some(printed)
            })
        };
        let mut suspects = self
            .variations
            .iter()
            .enumerate()
            .filter(explains)
            .map(|(_, variation)| variation.mistake);
        let mistake = suspects.next()??;
        suspects
            .all(|other| other.is_some_and(|other| other.name == mistake.name))
            .then_some(mistake)
    }
}
