//! An answer for every case, also where a checker does without one.

use std::borrow::Cow;

use anyhow::Result;

use crate::grade::{AnswerSource, PreparedCase, PreparedProblem};
use crate::problem::{Case, Judging};

pub struct Answers<'a> {
    /// Only if some case has no answer, and an accepted solution runs here.
    solution: Option<AnswerSource<'a>>,
}

fn is_unanswered(case: &Case) -> bool {
    case.answer.is_none() && case.recipe.is_none()
}

impl<'a> Answers<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>) -> Self {
        let problem = prepared.problem;
        let is_needed = matches!(problem.judging, Judging::Checkers(_))
            && problem.is_answered_by_solution()
            && problem.cases.iter().any(is_unanswered);
        let solution = is_needed.then(|| AnswerSource::new(prepared).ok());
        Answers {
            solution: solution.flatten(),
        }
    }

    pub fn of<'c>(&self, data: &'c PreparedCase) -> Result<Cow<'c, [u8]>> {
        match &self.solution {
            Some(solution) if is_unanswered(data.case) => {
                let answer = solution.answer(data.case, &data.input()?, &data.case.origin())?;
                Ok(data.normalised(answer).0.into())
            }
            _ => data.answer(),
        }
    }
}
