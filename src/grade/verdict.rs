//! The verdict on a run that crashed or passed a limit, as a pure function of what was measured.

use std::time::Duration;

use serde::Serialize;

use crate::check::Ruling;
use crate::message::{Message, Topic};
use crate::outcome::Verdict;
use crate::program::{Measured, describe_exit};
use crate::sandbox::{Exit, Limits, MAX_TASKS, Refusal, Stop};
use crate::text::head;

const QUOTED_STDERR_BYTES: usize = 300;
const KEPT_STDERR_BYTES: usize = 1500;

/// How a run failed, before its output was judged.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum RunFailure {
    HugeAllocation,
    OutOfMemory { mib: u64 },
    TooMuchOutput { mib: u64 },
    TooManyFiles,
    TooManyTasks { limit: u64 },
    HiddenProcess,
    TooMuchCpu { seconds: f64 },
    WaitedForDisk { seconds: f64 },
    Idled { seconds: f64 },
    Uncaught { ending: Message, exception: String },
    NoOutputFile { file: String },
    Flooded,
    LeftTheInteractor,
}

impl Topic for RunFailure {}

/// A failure, with what the sandbox denied the program.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum RefusalNote {
    SocketsRefused { failure: Message },
    SharedMemoryRefused { failure: Message },
    SpecialFilesRefused { failure: Message },
    ProcessesRefused { failure: Message },
    OtherDenial { failure: Message },
}

impl Topic for RefusalNote {}

/// Why work was turned down without being judged.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum Unjudged {
    NeedsAProgram,
    AnswerTooLarge,
    DoesNotCompile,
}

impl Topic for Unjudged {}

/// What a contestant's run is allowed.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    /// Whether the program has shown that a run which passes the limit will not end.
    pub is_endless: bool,
}

impl Allowance {
    pub fn idle(time: Duration) -> Duration {
        2 * time + Duration::from_secs(1)
    }

