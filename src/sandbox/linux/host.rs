//! Ways in which the host, not the program, can make a run fail.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, ensure};
use rustix::fs::StatVfs;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sandbox::request::{Limits, MAX_TASKS};
use crate::sandbox::usage::{Exit, Usage};

/// How many files a program may have open.
pub(super) const OPEN_FILES: u64 = 256;

/// What glibc maps for a moment to give a thread its own heap.
const THREAD_HEAP: u64 = 128 << 20;

pub fn total_memory() -> u64 {
    let host = rustix::system::sysinfo();
    (host.totalram + host.totalswap) * u64::from(host.mem_unit)
}

/// Watches the kernel's out-of-memory killer.
pub struct MemoryKills {
    at_start: u64,
}

impl MemoryKills {
    pub fn from_now() -> MemoryKills {
        MemoryKills {
            at_start: memory_kills(),
        }
    }

    pub fn ensure_none(&self) -> Result<()> {
        ensure!(
            memory_kills() <= self.at_start,
            "the host ran out of memory and killed it; use fewer jobs (-j)"
        );
        Ok(())
    }
}

/// Whether a run was killed though it kept to its limits.
pub fn was_killed_from_outside(usage: &Usage, limits: &Limits) -> bool {
    usage.stop.is_none()
        && usage.exit == Exit::Signal(libc::SIGKILL)
        && usage.memory <= limits.memory
}

/// How many processes the kernel has killed for lack of memory since it started.
fn memory_kills() -> u64 {
    let counters = std::fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counters
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
        .unwrap_or(0)
}

/// Fails if a run that ended badly did so on a full disk, or at a limit that the judge itself was
/// started with and cannot raise.
pub fn ensure_blameless(usage: &Usage, limits: &Limits, folder: &Path) -> Result<()> {
    let is_full = rustix::fs::statvfs(folder).is_ok_and(|disk| is_full(&disk));
    ensure!(
        !is_full || usage.stop.is_some(),
        "the disk that holds {} is full (see TMPDIR)",
        std::env::temp_dir().display()
    );
    for ulimit in Ulimit::ALL {
        if let Some(ceiling) = ulimit.ceiling() {
            ensure!(
                !ulimit.may_have_ended(usage, limits, ceiling),
                "{}",
                ulimit.complaint()
            );
        }
    }
    Ok(())
}

/// A file system without a size, such as ramfs, reports no free blocks however empty it is.
fn is_full(disk: &StatVfs) -> bool {
    disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 16 << 20
}

/// Writing past `ulimit -f` would kill the judge, and a program's output stops there.
pub fn ensure_file_fits(bytes: u64) -> Result<()> {
    let limit = getrlimit(Resource::Fsize).current;
    ensure!(
        limit.is_none_or(|limit| bytes < limit),
        "a file is too large for the judge's `ulimit -f`; raise it"
    );
    Ok(())
}

/// The hard limits that a run could meet. What was judged under them holds only under them.
pub fn tight_limits() -> Vec<String> {
    let describe = |ulimit: Ulimit| {
        let ceiling = ulimit.ceiling()?;
        (ceiling < ulimit.ample()).then(|| format!("-{} {ceiling}", ulimit.flag()))
    };
    Ulimit::ALL.into_iter().filter_map(describe).collect()
}

/// Whether a program complains that it was not given memory, a thread or a descriptor.
pub fn tells_of_shortage(stderr: &str) -> bool {
    const SIGNS: [&str; 11] = [
        "allocate",
        "allocation",
        "bad_alloc",
        "memoryerror",
        "out of memory",
        "could not reserve",
        "failed to reserve",
        "failed to map",
        "temporarily unavailable",
        "start new thread",
        "too many open files",
    ];
    let stderr = stderr.to_ascii_lowercase();
    SIGNS.iter().any(|sign| stderr.contains(sign))
}

/// A soft limit is only a default, which a supervisor need not keep.
pub(super) fn raise_soft_limits() -> Result<()> {
    for ulimit in Ulimit::ALL
        .into_iter()
        .filter(|ulimit| *ulimit != Ulimit::Stack)
    {
        setrlimit(
            ulimit.resource(),
            Rlimit {
                current: ulimit.ceiling(),
                maximum: ulimit.ceiling(),
            },
        )?;
    }
    Ok(())
}

/// False where Yama keeps even a parent out of a process's memory.
pub(super) fn lets_parents_read_memory() -> bool {
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    !matches!(scope.trim(), "2" | "3")
}

