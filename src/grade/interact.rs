//! A program talking to an interactor.
//!
//! Each side's pipe ends stay open until its end has been timed, so whatever one side does about
//! the other's end comes later on the clock. The judge keeps both reading ends, so neither side
//! is ever killed by a broken pipe.

use std::io::{self, PipeReader};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::case::PreparedCase;
use super::dialogue::{self, InteractorEnd, ProgramEnd};
use super::jury::JuryProgram;
use super::output::Pass;
use super::prepared::PreparedProblem;
use super::run::{Launch, Run, RunEnd};
use super::verdict::Allowance;
use crate::check::{CheckerCall, FeedbackFiles, Ruling};
use crate::outcome::Verdict;
use crate::problem::Convention;
use crate::program::{Measured, Runner};
use crate::sandbox::{Lease, Partner, memory_file};

/// A program that has had to wait this often is still exchanging messages, not stuck on one.
const BUSY_WAITS: u64 = 500;
/// The interactor may idle this much longer, so that the program is the first to be stopped.
const EXTRA_PATIENCE: Duration = Duration::from_secs(2);

/// How one side ended.
struct Side {
    measured: Measured,
    /// Whether the program's messages were piling up unread at that moment.
    saw_backlog: bool,
}

struct Conversation<'a> {
    program: Side,
    interactor: Side,
    /// An `Err` says how the interactor failed.
    ruling: Result<Ruling>,
    /// Held so that the interactor's files can be taken.
    interactor_cell: Lease<'a>,
}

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
    let launch = Launch {
        program: interactor.program()?,
        invocation: &invocation,
    };
    let conversation = converse(&prepared.judge.runner, contestant, launch, &call)?;
    let ruling = conversation
        .verdict(allowance)
        .map_err(|failure| anyhow!("{} {failure}", interactor.label))?;

    // An accepting interactor may leave an output for the checker, or files for the next pass.
    let cell = &conversation.interactor_cell;
    let is_accepted = ruling.verdict == Verdict::Ac;
    let has_checker =
        jury.convention == Convention::Testlib && !prepared.judging.checkers().is_empty();
    let end = if is_accepted && has_checker {
        RunEnd::Output(cell.take("output").unwrap_or_default())
    } else {
        RunEnd::Ruled(ruling)
    };
    let feedback = if is_accepted && jury.extra_passes > 0 {
        cell.take_all("feedback")
    } else {
        FeedbackFiles::new()
    };
    Ok(Run {
        measured: conversation.program.measured,
        end,
        feedback,
    })
}

/// Runs both sides to their ends.
fn converse<'a>(
    runner: &'a Runner,
    contestant: Launch<'a>,
    jury: Launch<'a>,
    call: &CheckerCall,
) -> Result<Conversation<'a>> {
    let contestant = runner.prepare(contestant.program, contestant.invocation)?;
    let jury = runner.prepare(jury.program, jury.invocation)?;
    let (replies, reply_writer) = io::pipe()?;
    let (queries, query_writer) = io::pipe()?;
    let clock = memory_file()?;
    jury.start_as(
        Partner::First,
        queries.as_fd(),
        reply_writer.as_fd(),
        clock.as_fd(),
    )?;
    contestant.start_as(
        Partner::Second,
        replies.as_fd(),
        query_writer.as_fd(),
        clock.as_fd(),
    )?;
    drop((reply_writer, query_writer));
    let side = |measured| Side {
        measured,
        saw_backlog: is_backed_up(&queries),
    };
    let (program, jury_side) = std::thread::scope(|scope| {
        let jury_side = scope.spawn(|| {
            let ended = jury
                .wait()
                .map(side)
                .map(|side| (call.ruling(&side.measured, &jury.cell), side));
            if !matches!(&ended, Ok((Ok(ruling), _)) if !dialogue::is_rejection(ruling)) {
                contestant.cell.stop().ok();
            }
            drain(&queries);
            ended
        });
        let program = contestant.wait().map(side);
        // Nothing that is left of a flood could change the verdict of a program that was stopped.
        if program
            .as_ref()
            .is_ok_and(|side| side.saw_backlog && side.measured.usage.stop.is_some())
        {
            jury.cell.stop().ok();
        }
        drain(&replies);
        (program, jury_side.join())
    });
    let (ruling, interactor) =
        jury_side.map_err(|_| anyhow!("the judge failed while waiting for the interactor"))??;
    Ok(Conversation {
        program: program?,
        interactor,
        ruling,
        interactor_cell: jury.cell,
    })
}

impl Conversation<'_> {
    fn verdict(&self, allowance: Allowance) -> Result<Ruling> {
        let program_usage = &self.program.measured.usage;
        let jury_usage = &self.interactor.measured.usage;
        let exception = self
            .interactor
            .measured
            .uncaught
            .as_deref()
            .unwrap_or_default();
        let program = ProgramEnd {
            failure: allowance.failure(&self.program.measured),
            stop: program_usage.stop,
            left_backlog: self.program.saw_backlog || self.interactor.saw_backlog,
            was_busy: program_usage.waits > BUSY_WAITS || program_usage.cpu > allowance.time / 2,
        };
        let interactor = InteractorEnd {
            ran_out_of_input: self.ruling.is_err() && exception.starts_with("EOFError"),
            ruling: self
                .ruling
                .as_ref()
                .cloned()
                .map_err(|failure| anyhow!("{failure}")),
            stop: jury_usage.stop,
            ended_first: jury_usage.ended_at < program_usage.ended_at,
            was_slow: jury_usage.cpu >= Allowance::idle(allowance.time),
        };
        dialogue::verdict(program, interactor)
    }
}

/// A pipe is kept in pages that need not be full, so it can block its writer at half its size.
fn is_backed_up(pipe: &PipeReader) -> bool {
    match (
        rustix::io::ioctl_fionread(pipe),
        rustix::pipe::fcntl_getpipe_size(pipe),
    ) {
        (Ok(unread), Ok(size)) => unread >= size as u64 / 2,
        _ => false,
    }
}

/// Takes what is written to a side that has ended, until the writer ends too.
fn drain(mut pipe: &PipeReader) {
    // The reader may have made the pipe, which it shared with the judge, non-blocking.
    rustix::fs::fcntl_setfl(pipe, rustix::fs::OFlags::empty()).ok();
    io::copy(&mut pipe, &mut io::sink()).ok();
}
