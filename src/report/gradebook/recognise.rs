//! Finding a sheet's separator, its header, and the platform that it comes from.

use anyhow::{Result, anyhow, ensure};

use super::roster::{Roster, Table};
use super::{blackboard, brightspace, canvas, moodle};
use crate::sheet::{Row, Sheet};
use crate::text::Encoding;

type Reader = fn(Table, Option<&str>) -> Result<Roster>;

/// `wanted` is the title of the column to fill.
pub fn recognise(
    file: &[u8],
    encoding: &'static Encoding,
    wanted: Option<&str>,
) -> Result<(Sheet, Roster)> {
    let (sheet, header) =
        Sheet::with_header(file, encoding, |row| reader_for(row, wanted).is_some())?
            .ok_or_else(|| unknown_sheet(wanted))?;
    let reader = reader_for(&sheet.rows[header], wanted).expect("that is how it was found");
    let table = Table {
        header: &sheet.rows[header],
        body: &sheet.rows[header + 1..],
    };
    table.ensure_aligned()?;
    let roster = reader(table, wanted)?;
    ensure!(!roster.students.is_empty(), "it lists no students");
    Ok((sheet, roster))
}

/// Moodle comes last, because a translated worksheet is known only by the column that is wanted.
fn reader_for(row: &Row, wanted: Option<&str>) -> Option<Reader> {
    if row.cells.len() < 2 {
        None
    } else if blackboard::is_header(row) {
        Some(blackboard::read)
    } else if brightspace::is_header(row) {
        Some(brightspace::read)
    } else if canvas::is_header(row) {
        Some(canvas::read)
    } else if moodle::is_header(row, wanted) {
        Some(moodle::read)
    } else {
        None
    }
}

fn unknown_sheet(wanted: Option<&str>) -> anyhow::Error {
    let cause = "this is not a sheet from Canvas, Blackboard, Brightspace or an English Moodle";
    match wanted {
        Some(wanted) => anyhow!("{cause}, and there is no column `{wanted}`"),
        None => anyhow!(
            "{cause}; for a translated Moodle worksheet, name its grade column with --grade-column"
        ),
    }
}
