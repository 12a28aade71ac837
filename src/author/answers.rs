//! Storing the answers of a problem's cases.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::files;
use crate::grade::{AnswerSource, PreparedCase, PreparedProblem};

/// Stores the answer of every case, or of none if one fails. Returns the files that changed.
pub fn write_answers(prepared: &PreparedProblem) -> Result<Vec<PathBuf>> {
    ensure!(
        prepared.problem.unpacked.is_none(),
        "answers cannot be written into a zip; unpack it first"
    );
    let source = AnswerSource::new(prepared)?;
    let stored: Vec<&PreparedCase> = prepared.stored_cases().collect();
    let answers = stored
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
    for (case, answer) in stored.iter().map(|data| data.case).zip(answers) {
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
