//! Trying one program on inputs that are no cases of the problem.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::Ruling;
use crate::grade::{PreparedCase, PreparedProblem, TestedProgram};
use crate::problem::Case;

pub struct Trial<'a> {
    prepared: &'a PreparedProblem<'a>,
    program: &'a TestedProgram<'a>,
    case: Case,
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub ruling: Ruling,
}

impl<'a> Trial<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>, program: &'a TestedProgram<'a>) -> Self {
        let mut case = prepared.problem.blank_case();
        // So that the ruling keeps what the program printed.
        case.rules.is_public = true;
        Trial {
            prepared,
            program,
            case,
        }
    }

    /// `answer` is not needed where the built-in solver gives it, or an interactor judges.
    pub fn run(&self, input: Vec<u8>, answer: Option<Vec<u8>>) -> Result<Attempt> {
        let PreparedProblem { judge, problem, .. } = self.prepared;
        let answer = answer.unwrap_or_default();
        let data = PreparedCase::given(judge, problem, &self.case, input, answer);
        Ok(Attempt {
            ruling: self.program.run_case(&data)?.ruling,
            input: data.input()?.into(),
            answer: data.answer()?.into(),
        })
    }
}
