//! The judge's side of one supervisor.

use std::fs::{self, File, FileTimes};
use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::net::Shutdown;
use serde::de::DeserializeOwned;

use super::folder::{PROGRAM, WORK, empty};
use super::memory_file::{memory_file, read_output, read_start_of_output, sealed_file};
use super::protocol::{
    Order, PROCESS_NAME, Partner, Reply, RunReport, Setup, receive, send, socket_pair,
};
use super::{host, view};
use crate::cache::Key;
use crate::sandbox::layers::Layers;
use crate::sandbox::request::{ForkServerSetup, Limits, Request, Role};
use crate::sandbox::usage::{Captured, Usage};

/// A confined place in which one program runs at a time.
pub struct Sandbox {
    keeper: Child,
    socket: OwnedFd,
    /// Read-only to programs.
    pub program_folder: PathBuf,
    /// Their working folder, emptied after each run.
    pub work_folder: PathBuf,
    /// What the program folder holds.
    holds: Option<Key>,
    running: AtomicBool,
    /// What the latest fork server was to run.
    fork_server: Option<TriedServer>,
}

struct TriedServer {
    key: Key,
    has_started: bool,
    is_gone: AtomicBool,
}

impl Sandbox {
    /// Its programs can read the system's folders and `trees`, less all that is `hidden`.
    pub(in crate::sandbox) fn open(
        layers: Layers,
        role: Role,
        trees: &[PathBuf],
        hidden: &[PathBuf],
    ) -> Result<Sandbox> {
        let setup = Setup {
            layers,
            readable: view::readable(trees, hidden),
            role,
        };
        let (socket, theirs) = socket_pair()?;
        // A fresh image, not a fork: a program's peak memory starts from that of its parent.
        let keeper = Command::new("/proc/self/exe")
            .arg0(PROCESS_NAME)
            .env_clear()
            .env("TMPDIR", std::env::temp_dir())
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start the sandbox's supervisor")?;
        let mut sandbox = Sandbox {
            keeper,
            socket,
            program_folder: PathBuf::new(),
            work_folder: PathBuf::new(),
            holds: None,
            running: false.into(),
            fork_server: None,
        };
        send(&sandbox.socket, &setup, &[])?;
        let folder = sandbox.reply::<PathBuf>()?;
        sandbox.program_folder = folder.join(PROGRAM);
        sandbox.work_folder = folder.join(WORK);
        sandbox.clean()?;
        Ok(sandbox)
    }

    fn reply<T: DeserializeOwned>(&self) -> Result<T> {
        let reply: Reply<T> = receive(&self.socket)?.message;
        reply.map_err(|cause| anyhow!(cause))
    }

    pub(in crate::sandbox) fn loaded_program(&self) -> Option<Key> {
        self.holds
    }

    /// Starts a fork server, unless one like it is running or has failed to start. Call it before
    /// placing any file.
    pub fn offer_fork_server(&mut self, setup: ForkServerSetup) -> Result<()> {
        let ForkServerSetup {
            mut request,
            file: (name, content),
        } = setup;
        // Of the limits, only this one is settled by `exec`.
        let stack = host::stack_size(request.limits.memory);
        let key = Key::of(&(&request.command, &request.environment, stack));
        let is_settled = |tried: &TriedServer| {
            tried.key == key && !(tried.has_started && tried.is_gone.load(Ordering::Relaxed))
        };
        if self.fork_server.as_ref().is_some_and(is_settled) {
            return Ok(());
        }
        // An interpreter that does not become a server must find no program to run.
        self.holds = None;
        empty(&self.program_folder)?;
        self.put(name, content)?;
        // Each child gets its own limits, which can only be lower.
        request.limits = Limits {
            cpu: Duration::from_secs(u32::MAX.into()),
            output: i64::MAX as u64 - 1,
            ..request.limits
        };
        let (stdin, stdout) = (sealed_file(b"")?, memory_file()?);
        let order = Order::StartForkServer(request);
        send(&self.socket, &order, &[stdin.as_fd(), stdout.as_fd()])?;
        let has_started: bool = self.reply()?;
        self.fork_server = Some(TriedServer {
            key,
            has_started,
            is_gone: (!has_started).into(),
        });
        self.clean()
    }

