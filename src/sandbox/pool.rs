//! Sandboxes that are kept between runs, because starting one costs more than a run.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;

use super::layers::Layers;
use super::linux::{Sandbox, host, probe};
use super::request::{Limits, Role};
use super::usage::Usage;
use crate::cache::Key;

pub struct SandboxPool {
    pub layers: Layers,
    hidden: Vec<PathBuf>,
    idle: Mutex<Vec<Pooled>>,
    memory_kills: host::MemoryKills,
}

/// A sandbox, and what it was confined for.
struct Pooled {
    sandbox: Sandbox,
    role: Role,
    trees: Vec<PathBuf>,
}

impl SandboxPool {
    pub fn try_layers(layers: Layers) -> Result<()> {
        probe::try_layers(layers)
    }

    pub fn landlock_abi() -> Result<u32> {
        probe::landlock_abi()
    }

    pub fn try_listener() -> Result<()> {
        probe::try_listener()
    }

    /// Confines programs with every layer that works here, and keeps `hidden` out of their sight.
    pub fn confined(hidden: &[PathBuf]) -> Result<SandboxPool> {
        let hidden = hidden
            .iter()
            .chain([&std::env::temp_dir()])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        Ok(SandboxPool::new(probe::working_layers()?, hidden))
    }

    /// Measures and limits programs, and nothing more.
    pub fn unconfined() -> SandboxPool {
        SandboxPool::new(Layers::default(), Vec::new())
    }

    fn new(layers: Layers, hidden: Vec<PathBuf>) -> SandboxPool {
        SandboxPool {
            layers,
            hidden,
            idle: Mutex::default(),
            memory_kills: host::MemoryKills::from_now(),
        }
    }

    /// A clean sandbox that can read the system's programs and `trees`; if possible, one that
    /// already holds `program`.
    pub fn lease(&self, role: Role, trees: &[PathBuf], program: Option<Key>) -> Result<Lease<'_>> {
        let pooled = match self.take_idle(role, trees, program) {
            Some(pooled) => pooled,
            None => Pooled {
                sandbox: Sandbox::open(self.layers, role, trees, &self.hidden)?,
                role,
                trees: trees.to_vec(),
            },
        };
        Ok(Lease {
            pool: self,
            held: Some(pooled),
        })
    }

    fn take_idle(&self, role: Role, trees: &[PathBuf], program: Option<Key>) -> Option<Pooled> {
        let mut idle = self.lock_idle();
        let best = (0..idle.len())
            .filter(|&index| idle[index].role == role && idle[index].trees == trees)
            .min_by_key(|&index| idle[index].sandbox.loaded_program() != program)?;
        Some(idle.remove(best))
    }

    fn lock_idle(&self) -> MutexGuard<'_, Vec<Pooled>> {
        self.idle.lock().expect("no panic while locked")
    }

    /// Fails if the host has killed any process for lack of memory since the pool was made.
    pub fn ensure_host_had_memory(&self) -> Result<()> {
        self.memory_kills.ensure_none()
    }

    /// Fails if the host may be why a run ended badly.
    pub fn ensure_host_is_blameless(
        &self,
        sandbox: &Sandbox,
        usage: &Usage,
        limits: &Limits,
    ) -> Result<()> {
        if host::was_killed_from_outside(usage, limits) {
            self.ensure_host_had_memory()?;
        }
        host::ensure_blameless(usage, limits, &sandbox.work_folder)
    }
}

/// A sandbox that goes back to the pool when dropped.
pub struct Lease<'a> {
    pool: &'a SandboxPool,
    held: Option<Pooled>,
}

impl Lease<'_> {
    /// Takes the sandbox out of the pool for good, with its files.
    pub fn keep(mut self) -> Sandbox {
        self.held.take().expect("held until dropped").sandbox
    }
}

impl Deref for Lease<'_> {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.held.as_ref().expect("held until dropped").sandbox
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Sandbox {
        &mut self.held.as_mut().expect("held until dropped").sandbox
    }
}

impl Drop for Lease<'_> {
    /// A sandbox that cannot be cleaned is destroyed.
    fn drop(&mut self) {
        if let Some(held) = self.held.take()
            && held.sandbox.clean().is_ok()
        {
            self.pool.lock_idle().push(held);
        }
    }
}
