//! Running a toolchain's own commands.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::cache::Cache;
use crate::program::toolchain::Toolchain;
use crate::sandbox::{Lease, Limits, Request, Role, Sandbox, SandboxPool, Start, Usage};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    uncrowded_cpu: None,
    idle: Duration::from_secs(30),
    memory: 2 << 30,
    output: 256 << 20,
    scratch: 512 << 20,
};

/// All that building needs besides a plan.
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub toolchain: &'a Arc<Toolchain>,
    pub sandboxes: &'a SandboxPool,
    pub cache: &'a Cache,
}

impl<'a> Tools<'a> {
    /// A sandbox that can read the toolchain and `folders`.
    pub(super) fn lease(self, folders: &[PathBuf]) -> Result<Lease<'a>> {
        let trees = [&self.toolchain.trees, folders].concat();
        self.sandboxes.lease(Role::Compiler, &trees, None)
    }

    /// All that the command prints counts as standard error.
    pub(super) fn run(
        self,
        sandbox: &Sandbox,
        command: Vec<String>,
        limits: Limits,
    ) -> Result<Usage> {
        let request = Request {
            command,
            environment: self.toolchain.environment(&sandbox.work_folder),
            limits,
            merge_output: true,
            start: Start::Fresh,
        };
        Ok(sandbox.run(request, b"")?.usage)
    }
}
