//! The namespace layer: a private root, process table, network and IPC.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::folder::{PROGRAM, WORK};
use super::view::DEVICES;

/// Any id but 0, which would regain capabilities at each `exec`.
const INNER_ID: u32 = 1000;

/// After this, the caller's next child is the first process of a new PID namespace.
pub fn enter() -> Result<()> {
    let user = rustix::process::geteuid().as_raw();
    let group = rustix::process::getegid().as_raw();
    let kinds = UnshareFlags::NEWUSER
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS;
    // SAFETY: only unsharing the file table can upset other threads, and that is not asked for.
    unsafe { unshare_unsafe(kinds) }.context("cannot create a user namespace")?;
    let settings = [
        ("setgroups", "deny".to_owned()),
        ("uid_map", format!("{INNER_ID} {user} 1")),
        ("gid_map", format!("{INNER_ID} {group} 1")),
    ];
    settings.iter().try_for_each(|(file, text)| {
        fs::write(format!("/proc/self/{file}"), text)
            .with_context(|| format!("cannot write {file}"))
    })
}

/// Leaves the caller with only `readable` and the sandbox's folders, each at its usual path.
pub fn change_root(readable: &[PathBuf], folder: &Path) -> Result<()> {
    // SAFETY: as in `enter`.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS) }.context("cannot create a mount namespace")?;
    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )
    .context("cannot mount")?;
    let root = folder.join("root");
    let work = folder.join(WORK);
    fs::create_dir(&root)?;
    mount::mount(
        "tmpfs",
        &root,
        "tmpfs",
        MountFlags::NOSUID | MountFlags::NODEV,
        c"size=1m",
    )
    .context("cannot mount a tmpfs")?;
    for path in readable
        .iter()
        .chain(&DEVICES.map(PathBuf::from))
        .chain([&folder.join(PROGRAM), &work])
    {
        mirror(path, &root).with_context(|| format!("cannot mount {}", path.display()))?;
    }
    for (name, target) in [
        ("fd", ""),
        ("stdin", "/0"),
        ("stdout", "/1"),
        ("stderr", "/2"),
    ] {
        symlink(
            format!("/proc/self/fd{target}"),
            root.join("dev").join(name),
        )?;
    }
    fs::create_dir(root.join("proc"))?;
    let mount_proc = |options| {
        mount::mount(
            "proc",
            root.join("proc"),
            "proc",
            MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC,
            options,
        )
    };
    // `subset` came with Linux 5.8. `hidepid` would let a program hide from the supervisor too.
    mount_proc(c"subset=pid")
        .or_else(|_| mount_proc(c""))
        .context("cannot mount /proc")?;
    std::env::set_current_dir(&root)?;
    rustix::process::pivot_root(".", ".").context("cannot change the root")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    std::env::set_current_dir("/")?;
    mount_points()?
        .iter()
        .filter(|point| **point != work)
        .try_for_each(|point| {
            make_read_only(point).with_context(|| format!("cannot protect {}", point.display()))
        })
}

fn mirror(path: &Path, root: &Path) -> Result<()> {
    let inner = root.join(path.strip_prefix("/")?);
    fs::create_dir_all(inner.parent().unwrap_or(root))?;
    if path.is_symlink() {
        return Ok(symlink(fs::read_link(path)?, inner)?);
    }
    if path.is_dir() {
        fs::create_dir_all(&inner)
    } else {
        fs::write(&inner, "")
    }?;
    Ok(mount::mount_bind_recursive(path, inner)?)
}

/// A remount affects one mount, so those that a recursive bind brought along must be listed.
fn mount_points() -> Result<Vec<PathBuf>> {
    let table = fs::read("/proc/self/mounts")?;
    let unescape = |field: &[u8]| {
        let mut parts = field.split(|&byte| byte == b'\\');
        let mut path = parts.next().unwrap_or_default().to_vec();
        for (octal, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
            path.push(
                octal
                    .iter()
                    .fold(0, |byte, digit| byte * 8 + (digit - b'0')),
            );
            path.extend(rest);
        }
        PathBuf::from(OsString::from_vec(path))
    };
    Ok(table
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.split(|&byte| byte == b' ').nth(1))
        .map(unescape)
        .collect())
}

fn make_read_only(point: &Path) -> Result<()> {
    // Flags that a more privileged namespace set are locked, and must be asked for again.
    let locked = MountFlags::from_bits_retain(rustix::fs::statvfs(point)?.f_flag.bits() as u32)
        & (MountFlags::NODEV | MountFlags::NOEXEC);
    Ok(mount::mount_remount(
        point,
        MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | locked,
        "",
    )?)
}
