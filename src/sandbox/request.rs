//! What to run, and within which limits.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Threads and processes that one run may have at once, and processes that a contestant may start in
/// all if their time could be lost.
pub const MAX_TASKS: usize = 256;

/// Who runs in a sandbox, which never changes hands between these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Compiler,
    Contestant,
    Jury,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub command: Vec<String>,
    pub environment: Vec<String>,
    pub limits: Limits,
    /// Sends standard output the way of standard error.
    pub merge_output: bool,
    pub start: Start,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Start {
    Fresh,
    /// By the sandbox's fork server, or afresh if that has gone.
    Forked {
        /// Bytes that a fresh process would have resident and a forked one has not.
        uncounted_memory: u64,
    },
}

/// How to start a fork server, whose every child runs the request's command.
pub struct ForkServerSetup {
    pub request: Request,
    /// A name and its content, which lie in the working folder while the server starts.
    pub file: (&'static str, &'static [u8]),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Takes the place of `cpu` for a run that has hardly had to wait for a core.
    pub uncrowded_cpu: Option<Duration>,
    pub idle: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes in standard output or any one file.
    pub output: u64,
    /// Bytes in all files together.
    pub scratch: u64,
}
