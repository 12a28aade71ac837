//! What a whole run shares.

use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::recording::Recording;
use crate::outcome::Host;
use crate::program::Runner;
use crate::text::Encoding;

/// Case files are read again for each use once this many bytes of them are held.
const HELD_BYTES: u64 = 64 << 20;

/// Hears of cases as they are planned and finished.
pub trait Progress: Sync {
    fn plan(&self, cases: u64);
    fn advance(&self, cases: u64);
}

pub struct Judge {
    pub runner: Runner,
    pub encoding: &'static Encoding,
    /// Skips the rest of a submission's cases after its first failure.
    pub stops_early: bool,
    pub keeps_sources: bool,
    pub explains: bool,
    /// Whether the report gets the text of secret cases.
    pub reveals_cases: bool,
    /// For showing one run in full.
    pub recording: Option<Recording>,
    pub progress: Box<dyn Progress>,
    /// Every run shares this, except one that must have the machine to itself.
    machine: RwLock<()>,
    room: AtomicU64,
    /// Tells this run's own cache records from older ones.
    pub(super) run_id: u64,
}

impl Judge {
    pub fn new(runner: Runner, encoding: &'static Encoding, progress: Box<dyn Progress>) -> Judge {
        Judge {
            runner,
            encoding,
            stops_early: false,
            keeps_sources: false,
            explains: false,
            reveals_cases: false,
            recording: None,
            progress,
            machine: RwLock::default(),
            room: HELD_BYTES.into(),
            run_id: fastrand::u64(..),
        }
    }

    /// `work` must not call this again, nor rayon.
    pub(super) fn sharing<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read();
        work()
    }

    pub(super) fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _alone = self.machine.write();
        work()
    }

    /// Whether this many more bytes of case files may be held in memory.
    pub(super) fn reserve_room(&self, bytes: usize) -> bool {
        let take = |room: u64| room.checked_sub(bytes as u64);
        self.room
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take)
            .is_ok()
    }

    pub fn host(&self) -> Host {
        let (sandbox, toolchains) = self.runner.used();
        Host {
            judge: format!("mazejudge {}", env!("CARGO_PKG_VERSION")),
            sandbox,
            toolchains,
        }
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        self.runner.cache.trim();
    }
}