    /// A run may go somewhat past its time, to tell a near miss from an endless loop. Once that is
    /// known, only a crowded machine earns it more than a little.
    pub fn limits(&self) -> Limits {
        let with_margin = |margin: Duration| self.time + margin.min(Duration::from_secs(2));
        Limits {
            cpu: with_margin(self.time / 2) + Duration::from_millis(10),
            uncrowded_cpu: self.is_endless.then(|| with_margin(self.time / 20)),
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
        use RunFailure::*;
        let usage = &measured.usage;
        let idle_seconds = Allowance::idle(self.time).as_secs_f64();
        let (verdict, failure) = match usage.stop {
            Some(Stop::Allocation) => (Verdict::Mle, HugeAllocation),
            _ if measured.is_out_of_memory => (
                Verdict::Mle,
                OutOfMemory {
                    mib: self.memory >> 20,
                },
            ),
            Some(Stop::Output) => (
                Verdict::Ole,
                TooMuchOutput {
                    mib: self.output >> 20,
                },
            ),
            Some(Stop::Scratch) => (Verdict::Ole, TooManyFiles),
            Some(Stop::Tasks) => (
                Verdict::Rte,
                TooManyTasks {
                    limit: MAX_TASKS as u64,
                },
            ),
            Some(Stop::Hidden) => (Verdict::Rte, HiddenProcess),
            _ if usage.cpu > self.time => (
                Verdict::Tle,
                TooMuchCpu {
                    seconds: self.time.as_secs_f64(),
                },
            ),
            Some(Stop::Idle) if usage.disk_wait > usage.idle => (
                Verdict::Tle,
                WaitedForDisk {
                    seconds: idle_seconds,
                },
            ),
            Some(Stop::Idle) => (
                Verdict::Tle,
                Idled {
                    seconds: idle_seconds,
                },
            ),
            _ if measured.succeeded() => return None,
            _ => return Some(crash(measured)),
        };
        Some(Ruling::new(verdict, failure))
    }
}

fn crash(measured: &Measured) -> Ruling {
    let ending = describe_exit(measured.usage.exit);
    let headline = match &measured.uncaught {
        Some(exception) => RunFailure::Uncaught {
            ending,
            exception: head(exception.as_bytes(), 200),
        }
        .into(),
        None => ending,
    };
    let stderr = measured.usage.stderr.trim_end();
    let quotation = Message::verbatim(end_of(stderr, QUOTED_STDERR_BYTES));
    let mut ruling = Ruling::new(Verdict::Rte, Message::lines([headline, quotation]));
    if (1..=QUOTED_STDERR_BYTES).contains(&stderr.len()) {
        ruling.detail.get_or_insert_default().is_stderr_quoted = true;
    }
    ruling
}

/// Adds to a failure what the sandbox denied the program, and what the program said.
pub fn add_evidence(ruling: &mut Ruling, measured: &Measured) {
    if ruling.verdict == Verdict::Ac {
        return;
    }
    if let Some(refusal) = measured.refusal {
        let message = std::mem::take(&mut ruling.message);
        ruling.message = message.amend_first_line(|failure| with_refusal(failure, refusal).into());
    }
    let stderr = measured.usage.stderr.trim_end();
    if !stderr.is_empty() {
        ruling.detail.get_or_insert_default().stderr = end_of(stderr, KEPT_STDERR_BYTES);
    }
}

fn with_refusal(failure: Message, refusal: Refusal) -> RefusalNote {
    match refusal {
        Refusal::Socket => RefusalNote::SocketsRefused { failure },
        Refusal::SharedMemory => RefusalNote::SharedMemoryRefused { failure },
        Refusal::SpecialFile => RefusalNote::SpecialFilesRefused { failure },
        Refusal::Process => RefusalNote::ProcessesRefused { failure },
        Refusal::Other => RefusalNote::OtherDenial { failure },
    }
}

fn end_of(text: &str, bytes: usize) -> String {
    match text.len().checked_sub(bytes) {
        Some(cut @ 1..) => format!("…{}", &text[text.ceil_char_boundary(cut)..]),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::Usage;

    const SECOND: Duration = Duration::from_secs(1);
    const ALLOWANCE: Allowance = Allowance {
        time: SECOND,
        memory: 64 << 20,
        output: 8 << 20,
        is_endless: false,
    };

    fn measured(exit: Exit, stop: Option<Stop>, cpu: Duration) -> Measured {
        let usage = Usage {
            exit,
            stop,
            cpu,
            wall: cpu,
            idle: Duration::ZERO,
            memory: 0,
            disk_wait: Duration::ZERO,
            address_space: 0,
            may_have_started_tasks: false,
            refusal: None,
            waits: 0,
            ended_at: Duration::ZERO,
            stderr: String::new(),
        };
        Measured {
            usage,
            memory: 0,
            is_out_of_memory: false,
            uncaught: None,
            refusal: None,
        }
    }

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<RunFailure>();
        crate::message::assert_has_words::<RefusalNote>();
        crate::message::assert_has_words::<Unjudged>();
    }

    #[test]
    fn each_ending_has_its_verdict_and_only_a_near_miss_is_doubtful() {
        use Verdict::*;
        let killed = Exit::Signal(libc::SIGKILL);
        for (exit, stop, cpu, verdict, is_doubtful) in [
            (Exit::Code(0), None, SECOND, None, false),
            (Exit::Code(1), None, SECOND, Some(Rte), false),
            (Exit::Code(0), None, 2 * SECOND, Some(Tle), true),
            (Exit::Code(1), None, 2 * SECOND, Some(Tle), true),
            (killed, None, SECOND, Some(Rte), true),
            (killed, Some(Stop::Cpu), 2 * SECOND, Some(Tle), false),
            (killed, Some(Stop::Idle), SECOND, Some(Tle), false),
            (killed, Some(Stop::Output), 2 * SECOND, Some(Ole), false),
            (killed, Some(Stop::Allocation), SECOND, Some(Mle), false),
            (killed, Some(Stop::Tasks), SECOND, Some(Rte), false),
        ] {
            let run = measured(exit, stop, cpu);
            assert_eq!(
                ALLOWANCE.failure(&run).map(|ruling| ruling.verdict),
                verdict,
                "{run:?}"
            );
            assert_eq!(ALLOWANCE.is_doubtful(&run), is_doubtful, "{run:?}");
        }
    }

    #[test]
    fn a_refusal_is_mentioned_on_the_first_line() {
        let mut run = measured(Exit::Code(1), None, SECOND);
        run.usage.stderr = "no socket\n".to_owned();
        run.refusal = Some(Refusal::Socket);
        let mut ruling = ALLOWANCE.failure(&run).unwrap();
        add_evidence(&mut ruling, &run);
        assert_eq!(
            ruling.message.to_string(),
            "exit code 1 (the sandbox refuses sockets)\nno socket"
        );
    }
}
