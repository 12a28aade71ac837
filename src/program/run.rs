//! Running a built program once.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use anyhow::Result;

use super::Runner;
use super::build::{EXECUTABLE, Program};
use super::language::expand;
use crate::sandbox::{
    Captured, Exit, Lease, Limits, Partner, Refusal, Request, Role, Stop, Usage, host,
};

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

pub struct Invocation<'a> {
    pub role: Role,
    /// `memory` is what the program itself may use; its runtime's needs are added.
    pub limits: Limits,
    pub arguments: Vec<String>,
    /// Placed in the working folder.
    pub files: Vec<(&'a str, &'a [u8])>,
}

impl Invocation<'_> {
    /// For the author's checkers, validators and generators.
    pub fn jury(cpu: Duration) -> Self {
        let limits = Limits {
            cpu,
            idle: Duration::from_secs(5),
            memory: 2 << 30,
            output: 1 << 30,
            scratch: 4 << 30,
        };
        Invocation {
            role: Role::Jury,
            limits,
            arguments: Vec::new(),
            files: Vec::new(),
        }
    }
}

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
        self.usage.stop.is_none() && self.usage.exit == Exit::Code(0)
    }
}

/// A program in its cell.
pub struct Prepared<'a> {
    pub cell: Lease<'a>,
    runner: &'a Runner,
    program: &'a Program,
    role: Role,
    request: Request,
}

/// The cell is held so that files can be taken from it.
pub struct Finished<'a> {
    pub measured: Measured,
    pub stdout: Vec<u8>,
    pub cell: Lease<'a>,
}

impl Runner {
    pub fn prepare<'a>(
        &'a self,
        program: &'a Program,
        invocation: &Invocation,
    ) -> Result<Prepared<'a>> {
        let (toolchain, language) = (&program.toolchain, &program.toolchain.language);
        let mut cell =
            self.sandbox()?
                .lease(invocation.role, &toolchain.trees, Some(program.key))?;
        cell.load(
            program.key,
            program
                .files
                .iter()
                .map(|(name, content)| (name.as_str(), content.as_slice())),
        )?;
        program
            .data
            .iter()
            .try_for_each(|file| cell.put(&file.name, file.text.as_bytes()))?;
        invocation
            .files
            .iter()
            .try_for_each(|(name, content)| cell.put(name, content))?;
        let mut limits = invocation.limits;
        let mib = limits.memory >> 20;
        let young = (mib / 16).max(2);
        let sizes = [
            ("memory", mib),
            ("young", young),
            ("heap", mib + young),
            ("semi", (mib / 32).clamp(1, 16)),
            ("stack", mib.min(1024)),
            ("stack_kib", mib.min(1024) * 1024),
        ];
        let sizes = sizes.map(|(name, size)| (name, size.to_string()));
        let folder = cell.program_folder.to_string_lossy();
        let executable = format!("{folder}/{EXECUTABLE}");
        let mut values = vec![
            ("tool", &*toolchain.tool),
            ("bin", toolchain.bin()),
            ("dir", &folder),
            ("program", &executable),
        ];
        values.extend([("main", &*program.main), ("class", &program.class)]);
        values.extend(sizes.iter().map(|(name, size)| (*name, size.as_str())));
        let command = [
            expand(&language.run, &values, &[("flags", &toolchain.flags)]),
            invocation.arguments.clone(),
        ]
        .concat();
        limits.memory += toolchain.idle_memory + language.headroom(limits.memory);
        limits.scratch += invocation
            .files
            .iter()
            .map(|(_, content)| content.len() as u64)
            .sum::<u64>();
        let mut environment = toolchain.environment(&cell.work_folder);
        if self.refuses_processes(invocation.role)? {
            // LeakSanitizer needs a process of its own, and aborts without one.
            environment.insert(0, "LSAN_OPTIONS=detect_leaks=0".into());
        }
        let request = Request {
            command,
            environment,
            limits,
            merge_output: false,
            partner: None,
        };
        Ok(Prepared {
            cell,
            runner: self,
            program,
            role: invocation.role,
            request,
        })
    }

    fn refuses_processes(&self, role: Role) -> Result<bool> {
        let layers = self.sandbox()?.layers;
        Ok(role == Role::Contestant && layers.seccomp && !layers.listener)
    }

    pub fn run<'a>(
        &'a self,
        program: &'a Program,
        invocation: &Invocation,
        stdin: &[u8],
    ) -> Result<Finished<'a>> {
        let prepared = self.prepare(program, invocation)?;
        let Captured { usage, stdout } = prepared.cell.run(prepared.request.clone(), stdin)?;
        let measured = prepared.measure(usage)?;
        Ok(Finished {
            measured,
            stdout,
            cell: prepared.cell,
        })
    }
}

