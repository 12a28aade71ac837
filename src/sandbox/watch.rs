//! Watching one run from start to end.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::time::{ClockId, clock_gettime};

use super::broker::{Broker, Tally};
use super::confinement::Confinement;
use super::protocol::{Exit, MAX_TASKS, Request, Stop, Usage};
use super::seccomp::Policy;
use super::spawn::{Leader, spawn};
use super::tree::Tree;

const INTERVAL: Duration = Duration::from_millis(10);
/// Once there are child processes, whose time is lost if nobody waits for them.
const CLOSE_INTERVAL: Duration = Duration::from_millis(2);

/// Under `hidepid`, each run is out of sight for a moment while it starts.
const HIDDEN_GRACE: Duration = Duration::from_millis(250);

const PAGING_GRACE: Duration = Duration::from_secs(8);
/// The kernel splits user from system time by sampling, and reports each in whole ticks.
const TICK_ERROR: Duration = Duration::from_millis(40);

pub fn run(
    confinement: &Confinement,
    judge: BorrowedFd,
    request: &Request,
    files: &[OwnedFd],
) -> Result<Usage> {
    let [stdin, stdout, clock @ ..] = files else {
        bail!("a run needs standard input and output")
    };
    let (errors, stderr) = pipe_with(PipeFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&errors, rustix::fs::OFlags::NONBLOCK)?;
    let began = Instant::now();
    let leader = spawn(
        confinement,
        request,
        [
            stdin,
            if request.merge_output {
                &stderr
            } else {
                stdout
            },
            &stderr,
        ]
        .map(AsFd::as_fd),
    )?;
    let mut watch = Watch {
        confinement,
        request,
        stdout,
        clock: clock.first(),
        errors,
        log: Log::default(),
        seen: Seen::default(),
    };
    let stop = watch.until_end(judge, &leader);
    let (wall, ended_at) = (
        began.elapsed(),
        Duration::try_from(clock_gettime(ClockId::Monotonic)),
    );
    let reaped = leader.kill_and_reap(confinement);
    while watch.log.read(&watch.errors) {}
    let exit = reaped.exit.context("the program was lost")?;
    let tally = confinement
        .broker
        .as_deref()
        .map(Broker::end_run)
        .unwrap_or_default();
    let stop = stop?.or(tally.stop).or(match exit {
        Exit::Signal(libc::SIGXFSZ) => Some(Stop::Output),
        Exit::Signal(libc::SIGSYS)
            if confinement
                .policy
                .is_some_and(Policy::kills_huge_allocations) =>
        {
            Some(Stop::Allocation)
        }
        _ => watch.output_is_full().then_some(Stop::Output),
    });
    let seen = &watch.seen;
    let (cpu, memory) = (reaped.cpu.max(seen.cpu), reaped.memory.max(seen.memory));
    Ok(Usage {
        exit,
        stop,
        cpu,
        wall,
        idle: watch.idle(),
        memory,
        disk_wait: seen.disk_wait,
        address_space: seen.address_space.max(tally.address_space),
        may_have_started_tasks: !confinement.counts_tasks() || tally.tasks > 0,
        refusal: tally.refusal,
        waits: reaped.waits,
        ended_at: ended_at?,
        stderr: watch.log.text(),
    })
}

struct Watch<'a> {
    confinement: &'a Confinement,
    request: &'a Request,
    stdout: &'a OwnedFd,
    /// Two numbers, one for each partner: the milliseconds for which it has kept the other waiting.
    clock: Option<&'a OwnedFd>,
    errors: OwnedFd,
    log: Log,
    seen: Seen,
}

/// What the looks so far add up to.
#[derive(Default)]
struct Seen {
    cpu: Duration,
    /// Kept for processes that end without anyone collecting their time.
    cpu_by_process: FxHashMap<i32, Duration>,
    memory: u64,
    cpu_at_last_growth: Duration,
    address_space: u64,
    last_shared: SharedMemory,
    busy: Duration,
    asleep: Duration,
    disk_wait: Duration,
    hidden: Duration,
}

/// What several processes held together at one look.
#[derive(Default)]
struct SharedMemory {
    bytes: u64,
    by_process: FxHashMap<i32, u64>,
}

impl Seen {
    fn pass_time(&mut self, tree: &Tree, interval: Duration) {
        if tree.has_hidden_process {
            self.hidden += interval;
        }
        if tree.is_busy {
            self.busy += interval;
        } else if tree.waits_for_disk {
            self.disk_wait += interval;
        } else {
            self.asleep += interval;
        }
    }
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
                let interval = std::mem::replace(&mut last_look, Instant::now())
                    .elapsed()
                    .min(10 * INTERVAL);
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

