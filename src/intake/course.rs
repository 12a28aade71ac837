//! The problems that work is matched to.

use anyhow::{Result, bail, ensure};

use super::case_names::CaseNames;
use super::names::{ProblemId, ProblemNames};
use crate::problem::{Assembler, LoadedProblem, Location};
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
    /// Or why the problem cannot be graded.
    pub(super) assembler: Result<Assembler<'a>>,
}

impl<'a> GradedProblem<'a> {
    pub fn new(
        id: ProblemId,
        loaded: &'a LoadedProblem,
        languages: &'a Languages,
        encoding: &'static Encoding,
    ) -> Self {
        GradedProblem {
            id,
            loaded,
            cases: CaseNames::new(loaded.cases()),
            assembler: assembler_of(loaded, languages, encoding),
        }
    }
}

fn assembler_of<'a>(
    loaded: &'a LoadedProblem,
    languages: &'a Languages,
    encoding: &'static Encoding,
) -> Result<Assembler<'a>> {
    let problem = match &loaded.problem {
        Ok(problem) => problem,
        Err(cause) => bail!("{}", cause.text.lines().next().unwrap_or_default()),
    };
    ensure!(!problem.cases.is_empty(), "it has no cases");
    problem.sources.assembler(languages, encoding)
}

impl<'a> Course<'a> {
    pub fn of_one(
        location: &Location,
        loaded: &'a LoadedProblem,
        languages: &'a Languages,
        encoding: &'static Encoding,
    ) -> Self {
        Course {
            names: ProblemNames::new(std::slice::from_ref(location)),
            graded: vec![GradedProblem::new(0, loaded, languages, encoding)],
            languages,
            encoding,
        }
    }

    pub(super) fn has_projects(&self) -> bool {
        let mut assemblers = self.graded.iter().flat_map(|graded| &graded.assembler);
        assemblers.any(|assembler| assembler.rules.commands.are_given())
    }

    pub(super) fn grades(&self, id: ProblemId) -> bool {
        self.graded.iter().any(|graded| graded.id == id)
    }
}
