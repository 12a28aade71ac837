//! Storing the answers of a problem's cases.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::trial::Trial;
use crate::files;
use crate::grade::{AnswerSource, PreparedCase, PreparedProblem, TestedProgram, Timing};
use crate::outcome::Verdict;

pub struct WrittenAnswers {
    pub changed: Vec<PathBuf>,
    pub unchanged: usize,
    /// `None` if the built-in solver gave the answers.
    pub solution: Option<String>,
    /// The other accepted solutions, if they run here.
    pub agreeing: Vec<String>,
}

struct Answered<'a> {
    data: &'a PreparedCase<'a>,
    answer: Vec<u8>,
}

/// Stores the answer of every case that is a file, or of none if one fails or is disputed.
pub fn write_answers(prepared: &PreparedProblem) -> Result<WrittenAnswers> {
    let problem = prepared.problem;
    ensure!(
        problem.unpacked.is_none(),
        "answers cannot be written into a zip; unpack it first"
    );
    ensure!(
        !problem.is_package,
        "{} is a package in another format, and its answers are left alone",
        problem.name
    );
    let source = AnswerSource::new(prepared)?;
    let stored: Vec<&PreparedCase> = prepared.stored_cases().collect();
    let answered = stored
        .par_iter()
        .map(|data| {
            let answer = source.answer(data.case, &data.input()?, &data.case.origin())?;
            Ok(Answered { data, answer })
        })
        .collect::<Result<Vec<_>>>()?;
    let agreeing = match source.solution() {
        Some(reference) => {
            agreeing(prepared, reference, &answered).context("nothing was written")?
        }
        None => Vec::new(),
    };
    let mut changed = Vec::new();
    for Answered { data, answer } in answered {
        let case = data.case;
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
    Ok(WrittenAnswers {
        unchanged: stored.len() - changed.len(),
        changed,
        solution: source.solution().map(str::to_owned),
        agreeing,
    })
}

/// Fails unless every accepted solution that runs here is accepted with these answers.
fn agreeing(
    prepared: &PreparedProblem,
    reference: &str,
    answered: &[Answered],
) -> Result<Vec<String>> {
    let mut others = Vec::new();
    for (name, source) in prepared.accepted_sources() {
        if name != reference {
            others.push(name.to_owned());
        } else if prepared.judging.is_built_in() {
            continue;
        }
        let program = TestedProgram::new(prepared, Cow::Owned(source), Timing::Ample)?;
        let trial = Trial::new(prepared, &program);
        let check = |Answered { data, answer }: &Answered| {
            let attempt = trial.run(data.input()?.into(), Some(answer.clone()));
            let ruling = attempt.with_context(|| name.to_owned())?.ruling;
            let fault = if name == reference {
                format!("the checker rejects the answer of {name}")
            } else {
                format!("{name} disagrees with {reference}")
            };
            ensure!(
                ruling.verdict == Verdict::Ac,
                "{fault} on {} ({}: {})",
                data.case.origin(),
                ruling.verdict,
                ruling.message
            );
            Ok(())
        };
        if let Some(error) = answered.par_iter().find_map_first(|case| check(case).err()) {
            return Err(error);
        }
    }
    Ok(others)
}
