//! A look at a run's processes and files while it is going on.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use walkdir::WalkDir;

use super::protocol::MAX_TASKS;

const MAX_FILES: usize = 2000;

pub struct Process {
    pub pid: i32,
    pub own_cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: u64,
    /// A thread that still has the memory and files; the first one may have ended.
    thread: String,
}

#[derive(Default)]
pub struct Tree {
    pub processes: Vec<Process>,
    /// Counting stops just past the limit.
    pub tasks: usize,
    /// Whether any thread is running, waiting for a core or waiting for the disk.
    pub is_busy: bool,
}

fn children_of(thread: &str) -> Vec<i32> {
    fs::read_to_string(format!("{thread}/children"))
        .unwrap_or_default()
        .split_whitespace()
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

pub fn own_children() -> Vec<i32> {
    children_of("/proc/thread-self")
}

/// The fields of a `stat` file that follow the name, which may hold anything.
struct Stat {
    state: u8,
    numbers: Vec<u64>,
}

impl Stat {
    fn read(folder: &str) -> Option<Stat> {
        let bytes = fs::read(format!("{folder}/stat")).ok()?;
        let rest = str::from_utf8(&bytes[bytes.iter().rposition(|&byte| byte == b')')? + 1..]).ok()?.trim_start();
        let numbers: Vec<u64> = rest.split(' ').take(22).map(|field| field.parse().unwrap_or(0)).collect();
        (numbers.len() == 22).then(|| Stat { state: rest.as_bytes()[0], numbers })
    }

    /// By its number in proc_pid_stat(5).
    fn field(&self, number: usize) -> u64 {
        self.numbers[number - 3]
    }

    fn time(&self, user_field: usize) -> Duration {
        Duration::from_millis(
            (self.field(user_field) + self.field(user_field + 1)) * 1000 / rustix::param::clock_ticks_per_second(),
        )
    }
}

impl Tree {
    /// Everything below the supervisor, which adopts orphans. Parents come before their children,
    /// so a child that is reaped meanwhile is missed, never counted twice.
    pub fn look() -> Tree {
        let (mut tree, mut waiting, mut is_in_disk_wait) = (Tree::default(), own_children(), false);
        while tree.tasks <= MAX_TASKS
            && let Some(pid) = waiting.pop()
        {
            let Some(stat) =
                Stat::read(&format!("/proc/{pid}")).filter(|_| tree.processes.iter().all(|seen| seen.pid != pid))
            else {
                continue;
            };
            let mut process = Process {
                pid,
                own_cpu: stat.time(14),
                children_cpu: stat.time(16),
                resident: 0,
                thread: String::new(),
            };
            for entry in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().take(MAX_TASKS + 1) {
                let thread = entry.path().to_string_lossy().into_owned();
                let Some(stat) = Stat::read(&thread) else { continue };
                tree.tasks += 1;
                tree.is_busy |= stat.state == b'R';
                is_in_disk_wait |= stat.state == b'D';
                waiting.extend(children_of(&thread));
                if process.resident == 0 {
                    (process.resident, process.thread) = (stat.field(24) * rustix::param::page_size() as u64, thread);
                }
            }
            tree.processes.push(process);
        }
        // The parent of a `vfork` child also shows as waiting for the disk, for as long as it likes.
        tree.is_busy |= is_in_disk_wait && tree.processes.len() == 1;
        tree
    }

    /// Resident memory with pages that processes share counted once. Slow for large programs.
    pub fn proportional_memory(&self) -> u64 {
        let share = |process: &Process| {
            let rollup = fs::read_to_string(format!("{}/smaps_rollup", process.thread)).ok()?;
            Some(
                rollup
                    .lines()
                    .find_map(|line| line.strip_prefix("Pss:"))?
                    .trim()
                    .strip_suffix(" kB")?
                    .parse::<u64>()
                    .ok()?
                    * 1024,
            )
        };
        self.processes.iter().map(|process| share(process).unwrap_or(process.resident)).sum()
    }

    /// Bytes in the working folder and in deleted files that are still open. `None` if there are
    /// too many files, or a folder that is closed to the supervisor.
    pub fn scratch_bytes(&self) -> Option<u64> {
        let work = fs::metadata(".").ok()?;
        let (mut named, mut deleted) = (0, std::collections::BTreeMap::new());
        for (count, entry) in WalkDir::new(".").into_iter().enumerate() {
            match entry.and_then(|entry| entry.metadata()) {
                _ if count > MAX_FILES => return None,
                Ok(found) => named += found.len(),
                Err(error)
                    if error.io_error().is_some_and(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied) =>
                {
                    return None;
                }
                Err(_) => {}
            }
        }
        let open_files = self
            .processes
            .iter()
            .flat_map(|process| fs::read_dir(format!("{}/fd", process.thread)))
            .flatten()
            .flatten();
        for found in open_files.filter_map(|entry| fs::metadata(entry.path()).ok()) {
            if found.nlink() == 0 && found.dev() == work.dev() {
                deleted.insert(found.ino(), found.len());
            }
        }
        Some(named + deleted.values().sum::<u64>())
    }
}
