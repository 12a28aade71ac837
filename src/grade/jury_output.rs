//! Judging an output that the author wrote, such as a stored answer.

use anyhow::Result;

use super::case::PreparedCase;
use super::output::{Pass, judge_output};
use super::prepared::PreparedProblem;
use crate::cache::Key;
use crate::check::Ruling;

pub fn ruling_on(prepared: &PreparedProblem, case: &PreparedCase, output: &[u8]) -> Result<Ruling> {
    let journal = prepared.checked_answers.as_ref();
    let key = Key::of(&(
        "the author's",
        prepared.key()?,
        case.key()?,
        Key::of_bytes(output),
    ));
    if let Some(known) = journal.and_then(|journal| journal.get(key)) {
        return Ok(known);
    }
    let ruling = judge_output(prepared, case, output, None, &mut Pass::default())?.ruling;
    if let Some(journal) = journal {
        journal.append(key, &ruling);
    }
    Ok(ruling)
}
