//! Running a toolchain's own commands.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::cache::Cache;
use crate::program::toolchain::Toolchain;
use crate::sandbox::{Cell, Lease, Limits, Request, Role, Sandbox, Usage};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(30),
    memory: 2 << 30,
    output: 256 << 20,
    scratch: 512 << 20,
};

/// All that building needs besides a plan.
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub toolchain: &'a Arc<Toolchain>,
    pub sandbox: &'a Sandbox,
    pub cache: &'a Cache,
}

impl<'a> Tools<'a> {
    /// A cell that can read the toolchain and `folders`.
    pub(super) fn lease(self, folders: &[PathBuf]) -> Result<Lease<'a>> {
        let trees = [&self.toolchain.trees, folders].concat();
        self.sandbox.lease(Role::Compiler, &trees, None)
    }

    /// All that the command prints counts as standard error.
    pub(super) fn run(self, cell: &Cell, command: Vec<String>, limits: Limits) -> Result<Usage> {
        let request = Request {
            command,
            environment: self.toolchain.environment(&cell.work_folder),
            limits,
            merge_output: true,
        };
        Ok(cell.run(request, b"")?.usage)
    }
}
