//! A look at a run's processes and files while it is going on.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::fs::{Dir, Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use walkdir::WalkDir;

use super::seccomp::Pass;
use crate::sandbox::request::MAX_TASKS;

const MAX_FILES: usize = 2000;

pub struct Process {
    pub pid: i32,
    pub own_cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    /// The part of its own time that was spent in the kernel, to a tick.
    pub system_cpu: Duration,
    pub resident: u64,
    pub address_space: u64,
    /// A thread that still has the memory and files; the first one may have ended.
    thread: String,
}

#[derive(Default)]
pub struct Tree {
    pub processes: Vec<Process>,
    /// Counting stops just past the limit.
    pub tasks: usize,
    /// Whether any thread is running or waiting for a core.
    pub is_busy: bool,
    pub waits_for_disk: bool,
    /// Whether a process exists that /proc does not show: an undumpable one, under `hidepid`.
    pub has_hidden_process: bool,
}

/// Unlike `fs::read` it makes no `stat` call, which could queue at the broker behind a program's.
fn read(path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(2048);
    fs::File::open(path)
        .ok()?
        .take(u64::MAX)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

/// Their folders in /proc. Like `read`, it makes no `stat` call.
fn threads_of(pid: i32) -> impl Iterator<Item = String> {
    let folder = rustix::fs::open(
        format!("/proc/{pid}/task"),
        OFlags::DIRECTORY | OFlags::CLOEXEC,
        Mode::empty(),
    );
    let entries = folder
        .and_then(Dir::new)
        .into_iter()
        .flatten()
        .map_while(Result::ok);
    let numbers = entries.filter_map(|entry| entry.file_name().to_str().ok()?.parse::<i32>().ok());
    numbers.map(move |thread| format!("/proc/{pid}/task/{thread}"))
}

fn children_of(thread: &str) -> Vec<i32> {
    let list = read(&format!("{thread}/children")).unwrap_or_default();
    String::from_utf8_lossy(&list)
        .split_whitespace()
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

/// The first thread starts every run, and adopts every orphan.
fn own_children() -> Vec<i32> {
    // A keeper's own number is right too: entering a PID namespace moves only its children.
    children_of(&format!("/proc/self/task/{}", std::process::id()))
}

/// Bytes that the thread's process has mapped.
pub fn address_space(thread: i32) -> u64 {
    Stat::read(&format!("/proc/{thread}/task/{thread}")).map_or(0, |stat| stat.field(23))
}

/// Whether the addresses lie in one mapping that has no file behind it.
pub fn is_private_memory(thread: i32, addresses: Range<u64>) -> bool {
    let holds_them = |line: &str| {
        let mut fields = line.split_whitespace();
        let (start, end) = fields.next()?.split_once('-')?;
        let inode = fields.nth(3)?;
        let mapping = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
        Some(inode == "0" && mapping.start <= addresses.start && addresses.end <= mapping.end)
    };
    let maps = read(&format!("/proc/{thread}/maps")).unwrap_or_default();
    String::from_utf8_lossy(&maps)
        .lines()
        .any(|line| holds_them(line) == Some(true))
}

/// Their numbers are safe to use, because only this process can reap them.
pub fn kill_own_children() {
    for child in own_children().into_iter().filter_map(Pid::from_raw) {
        kill_process(child, Signal::KILL).ok();
    }
}

/// To the nanosecond, where `stat` counts only whole ticks.
fn cpu_time(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: each call writes only to the variable that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// A figure in kB from a file such as `status`, in bytes.
fn figure(thread: &str, file: &str, label: &str) -> Option<u64> {
    let text = String::from_utf8_lossy(&read(&format!("{thread}/{file}"))?).into_owned();
    Some(
        text.lines()
            .find_map(|line| line.strip_prefix(label))?
            .trim()
            .strip_suffix(" kB")?
            .parse::<u64>()
            .ok()?
            * 1024,
    )
}

/// The fields of a `stat` file that follow the name, which may hold anything.
struct Stat {
    state: u8,
    numbers: Vec<u64>,
}

impl Stat {
    fn read(folder: &str) -> Option<Stat> {
        let bytes = read(&format!("{folder}/stat"))?;
        let rest = str::from_utf8(&bytes[bytes.iter().rposition(|&byte| byte == b')')? + 1..])
            .ok()?
            .trim_start();
        let numbers: Vec<u64> = rest
            .split(' ')
            .take(22)
            .map(|field| field.parse().unwrap_or(0))
            .collect();
        (numbers.len() == 22).then(|| Stat {
            state: rest.as_bytes()[0],
            numbers,
        })
    }

    /// By its number in proc_pid_stat(5).
    fn field(&self, number: usize) -> u64 {
        self.numbers[number - 3]
    }

    fn time(&self, field: usize) -> Duration {
        Duration::from_millis(self.field(field) * 1000 / rustix::param::clock_ticks_per_second())
    }
}

impl Tree {
    /// Everything below the supervisor, which adopts orphans, but for its fork server. Parents come
    /// before their children, so a child that is reaped meanwhile is missed, never counted twice.
    /// Unless it `may_have_forked`, one busy thread tells all that the others would.
    pub fn look(may_have_forked: bool, fork_server: Option<i32>) -> Tree {
        let mut tree = Tree::default();
        let mut waiting = own_children();
        waiting.retain(|&child| Some(child) != fork_server);
        let mut is_in_disk_wait = false;
        while tree.tasks <= MAX_TASKS
            && let Some(pid) = waiting.pop()
        {
            if tree.processes.iter().any(|seen| seen.pid == pid) {
                continue;
            }
            let Some(stat) = Stat::read(&format!("/proc/{pid}")) else {
                // Its clock can be read for as long as it exists.
                tree.has_hidden_process |= cpu_time(pid).is_some();
                continue;
            };
            let mut process = Process {
                pid,
                own_cpu: cpu_time(pid).unwrap_or(stat.time(14) + stat.time(15)),
                children_cpu: stat.time(16) + stat.time(17),
                system_cpu: stat.time(15),
                resident: 0,
                address_space: stat.field(23),
                thread: String::new(),
            };
            for thread in threads_of(pid).take(MAX_TASKS + 1) {
                let Some(stat) = Stat::read(&thread) else {
                    continue;
                };
                tree.tasks += 1;
                tree.is_busy |= stat.state == b'R';
                is_in_disk_wait |= stat.state == b'D';
                if may_have_forked {
                    waiting.extend(children_of(&thread));
                }
                if process.resident == 0 {
                    process.resident = stat.field(24) * rustix::param::page_size() as u64;
                    process.thread = thread;
                }
                if !may_have_forked && tree.is_busy && process.resident > 0 {
                    break;
                }
            }
            // Page tables are not resident memory, yet reading a sparse mapping makes any amount of them.
            process.resident = process
                .resident
                .max(figure(&process.thread, "status", "VmPTE:").unwrap_or(0));
            tree.processes.push(process);
        }
        // The parent of a `vfork` child also shows as waiting for the disk, for as long as it likes.
        tree.waits_for_disk = is_in_disk_wait && tree.tasks == 1;
        tree
    }

    /// Resident memory with pages that processes share counted once. Slow for large programs.
    pub fn proportional_memory(&self, pass: Pass) -> u64 {
        let mut owners: Vec<&Process> = Vec::new();
        // A `vfork` child shows all its parent's memory as its own. One that has left that memory
        // cannot return to it, so it is safe to compare first and measure afterwards.
        for process in &self.processes {
            if !owners
                .iter()
                .any(|owner| owner.has_the_memory_of(process, pass))
            {
                owners.push(process);
            }
        }
        owners.into_iter().map(Process::proportional_memory).sum()
    }

    /// Bytes in the working folder and in deleted files that are still in use; one that is only
    /// mapped counts as `largest_file`. `None` if there are too many files, or any is out of sight.
    pub fn scratch_bytes(&self, largest_file: u64) -> Option<u64> {
        let work = fs::metadata(".").ok()?;
        if work.mtime() == 0 {
            return Some(0);
        }
        let mut named = 0;
        let mut deleted = BTreeMap::new();
        for (count, entry) in WalkDir::new(".").into_iter().enumerate() {
            match entry.and_then(|entry| entry.metadata()) {
                Ok(found) if count <= MAX_FILES => named += found.len(),
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|cause| cause.kind() == ErrorKind::NotFound) => {}
                _ => return None,
            }
        }
        let folder = std::env::current_dir().ok()?.to_string_lossy().into_owned();
        for process in &self.processes {
            let open_files = match fs::read_dir(format!("{}/fd", process.thread)) {
                Err(error)
                    if error.kind() == ErrorKind::PermissionDenied && process.is_settled() =>
                {
                    return None;
                }
                listed => listed
                    .into_iter()
                    .flatten()
                    .flatten()
                    .filter_map(|entry| fs::metadata(entry.path()).ok()),
            };
            let maps = fs::read(format!("{}/maps", process.thread)).unwrap_or_default();
            for line in String::from_utf8_lossy(&maps)
                .lines()
                .filter(|line| line.ends_with("(deleted)") && line.contains(&folder))
            {
                deleted
                    .entry(line.split_whitespace().nth(4)?.parse().ok()?)
                    .or_insert(largest_file);
            }
            deleted.extend(
                open_files
                    .filter(|found| found.nlink() == 0 && found.dev() == work.dev())
                    .map(|found| (found.ino(), found.len())),
            );
        }
        Some(named + deleted.values().sum::<u64>())
    }
}

impl Process {
    fn thread_id(&self) -> i32 {
        self.thread
            .rsplit('/')
            .next()
            .and_then(|number| number.parse().ok())
            .unwrap_or(self.pid)
    }

    /// False where the host has no `kcmp`.
    fn has_the_memory_of(&self, other: &Process, pass: Pass) -> bool {
        const KCMP_VM: usize = 1;
        // SAFETY: the call takes only numbers.
        unsafe {
            libc::syscall(
                libc::SYS_kcmp,
                self.thread_id(),
                other.thread_id(),
                KCMP_VM,
                0usize,
                pass.0,
            ) == 0
        }
    }

    fn proportional_memory(&self) -> u64 {
        // It may have ended since the look, and then holds nothing.
        let share = figure(&self.thread, "smaps_rollup", "Pss:")
            .or_else(|| figure(&self.thread, "status", "VmRSS:"));
        share.unwrap_or(0) + figure(&self.thread, "status", "VmPTE:").unwrap_or(0)
    }

    /// Neither starting nor ending, when any process is closed to view for a moment.
    fn is_settled(&self) -> bool {
        self.own_cpu > Duration::from_millis(10)
            && Stat::read(&self.thread).is_some_and(|stat| stat.field(24) > 0)
    }
}
