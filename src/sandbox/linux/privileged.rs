//! Calls on another process that the filter allows only to the supervisor, which shows its pass.

use std::ffi::c_long;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use rustix::process::{Resource, Rlimit};

use super::seccomp::Pass;

/// # Safety
/// `arguments` must be valid for the call, which must ignore a fifth.
unsafe fn call(number: c_long, arguments: [usize; 4], Pass(pass): Pass) -> io::Result<c_long> {
    let [first, second, third, fourth] = arguments;
    // SAFETY: by the caller's promise.
    match unsafe { libc::syscall(number, first, second, third, fourth, pass) } {
        ..0 => Err(io::Error::last_os_error()),
        result => Ok(result),
    }
}

/// `process` is a child that has not called `exec`, or 0 for the caller. Allocates nothing.
pub fn make_group_leader(process: i32, pass: Pass) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    unsafe { call(libc::SYS_setpgid, [process as usize, 0, 0, 0], pass) }.map(drop)
}

/// A descriptor that is readable once the process has ended.
pub fn watch_process(process: i32, pass: Pass) -> io::Result<OwnedFd> {
    // SAFETY: the call takes only numbers, and returns a new descriptor that nothing else owns.
    unsafe {
        let opened = call(libc::SYS_pidfd_open, [process as usize, 0, 0, 0], pass)?;
        Ok(OwnedFd::from_raw_fd(opened as RawFd))
    }
}

/// `process` is 0 for the caller. Allocates nothing.
pub fn set_limit(process: i32, resource: Resource, limit: Rlimit, pass: Pass) -> io::Result<()> {
    let values = [limit.current, limit.maximum].map(|value| value.unwrap_or(libc::RLIM64_INFINITY));
    let arguments = [
        process as usize,
        resource as usize,
        values.as_ptr() as usize,
        0,
    ];
    // SAFETY: the kernel reads one `rlimit64`, which is this layout.
    unsafe { call(libc::SYS_prlimit64, arguments, pass) }.map(drop)
}

pub fn send_files(
    socket: BorrowedFd,
    bytes: &[u8],
    files: &[BorrowedFd],
    pass: Pass,
) -> io::Result<()> {
    #[repr(C)]
    struct Rights {
        header: libc::cmsghdr,
        files: [RawFd; 4],
    }
    let mut vector = libc::iovec {
        iov_base: bytes.as_ptr().cast_mut().cast(),
        iov_len: bytes.len(),
    };
    // SAFETY: both are plain data, for which zeros are valid.
    let (mut rights, mut message): (Rights, libc::msghdr) = unsafe { std::mem::zeroed() };
    for (index, file) in files.iter().enumerate() {
        rights.files[index] = file.as_raw_fd();
    }
    let length = size_of::<libc::cmsghdr>() + files.len() * size_of::<RawFd>();
    rights.header.cmsg_len = length as _;
    rights.header.cmsg_level = libc::SOL_SOCKET;
    rights.header.cmsg_type = libc::SCM_RIGHTS;
    message.msg_iov = &raw mut vector;
    message.msg_iovlen = 1;
    message.msg_control = (&raw mut rights).cast();
    message.msg_controllen = length as _;
    let arguments = [
        socket.as_raw_fd() as usize,
        &raw const message as usize,
        libc::MSG_NOSIGNAL as usize,
        0,
    ];
    // SAFETY: the kernel only reads `message` and what it points to, all of which outlives the call.
    unsafe { call(libc::SYS_sendmsg, arguments, pass) }.map(drop)
}
