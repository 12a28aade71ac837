//! All that a program printed in its last run, whatever the verdict.

use std::sync::Mutex;

use crate::program::Measured;
use crate::sandbox::Transcript;

#[derive(Default)]
pub struct Recording {
    last: Mutex<Printed>,
    /// With an interactor.
    pub conversation: Transcript,
}

#[derive(Clone, Default)]
pub struct Printed {
    /// `None` if an interactor had it.
    pub output: Option<Vec<u8>>,
    pub stderr: String,
}

impl Recording {
    pub(super) fn keep(&self, output: Option<&[u8]>, measured: &Measured) {
        *self.last.lock().expect("nothing panics with the lock") = Printed {
            output: output.map(<[u8]>::to_vec),
            stderr: measured.usage.stderr.clone(),
        };
    }

    pub fn printed(&self) -> Printed {
        self.last
            .lock()
            .expect("nothing panics with the lock")
            .clone()
    }
}
