//! A program talking to an interactor.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::case::PreparedCase;
use super::interaction_verdict::{self, InteractorEnd, ProgramEnd};
use super::jury::JuryProgram;
use super::output::Pass;
use super::prepared::PreparedProblem;
use super::run::{Launch, Run, RunEnd};
use super::verdict::Allowance;
use crate::check::{CheckerCall, FeedbackFiles, Ruling};
use crate::outcome::Verdict;
use crate::problem::Convention;
use crate::program::{Conversation, converse};

/// A program that has had to wait this often is still exchanging messages, not stuck on one.
const BUSY_WAITS: u64 = 500;
/// The interactor may idle this much longer, so that the program is the first to be stopped.
const EXTRA_PATIENCE: Duration = Duration::from_secs(2);

/// The interactor must have been built: this is called while the machine is held.
pub fn interact(
    prepared: &PreparedProblem,
    interactor: &JuryProgram,
    contestant: Launch,
    case: &PreparedCase,
    pass: &Pass,
    allowance: Allowance,
) -> Result<Run> {
    let jury = &prepared.problem.jury;
    let call = CheckerCall {
        convention: jury.convention,
        dialect: interactor.dialect().for_interactor(),
        rules: &case.case.rules,
        input: &pass.input(case)?,
        answer: &case.answer()?,
        output: None,
        feedback: &pass.feedback,
    };
    let patience = contestant.invocation.limits.idle;
    let mut invocation = call.invocation(prepared.jury_time() + patience);
    invocation.limits.idle = patience + EXTRA_PATIENCE;
    let runner = &prepared.judge.runner;
    let interactor_program = interactor.program()?;
    let recording = prepared.judge.recording.as_ref();
    let conversation = converse(
        runner.prepare(contestant.program, contestant.invocation)?,
        runner.prepare(interactor_program, &invocation)?,
        recording.map(|recording| &recording.conversation),
        |measured, sandbox| call.ruling(measured, sandbox),
        |ruling| {
            ruling
                .as_ref()
                .is_ok_and(|ruling| !interaction_verdict::is_rejection(ruling))
        },
    )?;
    let ruling = final_ruling(&conversation, allowance)
        .map_err(|failure| anyhow!("{} {failure}", interactor.label))?;

    // An accepting interactor may leave an output for the checker, or files for the next pass.
    let sandbox = &conversation.interactor_sandbox;
    let is_accepted = ruling.verdict == Verdict::Ac;
    let has_checker =
        jury.convention == Convention::Testlib && !prepared.judging.checkers().is_empty();
    let end = if is_accepted && has_checker {
        RunEnd::Output(sandbox.take("output").unwrap_or_default())
    } else {
        RunEnd::Ruled(ruling)
    };
    let feedback = if is_accepted && jury.extra_passes > 0 {
        sandbox.take_all("feedback")
    } else {
        FeedbackFiles::new()
    };
    Ok(Run {
        unjudged_output: None,
        measured: conversation.program,
        end,
        feedback,
    })
}

/// Weighs the interactor's ruling against how the program ended. An `Err`, in the conversation or
/// from here, says how the interactor failed.
fn final_ruling(
    conversation: &Conversation<Result<Ruling>>,
    allowance: Allowance,
) -> Result<Ruling> {
    let program_usage = &conversation.program.usage;
    let jury_usage = &conversation.interactor.usage;
    let exception = conversation
        .interactor
        .uncaught
        .as_deref()
        .unwrap_or_default();
    let program = ProgramEnd {
        failure: allowance.failure(&conversation.program),
        stop: program_usage.stop,
        left_backlog: conversation.left_backlog,
        was_busy: program_usage.waits > BUSY_WAITS || program_usage.cpu > allowance.time / 2,
    };
    let interactor = InteractorEnd {
        ran_out_of_input: conversation.ruling.is_err() && exception.starts_with("EOFError"),
        ruling: conversation
            .ruling
            .as_ref()
            .cloned()
            .map_err(|failure| anyhow!("{failure}")),
        stop: jury_usage.stop,
        ended_first: jury_usage.ended_at < program_usage.ended_at,
        was_slow: jury_usage.cpu >= Allowance::idle(allowance.time),
    };
    interaction_verdict::verdict(program, interactor)
}
