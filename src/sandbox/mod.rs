//! Request in, measurements out. Knows no verdicts, and its own failure is always an `Err`.
//!
//! A cell is a folder and a small long-lived supervisor process, confined once. Each run then
//! costs one `vfork` and one `exec`.

mod bpf;
mod broker;
mod cell;
mod clone;
mod confinement;
mod file_calls;
mod folder;
pub mod host;
mod landlock;
mod listener;
mod namespaces;
mod protocol;
mod seccomp;
mod spawn;
mod supervisor;
mod tree;
mod view;
mod watch;

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, bail};

pub use cell::{Cell, memory_file, sealed_file};
pub use protocol::{Exit, Layers, Limits, MAX_TASKS, Partner, Refusal, Request, Role, Stop, Usage};
pub use supervisor::serve_if_asked;

use crate::cache::Key;
use protocol::Setup;

pub struct Sandbox {
    pub layers: Layers,
    hidden: Vec<PathBuf>,
    idle: Mutex<Vec<(Profile, Cell)>>,
}

type Profile = (Role, Vec<PathBuf>);

impl Sandbox {
    /// Starts a cell with just these layers, to see whether the host has them.
    pub fn try_layers(layers: Layers) -> Result<()> {
        Cell::open(Setup {
            layers,
            readable: view::readable(&[], &[]),
            role: Role::Contestant,
        })
        .map(drop)
    }

    pub fn landlock_abi() -> Result<u32> {
        landlock::abi()
    }

    pub fn try_listener() -> Result<()> {
        listener::probe()
    }

    /// Confines programs with every layer that works here, and keeps `hidden` out of their sight.
    pub fn confined(hidden: &[PathBuf]) -> Result<Sandbox> {
        let all = Layers {
            namespaces: true,
            landlock: landlock::abi().ok(),
            seccomp: true,
            listener: listener::probe().is_ok(),
        };
        let layers = match Sandbox::try_layers(all) {
            Ok(()) => all,
            Err(refusal) if all.landlock.is_none() => bail!(
                "no sandbox: this host has no Landlock, and namespaces do not work ({refusal:#}). \
                 Run `mazejudge doctor`; --no-sandbox runs programs that you trust without one"
            ),
            Err(_) => {
                // Alone, Landlock needs the listener to answer `stat`, which takes the caller's memory.
                Layers {
                    namespaces: false,
                    listener: all.listener && host::lets_parents_read_memory(),
                    ..all
                }
            }
        };
        let hidden = hidden
            .iter()
            .chain([&std::env::temp_dir()])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        Ok(Sandbox {
            layers,
            hidden,
            idle: Mutex::default(),
        })
    }

    /// Measures and limits programs, and nothing more.
    pub fn unconfined() -> Sandbox {
        Sandbox {
            layers: Layers::default(),
            hidden: Vec::new(),
            idle: Mutex::default(),
        }
    }

    /// A clean cell that can read the system's programs and `trees`; if possible, one that
    /// already holds `program`.
    pub fn lease(&self, role: Role, trees: &[PathBuf], program: Option<Key>) -> Result<Lease<'_>> {
        let profile = (role, trees.to_vec());
        let reused = {
            let mut idle = self.idle.lock().expect("no panic while locked");
            let fitting = idle
                .iter()
                .enumerate()
                .filter(|(_, (fits, _))| *fits == profile);
            let best = fitting
                .min_by_key(|(_, (_, cell))| cell.holds != program)
                .map(|(index, _)| index);
            best.map(|index| idle.remove(index).1)
        };
        let open = || {
            Cell::open(Setup {
                layers: self.layers,
                readable: view::readable(trees, &self.hidden),
                role,
            })
        };
        Ok(Lease {
            sandbox: self,
            held: Some((profile, reused.map_or_else(open, Ok)?)),
        })
    }
}

pub struct Lease<'a> {
    sandbox: &'a Sandbox,
    held: Option<(Profile, Cell)>,
}

impl Lease<'_> {
    /// Takes the cell out of the pool for good, with its files.
    pub fn keep(mut self) -> Cell {
        self.held.take().expect("held until dropped").1
    }
}

impl Deref for Lease<'_> {
    type Target = Cell;

    fn deref(&self) -> &Cell {
        &self.held.as_ref().expect("held until dropped").1
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Cell {
        &mut self.held.as_mut().expect("held until dropped").1
    }
}

impl Drop for Lease<'_> {
    /// A cell that cannot be cleaned is destroyed.
    fn drop(&mut self) {
        if let Some(held) = self.held.take().filter(|(_, cell)| cell.clean().is_ok()) {
            self.sandbox
                .idle
                .lock()
                .expect("no panic while locked")
                .push(held);
        }
    }
}
