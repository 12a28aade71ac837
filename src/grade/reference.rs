//! Right answers for new inputs, from the problem's reference.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::case::PreparedCase;
use super::leniency::ensure_no_prompts;
use super::prepared::PreparedProblem;
use super::run::RunEnd;
use super::tested_program::TestedProgram;
use super::timing::Timing;
use crate::cache::Key;
use crate::check::read_mazes;
use crate::maze::{self, Spec};
use crate::problem::{Case, Reference};
use crate::program::{Built, Source};
use crate::text::{UTF_8, decode_borrowed, head};

/// `name` is what errors call the input.
pub fn solve_maze(spec: &Spec, input: &str, name: &str) -> Result<String> {
    let mazes = read_mazes(spec, input, name)?;
    let solved = maze::solve(spec, mazes).with_context(|| name.to_owned())?;
    Ok(solved.answer(spec))
}

/// A problem's [`Reference`], ready to be asked.
pub enum AnswerSource<'a> {
    MazeSolver(&'a Spec),
    Solution {
        prepared: &'a PreparedProblem<'a>,
        name: &'a str,
        build_key: Key,
        program: Box<TestedProgram<'a>>,
    },
}

impl<'a> AnswerSource<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>) -> Result<Self> {
        match &prepared.problem.reference {
            Reference::MazeSolver(spec) => Ok(AnswerSource::MazeSolver(spec)),
            Reference::Solution => AnswerSource::accepted_solution(prepared),
        }
    }

    fn accepted_solution(prepared: &'a PreparedProblem<'a>) -> Result<Self> {
        let problem = prepared.problem;
        ensure!(
            problem.judging.interactor().is_none(),
            "{} is interactive, so it has no answers to work out",
            problem.name
        );
        prepared.judge.runner.sandboxes()?;
        let Some((name, source)) = prepared.accepted_sources().next() else {
            bail!(
                "{} has no [maze] table that solves it, and no solution in submissions/accepted that runs here",
                problem.name
            );
        };
        AnswerSource::of_program(prepared, name, Cow::Owned(source))
    }

    /// Takes this program's word for what is right.
    pub fn of_program(
        prepared: &'a PreparedProblem<'a>,
        name: &'a str,
        source: Cow<'a, Source>,
    ) -> Result<Self> {
        ensure_no_prompts(prepared, name, &source)?;
        let toolchain = prepared.judge.runner.toolchain(&source.language)?;
        let build_key = toolchain.build_key(&source);
        let program = TestedProgram::new(prepared, source, Timing::Ample)?;
        if let Built::Failed { log } = program.built()? {
            bail!("{name} does not compile: {}", head(log.as_bytes(), 600));
        }
        Ok(AnswerSource::Solution {
            prepared,
            name,
            build_key,
            program: Box::new(program),
        })
    }

    /// The name of the solution that answers, unless the built-in solver does.
    pub fn solution(&self) -> Option<&'a str> {
        match self {
            AnswerSource::MazeSolver(_) => None,
            AnswerSource::Solution { name, .. } => Some(name),
        }
    }

    pub(super) fn key(&self) -> Key {
        match self {
            AnswerSource::MazeSolver(spec) => Key::of(spec),
            AnswerSource::Solution { build_key, .. } => *build_key,
        }
    }

    /// `case` gives the limits and arguments. `input_name` is what errors call the input.
    pub fn answer(&self, case: &Case, input: &[u8], input_name: &str) -> Result<Vec<u8>> {
        match self {
            AnswerSource::MazeSolver(spec) => {
                let (text, _) = decode_borrowed(input, UTF_8);
                Ok(solve_maze(spec, &text, input_name)?.into_bytes())
            }
            AnswerSource::Solution {
                prepared,
                name,
                program,
                ..
            } => {
                let case = PreparedCase::given(
                    prepared.judge,
                    prepared.problem,
                    case,
                    input.to_vec(),
                    Vec::new(),
                );
                match program.output_for(&case)? {
                    RunEnd::Output(output) => Ok(output),
                    RunEnd::Ruled(failure) => bail!(
                        "{name} gets {} on {input_name}: {}",
                        failure.verdict,
                        failure.message
                    ),
                }
            }
        }
    }
}
