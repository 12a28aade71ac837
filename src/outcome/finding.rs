//! What is said of a problem or of a whole run.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::message::Remark;
use crate::text::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Part of the job could not be done.
    Blocked,
    Fault,
    Warning,
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["error", "error", "warning", "note"][*self as usize])
    }
}

/// Something to say about a problem or the run, not about a contestant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Empty if it is about the whole run.
    pub problem: String,
    pub severity: Severity,
    pub message: Remark,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Finding {
    pub fn new(severity: Severity, problem: &str, message: Remark) -> Finding {
        Finding {
            problem: problem.to_owned(),
            severity,
            place: message.place().cloned(),
            message,
        }
    }

    pub fn warning_of_run(message: Remark) -> Finding {
        Finding::new(Severity::Warning, "", message)
    }
}
