//! The kernel's side of a held call: hearing of it, reading its caller's memory, and replying.

use std::ffi::OsString;
use std::fs::{File, OpenOptions};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use libc::{c_int, c_long};
use rustix::io::Errno;

use super::bpf::{ALLOW, Filter};

pub struct Listener(OwnedFd);

/// A system call that waits for a [`Response`].
pub struct HeldCall<'a> {
    listener: &'a Listener,
    id: u64,
    pub thread: i32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

pub enum Response {
    /// Lets the kernel make the call. The caller can change its memory first, so no guard may rest
    /// on what was read from there.
    Proceed,
    Return(i64),
    Fail(Errno),
}

/// Fails on an old kernel, or where an ancestor holds the one listener that a process can have.
pub fn probe() -> Result<()> {
    let release = rustix::system::uname()
        .release()
        .to_string_lossy()
        .into_owned();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect();
    ensure!(version[..] >= [5, 5][..], "it needs Linux 5.5");
    // A filter binds only the thread that loads it.
    let trial = std::thread::Builder::new().spawn(|| {
        rustix::thread::set_no_new_privs(true)?;
        let mut filter = Filter::default();
        filter.rule(&[], ALLOW);
        Listener::load(&mut filter).map(drop)
    })?;
    trial
        .join()
        .map_err(|_| anyhow!("the trial failed"))?
        .context("another process holds the seccomp listener")
}

impl Listener {
    pub fn load(filter: &mut Filter) -> std::io::Result<Listener> {
        // From Linux 5.19, a signal need not interrupt a call that is being answered.
        let flag = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let descriptor = filter
            .load(flag | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| filter.load(flag))?;
        // SAFETY: with that flag the call returns a new descriptor, which nothing else owns.
        Ok(Listener(unsafe { OwnedFd::from_raw_fd(descriptor) }))
    }

    /// # Safety
    /// `T` must be the type that `request` names.
    unsafe fn control<T>(&self, request: libc::Ioctl, data: &mut T) -> Result<c_int, Errno> {
        // SAFETY: the kernel touches only `data`, by the caller's promise.
        match unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(data)) } {
            ..0 => Err(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::IO)),
            result => Ok(result),
        }
    }

    /// Waits for the next call.
    pub fn receive(&self) -> Result<HeldCall<'_>, Errno> {
        // SAFETY: `seccomp_notif` is plain data, and the kernel wants it zeroed.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request names this type.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) }?;
        Ok(HeldCall {
            listener: self,
            id: notice.id,
            thread: notice.pid as i32,
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        })
    }
}

impl HeldCall<'_> {
    /// While this holds, `thread` cannot have become another's number.
    pub fn is_waiting(&self) -> bool {
        let mut id = self.id;
        // SAFETY: the request names this type.
        unsafe {
            self.listener
                .control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id)
        }
        .is_ok()
    }

    pub fn memory(&self) -> Result<Memory, Errno> {
        self.open_memory(File::options().read(true))
    }

    /// Fails with a private root, whose /proc is read-only.
    pub fn writable_memory(&self) -> Result<Memory, Errno> {
        self.open_memory(File::options().read(true).write(true))
    }

    fn open_memory(&self, options: &OpenOptions) -> Result<Memory, Errno> {
        let file = options.open(format!("/proc/{}/mem", self.thread));
        match file {
            Ok(file) if self.is_waiting() => Ok(Memory(file)),
            _ => Err(Errno::ACCESS),
        }
    }

    /// Opens `file` in the caller, and returns its number there. Needs Linux 5.9.
    pub fn give(&self, file: BorrowedFd, closes_on_exec: bool) -> Result<c_int, Errno> {
        let mut gift = libc::seccomp_notif_addfd {
            id: self.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec {
                libc::O_CLOEXEC as u32
            } else {
                0
            },
        };
        // SAFETY: the request names this type.
        unsafe {
            self.listener
                .control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift)
        }
    }

    pub fn respond(self, response: Response) {
        let mut reply = libc::seccomp_notif_resp {
            id: self.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match response {
            Response::Proceed => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Response::Return(value) => reply.val = value,
            Response::Fail(error) => reply.error = -error.raw_os_error(),
        }
        // SAFETY: the request names this type. It fails only if the caller no longer waits.
        unsafe {
            self.listener
                .control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply)
        }
        .ok();
    }
}

/// The memory of a held call's caller.
pub struct Memory(File);

impl Memory {
    /// A null pointer reads as the empty path.
    pub fn path_at(&self, address: u64) -> Result<PathBuf, Errno> {
        if address == 0 {
            return Ok(PathBuf::new());
        }
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self
            .0
            .read_at(&mut bytes, address)
            .map_err(|_| Errno::FAULT)?;
        let end = memchr::memchr(0, &bytes[..length]).ok_or(Errno::NAMETOOLONG)?;
        Ok(OsString::from_vec(bytes[..end].to_vec()).into())
    }

    pub fn number_at(&self, address: u64) -> Result<u64, Errno> {
        let mut bytes = [0; 8];
        self.0
            .read_exact_at(&mut bytes, address)
            .map_err(|_| Errno::FAULT)?;
        Ok(u64::from_ne_bytes(bytes))
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        self.0
            .write_all_at(bytes, address)
            .map_err(|_| Errno::FAULT)
    }
}
