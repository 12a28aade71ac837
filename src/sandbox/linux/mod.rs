//! The sandbox on Linux.
//!
//! A sandbox is a folder and a small long-lived supervisor process, confined once. Each run then
//! costs one `vfork` and one `exec`, or one fork of an interpreter that has already started.

mod bpf;
mod broker;
mod clone;
mod confinement;
mod file_calls;
mod folder;
mod fork_server;
pub mod host;
mod landlock;
mod listener;
mod memory_file;
mod namespaces;
mod pair;
mod privileged;
pub mod probe;
mod protocol;
mod sandbox;
mod seccomp;
mod seen;
mod spawn;
mod stderr;
mod supervisor;
mod tree;
mod view;
mod watch;

pub use pair::{PairSide, run_pair};
pub use sandbox::Sandbox;
pub use supervisor::serve_if_asked;
