//! What every search does, whatever makes its inputs.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::author::trial::{Attempt, Trial};
use crate::grade::{AnswerSource, PreparedProblem, TestedProgram, Timing};
use crate::outcome::Verdict;
use crate::problem::Line;
use crate::program::{Built, Source};

pub struct StressOptions {
    pub seed: u64,
    /// Shrinking may take as long again.
    pub time: Duration,
    pub count: usize,
    /// The largest SIZE, or the longest side of a maze.
    pub size: Option<usize>,
    /// The groups whose limits the inputs keep.
    pub groups: Vec<String>,
}

pub struct NamedSource {
    pub name: String,
    pub source: Source,
}

pub struct Failure {
    pub program: String,
    pub attempt: Attempt,
    /// What makes the input again, if a generator made it.
    pub line: Option<Line>,
}

/// How large an input is, in the terms of what made it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Size(usize),
    Bytes(usize),
    Maze {
        area: usize,
        rows: usize,
        cols: usize,
    },
}

#[derive(Default)]
pub struct StressResult {
    pub tried: usize,
    /// Of the largest input that was tried.
    pub reach: Option<Reach>,
    /// The smallest that was found.
    pub failure: Option<Failure>,
}

/// What came of an input that was worth running.
pub struct Tried {
    pub reach: Reach,
    pub failure: Option<Failure>,
}

pub struct Search<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub options: &'a StressOptions,
    programs: Vec<(&'a str, TestedProgram<'a>)>,
    /// `None` where the built-in solver or an interactor needs none.
    answers: Option<AnswerSource<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        program: &'a NamedSource,
        rival: Option<&'a NamedSource>,
        options: &'a StressOptions,
    ) -> Result<Self> {
        let mut tested = vec![program];
        let answers = match (prepared.problem.is_answered_by_solution(), rival) {
            (true, None) => Some(AnswerSource::new(prepared)?),
            (true, Some(NamedSource { name, source })) => Some(AnswerSource::of_program(
                prepared,
                name,
                Cow::Borrowed(source),
            )?),
            // The problem itself can tell which of the two is wrong.
            (false, _) => {
                tested.extend(rival);
                None
            }
        };
        let mut programs = Vec::new();
        for NamedSource { name, source } in tested {
            let program = TestedProgram::new(prepared, Cow::Borrowed(source), Timing::Stated)?;
            if let Built::Failed { log } = program.built()? {
                bail!("{name} does not compile:\n{log}");
            }
            programs.push((name.as_str(), program));
        }
        prepared.judge.progress.plan(options.count as u64);
        Ok(Search {
            prepared,
            options,
            programs,
            answers,
        })
    }

    pub fn deadline(&self) -> Instant {
        Instant::now() + self.options.time
    }

    pub fn failure_on(&self, input: &[u8], line: Option<Line>) -> Result<Option<Failure>> {
        let case = self.prepared.problem.blank_case();
        let input_name = match &line {
            Some(line) => format!("the input of `{line}`"),
            None => "a generated input".to_owned(),
        };
        let answer = self.answers.as_ref();
        let answer = answer
            .map(|source| source.answer(&case, input, &input_name))
            .transpose()?;
        for (name, program) in &self.programs {
            let attempt = Trial::new(self.prepared, program).run(input.to_vec(), answer.clone())?;
            if attempt.ruling.verdict != Verdict::Ac {
                return Ok(Some(Failure {
                    program: (*name).to_owned(),
                    attempt,
                    line,
                }));
            }
        }
        Ok(None)
    }

    /// Tries candidates side by side, yet finds the first that fails. `test` may pass one over.
    pub fn first_failing<T: Send>(
        &self,
        mut candidates: impl Iterator<Item = T>,
        until: Instant,
        test: impl Fn(&T) -> Result<Option<Tried>> + Sync,
    ) -> Result<(StressResult, Option<T>)> {
        let mut result = StressResult::default();
        while Instant::now() < until {
            let batch: Vec<T> = candidates
                .by_ref()
                .take(rayon::current_num_threads())
                .collect();
            if batch.is_empty() {
                break;
            }
            let outcomes: Vec<_> = batch
                .into_par_iter()
                .map(|candidate| (test(&candidate), candidate))
                .collect();
            for (outcome, candidate) in outcomes {
                self.prepared.judge.progress.advance(1);
                let Some(Tried { reach, failure }) = outcome? else {
                    continue;
                };
                result.tried += 1;
                result.reach = result.reach.max(Some(reach));
                if failure.is_some() {
                    result.failure = failure;
                    return Ok((result, Some(candidate)));
                }
            }
        }
        Ok((result, None))
    }
}
