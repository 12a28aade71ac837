//! Ways in which the host, not the program, can make a run fail.

use std::path::Path;

use anyhow::{Result, ensure};
use rustix::process::{Resource, getrlimit};

use super::protocol::{Exit, Limits, Usage};

pub fn total_memory() -> u64 {
    let host = rustix::system::sysinfo();
    (host.totalram + host.totalswap) * u64::from(host.mem_unit)
}

/// How many processes the kernel has killed for lack of memory since it started.
pub fn memory_kills() -> u64 {
    let counters = std::fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}

/// Fails if a run that ended badly did so on a full disk, or at a limit that the judge itself was
/// started with and cannot raise.
pub fn ensure_blameless(usage: &Usage, limits: &Limits, folder: &Path) -> Result<()> {
    let is_full = rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_bavail * disk.f_frsize < 16 << 20);
    ensure!(
        !is_full || usage.stop.is_some(),
        "the disk that holds {} is full (see TMPDIR)",
        std::env::temp_dir().display()
    );
    let is_near = |used: u64, ceiling: u64| used >= ceiling / 10 * 9;
    for (resource, flag, needed) in [
        (Resource::Stack, 's', limits.memory),
        (Resource::Fsize, 'f', limits.output),
        (Resource::Cpu, 't', limits.cpu.as_secs() + 1),
        (Resource::As, 'v', limits.memory * 2),
        (Resource::Data, 'd', limits.memory * 2),
    ] {
        let Some(ceiling) = getrlimit(resource).maximum.filter(|ceiling| *ceiling < needed) else { continue };
        let was_reached = match resource {
            Resource::Stack => usage.exit == Exit::Signal(libc::SIGSEGV) && is_near(usage.memory, ceiling),
            Resource::Fsize => usage.exit == Exit::Signal(libc::SIGXFSZ) || usage.stderr.contains("File too large"),
            Resource::Cpu => usage.stop.is_none() && is_near(usage.cpu.as_millis() as u64, ceiling * 1000),
            _ => usage.stop.is_none(),
        };
        ensure!(
            !was_reached,
            "the judge was started with a hard limit (`ulimit -H{flag}`) below what this run may use; raise it"
        );
    }
    Ok(())
}