/// Well beyond the memory limit, so that resident memory is what ends a deep recursion or a huge
/// local array. Each thread reserves as much, so it must stay within what the host will grant.
pub(super) fn stack_size(memory: u64) -> u64 {
    let has_room = [Resource::As, Resource::Data]
        .iter()
        .all(|&resource| getrlimit(resource).maximum.is_none());
    let least = memory + (64 << 20);
    if has_room {
        least.max((total_memory() / 4).min(4 << 30))
    } else {
        least
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ulimit {
    Stack,
    FileSize,
    Cpu,
    AddressSpace,
    Data,
    OpenFiles,
    Tasks,
}

impl Ulimit {
    const ALL: [Ulimit; 7] = [
        Self::Stack,
        Self::FileSize,
        Self::Cpu,
        Self::AddressSpace,
        Self::Data,
        Self::OpenFiles,
        Self::Tasks,
    ];

    fn resource(self) -> Resource {
        match self {
            Self::Stack => Resource::Stack,
            Self::FileSize => Resource::Fsize,
            Self::Cpu => Resource::Cpu,
            Self::AddressSpace => Resource::As,
            Self::Data => Resource::Data,
            Self::OpenFiles => Resource::Nofile,
            Self::Tasks => Resource::Nproc,
        }
    }

    fn flag(self) -> char {
        match self {
            Self::Stack => 's',
            Self::FileSize => 'f',
            Self::Cpu => 't',
            Self::AddressSpace => 'v',
            Self::Data => 'd',
            Self::OpenFiles => 'n',
            Self::Tasks => 'u',
        }
    }

    fn ceiling(self) -> Option<u64> {
        getrlimit(self.resource()).maximum
    }

    /// From here up it is as good as none. Every host limits files and tasks.
    fn ample(self) -> u64 {
        match self {
            Self::OpenFiles => OPEN_FILES,
            Self::Tasks => 16 * MAX_TASKS as u64,
            _ => u64::MAX,
        }
    }

    fn complaint(self) -> String {
        format!(
            "the judge was started with a hard limit (`ulimit -H{}`) below what this run may use; raise it",
            self.flag()
        )
    }

    fn may_have_ended(self, usage: &Usage, limits: &Limits, ceiling: u64) -> bool {
        let is_near = |used: u64, ceiling: u64| used >= ceiling / 10 * 9;
        let ended_by_itself = usage.stop.is_none();
        match self {
            Self::Stack => {
                ceiling < limits.memory
                    && usage.exit == Exit::Signal(libc::SIGSEGV)
                    && is_near(usage.memory, ceiling)
            }
            Self::FileSize => {
                ceiling < limits.output
                    && (usage.exit == Exit::Signal(libc::SIGXFSZ)
                        || usage.stderr.contains("File too large"))
            }
            Self::Cpu => {
                ceiling <= limits.cpu.as_secs()
                    && ended_by_itself
                    && is_near(usage.cpu.as_millis() as u64, ceiling * 1000)
            }
            Self::AddressSpace | Self::Data => {
                let with_one_more_thread =
                    usage.address_space + stack_size(limits.memory) + THREAD_HEAP;
                let lacks_room = ceiling < with_one_more_thread.max(limits.memory * 2);
                ended_by_itself && (lacks_room || tells_of_shortage(&usage.stderr))
            }
            Self::OpenFiles => ended_by_itself && ceiling < OPEN_FILES,
            Self::Tasks => {
                ended_by_itself && usage.may_have_started_tasks && lacks_room_for_tasks(ceiling)
            }
        }
    }
}

/// The limit counts all of a user's threads, and does not bind root.
fn lacks_room_for_tasks(ceiling: u64) -> bool {
    let user = rustix::process::getuid();
    let room = ceiling.saturating_sub(2 * MAX_TASKS as u64);
    !user.is_root()
        && u64::from(rustix::system::sysinfo().procs) > room
        && threads_of(user.as_raw()) > room
}

fn threads_of(user: u32) -> u64 {
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let task_folders = processes.filter_map(|process| process.path().join("task").metadata().ok());
    // The folder has a link for each thread, besides the two that every folder has.
    task_folders
        .filter(|folder| folder.uid() == user)
        .map(|folder| folder.nlink().saturating_sub(2))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_a_size_is_not_full() {
        let mut disk = rustix::fs::statvfs("/").unwrap();
        disk.f_bavail = 0;
        disk.f_blocks = 0;
        assert!(!is_full(&disk));
        disk.f_blocks = 1;
        assert!(is_full(&disk));
    }
}
