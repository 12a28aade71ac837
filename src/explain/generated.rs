//! Counterexamples from the author's generator. Nothing is known of an input's shape, so the
//! shortest are tried first.

use std::path::Path;

use anyhow::Result;

use super::hunt::{Failure, Hunt};
use crate::author::{Validator, generated_input};
use crate::grade::{AnswerSource, JuryProgram, PreparedProblem};
use crate::memo::Memo;

const INPUTS: usize = 80;
/// Nobody can study more than this many bytes.
const LONGEST_INPUT: usize = 2000;

struct Candidate {
    input: Vec<u8>,
    answer: Memo<Vec<u8>>,
}

pub struct GeneratorHunter<'a> {
    prepared: &'a PreparedProblem<'a>,
    pub generator: JuryProgram<'a>,
    answers: Memo<AnswerSource<'a>>,
    candidates: Memo<Vec<Candidate>>,
}

impl<'a> GeneratorHunter<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>, generator: &Path) -> Self {
        GeneratorHunter {
            prepared,
            generator: JuryProgram::new(prepared.judge, prepared.problem, "generator", generator),
            answers: Memo::default(),
            candidates: Memo::default(),
        }
    }

    pub fn hunt(
        &self,
        hunt: &mut Hunt,
        is_secret: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Option<Failure>> {
        let answers = self
            .answers
            .get_or_try(|| AnswerSource::new(self.prepared))?;
        let case = self.prepared.problem.blank_case();
        for Candidate { input, answer } in self.candidates.get_or_try(|| self.make_candidates())? {
            if hunt.is_over() {
                break;
            }
            if is_secret(input) {
                continue;
            }
            let answer = answer.get_or_try(|| answers.answer(&case, input, "a generated input"))?;
            if let Some(failure) = hunt.attempt(input.clone(), Some(answer.clone()))? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn make_candidates(&self) -> Result<Vec<Candidate>> {
        let validators = Validator::all(self.prepared);
        let mut inputs = Vec::new();
        for seed in 0..INPUTS {
            // Mostly small sizes, but up to the largest.
            let size = 1 + 99 * seed.pow(3) / (INPUTS - 1).pow(3);
            inputs.push(generated_input(
                self.prepared,
                &self.generator,
                &validators,
                seed as u64,
                size,
            )?);
        }
        inputs.retain(|input| input.len() <= LONGEST_INPUT);
        inputs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        inputs.dedup();
        Ok(inputs
            .into_iter()
            .map(|input| Candidate {
                input,
                answer: Memo::default(),
            })
            .collect())
    }
}
