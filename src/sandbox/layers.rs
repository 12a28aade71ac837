//! Which guards are on.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::request::Role;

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

    /// Without the listener, the time of a contestant's processes could not be counted.
    pub fn refuses_processes(self, role: Role) -> bool {
        role == Role::Contestant && self.seccomp && !self.listener
    }

    /// A fork server starts processes, and only the listener can tell its own from a program's.
    pub fn allows_fork_servers(self) -> bool {
        self.seccomp && self.listener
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
