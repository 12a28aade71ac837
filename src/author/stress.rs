//! Searching for an input that a program fails, and making it small.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::maze_inputs::MazeInputs;
use super::validator::{Validator, generated_input};
use crate::check::Ruling;
use crate::grade::{
    AnswerSource, JuryProgram, PreparedCase, PreparedProblem, TestedProgram, Timing,
};
use crate::maze::generate::{Generator, simpler};
use crate::maze::mistakes::coverage;
use crate::maze::{Maze, Spec};
use crate::outcome::Verdict;
use crate::problem::Case;
use crate::program::{Built, Source};

pub struct StressOptions {
    pub seed: u64,
    /// Shrinking may take as long again.
    pub time: Duration,
    pub count: usize,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub ruling: Ruling,
}

pub struct StressResult {
    pub tried: usize,
    /// The smallest that was found.
    pub failure: Option<Failure>,
}

pub fn stress(
    prepared: &PreparedProblem,
    source: &Source,
    options: &StressOptions,
) -> Result<StressResult> {
    let problem = prepared.problem;
    let trial = || Trial::new(prepared, source, options);
    match (&problem.jury.generator, &problem.maze_input) {
        (Some(path), _) => trial()?.with_generator(&JuryProgram::new(
            prepared.judge,
            problem,
            "generator",
            path,
        )),
        (None, Some(spec)) => trial()?.with_mazes(spec),
        (None, None) => bail!(
            "{} has neither a [maze] table nor a `generator` in problem.toml",
            problem.name
        ),
    }
}

struct Trial<'a> {
    prepared: &'a PreparedProblem<'a>,
    program: TestedProgram<'a>,
    case: Case,
    options: &'a StressOptions,
}

impl<'a> Trial<'a> {
    fn new(
        prepared: &'a PreparedProblem<'a>,
        source: &'a Source,
        options: &'a StressOptions,
    ) -> Result<Self> {
        let program = TestedProgram::new(prepared, Cow::Borrowed(source), Timing::Stated)?;
        if let Built::Failed { log } = program.built()? {
            bail!("the program does not compile:\n{log}");
        }
        let mut case = prepared.problem.blank_case();
        case.rules.is_public = true;
        Ok(Trial {
            prepared,
            program,
            case,
            options,
        })
    }

    fn attempt(&self, input: Vec<u8>, answer: Vec<u8>) -> Result<Option<Failure>> {
        let data = PreparedCase::given(
            self.prepared.judge,
            self.prepared.problem,
            &self.case,
            input.clone(),
            answer,
        );
        let ruling = self.program.run_case(&data)?.ruling;
        Ok(if ruling.verdict == Verdict::Ac {
            None
        } else {
            Some(Failure {
                input,
                answer: data.answer()?.into(),
                ruling,
            })
        })
    }

    /// Tries candidates side by side, yet finds the first that fails. Counts them in `tried`.
    fn first_failing<T: Send>(
        &self,
        mut candidates: impl Iterator<Item = T>,
        until: Instant,
        tried: &mut usize,
        test: impl Fn(&T) -> Result<Option<Failure>> + Sync,
    ) -> Result<Option<(T, Failure)>> {
        while Instant::now() < until {
            let batch: Vec<T> = candidates
                .by_ref()
                .take(rayon::current_num_threads())
                .collect();
            if batch.is_empty() {
                break;
            }
            for (outcome, candidate) in batch
                .into_par_iter()
                .map(|candidate| (test(&candidate), candidate))
                .collect::<Vec<_>>()
            {
                *tried += 1;
                self.prepared.judge.progress.advance(1);
                if let Some(failure) = outcome? {
                    return Ok(Some((candidate, failure)));
                }
            }
        }
        Ok(None)
    }

