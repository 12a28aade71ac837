//! Plans the work, runs it on rayon, and decides verdicts and scores.

mod prepared;
mod assess;
mod batch;
mod case;
mod contest;
mod diagnose;
mod dialogue;
mod interact;
mod jury;
mod score;
mod shard;
mod verdict;

use std::sync::RwLock;
use std::sync::atomic::AtomicU64;

use serde::{Deserialize, Serialize};

pub use prepared::PreparedProblem;
pub use assess::Assessment;
pub use batch::{Batch, grade, plan};
pub use case::PreparedCase;
pub use contest::TestedProgram;
pub use jury::JuryProgram;
pub use shard::{Shard, merge};

use crate::check::Ruling;
use crate::outcome::{Host, Verdict};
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
    pub progress: Box<dyn Progress>,
    /// Every run shares this, except one that must have the machine to itself.
    machine: RwLock<()>,
    room: AtomicU64,
    /// Tells this run's own cache records from older ones.
    run_id: u64,
}

impl Judge {
    pub fn new(runner: Runner, encoding: &'static Encoding, progress: Box<dyn Progress>) -> Judge {
        Judge {
            runner,
            encoding,
            stops_early: false,
            keeps_sources: false,
            progress,
            machine: RwLock::default(),
            room: HELD_BYTES.into(),
            run_id: fastrand::u64(..),
        }
    }

    /// `work` must not call this again, nor rayon.
    fn sharing<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read();
        work()
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _alone = self.machine.write();
        work()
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

/// All that is known of one submission on one case. This is what the cache keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseRecord {
    pub ruling: Ruling,
    pub cpu_us: u64,
    pub wall_ms: u32,
    pub idle_ms: u32,
    pub memory_kib: u32,
    /// Of the output of a maze problem, for naming mistakes.
    fingerprint: Option<u64>,
    run_id: u64,
}

impl CaseRecord {
    fn of(ruling: Ruling) -> CaseRecord {
        CaseRecord {
            ruling,
            ..CaseRecord::default()
        }
    }

    fn judge_error(error: impl std::fmt::Display) -> CaseRecord {
        CaseRecord::of(Ruling::new(Verdict::Je, format!("{error:#}")))
    }
}
