//! Made-up mazes as inputs of one problem: in its style, allowed by its validator, and answered.

use std::sync::OnceLock;

use anyhow::Result;

use super::validator::{Validator, first_objection};
use crate::grade::{AnswerSource, PreparedProblem};
use crate::maze::{Maze, Spec, Style};
use crate::memo::Memo;

pub struct MazeInputs<'a> {
    pub spec: &'a Spec,
    /// What validators are told of them.
    pub groups: &'a [String],
    prepared: &'a PreparedProblem<'a>,
    style: Style,
    validators: Vec<Validator<'a>>,
    answers: Memo<AnswerSource<'a>>,
    first_objection: OnceLock<String>,
}

impl<'a> MazeInputs<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>, spec: &'a Spec) -> Self {
        MazeInputs {
            spec,
            groups: &[],
            prepared,
            style: spec.style_of(&prepared.example_input()),
            validators: Validator::all(prepared),
            answers: Memo::default(),
            first_objection: OnceLock::new(),
        }
    }

    pub fn in_groups(self, groups: &'a [String]) -> Self {
        MazeInputs { groups, ..self }
    }

    pub fn text(&self, mazes: &[Maze]) -> Vec<u8> {
        self.spec.write(mazes, &self.style).into_bytes()
    }

    /// Whether the problem's validators take this input.
    pub fn allows(&self, mazes: &[Maze]) -> Result<bool> {
        if self.validators.is_empty() {
            return Ok(true);
        }
        let case = self.prepared.problem.blank_case_in(self.groups);
        let Some(objection) = first_objection(&self.validators, &case, &self.text(mazes))? else {
            return Ok(true);
        };
        self.first_objection.get_or_init(|| objection);
        Ok(false)
    }

    /// What a validator had against the first input that it refused.
    pub fn first_objection(&self) -> Option<&str> {
        self.first_objection.get().map(String::as_str)
    }

    /// What the author's solution prints, where the built-in solver does not give the answers.
    pub fn authors_answer(&self, mazes: &[Maze]) -> Result<Option<Vec<u8>>> {
        let problem = self.prepared.problem;
        if self.spec.has_reference() || problem.judging.interactor().is_some() {
            return Ok(None);
        }
        let source = self
            .answers
            .get_or_try(|| AnswerSource::new(self.prepared))?;
        source
            .answer(
                &problem.blank_case(),
                &self.text(mazes),
                "a generated input",
            )
            .map(Some)
    }
}
