//! A sheet, with the students and the grade column that were found in it.

use std::path::Path;

use anyhow::{Context, Result};

use super::recognise::recognise;
use super::roster::Roster;
use crate::files;
use crate::sheet::Sheet;
use crate::text::Encoding;

pub struct Gradebook {
    pub(super) sheet: Sheet,
    pub(super) roster: Roster,
}

impl Gradebook {
    /// Fails for a sheet that could not be filled rightly.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        encoding: &'static Encoding,
    ) -> Result<Gradebook> {
        Gradebook::parse(&files::read(path)?, encoding, column)
            .with_context(|| path.display().to_string())
    }

    pub(super) fn parse(
        file: &[u8],
        encoding: &'static Encoding,
        column: Option<&str>,
    ) -> Result<Gradebook> {
        let (sheet, roster) = recognise(file, encoding, column)?;
        Ok(Gradebook { sheet, roster })
    }

    /// Whether a file that begins so is a copy of this sheet.
    pub fn is_copied_in(&self, start: &[u8]) -> bool {
        self.sheet.has_first_line_of(start)
    }
}
