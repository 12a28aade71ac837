//! What one run of a program is given.

use std::time::Duration;

use crate::sandbox::{Limits, Role};

#[derive(Clone)]
pub struct Invocation<'a> {
    pub role: Role,
    /// `memory` is what the program itself may use; its runtime's needs are added.
    pub limits: Limits,
    pub arguments: Vec<String>,
    /// Placed in the working folder.
    pub files: Vec<(&'a str, &'a [u8])>,
}

impl Invocation<'_> {
    /// For the author's checkers, validators and generators.
    pub fn jury(cpu: Duration) -> Self {
        let limits = Limits {
            cpu,
            uncrowded_cpu: None,
            idle: Duration::from_secs(5),
            memory: 2 << 30,
            output: 1 << 30,
            scratch: 4 << 30,
        };
        Invocation {
            role: Role::Jury,
            limits,
            arguments: Vec::new(),
            files: Vec::new(),
        }
    }
}
