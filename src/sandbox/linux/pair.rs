//! Running a program and an interactor that talk through pipes.
//!
//! Each side's pipe ends stay open until its end has been timed, so whatever one side does about
//! the other's end comes later on the clock. The judge keeps both reading ends, so neither side
//! is ever killed by a broken pipe.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::{Result, anyhow};

use super::memory_file::memory_file;
use super::protocol::Partner;
use super::sandbox::Sandbox;
use crate::sandbox::request::Request;
use crate::sandbox::transcript::{Speaker, Transcript};
use crate::sandbox::usage::Usage;

/// One of the two, before it starts.
pub struct PairSide<'a> {
    pub sandbox: &'a Sandbox,
    pub request: Request,
}

pub struct PairEnd<T> {
    pub program: Usage,
    /// What was made of the interactor's end.
    pub interactor: T,
    /// Whether the program's messages were piling up unread when either side ended.
    pub left_backlog: bool,
}

/// Runs both sides to their ends. As soon as the interactor ends, `assess` reads its usage, and
/// the program is stopped unless `lets_program_finish` holds of the result.
pub fn run_pair<T: Send>(
    program: PairSide,
    interactor: PairSide,
    transcript: Option<&Transcript>,
    assess: impl FnOnce(Usage) -> Result<T> + Send,
    lets_program_finish: impl FnOnce(&T) -> bool + Send,
) -> Result<PairEnd<T>> {
    let pipes = Pipes::start(&program, &interactor, transcript)?;
    let await_interactor = || {
        let usage = interactor.sandbox.wait();
        let saw_backlog = is_backed_up(&pipes.queries);
        let end = usage.and_then(assess);
        if !end.as_ref().is_ok_and(lets_program_finish) {
            program.sandbox.stop().ok();
        }
        drain(&pipes.queries);
        Ended { end, saw_backlog }
    };
    std::thread::scope(|scope| {
        let waiting = scope.spawn(await_interactor);
        let program = await_program(program.sandbox, interactor.sandbox, &pipes);
        let interactor = waiting
            .join()
            .map_err(|_| anyhow!("the judge failed while waiting for the interactor"))?;
        Ok(PairEnd {
            interactor: interactor.end?,
            program: program.end?,
            left_backlog: program.saw_backlog || interactor.saw_backlog,
        })
    })
}

struct Ended<T> {
    end: Result<T>,
    saw_backlog: bool,
}

fn await_program(program: &Sandbox, interactor: &Sandbox, pipes: &Pipes) -> Ended<Usage> {
    let end = program.wait();
    let saw_backlog = is_backed_up(&pipes.queries);
    // Nothing that is left of a flood could change the verdict of a program that was stopped.
    if saw_backlog && end.as_ref().is_ok_and(|usage| usage.stop.is_some()) {
        interactor.stop().ok();
    }
    drain(&pipes.replies);
    Ended { end, saw_backlog }
}

/// The reading ends.
struct Pipes {
    /// From the program.
    queries: PipeReader,
    /// From the interactor.
    replies: PipeReader,
}

impl Pipes {
    fn start(
        program: &PairSide,
        interactor: &PairSide,
        transcript: Option<&Transcript>,
    ) -> Result<Pipes> {
        let (replies, mut reply_writer) = io::pipe()?;
        let (queries, mut query_writer) = io::pipe()?;
        if let Some(transcript) = transcript {
            // A run that is repeated starts its conversation again.
            transcript.take();
            reply_writer = transcript.tap(Speaker::Interactor, reply_writer)?;
            query_writer = transcript.tap(Speaker::Program, query_writer)?;
        }
        let clock = memory_file()?;
        interactor.start(
            Partner::First,
            [queries.as_fd(), reply_writer.as_fd(), clock.as_fd()],
        )?;
        program.start(
            Partner::Second,
            [replies.as_fd(), query_writer.as_fd(), clock.as_fd()],
        )?;
        Ok(Pipes { queries, replies })
    }
}

impl PairSide<'_> {
    fn start(&self, partner: Partner, files: [BorrowedFd; 3]) -> Result<()> {
        self.sandbox
            .start(self.request.clone(), Some(partner), &files)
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
