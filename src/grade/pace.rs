//! Telling a program that loops for ever from one that is slow.
//!
//! Other work can slow a run without making it wait, so a slow program needs its whole margin on
//! every case to get its second try. An endless loop shows itself by ending at once or not at all.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::sandbox::{Stop, Usage};

/// What one program's runs have shown so far.
#[derive(Default)]
pub struct Pace {
    has_used_up_its_margin: AtomicBool,
    has_ended_slowly: AtomicBool,
}

impl Pace {
    pub fn note(&self, usage: &Usage, limit: Duration) {
        if usage.stop == Some(Stop::Cpu) {
            self.has_used_up_its_margin.store(true, Ordering::Relaxed);
        } else {
            self.note_end(usage.cpu, limit);
        }
    }

    /// For a run that was not stopped for its time.
    pub fn note_end(&self, cpu: Duration, limit: Duration) {
        if cpu > limit / 4 {
            self.has_ended_slowly.store(true, Ordering::Relaxed);
        }
    }

    pub fn is_endless(&self) -> bool {
        self.has_used_up_its_margin.load(Ordering::Relaxed)
            && !self.has_ended_slowly.load(Ordering::Relaxed)
    }
}

#[test]
fn one_slow_end_shows_that_a_program_is_not_endless() {
    let limit = Duration::from_secs(1);
    let pace = Pace::default();
    assert!(!pace.is_endless());
    pace.has_used_up_its_margin.store(true, Ordering::Relaxed);
    pace.note_end(limit / 10, limit);
    assert!(pace.is_endless());
    pace.note_end(limit / 2, limit);
    assert!(!pace.is_endless());
}