    /// The memory of all the processes, if it could be over the limit.
    fn memory_together(&mut self, tree: &Tree) -> u64 {
        let by_process: FxHashMap<i32, u64> = tree
            .processes
            .iter()
            .map(|process| (process.pid, process.resident))
            .collect();
        let may_be_over =
            by_process.len() > 1 && by_process.values().sum::<u64>() > self.request.limits.memory;
        let bytes = if may_be_over {
            tree.proportional_memory(self.confinement.pass())
        } else {
            0
        };
        // Processes are measured one after another, and without `kcmp` a `vfork` child doubles its
        // parent. So only what two looks in a row found, in processes that both saw, counts.
        let last = &self.seen.last_shared;
        let in_both: u64 = by_process
            .iter()
            .filter_map(|(pid, now)| Some(*now.min(last.by_process.get(pid)?)))
            .sum();
        let lasting = bytes.min(last.bytes).min(in_both);
        self.seen.last_shared = SharedMemory { bytes, by_process };
        lasting
    }

    fn look(&mut self, interval: Duration) -> Option<Stop> {
        let tree = Tree::look(!self.confinement.counts_tasks() || self.tally().has_forked);
        let together = self.memory_together(&tree);
        let (seen, limits) = (&mut self.seen, self.request.limits);
        seen.cpu_by_process.extend(
            tree.processes
                .iter()
                .map(|process| (process.pid, process.own_cpu)),
        );
        let living = tree
            .processes
            .iter()
            .map(|process| process.own_cpu + process.children_cpu)
            .sum();
        seen.cpu = seen.cpu.max(living).max(seen.cpu_by_process.values().sum());
        seen.address_space = tree
            .processes
            .iter()
            .map(|process| process.address_space)
            .fold(seen.address_space, u64::max);
        let peak = tree
            .processes
            .iter()
            .map(|process| process.resident)
            .fold(together, u64::max);
        if peak > seen.memory + (1 << 20) {
            seen.cpu_at_last_growth = seen.cpu;
        }
        seen.memory = seen.memory.max(peak);
        // On a host that is slow to hand out pages, a memory hog would run out of time first.
        let system_cpu: Duration = tree
            .processes
            .iter()
            .map(|process| process.system_cpu)
            .sum();
        let is_mostly_in_kernel = system_cpu + TICK_ERROR > seen.cpu / 2;
        let is_paging_in =
            is_mostly_in_kernel && seen.cpu < seen.cpu_at_last_growth + 20 * INTERVAL;
        let cpu_limit = limits.cpu
            + if is_paging_in {
                PAGING_GRACE
            } else {
                Duration::ZERO
            };
        seen.pass_time(&tree, interval);
        if let Some((clock, partner)) = self.clock.zip(self.request.partner) {
            // Waiting for a core is always excused, and work up to a point: a flood must end.
            let excused =
                seen.busy.saturating_sub(seen.cpu) + seen.disk_wait + seen.cpu.min(limits.idle);
            rustix::io::pwrite(
                clock,
                &(excused.as_millis() as u64).to_ne_bytes(),
                8 * partner as u64,
            )
            .ok();
        }
        let exceeded = [
            (self.seen.memory > limits.memory, Stop::Memory),
            (self.seen.cpu > cpu_limit, Stop::Cpu),
            (self.seen.hidden > HIDDEN_GRACE, Stop::Hidden),
            (
                self.idle().max(self.seen.disk_wait) > limits.idle,
                Stop::Idle,
            ),
            (tree.tasks > MAX_TASKS, Stop::Tasks),
            (self.output_is_full(), Stop::Output),
            (
                tree.scratch_bytes(limits.output)
                    .is_none_or(|bytes| bytes > limits.scratch),
                Stop::Scratch,
            ),
        ];
        exceeded
            .into_iter()
            .find_map(|(is_over, stop)| is_over.then_some(stop))
    }

    fn idle(&self) -> Duration {
        let mut excused = [0; 8];
        if let Some((clock, partner)) = self.clock.zip(self.request.partner) {
            rustix::io::pread(clock, &mut excused, 8 * (1 - partner as u64)).ok();
        }
        self.seen
            .asleep
            .saturating_sub(Duration::from_millis(u64::from_ne_bytes(excused)))
    }

    /// Some runtimes ignore SIGXFSZ and carry on.
    fn output_is_full(&self) -> bool {
        rustix::fs::fstat(self.stdout)
            .is_ok_and(|found| found.st_size as u64 > self.request.limits.output)
    }
}

/// The beginning of standard error, where compilers say most, and its end, where programs do.
#[derive(Default)]
struct Log {
    head: Vec<u8>,
    tail: Vec<u8>,
    is_cut: bool,
}

impl Log {
    const KEPT: usize = 4096;

    /// False when there is nothing to read.
    fn read(&mut self, pipe: &OwnedFd) -> bool {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1 << 16];
        let Ok((fresh, _)) = rustix::io::read(pipe, &mut buffer) else {
            return false;
        };
        let (first, rest) = fresh.split_at(fresh.len().min(Log::KEPT - self.head.len()));
        self.head.extend(first);
        self.is_cut |= self.tail.len() + rest.len() > Log::KEPT;
        self.tail
            .extend(&rest[rest.len().saturating_sub(Log::KEPT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Log::KEPT));
        !fresh.is_empty()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(
            &[
                &self.head[..],
                if self.is_cut { "\n…\n" } else { "" }.as_bytes(),
                &self.tail,
            ]
            .concat(),
        )
        .into_owned()
    }
}
