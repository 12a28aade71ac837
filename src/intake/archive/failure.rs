//! Why an archive could not be opened.

use std::io;

use crate::intake::reason::Reason;

pub enum Failure {
    /// The archive's fault.
    Refused(Reason),
    /// The host's: the temporary file could not be written.
    Host(io::Error),
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Failure {
        Failure::Refused(reason)
    }
}