    pub fn has_fork_server(&self) -> bool {
        let tried = self.fork_server.as_ref();
        tried.is_some_and(|tried| !tried.is_gone.load(Ordering::Relaxed))
    }

    /// Fills the program folder, unless it already holds the files that `key` stands for.
    pub fn load<'a>(
        &mut self,
        key: Key,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<()> {
        if self.holds != Some(key) {
            self.holds = None;
            empty(&self.program_folder)?;
            files
                .into_iter()
                .try_for_each(|(name, content)| put(&self.program_folder, name, content))?;
            self.holds = Some(key);
        }
        Ok(())
    }

    /// Places a file in the working folder. A name that ends in `/` makes a folder.
    pub fn put(&self, name: &str, content: &[u8]) -> Result<()> {
        put(&self.work_folder, name, content)
    }

    /// A plain file that a run left in the working folder; never a link, a pipe or the like.
    pub fn take(&self, name: &str) -> Option<Vec<u8>> {
        let mut file = File::options()
            .read(true)
            .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
            .open(self.work_folder.join(name))
            .ok()?;
        if !file.metadata().ok()?.is_file() {
            return None;
        }
        let mut content = Vec::new();
        file.read_to_end(&mut content).ok()?;
        Some(content)
    }

    /// Every plain file below `folder` in the working folder, by its name from there.
    pub fn take_all(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let mut names: Vec<String> = walkdir::WalkDir::new(self.work_folder.join(folder))
            .into_iter()
            .flatten()
            .map(|entry| crate::files::relative(entry.path(), &self.work_folder))
            .collect();
        names.sort();
        names
            .into_iter()
            .filter_map(|name| self.take(&name).map(|content| (name, content)))
            .collect()
    }

    /// Runs one program to its end.
    pub fn run(&self, request: Request, stdin: &[u8]) -> Result<Captured> {
        let output = memory_file()?;
        self.start(
            request,
            None,
            &[sealed_file(stdin)?.as_fd(), output.as_fd()],
        )?;
        let usage = self.wait()?;
        let stdout = match usage.stop {
            None => read_output(output)?,
            Some(_) => read_start_of_output(output)?,
        };
        Ok(Captured { usage, stdout })
    }

    /// `files` are standard input, standard output and, for one of a pair, their shared clock.
    pub(super) fn start(
        &self,
        request: Request,
        partner: Option<Partner>,
        files: &[BorrowedFd],
    ) -> Result<()> {
        self.running.store(true, Ordering::Relaxed);
        send(&self.socket, &Order::Run { request, partner }, files)
    }

    /// Does nothing if the run is over.
    pub(super) fn stop(&self) -> Result<()> {
        send(&self.socket, &Order::Stop, &[])
    }

    pub(super) fn wait(&self) -> Result<Usage> {
        let report: RunReport = self.reply()?;
        self.running.store(false, Ordering::Relaxed);
        if let Some(tried) = &self.fork_server {
            tried
                .is_gone
                .store(!report.has_fork_server, Ordering::Relaxed);
        }
        Ok(report.usage)
    }

    /// A clean folder is dated 1970, so one `stat` tells whether a run has touched it.
    pub(in crate::sandbox) fn clean(&self) -> Result<()> {
        ensure!(
            !self.running.load(Ordering::Relaxed),
            "the sandbox is still in use"
        );
        let found = self.work_folder.metadata()?;
        if (found.mtime(), found.atime()) != (0, 0) {
            empty(&self.work_folder)?;
            File::open(&self.work_folder)?.set_times(
                FileTimes::new()
                    .set_modified(SystemTime::UNIX_EPOCH)
                    .set_accessed(SystemTime::UNIX_EPOCH),
            )?;
        }
        Ok(())
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        rustix::net::shutdown(&self.socket, Shutdown::Both).ok();
        self.keeper.wait().ok();
    }
}

fn put(folder: &Path, name: &str, content: &[u8]) -> Result<()> {
    host::ensure_file_fits(content.len() as u64)?;
    let write = || {
        if let Some((parent, _)) = name.rsplit_once('/') {
            fs::create_dir_all(folder.join(parent))?;
        }
        if !name.ends_with('/') {
            File::options()
                .write(true)
                .create(true)
                .truncate(true)
                .mode(0o700)
                .open(folder.join(name))?
                .write_all(content)?;
        }
        std::io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write {name} in {}", folder.display()))
}
