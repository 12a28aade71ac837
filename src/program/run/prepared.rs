//! Setting a program up in the sandbox, and running it once.

use anyhow::Result;

use super::invocation::Invocation;
use super::measure::{Circumstances, Measured};
use super::python;
use crate::program::built::{EXECUTABLE, Program};
use crate::sandbox::{
    Captured, Lease, Limits, PairSide, Request, Role, Sandbox, SandboxPool, Start, Usage,
};

/// A program in its sandbox, with its files.
pub struct Prepared<'a> {
    pub sandbox: Lease<'a>,
    sandboxes: &'a SandboxPool,
    program: &'a Program,
    role: Role,
    request: Request,
}

/// The sandbox is held so that files can be taken from it.
pub struct Finished<'a> {
    pub measured: Measured,
    pub stdout: Vec<u8>,
    pub sandbox: Lease<'a>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        sandboxes: &'a SandboxPool,
        program: &'a Program,
        invocation: &Invocation,
    ) -> Result<Prepared<'a>> {
        Prepared::starting(Start::Fresh, sandboxes, program, invocation)
    }

    pub(super) fn starting(
        start: Start,
        sandboxes: &'a SandboxPool,
        program: &'a Program,
        invocation: &Invocation,
    ) -> Result<Prepared<'a>> {
        let toolchain = &program.toolchain;
        let role = invocation.role;
        let mut sandbox = sandboxes.lease(role, &toolchain.trees, Some(program.key))?;
        let mut environment = toolchain.environment(&sandbox.work_folder);
        if sandboxes.layers.refuses_processes(role) {
            // LeakSanitizer needs a process of its own, and aborts without one.
            environment.insert(0, "LSAN_OPTIONS=detect_leaks=0".into());
        }
        let request = Request {
            command: command(program, invocation, &sandbox),
            environment,
            limits: limits_with_overheads(program, invocation),
            merge_output: false,
            start,
        };
        if matches!(start, Start::Forked { .. }) {
            let server = python::fork_server(&program.plan, &request, &sandbox);
            sandbox.offer_fork_server(server)?;
        }
        put_files(&mut sandbox, program, invocation)?;
        Ok(Prepared {
            sandbox,
            sandboxes,
            program,
            role,
            request,
        })
    }

    pub fn run(self, stdin: &[u8]) -> Result<Finished<'a>> {
        let Captured { usage, stdout } = self.sandbox.run(self.request.clone(), stdin)?;
        Ok(Finished {
            measured: self.measure(usage)?,
            stdout,
            sandbox: self.sandbox,
        })
    }

    pub(super) fn as_pair_side(&self) -> PairSide<'_> {
        PairSide {
            sandbox: &self.sandbox,
            request: self.request.clone(),
        }
    }

    /// Fails if the host may be why the run ended badly.
    pub(super) fn measure(&self, mut usage: Usage) -> Result<Measured> {
        let limits = &self.request.limits;
        let circumstances = Circumstances {
            program: self.program,
            role: self.role,
            layers: self.sandboxes.layers,
            memory_limit: limits.memory,
        };
        if circumstances.ended_badly(&usage) {
            self.sandboxes
                .ensure_host_is_blameless(&self.sandbox, &usage, limits)?;
        }
        if !usage.stderr.is_empty() {
            let folder = format!("{}/", self.sandbox.program_folder.display());
            usage.stderr = usage.stderr.replace(&folder, "");
        }
        Ok(circumstances.measure(usage))
    }
}

fn put_files(sandbox: &mut Sandbox, program: &Program, invocation: &Invocation) -> Result<()> {
    let built = program
        .files
        .iter()
        .map(|file| (file.name.as_str(), file.content.as_slice()));
    sandbox.load(program.key, built)?;
    for file in &program.plan.data {
        sandbox.put(&file.name, &file.content)?;
    }
    if program.plan.is_project {
        for file in &program.files {
            sandbox.put(&file.name, &file.content)?;
        }
    }
    for (name, content) in &invocation.files {
        sandbox.put(name, content)?;
    }
    Ok(())
}

fn command(program: &Program, invocation: &Invocation, sandbox: &Sandbox) -> Vec<String> {
    let Program {
        toolchain, plan, ..
    } = program;
    let folder = sandbox.program_folder.display();
    let mib = invocation.limits.memory >> 20;
    let young = (mib / 16).max(2);
    let stack = mib.min(1024);
    let mut command = toolchain
        .placeholders()
        .value("dir", &folder)
        .value("program", format!("{folder}/{EXECUTABLE}"))
        .value("main", &plan.entry.file)
        .value("class", &plan.entry.class)
        .value("memory", mib)
        .value("young", young)
        .value("heap", mib + young)
        .value("semi", (mib / 32).clamp(1, 16))
        .value("stack", stack)
        .value("stack_kib", stack * 1024)
        .list("flags", [&toolchain.flags[..], &plan.extra_flags].concat())
        .expand(&plan.run_command);
    command.extend_from_slice(&invocation.arguments);
    command
}

/// A program is not charged for its runtime, nor for the files that it is given.
pub(super) fn limits_with_overheads(program: &Program, invocation: &Invocation) -> Limits {
    let toolchain = &program.toolchain;
    let mut limits = invocation.limits;
    limits.memory += toolchain.idle_memory + toolchain.language.headroom(limits.memory);
    for (_, content) in &invocation.files {
        limits.scratch += content.len() as u64;
    }
    limits
}
