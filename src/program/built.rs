//! What a build gives: a program that can be run, or a log.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::source::BuildPlan;
use super::toolchain::Toolchain;
use crate::cache::Key;

/// What `{program}` is called.
pub const EXECUTABLE: &str = "main.bin";

pub enum Built {
    Ready(Program),
    Failed { log: String },
}

pub struct Program {
    pub toolchain: Arc<Toolchain>,
    pub log: String,
    pub(super) plan: Arc<BuildPlan>,
    pub(super) key: Key,
    pub(super) files: Vec<BuiltFile>,
}

#[derive(Serialize, Deserialize)]
pub struct BuiltFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub content: Vec<u8>,
}

impl From<(String, Vec<u8>)> for BuiltFile {
    fn from((name, content): (String, Vec<u8>)) -> BuiltFile {
        BuiltFile { name, content }
    }
}

impl Program {
    /// The largest segment that a 64-bit ELF executable asks the loader for, in bytes.
    pub(super) fn largest_segment(&self) -> Option<u64> {
        let elf = &self
            .files
            .iter()
            .find(|file| file.name == EXECUTABLE)?
            .content;
        if !elf.starts_with(b"\x7fELF") {
            return None;
        }
        let word = |at: usize| Some(u64::from_le_bytes(*elf.get(at..)?.first_chunk()?));
        let table = word(0x20)? as u32 as usize;
        let entry_size = word(0x36)? as u16 as usize;
        let entries = word(0x38)? as u16 as usize;
        (0..entries)
            .filter_map(|entry| word(table + entry * entry_size + 0x28))
            .max()
    }
}
