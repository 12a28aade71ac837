//! Finding a sheet's separator, its header, and the platform that it comes from.

use anyhow::{Result, anyhow, ensure};

use super::roster::{Roster, Table};
use super::sheet::{Row, SEPARATORS, Sheet};
use super::{blackboard, brightspace, canvas, moodle};
use crate::text::Encoding;

type Reader = fn(Table, Option<&str>) -> Result<Roster>;

/// A sheet in which a header was found.
struct Candidate {
    sheet: Sheet,
    header: usize,
    reader: Reader,
}

/// `wanted` is the title of the column to fill.
pub fn recognise(
    file: &[u8],
    encoding: &'static Encoding,
    wanted: Option<&str>,
) -> Result<(Sheet, Roster)> {
    ensure!(!file.trim_ascii().is_empty(), "it is empty");
    ensure!(
        !file.starts_with(b"PK\x03\x04"),
        "it is a workbook or a zip; save it as CSV"
    );
    let Candidate {
        sheet,
        header,
        reader,
    } = best_candidate(file, encoding, wanted)?;
    let table = Table {
        header: &sheet.rows[header],
        body: &sheet.rows[header + 1..],
    };
    table.ensure_aligned()?;
    let roster = reader(table, wanted)?;
    ensure!(!roster.students.is_empty(), "it lists no students");
    Ok((sheet, roster))
}

/// The right separator is the one that splits a known header into the most columns.
fn best_candidate(
    file: &[u8],
    encoding: &'static Encoding,
    wanted: Option<&str>,
) -> Result<Candidate> {
    let mut candidates = Vec::new();
    let mut failure = None;
    for separator in SEPARATORS {
        match Sheet::parse(file, encoding, separator) {
            Ok(sheet) => candidates.extend(find_header(sheet, wanted)),
            Err(error) => failure = Some(error),
        }
    }
    let widest = candidates
        .into_iter()
        .max_by_key(|found| found.sheet.rows[found.header].cells.len());
    widest.ok_or_else(|| failure.unwrap_or_else(|| unknown_sheet(wanted)))
}

fn find_header(sheet: Sheet, wanted: Option<&str>) -> Option<Candidate> {
    for (header, row) in sheet.rows.iter().enumerate() {
        if let Some(reader) = reader_for(row, wanted) {
            return Some(Candidate {
                sheet,
                header,
                reader,
            });
        }
    }
    None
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
