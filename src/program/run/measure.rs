//! Reading a run's usage in the light of its language and role.

use crate::program::built::Program;
use crate::sandbox::{Exit, Layers, Refusal, Role, Stop, Usage, host};

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
/// The exit code of the dynamic loader and of shells.
const CANNOT_LOAD: i32 = 127;

/// How programs word the errors that the sandbox gives.
const DENIALS: [&str; 5] = [
    "peration not permitted",
    "ermission denied",
    "ead-only file system",
    "SocketException",
    "UnauthorizedAccess",
];

/// A run's usage, read in the light of its language.
#[derive(Clone, Debug)]
pub struct Measured {
    pub usage: Usage,
    /// Peak resident bytes, less those of the idle runtime.
    pub memory: u64,
    pub is_out_of_memory: bool,
    /// The exception that ended it.
    pub uncaught: Option<String>,
    /// What the sandbox denied it, if that may explain a failure.
    pub refusal: Option<Refusal>,
}

impl Measured {
    pub fn succeeded(&self) -> bool {
        self.usage.succeeded()
    }
}

/// What it takes to tell what a usage means.
pub struct Circumstances<'a> {
    pub program: &'a Program,
    pub role: Role,
    pub layers: Layers,
    /// With the runtime's needs.
    pub memory_limit: u64,
}

impl Circumstances<'_> {
    pub fn measure(&self, mut usage: Usage) -> Measured {
        let toolchain = &self.program.toolchain;
        if self.was_too_large_to_load(&usage) {
            usage.stop = Some(Stop::Allocation);
        }
        let crashed = self.has_crashed(usage.exit);
        let said_out_of_memory = crashed
            && toolchain
                .language
                .out_of_memory
                .find(&usage.stderr)
                .is_some();
        let uncaught = if crashed {
            self.exception(&usage)
        } else {
            None
        };
        Measured {
            memory: usage.memory.saturating_sub(toolchain.idle_memory),
            is_out_of_memory: said_out_of_memory
                || usage.memory > self.memory_limit
                || usage.stop == Some(Stop::Allocation),
            uncaught: uncaught.map(|exception| exception.replace('\n', " ")),
            refusal: self.refusal(&usage),
            usage,
        }
    }

    /// Whether it ended in a way that the host could have caused.
    pub fn ended_badly(&self, usage: &Usage) -> bool {
        self.has_crashed(usage.exit) && !self.has_ruled(usage)
    }

    /// The kernel ends a program whose arrays it cannot map before its first instruction.
    fn was_too_large_to_load(&self, usage: &Usage) -> bool {
        usage.exit == Exit::Signal(libc::SIGSEGV)
            && self
                .program
                .largest_segment()
                .is_some_and(|size| size > host::total_memory())
    }

    fn exception<'u>(&self, usage: &'u Usage) -> Option<&'u str> {
        self.program.toolchain.language.uncaught.find(&usage.stderr)
    }

    fn has_crashed(&self, exit: Exit) -> bool {
        match exit {
            Exit::Code(0) => false,
            Exit::Code(ICPC_ACCEPTED | ICPC_REJECTED) => self.role != Role::Jury,
            _ => true,
        }
    }

    /// Most exit codes are one of testlib's verdicts, unless the jury's program shows that it failed.
    fn has_ruled(&self, usage: &Usage) -> bool {
        self.role == Role::Jury
            && matches!(usage.exit, Exit::Code(code) if code != CANNOT_LOAD)
            && self.exception(usage).is_none()
            && !host::tells_of_shortage(&usage.stderr)
    }

    fn refusal(&self, usage: &Usage) -> Option<Refusal> {
        if !self.layers.seccomp {
            return None;
        }
        let complains = DENIALS.iter().any(|words| usage.stderr.contains(words));
        let has_runtime = self.program.toolchain.idle_memory > 0;
        let named_an_exception = || self.exception(usage).is_some();
        let gave_up = || matches!(usage.exit, Exit::Code(1..)) && !named_an_exception();
        match usage.refusal {
            Some(refusal) if complains => Some(refusal),
            // Runtimes try such things as they start, and do without them.
            Some(refusal) if !has_runtime && !named_an_exception() => Some(refusal),
            None if self.layers.refuses_processes(self.role) && (complains || gave_up()) => {
                Some(Refusal::Process)
            }
            _ => complains.then_some(Refusal::Other),
        }
    }
}
