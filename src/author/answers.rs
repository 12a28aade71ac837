//! Right answers for new inputs, from the problem's reference.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use crate::check::read_mazes;
use crate::files;
use crate::grade::{PreparedCase, PreparedProblem, RunEnd, TestedProgram, Timing};
use crate::maze::{self, Spec};
use crate::problem::{Case, Reference};
use crate::program::Built;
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
        let mut accepted = problem
            .solutions
            .iter()
            .filter(|solution| solution.is_accepted());
        let usable = accepted
            .find_map(|solution| Some((&solution.name, prepared.source_of(solution).ok()?)));
        let Some((name, source)) = usable else {
            bail!(
                "{} has no [maze] table that solves it, and no solution in submissions/accepted that runs here",
                problem.name
            );
        };
        let program = TestedProgram::new(prepared, Cow::Owned(source), Timing::Ample)?;
        if let Built::Failed { log } = program.built()? {
            bail!("{name} does not compile: {}", head(log.as_bytes(), 600));
        }
        Ok(AnswerSource::Solution {
            prepared,
            name,
            program: Box::new(program),
        })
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

/// Stores the answer of every case, or of none if one fails. Returns the files that changed.
pub fn write_answers(prepared: &PreparedProblem) -> Result<Vec<PathBuf>> {
    ensure!(
        prepared.problem.unpacked.is_none(),
        "answers cannot be written into a zip; unpack it first"
    );
    let source = AnswerSource::new(prepared)?;
    let answers = prepared
        .cases
        .par_iter()
        .map(|data| {
            source.answer(
                data.case,
                &data.input()?,
                &data.case.input.to_string_lossy(),
            )
        })
        .collect::<Result<Vec<_>>>()?;
    let mut changed = Vec::new();
    for (case, answer) in prepared.problem.cases.iter().zip(answers) {
        let path = case
            .answer
            .as_ref()
            .or(case.place_for_answer.as_ref())
            .cloned();
        let path = path.unwrap_or_else(|| case.input.with_extension("ans"));
        if std::fs::read(&path).ok().as_ref() != Some(&answer) {
            files::replace(&path, answer)?;
            changed.push(path);
        }
    }
    Ok(changed)
}
