//! What the judge and a supervisor say to each other, one packet a message.

use std::collections::BTreeSet;
use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::io::retry_on_intr;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// The name by which a process knows that it is to be a supervisor.
pub const PROCESS_NAME: &str = "mj-supervisor";

/// Threads and processes that one run may have at once, and processes that a contestant may start in
/// all if their time could be lost.
pub const MAX_TASKS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    pub namespaces: bool,
    /// The kernel's Landlock ABI version.
    pub landlock: Option<u32>,
    pub seccomp: bool,
    /// Whether seccomp can hold a call for the supervisor to answer.
    pub listener: bool,
}

impl Layers {
    pub fn names(self) -> BTreeSet<String> {
        let layers = [
            ("namespaces", self.namespaces),
            ("landlock", self.landlock.is_some()),
            ("seccomp", self.seccomp),
            ("listener", self.listener),
            ("limits", true),
        ];
        layers
            .into_iter()
            .filter(|(_, on)| *on)
            .map(|(name, _)| name.to_owned())
            .collect()
    }

    /// What these layers do worse than those of a usual host.
    pub fn shortcomings(self) -> Vec<&'static str> {
        let mut found = Vec::new();
        if self.seccomp && !self.listener {
            found.push(
                "contestants' programs cannot start processes, whose time could not be counted",
            );
            found.push("tmpfile() fails, and sanitizers do not look for leaks");
            if !self.namespaces {
                found.push("a program that guesses an answer file's path can learn its size");
            }
        }
        found
    }
}

/// Who runs in a cell. A cell never changes hands between these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Compiler,
    Contestant,
    Jury,
}

/// The first message. The answer is the cell's folder.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub layers: Layers,
    pub readable: Vec<PathBuf>,
    pub role: Role,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with standard input and output, and with a partner's clock if there is a partner.
    Run(Request),
    Stop,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub command: Vec<String>,
    pub environment: Vec<String>,
    pub limits: Limits,
    /// Sends standard output the way of standard error.
    pub merge_output: bool,
    pub partner: Option<Partner>,
}

/// One of two programs that talk to each other. Waiting while the other works is not idling.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Partner {
    First,
    Second,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub idle: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes in standard output or any one file.
    pub output: u64,
    /// Bytes in all files together.
    pub scratch: u64,
}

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

/// A supervisor's own failure travels as text.
pub type Reply<T> = std::result::Result<T, String>;

pub fn send(socket: impl AsFd, message: &impl Serialize, files: &[BorrowedFd]) -> Result<()> {
    let bytes = postcard::to_stdvec(message)?;
    if files.is_empty() {
        // A supervisor's own filter refuses `sendmsg`.
        retry_on_intr(|| net::send(&socket, &bytes, SendFlags::NOSIGNAL))?;
        return Ok(());
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    ensure!(
        control.push(SendAncillaryMessage::ScmRights(files)),
        "too many files for one message"
    );
    retry_on_intr(|| {
        net::sendmsg(
            &socket,
            &[IoSlice::new(&bytes)],
            &mut control,
            SendFlags::NOSIGNAL,
        )
    })?;
    Ok(())
}

/// Fails when the other side is gone.
pub fn receive<T: DeserializeOwned>(socket: impl AsFd) -> Result<(T, Vec<OwnedFd>)> {
    let (_, length) =
        retry_on_intr(|| net::recv(&socket, &mut [0u8; 0], RecvFlags::PEEK | RecvFlags::TRUNC))?;
    ensure!(length > 0, "the sandbox's supervisor has gone");
    let mut bytes = vec![0; length];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    retry_on_intr(|| {
        net::recvmsg(
            &socket,
            &mut [IoSliceMut::new(&mut bytes)],
            &mut control,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    let files = control.drain().filter_map(|message| {
        if let RecvAncillaryMessage::ScmRights(files) = message {
            Some(files)
        } else {
            None
        }
    });
    Ok((postcard::from_bytes(&bytes)?, files.flatten().collect()))
}
