//! Running a program by way of a fork server, where that gives what a fresh process would.

use anyhow::{Result, ensure};

use super::invocation::Invocation;
use super::prepared::{Finished, Prepared, limits_with_overheads};
use crate::program::built::Program;
use crate::sandbox::{Role, SandboxPool, Start};

/// A forked run's memory is known to within this. So near its limit, a fresh process decides.
const MEMORY_DOUBT: u64 = 4 << 20;

/// `None` if the program has to be run the plain way.
pub fn run_forked<'a>(
    sandboxes: &'a SandboxPool,
    program: &'a Program,
    invocation: &Invocation,
    stdin: &[u8],
) -> Result<Option<Finished<'a>>> {
    let Some(uncounted_memory) = program.toolchain.uncounted_when_forked else {
        return Ok(None);
    };
    let plan = &program.plan;
    let is_usual = plan.is_compiled_as_usual() && plan.run_command == plan.language.run;
    if !is_usual || invocation.role != Role::Contestant || !invocation.arguments.is_empty() {
        return Ok(None);
    }
    let limit = limits_with_overheads(program, invocation).memory;
    let mut roomier = invocation.clone();
    roomier.limits.memory += MEMORY_DOUBT;
    let start = Start::Forked { uncounted_memory };
    let finished = Prepared::starting(start, sandboxes, program, &roomier)?.run(stdin)?;
    let is_in_doubt = finished.measured.usage.memory.abs_diff(limit) <= MEMORY_DOUBT;
    Ok((!is_in_doubt).then_some(finished))
}

/// How much less memory the program has resident when it is forked. Fails unless it can be forked,
/// and then prints the same.
pub fn uncounted_memory(
    sandboxes: &SandboxPool,
    program: &Program,
    invocation: &Invocation,
    stdin: &[u8],
) -> Result<u64> {
    let invocation = Invocation {
        role: Role::Contestant,
        ..invocation.clone()
    };
    let Finished {
        measured, stdout, ..
    } = Prepared::new(sandboxes, program, &invocation)?.run(stdin)?;
    let start = Start::Forked {
        uncounted_memory: 0,
    };
    let forked = Prepared::starting(start, sandboxes, program, &invocation)?.run(stdin)?;
    ensure!(
        forked.sandbox.has_fork_server() && forked.measured.succeeded() && forked.stdout == stdout,
        "it does not work with a fork server"
    );
    Ok(measured
        .usage
        .memory
        .saturating_sub(forked.measured.usage.memory))
}
