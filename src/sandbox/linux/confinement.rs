//! What a supervisor does to itself once, so that each run inherits it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{self, DumpableBehavior, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::broker::Broker;
use super::file_calls::Files;
use super::folder::{PROGRAM, WORK};
use super::listener::Listener;
use super::protocol::Setup;
use super::seccomp::{Pass, Policy};
use super::view::{DEVICES, STREAMS};
use super::{landlock, namespaces};

/// What a supervisor has prepared for every run.
pub struct Confinement {
    pub landlock: Option<landlock::Rules>,
    /// `None` without seccomp.
    pub policy: Option<Policy>,
    pub broker: Option<Arc<Broker>>,
    /// Whether only a filter made for each run keeps its signals from other processes.
    pub filters_signals: bool,
    /// The program folder, unless its disk is mounted `noexec`.
    pub runnable_folder: Option<PathBuf>,
}

impl Confinement {
    pub fn enter(setup: &Setup, folder: &Path) -> Result<Confinement> {
        let layers = setup.layers;
        if layers.namespaces {
            namespaces::change_root(&setup.readable, folder)?;
        }
        std::env::set_current_dir(folder.join(WORK))?;
        let landlock = layers
            .landlock
            .map(|_| landlock::Rules::new(&setup.readable, folder, layers.namespaces))
            .transpose()?;
        become_supervisor(layers.seccomp)?;
        let may_run = !rustix::fs::statvfs(".")?
            .f_flag
            .contains(rustix::fs::StatVfsMountFlags::NOEXEC);
        let mut confinement = Confinement {
            landlock,
            policy: None,
            broker: None,
            runnable_folder: may_run.then(|| folder.join(PROGRAM)),
            filters_signals: layers.seccomp
                && !layers.namespaces
                && layers
                    .landlock
                    .is_none_or(|abi| abi < landlock::SCOPES_SIGNALS),
        };
        if layers.seccomp {
            confinement
                .load_filter(setup, folder)
                .context("cannot install a seccomp filter")?;
        }
        Ok(confinement)
    }

    fn load_filter(&mut self, setup: &Setup, folder: &Path) -> Result<()> {
        let policy = Policy {
            pass: Pass::random()?,
            role: setup.role,
            has_listener: setup.layers.listener,
            has_private_root: setup.layers.namespaces,
        };
        let mut filter = policy.filter();
        if policy.holds_calls() {
            let own = DEVICES
                .iter()
                .chain(&STREAMS)
                .map(PathBuf::from)
                .chain([PROGRAM, WORK].map(|name| folder.join(name)));
            let files = Files {
                visible: own.chain(setup.readable.clone()).collect(),
                work_folder: folder.join(WORK),
            };
            self.broker = Some(Broker::start(files, || Listener::load(&mut filter))?);
        } else {
            filter.load(0)?;
        }
        self.policy = Some(policy);
        Ok(())
    }

    pub fn pass(&self) -> Pass {
        self.policy.map_or(Pass::default(), |policy| policy.pass)
    }

    /// Whether the broker hears of each thread and process that a program starts.
    pub fn counts_tasks(&self) -> bool {
        self.policy.is_some_and(Policy::counts_tasks)
    }
}

fn become_supervisor(drops_privileges: bool) -> Result<()> {
    std::fs::metadata("/proc/thread-self/children")
        .context("this kernel does not list a process's children (CONFIG_PROC_CHILDREN)")?;
    process::set_child_subreaper(Some(process::getpid()))?;
    // Huge pages would make resident memory depend on a setting of the host.
    thread::disable_transparent_huge_pages(true)?;
    if drops_privileges {
        thread::set_no_new_privs(true)?;
        let none = CapabilitySet::empty();
        thread::set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // Keeps programs, which have the same user id, out of this process's memory and files.
    Ok(process::set_dumpable_behavior(
        DumpableBehavior::NotDumpable,
    )?)
}
