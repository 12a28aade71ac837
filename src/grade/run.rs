//! One run of a program, before its output is judged.

use anyhow::Result;

use super::verdict::{Allowance, RunFailure};
use crate::check::{FeedbackFiles, Ruling};
use crate::outcome::Verdict;
use crate::problem::IoFiles;
use crate::program::{Invocation, Measured, Program, Runner};
use crate::sandbox::Stop;

/// A program, before it starts.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Program,
    pub invocation: &'a Invocation<'a>,
}

pub struct Run {
    pub measured: Measured,
    pub end: RunEnd,
    /// What it had printed when a limit or a crash decided.
    pub unjudged_output: Option<Vec<u8>>,
    /// What an interactor left for another pass.
    pub feedback: FeedbackFiles,
}

pub enum RunEnd {
    /// It ended well, and its output decides.
    Output(Vec<u8>),
    /// A limit, a crash or an interactor has decided.
    Ruled(Ruling),
}

/// Runs a program that reads its whole input and writes its whole output.
pub fn run_batch(
    runner: &Runner,
    launch: Launch,
    input: &[u8],
    io_files: &IoFiles,
    allowance: Allowance,
) -> Result<Run> {
    let stdin = if io_files.input.is_some() { &[] } else { input };
    let finished = runner.run(launch.program, launch.invocation, stdin)?;
    let mut measured = finished.measured;
    let mut end = match &io_files.output {
        None => RunEnd::Output(finished.stdout),
        Some(file) => match finished.sandbox.take(file) {
            Some(output) => RunEnd::Output(output),
            None => RunEnd::Ruled(Ruling::new(
                Verdict::Wa,
                RunFailure::NoOutputFile { file: file.clone() },
            )),
        },
    };
    if matches!(&end, RunEnd::Output(output) if output.len() as u64 > allowance.output) {
        measured.usage.stop = Some(Stop::Output);
    }
    let mut unjudged_output = matches!(end, RunEnd::Ruled(_)).then(Vec::new);
    if let Some(failure) = allowance.failure(&measured)
        && let RunEnd::Output(output) = std::mem::replace(&mut end, RunEnd::Ruled(failure))
    {
        unjudged_output = Some(output);
    }
    Ok(Run {
        measured,
        end,
        unjudged_output,
        feedback: FeedbackFiles::new(),
    })
}
