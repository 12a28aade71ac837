//! Trying inputs on one program, within a budget of runs. Counting runs, not seconds, gives the
//! same result on every host.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::Ruling;
use crate::grade::{PreparedCase, PreparedProblem, TestedProgram};
use crate::outcome::Verdict;
use crate::problem::Case;

const RUNS: usize = 160;
/// A run that uses up a limit takes as long as this many others.
const RUNS_PER_LIMIT: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub input: String,
    pub expected: String,
    pub ruling: Ruling,
    /// Whether the input has several mazes, each of which the program gets right by itself.
    pub needs_an_earlier_maze: bool,
}

pub struct Hunt<'a> {
    prepared: &'a PreparedProblem<'a>,
    program: &'a TestedProgram<'a>,
    case: Case,
    /// Only these count, so that the example is of the fault that cost marks.
    pub verdicts: Vec<Verdict>,
    runs_left: usize,
}

impl<'a> Hunt<'a> {
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        program: &'a TestedProgram<'a>,
        verdicts: Vec<Verdict>,
    ) -> Self {
        let mut case = prepared.problem.blank_case();
        case.rules.is_public = true;
        Hunt {
            prepared,
            program,
            case,
            verdicts,
            runs_left: RUNS,
        }
    }

    pub fn is_over(&self) -> bool {
        self.runs_left == 0
    }

    /// `answer` is not needed where the built-in solver gives it.
    pub fn run(&mut self, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<Failure> {
        let PreparedProblem { judge, problem, .. } = self.prepared;
        let case = PreparedCase::given(
            judge,
            problem,
            &self.case,
            input,
            answer.unwrap_or_default(),
        );
        let ruling = self.program.run_case(&case)?.ruling;
        let is_slow = matches!(ruling.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
        self.runs_left = self
            .runs_left
            .saturating_sub(if is_slow { RUNS_PER_LIMIT } else { 1 });
        Ok(Failure {
            input: String::from_utf8_lossy(&case.input()?).into_owned(),
            expected: String::from_utf8_lossy(&case.answer()?).into_owned(),
            ruling,
            needs_an_earlier_maze: false,
        })
    }

    pub fn attempt(&mut self, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<Option<Failure>> {
        let tried = self.run(input, answer)?;
        Ok(self
            .verdicts
            .contains(&tried.ruling.verdict)
            .then_some(tried))
    }
}
