//! What the looks at one run add up to.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::seccomp::Pass;
use super::tree::Tree;

const PAGING_GRACE: Duration = Duration::from_secs(8);
/// A program that has not grown in this much of its time is no longer paging in.
const GROWTH_WINDOW: Duration = Duration::from_millis(200);
/// The kernel splits user from system time by sampling, and reports each in whole ticks.
const TICK_ERROR: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Seen {
    pub cpu: Duration,
    pub memory: u64,
    pub address_space: u64,
    pub asleep: Duration,
    pub disk_wait: Duration,
    pub hidden: Duration,
    busy: Duration,
    /// Kept for processes that end without anyone collecting their time.
    cpu_by_process: FxHashMap<i32, Duration>,
    cpu_at_last_growth: Duration,
    last_shared: SharedMemory,
}

/// What several processes held together at one look.
#[derive(Default)]
struct SharedMemory {
    bytes: u64,
    by_process: FxHashMap<i32, u64>,
}

impl Seen {
    pub fn add_cpu(&mut self, tree: &Tree) {
        let mut living = Duration::ZERO;
        for process in &tree.processes {
            self.cpu_by_process.insert(process.pid, process.own_cpu);
            living += process.own_cpu + process.children_cpu;
        }
        let ever_seen = self.cpu_by_process.values().sum();
        self.cpu = self.cpu.max(living).max(ever_seen);
    }

    pub fn add_memory(&mut self, tree: &Tree, limit: u64, pass: Pass) {
        let mut peak = self.memory_together(tree, limit, pass);
        for process in &tree.processes {
            peak = peak.max(process.resident);
            self.address_space = self.address_space.max(process.address_space);
        }
        if peak > self.memory + (1 << 20) {
            self.cpu_at_last_growth = self.cpu;
        }
        self.memory = self.memory.max(peak);
    }

    /// The memory of all the processes, if it could be over the limit.
    fn memory_together(&mut self, tree: &Tree, limit: u64, pass: Pass) -> u64 {
        let by_process: FxHashMap<i32, u64> = tree
            .processes
            .iter()
            .map(|process| (process.pid, process.resident))
            .collect();
        let may_be_over = by_process.len() > 1 && by_process.values().sum::<u64>() > limit;
        let bytes = if may_be_over {
            tree.proportional_memory(pass)
        } else {
            0
        };
        // Processes are measured one after another, and without `kcmp` a `vfork` child doubles its
        // parent. So only what two looks in a row found, in processes that both saw, counts.
        let last = &self.last_shared;
        let in_both: u64 = by_process
            .iter()
            .filter_map(|(pid, now)| Some(*now.min(last.by_process.get(pid)?)))
            .sum();
        let lasting = bytes.min(last.bytes).min(in_both);
        self.last_shared = SharedMemory { bytes, by_process };
        lasting
    }

    pub fn add_time(&mut self, tree: &Tree, interval: Duration) {
        if tree.has_hidden_process {
            self.hidden += interval;
        }
        if tree.is_busy {
            self.busy += interval;
        } else if tree.waits_for_disk {
            self.disk_wait += interval;
        } else {
            self.asleep += interval;
        }
    }

    /// Extra CPU time. On a host that is slow to hand out pages, a memory hog would otherwise run
    /// out of time first.
    pub fn paging_grace(&self, tree: &Tree) -> Duration {
        let system_cpu: Duration = tree
            .processes
            .iter()
            .map(|process| process.system_cpu)
            .sum();
        let is_mostly_in_kernel = system_cpu + TICK_ERROR > self.cpu / 2;
        let is_growing = self.cpu < self.cpu_at_last_growth + GROWTH_WINDOW;
        if is_mostly_in_kernel && is_growing {
            PAGING_GRACE
        } else {
            Duration::ZERO
        }
    }

    /// How long a partner may have waited for this run without idling. Waiting for a core is
    /// always excused, and work up to a point: a flood must end.
    pub fn excused_wait(&self, most_work: Duration) -> Duration {
        self.wait_for_core() + self.disk_wait + self.cpu.min(most_work)
    }

    /// Whether other work has been taking turns with it.
    pub fn is_crowded(&self) -> bool {
        self.wait_for_core() > self.cpu / 8
    }

    fn wait_for_core(&self) -> Duration {
        self.busy.saturating_sub(self.cpu)
    }
}
