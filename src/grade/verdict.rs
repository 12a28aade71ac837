//! From what was measured to a verdict, as a pure function.

use std::time::Duration;

use crate::check::Ruling;
use crate::outcome::Verdict;
use crate::program::{Measured, describe_exit};
use crate::sandbox::{Exit, Limits, MAX_TASKS, Refusal, Stop};
use crate::text::head;

/// What a contestant's run is allowed.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Allowance {
    pub fn idle(time: Duration) -> Duration {
        2 * time + Duration::from_secs(1)
    }

    /// A run may go somewhat past its time, to tell a near miss from an endless loop.
    pub fn limits(&self) -> Limits {
        let cpu =
            self.time + (self.time / 2).min(Duration::from_secs(2)) + Duration::from_millis(10);
        Limits {
            cpu,
            idle: Allowance::idle(self.time),
            memory: self.memory,
            output: self.output,
            scratch: self.output + (64 << 20),
        }
    }

    /// Whether other work on the machine could have caused this run's failure.
    pub fn is_doubtful(&self, measured: &Measured) -> bool {
        let usage = &measured.usage;
        let was_crowded = usage.wall.saturating_sub(usage.idle) > usage.cpu * 3;
        match usage.stop {
            None => usage.cpu > self.time || usage.exit == Exit::Signal(libc::SIGKILL),
            Some(Stop::Cpu) => was_crowded,
            Some(Stop::Idle) => usage.disk_wait > usage.idle,
            Some(_) => false,
        }
    }

    /// `None` if the run ended well, and its output decides.
    pub fn failure(&self, measured: &Measured) -> Option<Ruling> {
        let (usage, seconds) = (&measured.usage, self.time.as_secs_f64());
        let (verdict, message) = match usage.stop {
            Some(Stop::Allocation) => (
                Verdict::Mle,
                "asked for more memory at once than the machine has".to_owned(),
            ),
            _ if measured.is_out_of_memory => (
                Verdict::Mle,
                format!("needs more than {} MiB of memory", self.memory >> 20),
            ),
            Some(Stop::Output) => (
                Verdict::Ole,
                format!("wrote more than {} MiB", self.output >> 20),
            ),
            Some(Stop::Scratch) => (
                Verdict::Ole,
                "wrote too many files, or too much to them".to_owned(),
            ),
            Some(Stop::Tasks) => (
                Verdict::Rte,
                format!("started more than {MAX_TASKS} processes, or as many threads at once"),
            ),
            Some(Stop::Hidden) => (
                Verdict::Rte,
                "started a process that the sandbox cannot watch".to_owned(),
            ),
            _ if usage.cpu > self.time => (
                Verdict::Tle,
                format!("used more than {seconds} s of CPU time"),
            ),
            Some(Stop::Idle) if usage.disk_wait > usage.idle => (
                Verdict::Tle,
                format!(
                    "waited for the disk for more than {} s",
                    Allowance::idle(self.time).as_secs_f64()
                ),
            ),
            Some(Stop::Idle) => (
                Verdict::Tle,
                format!(
                    "idled for more than {} s, asleep or waiting for input",
                    Allowance::idle(self.time).as_secs_f64()
                ),
            ),
            _ if measured.succeeded() => return None,
            _ => (Verdict::Rte, crash_report(measured)),
        };
        Some(Ruling::new(verdict, message))
    }
}

/// Adds to a failure's first line what the sandbox denied the program.
pub fn mention_refusal(message: &mut String, refusal: Refusal) {
    let refused = match refusal {
        Refusal::Socket => "sockets",
        Refusal::SharedMemory => "shared memory and semaphores, which `multiprocessing` needs",
        Refusal::SpecialFile => "links, named pipes and device files",
        Refusal::Process => "new processes on this host, as well as sockets and shared memory",
        Refusal::Other => "sockets, shared memory and files outside the working folder",
    };
    let end = message.find('\n').unwrap_or(message.len());
    message.insert_str(end, &format!(" (the sandbox refuses {refused})"));
}

fn crash_report(measured: &Measured) -> String {
    let mut report = describe_exit(measured.usage.exit);
    if let Some(exception) = &measured.uncaught {
        report += &format!(": {}", head(exception.as_bytes(), 200));
    }
    let end = end_of(&measured.usage.stderr, 300);
    if !end.is_empty() {
        report += &format!("\n{end}");
    }
    report
}

pub fn end_of(stderr: &str, bytes: usize) -> String {
    let text = stderr.trim_end();
    match text.len().checked_sub(bytes) {
        Some(cut @ 1..) => format!("…{}", &text[text.ceil_char_boundary(cut)..]),
        _ => text.to_owned(),
    }
}
