//! Naming the one mistake that explains a submission.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::case::PreparedCase;
use super::record::CaseRecord;
use crate::maze::mistakes::{Mistake, Variation, fingerprint, is_quick_to_vary, variations};
use crate::maze::{Solved, Spec};
use crate::message::Message;
use crate::outcome::Verdict;
use crate::problem::{Problem, Reference};

/// A program that prints the same on this many cases has no search to be mistaken in.
const CASES_TO_SEE_A_CONSTANT: usize = 4;

type Printed = OnceLock<Option<u64>>;

pub struct MistakeFinder<'a> {
    spec: &'a Spec,
    variations: Vec<Variation>,
    /// What each variation prints on each case, worked out once for the whole class.
    printed: Vec<OnceLock<Box<[Printed]>>>,
}

pub struct NamedMistake {
    pub name: String,
    pub advice: Message,
}

/// What a submission printed on one case.
struct Evidence<'a> {
    case: usize,
    solved: &'a Solved,
    is_right: bool,
    fingerprint: u64,
}

impl<'a> MistakeFinder<'a> {
    /// Mistakes are variations of the built-in solver, so other problems have none.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let Reference::MazeSolver(spec) = &problem.reference else {
            return None;
        };
        Some(MistakeFinder {
            spec,
            variations: variations(spec),
            printed: problem.cases.iter().map(|_| OnceLock::new()).collect(),
        })
    }

    pub fn fingerprint(&self, output: &[u8]) -> u64 {
        fingerprint(self.spec, output)
    }

    pub fn find(&self, cases: &[PreparedCase], records: &[CaseRecord]) -> Option<NamedMistake> {
        let evidence = evidence(cases, records)?;
        let first = evidence.first()?;
        let does_not_try = evidence.len() >= CASES_TO_SEE_A_CONSTANT
            && evidence
                .iter()
                .all(|seen| seen.fingerprint == first.fingerprint);
        if first.is_right || does_not_try || !is_quick_to_vary(first.solved) {
            return None;
        }
        let suspects: BTreeSet<Option<Mistake>> = (0..self.variations.len())
            .filter(|&variation| evidence.iter().all(|seen| self.explains(variation, seen)))
            .map(|variation| self.variations[variation].mistake)
            .collect();
        let mistake = match Vec::from_iter(suspects)[..] {
            [only] => only?,
            // A program that lacks two directions lacks one.
            [
                Some(Mistake::RightDownOnly),
                Some(Mistake::MissingDirection),
            ] => Mistake::MissingDirection,
            [] if fails_just_without_a_path(&evidence) => Mistake::IgnoresNoPath,
            _ => return None,
        };
        Some(NamedMistake {
            name: mistake.name().to_owned(),
            advice: mistake.into(),
        })
    }

    fn explains(&self, variation: usize, seen: &Evidence) -> bool {
        let of_case = self.printed[seen.case]
            .get_or_init(|| self.variations.iter().map(|_| OnceLock::new()).collect());
        let printed = of_case[variation].get_or_init(|| {
            let output = self.variations[variation].output(seen.solved)?;
            Some(self.fingerprint(output.as_bytes()))
        });
        *printed == Some(seen.fingerprint)
    }
}

/// Whatever it prints then.
fn fails_just_without_a_path(evidence: &[Evidence]) -> bool {
    let fits = |seen: &Evidence| match &seen.solved.solutions[..] {
        [solution] => seen.is_right != solution.lacks_a_path(),
        _ => false,
    };
    evidence.iter().any(|seen| seen.is_right) && evidence.iter().all(fits)
}

/// Failures first, and the smallest of them first, since they rule out most at least cost.
fn evidence<'a>(cases: &'a [PreparedCase], records: &[CaseRecord]) -> Option<Vec<Evidence<'a>>> {
    let mut evidence = Vec::new();
    for (case, record) in records.iter().enumerate() {
        if let Some(fingerprint) = record.fingerprint {
            evidence.push(Evidence {
                case,
                solved: cases[case].solved().ok()??,
                is_right: record.ruling.verdict == Verdict::Ac,
                fingerprint,
            });
        }
    }
    evidence.sort_by_key(|seen| (seen.is_right, seen.solved.area()));
    Some(evidence)
}
