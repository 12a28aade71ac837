//! The Landlock layer: which files may be opened, and no signals or sockets beyond the run.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules};

use super::cell::{PROGRAM, WORK};
use super::view::DEVICES;

pub const SCOPES_SIGNALS: u32 = 6;
const WANTED: ABI = ABI::V6;

pub fn abi() -> Result<u32> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the kernel reads no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) };
    ensure!(version > 0, "the kernel has no Landlock: {}", std::io::Error::last_os_error());
    Ok(version as u32)
}

/// A ruleset for each run to apply to itself, which makes each run a domain of its own.
pub fn rules(readable: &[PathBuf], folder: &Path, has_own_proc: bool) -> Result<OwnedFd> {
    let program = folder.join(PROGRAM);
    // A rule on a link would open up its target.
    let trees = readable.iter().filter(|path| !path.is_symlink()).map(PathBuf::as_path);
    let read_only =
        trees.chain(DEVICES.map(Path::new)).chain([&*program]).chain(has_own_proc.then_some(Path::new("/proc")));
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .handle_access(AccessNet::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(read_only, AccessFs::from_read(WANTED)))?
        .add_rules(path_beneath_rules([&folder.join(WORK), Path::new("/dev/null")], AccessFs::from_all(WANTED)))?;
    Option::from(ruleset).context("the kernel made no Landlock ruleset")
}
