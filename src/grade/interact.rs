//! A program talking to an interactor.
//!
//! Each side's pipe ends stay open until its end has been timed, so whatever one side does about
//! the other's end comes later on the clock. The judge keeps both reading ends, so neither side
//! is ever killed by a broken pipe.

use std::io::{self, PipeReader};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::arena::Feedback;
use super::contest::{Attempt, Outcome};
use super::verdict::Allowance;
use super::{CaseData, Contender};
use crate::check::{self, Exhibits, Ruling};
use crate::outcome::Verdict;
use crate::problem::Convention;
use crate::program::{Invocation, Program};
use crate::sandbox::{Partner, Stop, memory_file};

/// A program that has had to wait this often is still exchanging messages, not stuck on one.
const FLOOD_WAITS: u64 = 500;

impl Contender<'_> {
    pub(super) fn interact(
        &self,
        (program, invocation): (&Program, &Invocation),
        interactor: &Program,
        data: &CaseData,
        (input, feedback): (&[u8], &Feedback),
        allowance: Allowance,
    ) -> Result<Attempt> {
        let (arena, answer) = (self.arena, data.answer()?);
        let (runner, convention, patience) =
            (&arena.judge.runner, arena.problem.jury.convention, invocation.limits.idle);
        let exhibits = Exhibits { input, answer: &answer, arguments: &data.case.rules.checker_arguments, feedback };
        let mut call = check::invocation(convention, exhibits, &[], arena.jury_time() + patience);
        call.limits.idle = patience + Duration::from_secs(2);
        let (contestant, jury) = (runner.prepare(program, invocation)?, runner.prepare(interactor, &call)?);
        let ((replies, reply_writer), (queries, query_writer), clock) = (io::pipe()?, io::pipe()?, memory_file()?);
        jury.start_as(Partner::First, queries.as_fd(), reply_writer.as_fd(), clock.as_fd())?;
        contestant.start_as(Partner::Second, replies.as_fd(), query_writer.as_fd(), clock.as_fd())?;
        drop((reply_writer, query_writer));
        let (measured, (jury_measured, ruled)) = std::thread::scope(|scope| {
            let jury_side = scope.spawn(|| {
                let ended = jury.wait().map(|measured| (check::ruling(convention, &measured, &jury.cell), measured));
                if !matches!(&ended, Ok((Ok(ruling), _)) if ruling.verdict == Verdict::Ac || ruling.award.is_some()) {
                    contestant.cell.stop().ok();
                }
                drain(&queries);
                ended.map(|(ruled, measured)| (measured, ruled))
            });
            let measured = contestant.wait();
            drain(&replies);
            anyhow::Ok((
                measured?,
                jury_side.join().map_err(|_| anyhow!("the judge failed while waiting for the interactor"))??,
            ))
        })?;

        let label = arena.interactor.as_ref().map_or("", |interactor| &interactor.label);
        let (theirs, ours) = (&measured.usage, &jury_measured.usage);
        let jury_ended_first = ours.ended_at < theirs.ended_at;
        let is_flood = theirs.waits > FLOOD_WAITS || theirs.cpu > allowance.time / 2;
        if theirs.stop == Some(Stop::Idle) && !is_flood {
            ensure!(ours.stop.is_none() && ours.cpu < patience, "{label} kept the program waiting");
        }
        let ruling = match (ruled, allowance.failure(&measured)) {
            (Err(_), _) if jury_ended_first && is_flood && ours.stop == Some(Stop::Cpu) => {
                Ruling::new(Verdict::Tle, "kept the interactor busy past its time limit")
            }
            (Ok(ruling), _) if jury_ended_first && ruling.verdict != Verdict::Ac && ruling.award.is_none() => ruling,
            (Err(failure), _) if jury_ended_first => return Err(anyhow!("{label} {failure}")),
            (_, Some(failure)) => failure,
            (Ok(ruling), None)
                if ruling.verdict == Verdict::Ac && !arena.checkers.is_empty() && convention == Convention::Testlib =>
            {
                return Ok(Attempt {
                    outcome: Outcome::Output(jury.cell.take("output").unwrap_or_default()),
                    measured,
                });
            }
            (Ok(ruling), None) => ruling,
            (Err(_), None)
                if jury_measured.uncaught.as_ref().is_some_and(|exception| exception.starts_with("EOFError")) =>
            {
                Ruling::new(Verdict::Wa, "ended while the interactor was still waiting for it")
            }
            (Err(failure), None) => return Err(anyhow!("{label} {failure}")),
        };
        let feedback = if arena.problem.jury.extra_passes > 0 && ruling.verdict == Verdict::Ac {
            jury.cell.take_all("feedback")
        } else {
            Feedback::new()
        };
        Ok(Attempt { measured, outcome: Outcome::Ruled(ruling, feedback) })
    }
}

/// Takes what is written to a side that has ended, until the writer ends too.
fn drain(mut pipe: &PipeReader) {
    // The reader may have made the pipe, which it shared with the judge, non-blocking.
    rustix::fs::fcntl_setfl(pipe, rustix::fs::OFlags::empty()).ok();
    io::copy(&mut pipe, &mut io::sink()).ok();
}
