//! All that is known of one submission on one case. This is what the cache keeps.

use serde::{Deserialize, Serialize};

use super::causes::signs::Signs;
use crate::check::Ruling;
use crate::message::Message;
use crate::outcome::Verdict;
use crate::program::Measured;

/// The default is that of a skipped case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseRecord {
    pub ruling: Ruling,
    pub cost: Cost,
    /// Of the output of a maze problem, for naming mistakes.
    pub fingerprint: Option<u64>,
    pub signs: Signs,
    /// Of the run that cached it, or 0.
    pub run_id: u64,
    /// Whether it could come out otherwise next time. It is then not cached.
    #[serde(skip)]
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    pub cpu_us: u64,
    pub wall_ms: u32,
    pub idle_ms: u32,
    pub memory_kib: u32,
}

impl CaseRecord {
    pub fn of(ruling: Ruling) -> CaseRecord {
        CaseRecord {
            ruling,
            ..CaseRecord::default()
        }
    }

    pub fn judge_error(error: anyhow::Error) -> CaseRecord {
        CaseRecord::of(Ruling::new(
            Verdict::Je,
            Message::verbatim(format!("{error:#}")),
        ))
    }
}

impl Cost {
    /// A case of several passes costs the most that any of them did.
    pub fn with_pass(self, measured: &Measured) -> Cost {
        let usage = &measured.usage;
        Cost {
            cpu_us: self.cpu_us.max(usage.cpu.as_micros() as u64),
            wall_ms: self.wall_ms.max(usage.wall.as_millis() as u32),
            idle_ms: self.idle_ms.max(usage.idle.as_millis() as u32),
            memory_kib: self.memory_kib.max((measured.memory >> 10) as u32),
        }
    }
}
