//! How a run ended, and what it used.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why the sandbox ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Idle,
    Memory,
    /// One request for more memory than the host has.
    Allocation,
    Output,
    Scratch,
    Tasks,
    /// A process that the host does not let the supervisor see.
    Hidden,
    Ordered,
}

/// Something that honest programs may ask for, and that the sandbox cannot give.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    Socket,
    SharedMemory,
    SpecialFile,
    /// Only on a host without a listener.
    Process,
    /// Known only by the program's complaint.
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub exit: Exit,
    pub stop: Option<Stop>,
    /// User and system time of everything that the program started.
    pub cpu: Duration,
    pub wall: Duration,
    /// Time in which nothing ran or waited for a core.
    pub idle: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Time in which it only waited for the disk.
    pub disk_wait: Duration,
    /// The most bytes that one process was seen to have mapped.
    pub address_space: u64,
    /// False only if it is known to have asked for no thread and no process.
    pub may_have_started_tasks: bool,
    /// The last thing that it was refused.
    pub refusal: Option<Refusal>,
    /// How often it blocked.
    pub waits: u64,
    /// On the monotonic clock, taken before a partner can see the pipes close.
    pub ended_at: Duration,
    /// The beginning and the end.
    pub stderr: String,
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.exit == Exit::Code(0)
    }
}

/// One run, with what it printed.
pub struct Captured {
    pub usage: Usage,
    /// Empty if the sandbox stopped the run.
    pub stdout: Vec<u8>,
}
