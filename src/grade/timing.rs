//! How long a program may run on a case.

use crate::problem::TimeLimit;

/// DOMjudge's default, for when there is nothing to derive a limit from.
pub const LAST_RESORT_SECONDS: f64 = 10.0;
const AMPLE_SECONDS: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    /// Each case has the limit that it states.
    Stated,
    /// The same, and a case that states none has this many seconds.
    Derived(f64),
    /// For the author's solutions, when they are measured or asked for answers.
    Ample,
}

impl Timing {
    /// Before the language's factor.
    pub fn seconds(self, limit: TimeLimit) -> f64 {
        self.known_seconds(limit).unwrap_or(LAST_RESORT_SECONDS)
    }

    /// `None` if the limit must be derived and has not been.
    pub fn known_seconds(self, limit: TimeLimit) -> Option<f64> {
        match (self, limit) {
            (Timing::Ample, _) => Some(AMPLE_SECONDS),
            (_, TimeLimit::Seconds(seconds)) | (Timing::Derived(seconds), _) => Some(seconds),
            (Timing::Stated, TimeLimit::Derived { .. }) => None,
        }
    }
}
