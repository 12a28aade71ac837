//! Filling in the sheet that a teacher downloaded from a course platform.
//!
//! `sheet` reads the file, `recognise` has the right platform's module make a `roster` of it,
//! `matching` finds each contestant there, and `fill` decides what each grade cell gets.

mod blackboard;
mod brightspace;
mod canvas;
mod fill;
mod matching;
mod moodle;
mod number;
mod recognise;
mod roster;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result};

use super::Coverage;
use crate::files;
use crate::outcome::Report;
use crate::text::Encoding;
pub use fill::OldGrades;

pub struct Gradebook {
    sheet: sheet::Sheet,
    roster: roster::Roster,
}

pub struct Filled {
    pub file: Vec<u8>,
    /// What the teacher must look into.
    pub remarks: Vec<String>,
}

impl Gradebook {
    /// Fails for a sheet that could not be filled rightly.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        encoding: &'static Encoding,
    ) -> Result<Gradebook> {
        recognise::gradebook(&files::read(path)?, encoding, column)
            .with_context(|| path.display().to_string())
    }

    /// A copy of the sheet with each total scaled to its maximum.
    pub fn fill(&self, report: &Report, coverage: Coverage, old_grades: OldGrades) -> Filled {
        fill::fill(self, report, coverage, old_grades)
    }

    /// Whether a file that begins so is a copy of this sheet.
    pub fn is_copied_in(&self, start: &[u8]) -> bool {
        self.sheet.has_first_line_of(start)
    }
}
