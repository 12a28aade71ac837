//! The Landlock layer: which files may be opened, and no signals or sockets beyond the run.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};

use super::folder::{PROGRAM, WORK};
use super::seccomp::Pass;
use super::view::DEVICES;

pub const SCOPES_SIGNALS: u32 = 6;
const WANTED: ABI = ABI::V6;

pub fn abi() -> Result<u32> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the kernel reads no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_VERSION,
        )
    };
    ensure!(
        version > 0,
        "the kernel has no Landlock: {}",
        std::io::Error::last_os_error()
    );
    Ok(version as u32)
}

/// What runtimes and sanitizers read about their own process. The rest of /proc tells of the host.
const OWN_PROCESS: [&CStr; 8] = [
    c"maps", c"stat", c"statm", c"status", c"cmdline", c"environ", c"auxv", THREADS,
];
const THREADS: &CStr = c"task";

struct Grant {
    place: PathFd,
    access: BitFlags<AccessFs>,
}

/// What each run applies to itself, which makes each run a domain of its own.
pub struct Rules {
    grants: Vec<Grant>,
    /// With a private /proc, one ruleset serves every run.
    shared: Option<OwnedFd>,
}

/// The rules for one run.
pub enum RunRules<'a> {
    Shared(BorrowedFd<'a>),
    /// Still to be given the run's own entries in the host's /proc.
    Own(OwnedFd),
}

impl Rules {
    pub fn new(readable: &[PathBuf], folder: &Path, has_own_proc: bool) -> Result<Rules> {
        let program = folder.join(PROGRAM);
        let work = folder.join(WORK);
        // A rule on a link would open up its target.
        let trees = readable
            .iter()
            .filter(|path| !path.is_symlink())
            .map(PathBuf::as_path);
        let read_only = trees
            .chain(DEVICES.map(Path::new))
            .chain([&*program])
            .chain(has_own_proc.then_some(Path::new("/proc")));
        let reading = read_only.filter_map(|path| Grant::on(path, AccessFs::from_read(WANTED)));
        let writable = [&work, Path::new("/dev/null")];
        let writing = writable
            .into_iter()
            .filter_map(|path| Grant::on(path, AccessFs::from_all(WANTED)));
        if has_own_proc {
            return Ok(Rules {
                grants: Vec::new(),
                shared: Some(ruleset(reading.chain(writing))?),
            });
        }
        Ok(Rules {
            grants: reading.chain(writing).collect(),
            shared: None,
        })
    }

    pub fn for_run(&self) -> Result<RunRules<'_>> {
        Ok(match &self.shared {
            Some(shared) => RunRules::Shared(shared.as_fd()),
            None => RunRules::Own(ruleset(self.grants.iter())?),
        })
    }

    /// A child can only narrow its parent's rules, so these leave room for its entries in /proc.
    pub fn for_fork_server(&self) -> Result<RunRules<'_>> {
        if self.shared.is_some() {
            return self.for_run();
        }
        let processes = Grant::on(Path::new("/proc"), AccessFs::from_read(WANTED));
        Ok(RunRules::Own(ruleset(
            self.grants.iter().chain(&processes),
        )?))
    }
}

impl Grant {
    fn on(path: &Path, access: BitFlags<AccessFs>) -> Option<Grant> {
        let access = if path.is_dir() {
            access
        } else {
            access & AccessFs::from_file(WANTED)
        };
        Some(Grant {
            place: PathFd::new(path).ok()?,
            access,
        })
    }
}

fn ruleset(grants: impl Iterator<Item = impl std::borrow::Borrow<Grant>>) -> Result<OwnedFd> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .handle_access(AccessNet::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?;
    for grant in grants {
        let grant = grant.borrow();
        ruleset = ruleset.add_rule(PathBeneath::new(&grant.place, grant.access))?;
    }
    Option::from(ruleset).context("the kernel made no Landlock ruleset")
}

impl RunRules<'_> {
    pub fn ruleset(&self) -> BorrowedFd<'_> {
        match self {
            RunRules::Shared(ruleset) => *ruleset,
            RunRules::Own(ruleset) => ruleset.as_fd(),
        }
    }

    /// For a process that will restrict itself with [`Self::ruleset`].
    pub fn grant_entries_of(&self, process: i32, pass: Pass) -> io::Result<()> {
        self.grant_entries_in(&folder_of(process), pass)
    }

    fn grant_entries_in(&self, folder: &CStr, pass: Pass) -> io::Result<()> {
        match self {
            RunRules::Shared(_) => Ok(()),
            RunRules::Own(ruleset) => grant_process(ruleset.as_fd(), folder, pass),
        }
    }

    /// Allocates nothing, so a `vfork` child may call it.
    pub fn restrict_self(&self, pass: Pass) -> io::Result<()> {
        self.grant_entries_in(c"/proc/self", pass)?;
        // SAFETY: the call takes only numbers.
        check(unsafe {
            libc::syscall(
                libc::SYS_landlock_restrict_self,
                self.ruleset().as_raw_fd(),
                0usize,
            )
        })
    }

    /// A rule binds an inode, and /proc makes a new one for an entry that it has forgotten. It
    /// forgets none while these are open.
    pub fn pin_entries_of(&self, process: i32, pass: Pass) -> Vec<OwnedFd> {
        let RunRules::Own(_) = self else {
            return Vec::new();
        };
        let Ok(folder) = open_in(rustix::fs::CWD, &folder_of(process), pass) else {
            return Vec::new();
        };
        OWN_PROCESS
            .iter()
            .filter_map(|&name| open_in(folder.as_fd(), name, pass).ok())
            .collect()
    }
}

fn folder_of(process: i32) -> CString {
    CString::new(format!("/proc/{process}")).expect("it holds no NUL")
}

/// Until its `exec` a child is undumpable, and may name entries that it may not read.
fn open_in(folder: BorrowedFd, name: &CStr, pass: Pass) -> io::Result<OwnedFd> {
    let flags = libc::O_PATH | libc::O_CLOEXEC;
    // SAFETY: the kernel reads only the string.
    let opened = unsafe {
        libc::syscall(
            libc::SYS_openat,
            folder.as_raw_fd(),
            name.as_ptr(),
            flags,
            0usize,
            pass.0,
        )
    };
    check(opened)?;
    // SAFETY: the call returned a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(opened as i32) })
}

fn grant_process(ruleset: BorrowedFd, folder: &CStr, pass: Pass) -> io::Result<()> {
    #[repr(C, packed)]
    struct PathBeneathAttribute {
        access: u64,
        parent: i32,
    }
    const PATH_BENEATH: usize = 1;
    let folder = open_in(rustix::fs::CWD, folder, pass)?;
    for name in OWN_PROCESS {
        let Ok(entry) = open_in(folder.as_fd(), name, pass) else {
            continue;
        };
        let access = if name == THREADS {
            AccessFs::ReadDir
        } else {
            AccessFs::ReadFile
        };
        let rule = PathBeneathAttribute {
            access: access as u64,
            parent: entry.as_raw_fd(),
        };
        // SAFETY: the kernel reads one `landlock_path_beneath_attr`, which is this layout.
        check(unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset.as_raw_fd(),
                PATH_BENEATH,
                &rule,
                0usize,
            )
        })?;
    }
    Ok(())
}

fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