    fn with_mazes(&self, spec: &Spec) -> Result<StressResult> {
        let maze_inputs = MazeInputs::new(self.prepared, spec);
        let is_allowed = |mazes: &[Maze]| maze_inputs.allows(mazes);
        let mut generator = Generator::new(spec, self.options.seed);
        let mut tried = 0;
        // Small mazes first; edge cases, the largest, and those that catch known mistakes come in among them.
        let mut rounded = generator.rounded_set().into_iter();
        let mut tricky = coverage::closing_inputs(spec, &[], &is_allowed)?.into_iter();
        let inputs = (0..self.options.count * 20).filter_map(|attempt| {
            if attempt >= 150
                && let Some(input) = tricky.next()
            {
                return Some(input.mazes);
            }
            let edge_case = if attempt % 8 == 7 {
                rounded.next()
            } else {
                None
            };
            let longest_side = if attempt % 10 == 9 { 200 } else { 16 };
            let (kind, size) = edge_case
                .unwrap_or_else(|| generator.any_shape((3 + attempt / 12).min(longest_side)));
            Some(generator.input(kind, size)?.mazes)
        });
        let refused = AtomicUsize::new(0);
        let test = |mazes: &Vec<Maze>| {
            if !is_allowed(mazes)? {
                refused.fetch_add(1, Ordering::Relaxed);
                return Ok(None);
            }
            let answer = maze_inputs.authors_answer(mazes)?;
            self.attempt(maze_inputs.text(mazes), answer.unwrap_or_default())
        };
        self.prepared.judge.progress.plan(self.options.count as u64);
        let until = Instant::now() + self.options.time;
        let found = self.first_failing(inputs.take(self.options.count), until, &mut tried, test)?;
        let tried = tried.saturating_sub(refused.load(Ordering::Relaxed));
        let Some((mut mazes, mut failure)) = found else {
            if let (0, Some(objection)) = (tried, maze_inputs.first_objection()) {
                bail!("no maze could be made that the validator takes; one {objection}");
            }
            return Ok(StressResult {
                tried,
                failure: None,
            });
        };
        let until = Instant::now() + self.options.time;
        loop {
            let Some(smaller) = self.first_failing(simpler(spec, &mazes), until, &mut 0, test)?
            else {
                return Ok(StressResult {
                    tried,
                    failure: Some(failure),
                });
            };
            (mazes, failure) = smaller;
        }
    }

    /// Nothing is known of the input's shape, so shrinking is asking for more inputs and trying the shorter.
    fn with_generator(&self, generator: &JuryProgram) -> Result<StressResult> {
        let answers = match self.prepared.judging.interactor() {
            Some(_) => None,
            None => Some(AnswerSource::new(self.prepared)?),
        };
        let validators = Validator::all(self.prepared);
        let mut seeds = fastrand::Rng::with_seed(self.options.seed);
        let mut tried = 0;
        let test = |&(seed, size): &(u32, usize), shorter_than: usize| {
            let input = generated_input(self.prepared, generator, &validators, seed.into(), size)?;
            if input.len() >= shorter_than {
                return Ok(None);
            }
            let answer = match &answers {
                Some(source) => source.answer(&self.case, &input, "a generated input")?,
                None => Vec::new(),
            };
            self.attempt(input, answer)
        };
        self.prepared.judge.progress.plan(self.options.count as u64);
        let calls =
            (0..self.options.count).map(|attempt| (seeds.u32(..1 << 31), 1 + attempt / 2 % 100));
        let found = self.first_failing(
            calls,
            Instant::now() + self.options.time,
            &mut tried,
            |call| test(call, usize::MAX),
        )?;
        let Some(((_, mut size), mut failure)) = found else {
            return Ok(StressResult {
                tried,
                failure: None,
            });
        };
        let until = Instant::now() + self.options.time;
        loop {
            let calls = (0..100).map(|attempt| (seeds.u32(..1 << 31), 1 + attempt * size / 100));
            let Some(smaller) =
                self.first_failing(calls, until, &mut 0, |call| test(call, failure.input.len()))?
            else {
                return Ok(StressResult {
                    tried,
                    failure: Some(failure),
                });
            };
            ((_, size), failure) = smaller;
        }
    }
}
