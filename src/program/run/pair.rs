//! Running a program against an interactor.

use anyhow::Result;

use super::measure::Measured;
use super::prepared::Prepared;
use crate::sandbox::{Lease, Sandbox, Transcript, run_pair};

/// How both sides ended.
pub struct Conversation<'a, Ruling> {
    pub program: Measured,
    pub interactor: Measured,
    pub ruling: Ruling,
    /// Whether the program's messages were piling up unread when either side ended.
    pub left_backlog: bool,
    /// Held so that the interactor's files can be taken.
    pub interactor_sandbox: Lease<'a>,
}

struct InteractorEnd<Ruling> {
    measured: Measured,
    ruling: Ruling,
}

/// Runs both sides to their ends. As soon as the interactor ends, `read_ruling` is called, and the
/// program is stopped unless `lets_program_finish` holds of the ruling.
pub fn converse<'a, Ruling: Send>(
    program: Prepared<'a>,
    interactor: Prepared<'a>,
    transcript: Option<&Transcript>,
    read_ruling: impl FnOnce(&Measured, &Sandbox) -> Ruling + Send,
    lets_program_finish: impl FnOnce(&Ruling) -> bool + Send,
) -> Result<Conversation<'a, Ruling>> {
    let assess = |usage| {
        let measured = interactor.measure(usage)?;
        let ruling = read_ruling(&measured, &interactor.sandbox);
        Ok(InteractorEnd { measured, ruling })
    };
    let end = run_pair(
        program.as_pair_side(),
        interactor.as_pair_side(),
        transcript,
        assess,
        |end| lets_program_finish(&end.ruling),
    )?;
    Ok(Conversation {
        program: program.measure(end.program)?,
        interactor: end.interactor.measured,
        ruling: end.interactor.ruling,
        left_backlog: end.left_backlog,
        interactor_sandbox: interactor.sandbox,
    })
}
