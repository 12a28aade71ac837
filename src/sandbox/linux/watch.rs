//! Watching one run from start to end.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::time::{ClockId, clock_gettime};

use super::broker::{Broker, Tally};
use super::confinement::Confinement;
use super::fork_server::ForkServer;
use super::protocol::Partner;
use super::seccomp::Policy;
use super::seen::Seen;
use super::spawn::{Leader, Purpose, spawn};
use super::stderr::StderrLog;
use super::tree::Tree;
use crate::sandbox::request::{Limits, MAX_TASKS, Request, Start};
use crate::sandbox::usage::{Exit, Stop, Usage};

const INTERVAL: Duration = Duration::from_millis(10);
/// Once there are child processes, whose time is lost if nobody waits for them.
const CLOSE_INTERVAL: Duration = Duration::from_millis(2);

/// Adding up a run's files is the dearest part of a look, and a large allowance takes a while to
/// fill. There is a millisecond between two counts for each of this many bytes allowed.
const SCRATCH_PER_MILLISECOND: u64 = 16 << 20;
const LONGEST_SCRATCH_INTERVAL: Duration = Duration::from_millis(40);

/// Under `hidepid`, each run is out of sight for a moment while it starts.
const HIDDEN_GRACE: Duration = Duration::from_millis(250);

pub fn run(
    confinement: &Confinement,
    fork_server: &mut Option<ForkServer>,
    judge: BorrowedFd,
    request: &Request,
    partner: Option<Partner>,
    files: &[OwnedFd],
) -> Result<Usage> {
    let [stdin, stdout, clock @ ..] = files else {
        bail!("a run needs standard input and output")
    };
    let (errors, stderr) = pipe_with(PipeFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&errors, rustix::fs::OFlags::NONBLOCK)?;
    let output = if request.merge_output {
        &stderr
    } else {
        stdout
    };
    let clock = clock.first().zip(partner);
    let began = Instant::now();
    let streams = [stdin, output, &stderr].map(AsFd::as_fd);
    let (leader, spared) = match fork(fork_server, request, streams) {
        Some(forked) => forked,
        None => (
            spawn(confinement, request, streams, Purpose::Run)?,
            Spared::default(),
        ),
    };
    let mut watch = Watch {
        confinement,
        limits: spared.taken_from(request.limits),
        stdout,
        clock: clock.map(|(file, partner)| PairClock { file, partner }),
        errors,
        log: StderrLog::default(),
        seen: Seen::default(),
        last_scratch_count: began,
    };
    match watch.until_end(judge, &leader) {
        Ok(stop) => Ok(spared.added_to(watch.finish(leader, stop, began)?)),
        Err(failure) => {
            leader.kill_and_reap(confinement);
            Err(failure)
        }
    }
}

/// `None` if the run must start afresh. A server that fails is dropped.
fn fork(
    server: &mut Option<ForkServer>,
    request: &Request,
    streams: [BorrowedFd; 3],
) -> Option<(Leader, Spared)> {
    let Start::Forked { uncounted_memory } = request.start else {
        return None;
    };
    let working = server.take()?;
    let leader = working.fork(request.limits, streams).ok()?;
    let spared = Spared {
        cpu: working.starting_cpu,
        memory: uncounted_memory,
    };
    *server = Some(working);
    Some((leader, spared))
}

/// What forking has spared a run, and what it is charged all the same.
#[derive(Clone, Copy, Default)]
struct Spared {
    cpu: Duration,
    memory: u64,
}

impl Spared {
    fn taken_from(self, limits: Limits) -> Limits {
        Limits {
            cpu: limits.cpu.saturating_sub(self.cpu),
            uncrowded_cpu: limits.uncrowded_cpu.map(|cpu| cpu.saturating_sub(self.cpu)),
            memory: limits.memory.saturating_sub(self.memory),
            ..limits
        }
    }

    fn added_to(self, usage: Usage) -> Usage {
        Usage {
            cpu: usage.cpu + self.cpu,
            wall: usage.wall + self.cpu,
            memory: usage.memory + self.memory,
            ..usage
        }
    }
}

struct Watch<'a> {
    confinement: &'a Confinement,
    limits: Limits,
    stdout: &'a OwnedFd,
    clock: Option<PairClock<'a>>,
    errors: OwnedFd,
    log: StderrLog,
    seen: Seen,
    last_scratch_count: Instant,
}

