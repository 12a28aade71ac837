//! A trial within a budget of runs. Counting runs, not seconds, gives the same result on every host.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::author::{Attempt, Trial};
use crate::outcome::Verdict;

const RUNS: usize = 160;
/// A run that uses up a limit takes as long as this many others.
const RUNS_PER_LIMIT: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub attempt: Attempt,
    /// Whether the input has several mazes, each of which the program gets right by itself.
    pub needs_an_earlier_maze: bool,
}

pub struct Hunt<'a> {
    trial: Trial<'a>,
    /// Only these count, so that the example is of the fault that cost marks.
    pub verdicts: Vec<Verdict>,
    runs_left: usize,
}

impl<'a> Hunt<'a> {
    pub fn new(trial: Trial<'a>, verdicts: Vec<Verdict>) -> Self {
        Hunt {
            trial,
            verdicts,
            runs_left: RUNS,
        }
    }

    pub fn is_over(&self) -> bool {
        self.runs_left == 0
    }

    pub fn run(&mut self, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<Attempt> {
        let attempt = self.trial.run(input, answer)?;
        let cost = match attempt.ruling.verdict {
            Verdict::Tle | Verdict::Mle | Verdict::Ole => RUNS_PER_LIMIT,
            _ => 1,
        };
        self.runs_left = self.runs_left.saturating_sub(cost);
        Ok(attempt)
    }

    pub fn attempt(&mut self, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<Option<Failure>> {
        let attempt = self.run(input, answer)?;
        let counts = self.verdicts.contains(&attempt.ruling.verdict);
        Ok(counts.then_some(Failure {
            attempt,
            needs_an_earlier_maze: false,
        }))
    }
}
