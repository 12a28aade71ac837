//! The judge's side of one supervisor.

use std::fs::{self, File, FileTimes};
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use rustix::fs::{MemfdFlags, SealFlags};
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};

use super::folder::{PROGRAM, WORK, empty};
use super::host;
use super::protocol::{Order, PROCESS_NAME, Reply, Request, Setup, Usage, receive, send};
use crate::cache::Key;

pub struct Cell {
    keeper: Child,
    socket: OwnedFd,
    /// Read-only to programs.
    pub program_folder: PathBuf,
    /// Their working folder, emptied after each run.
    pub work_folder: PathBuf,
    /// What the program folder holds.
    pub holds: Option<Key>,
    running: AtomicBool,
}

impl Cell {
    pub(super) fn open(setup: Setup) -> Result<Cell> {
        let (socket, theirs) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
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
        let (program_folder, work_folder) = Default::default();
        let mut cell = Cell {
            keeper,
            socket,
            program_folder,
            work_folder,
            holds: None,
            running: false.into(),
        };
        send(&cell.socket, &setup, &[])?;
        let folder = receive::<Reply<PathBuf>>(&cell.socket)?
            .0
            .map_err(|cause| anyhow!(cause))?;
        (cell.program_folder, cell.work_folder) = (folder.join(PROGRAM), folder.join(WORK));
        cell.clean()?;
        Ok(cell)
    }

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
        let mut content = Vec::new();
        (file.metadata().ok()?.is_file() && file.read_to_end(&mut content).is_ok())
            .then_some(content)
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

    /// `files` are standard input, standard output and, for a request with a partner, their shared clock.
    pub fn start(&self, request: Request, files: &[BorrowedFd]) -> Result<()> {
        self.running.store(true, Ordering::Relaxed);
        send(&self.socket, &Order::Run(request), files)
    }

    /// Does nothing if the run is over.
    pub fn stop(&self) -> Result<()> {
        send(&self.socket, &Order::Stop, &[])
    }

    pub fn wait(&self) -> Result<Usage> {
        let usage = receive::<Reply<Usage>>(&self.socket)?
            .0
            .map_err(|cause| anyhow!(cause))?;
        self.running.store(false, Ordering::Relaxed);
        Ok(usage)
    }

    /// A clean folder is dated 1970, so one `stat` tells whether a run has touched it.
    pub(super) fn clean(&self) -> Result<()> {
        ensure!(
            !self.running.load(Ordering::Relaxed),
            "the cell is still in use"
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

impl Drop for Cell {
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

/// An empty file in memory that has no path.
pub fn memory_file() -> Result<File> {
    Ok(
        rustix::fs::memfd_create("mazejudge", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?
            .into(),
    )
}

/// A copy that cannot be changed, however it is opened again.
pub fn sealed_file(content: &[u8]) -> Result<File> {
    let mut file = memory_file()?;
    host::ensure_file_fits(content.len() as u64)?;
    file.write_all(content)?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    // Before Linux 6.7, a sealed file can be mapped as shared only through a read-only descriptor.
    Ok(File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))?)
}