impl Watch<'_> {
    fn until_end(&mut self, judge: BorrowedFd, leader: &Leader) -> Result<Option<Stop>> {
        let mut last_look = Instant::now();
        loop {
            let sources = [leader.ended.as_fd(), judge, self.errors.as_fd()];
            let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
            let interval = if self.tally().has_forked {
                CLOSE_INTERVAL
            } else {
                INTERVAL
            };
            let timeout = interval.saturating_sub(last_look.elapsed()).try_into()?;
            retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
            let [ended, ordered, has_errors] = polled.map(|source| !source.revents().is_empty());
            if ended {
                return Ok(None);
            } else if ordered {
                return Ok(Some(Stop::Ordered));
            }
            if has_errors {
                self.log.read(&self.errors);
            }
            if last_look.elapsed() >= interval {
                // If the supervisor itself was held up, it does not know what happened meanwhile.
                let interval = last_look.elapsed().min(10 * INTERVAL);
                last_look = Instant::now();
                if let Some(stop) = self.tally().stop.or_else(|| self.look(interval)) {
                    return Ok(Some(stop));
                }
            }
        }
    }

    fn tally(&self) -> Tally {
        self.confinement
            .broker
            .as_deref()
            .map(Broker::tally)
            .unwrap_or_default()
    }

    fn look(&mut self, interval: Duration) -> Option<Stop> {
        let limits = self.limits;
        let may_have_forked = !self.confinement.counts_tasks() || self.tally().has_forked;
        let broker = self.confinement.broker.as_deref();
        let tree = Tree::look(may_have_forked, broker.and_then(Broker::fork_server));
        self.seen.add_cpu(&tree);
        self.seen
            .add_memory(&tree, limits.memory, self.confinement.pass());
        self.seen.add_time(&tree, interval);
        if let Some(clock) = &self.clock {
            clock.publish(self.seen.excused_wait(limits.idle));
        }
        self.exceeded_limit(&tree)
    }

    fn exceeded_limit(&mut self, tree: &Tree) -> Option<Stop> {
        let limits = self.limits;
        let seen = &self.seen;
        if seen.memory > limits.memory {
            Some(Stop::Memory)
        } else if seen.cpu > self.cpu_limit() + seen.paging_grace(tree) {
            Some(Stop::Cpu)
        } else if seen.hidden > HIDDEN_GRACE {
            Some(Stop::Hidden)
        } else if self.idle().max(seen.disk_wait) > limits.idle {
            Some(Stop::Idle)
        } else if tree.tasks > MAX_TASKS {
            Some(Stop::Tasks)
        } else if self.output_is_full() {
            Some(Stop::Output)
        } else if self.scratch_is_full(tree) {
            Some(Stop::Scratch)
        } else {
            None
        }
    }

    fn cpu_limit(&self) -> Duration {
        let limits = self.limits;
        match limits.uncrowded_cpu {
            Some(sooner) if !self.seen.is_crowded() => sooner,
            _ => limits.cpu,
        }
    }

    /// Reaps the run, and adds up what the kernel, the broker and the looks know of it.
    fn finish(mut self, leader: Leader, stop: Option<Stop>, began: Instant) -> Result<Usage> {
        let wall = began.elapsed();
        let ended_at = clock_gettime(ClockId::Monotonic);
        let reaped = leader.kill_and_reap(self.confinement);
        while self.log.read(&self.errors) {}
        let exit = reaped.exit.context("the program was lost")?;
        let broker = self.confinement.broker.as_deref();
        let tally = broker.map(Broker::end_run).unwrap_or_default();
        Ok(Usage {
            exit,
            stop: stop.or(tally.stop).or_else(|| self.stop_behind(exit)),
            cpu: reaped.cpu.max(self.seen.cpu),
            wall,
            idle: self.idle(),
            memory: reaped.memory.max(self.seen.memory),
            disk_wait: self.seen.disk_wait,
            address_space: self.seen.address_space.max(tally.address_space),
            may_have_started_tasks: !self.confinement.counts_tasks() || tally.tasks > 0,
            refusal: tally.refusal,
            waits: reaped.waits,
            ended_at: ended_at.try_into()?,
            stderr: self.log.text(),
        })
    }

    /// The limit, if any, that the kernel enforced before a look could.
    fn stop_behind(&self, exit: Exit) -> Option<Stop> {
        let kills_huge_allocations = self
            .confinement
            .policy
            .is_some_and(Policy::kills_huge_allocations);
        match exit {
            Exit::Signal(libc::SIGXFSZ) => Some(Stop::Output),
            Exit::Signal(libc::SIGSYS) if kills_huge_allocations => Some(Stop::Allocation),
            _ if self.output_is_full() => Some(Stop::Output),
            _ => None,
        }
    }

    fn idle(&self) -> Duration {
        let excused = self.clock.as_ref().map(PairClock::excused_by_partner);
        self.seen.asleep.saturating_sub(excused.unwrap_or_default())
    }

    fn scratch_is_full(&mut self, tree: &Tree) -> bool {
        let limits = self.limits;
        let interval = Duration::from_millis(limits.scratch / SCRATCH_PER_MILLISECOND);
        if self.last_scratch_count.elapsed() < interval.min(LONGEST_SCRATCH_INTERVAL) {
            return false;
        }
        self.last_scratch_count = Instant::now();
        tree.scratch_bytes(limits.output)
            .is_none_or(|bytes| bytes > limits.scratch)
    }

    /// Some runtimes ignore SIGXFSZ and carry on.
    fn output_is_full(&self) -> bool {
        rustix::fs::fstat(self.stdout).is_ok_and(|found| found.st_size as u64 > self.limits.output)
    }
}

/// A file of two numbers, one for each partner: the milliseconds for which it has kept the other waiting.
struct PairClock<'a> {
    file: &'a OwnedFd,
    partner: Partner,
}

impl PairClock<'_> {
    fn publish(&self, excused: Duration) {
        let bytes = (excused.as_millis() as u64).to_ne_bytes();
        rustix::io::pwrite(self.file, &bytes, 8 * self.partner as u64).ok();
    }

    fn excused_by_partner(&self) -> Duration {
        let mut bytes = [0; 8];
        rustix::io::pread(self.file, &mut bytes, 8 * (1 - self.partner as u64)).ok();
        Duration::from_millis(u64::from_ne_bytes(bytes))
    }
}