impl Prepared<'_> {
    /// Starts it as one of two that talk through pipes and share `clock`, an empty memory file.
    pub fn start_as(
        &self,
        partner: Partner,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
        clock: BorrowedFd,
    ) -> Result<()> {
        self.cell.start(
            Request {
                partner: Some(partner),
                ..self.request.clone()
            },
            &[stdin, stdout, clock],
        )
    }

    pub fn wait(&self) -> Result<Measured> {
        self.measure(self.cell.wait()?)
    }

    fn measure(&self, mut usage: Usage) -> Result<Measured> {
        let toolchain = &self.program.toolchain;
        let crashed = self.has_crashed(usage.exit);
        if crashed && !self.has_ruled(&usage) {
            self.runner.sandbox()?.ensure_host_is_blameless(
                &self.cell,
                &usage,
                &self.request.limits,
            )?;
        }
        if !usage.stderr.is_empty() {
            usage.stderr = usage
                .stderr
                .replace(&format!("{}/", self.cell.program_folder.display()), "");
        }
        let said_so = crashed
            && toolchain
                .language
                .out_of_memory
                .find(&usage.stderr)
                .is_some();
        // The kernel ends a program whose arrays it cannot map before its first instruction.
        if usage.exit == Exit::Signal(libc::SIGSEGV)
            && self
                .program
                .largest_segment()
                .is_some_and(|size| size > host::total_memory())
        {
            usage.stop = Some(Stop::Allocation);
        }
        Ok(Measured {
            memory: usage.memory.saturating_sub(toolchain.idle_memory),
            is_out_of_memory: said_so
                || usage.memory > self.request.limits.memory
                || usage.stop == Some(Stop::Allocation),
            uncaught: crashed
                .then(|| toolchain.language.uncaught.find(&usage.stderr))
                .flatten()
                .map(|found| found.replace('\n', " ")),
            refusal: self.refusal(&usage)?,
            usage,
        })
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
            && self
                .program
                .toolchain
                .language
                .uncaught
                .find(&usage.stderr)
                .is_none()
            && !host::tells_of_shortage(&usage.stderr)
    }

    fn refusal(&self, usage: &Usage) -> Result<Option<Refusal>> {
        if !self.runner.sandbox()?.layers.seccomp {
            return Ok(None);
        }
        let complains = DENIALS.iter().any(|words| usage.stderr.contains(words));
        let toolchain = &self.program.toolchain;
        let named_an_exception = || toolchain.language.uncaught.find(&usage.stderr).is_some();
        let gave_up = || matches!(usage.exit, Exit::Code(1..)) && !named_an_exception();
        Ok(match usage.refusal {
            Some(refusal) if complains => Some(refusal),
            // Runtimes try such things as they start, and do without them.
            Some(refusal) if toolchain.idle_memory == 0 && !named_an_exception() => Some(refusal),
            None if self.runner.refuses_processes(self.role)? && (complains || gave_up()) => {
                Some(Refusal::Process)
            }
            _ => complains.then_some(Refusal::Other),
        })
    }
}

pub fn describe_exit(exit: Exit) -> String {
    let signal = match exit {
        Exit::Code(code) => return format!("exit code {code}"),
        Exit::Signal(signal) => signal,
    };
    let name = match signal {
        libc::SIGSEGV => "SIGSEGV (a bad memory access)",
        libc::SIGABRT => "SIGABRT (an abort or a failed assertion)",
        libc::SIGFPE => "SIGFPE (a division by zero)",
        libc::SIGBUS => "SIGBUS (a bad memory access)",
        libc::SIGILL => "SIGILL (an illegal instruction, often a missing return)",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGALRM => "SIGALRM",
        other => return format!("killed by signal {other}"),
    };
    format!("killed by {name}")
}
