//! The problems that work is matched to.

use super::case_names::CaseNames;
use super::names::{ProblemId, ProblemNames};
use crate::problem::LoadedProblem;
use crate::program::Languages;
use crate::text::Encoding;

/// What intake knows of the workspace.
pub struct Course<'a> {
    /// Of every problem, graded in this run or not.
    pub names: ProblemNames,
    pub graded: Vec<GradedProblem<'a>>,
    pub languages: &'a Languages,
    pub encoding: &'static Encoding,
}

pub struct GradedProblem<'a> {
    /// Its place among the course's names.
    pub(super) id: ProblemId,
    pub(super) loaded: &'a LoadedProblem,
    pub(super) cases: CaseNames,
}

impl<'a> GradedProblem<'a> {
    pub fn new(id: ProblemId, loaded: &'a LoadedProblem) -> Self {
        GradedProblem {
            id,
            loaded,
            cases: CaseNames::new(loaded.cases()),
        }
    }
}

impl Course<'_> {
    pub(super) fn grades(&self, id: ProblemId) -> bool {
        self.graded.iter().any(|graded| graded.id == id)
    }
}
