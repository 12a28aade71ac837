//! Reading a sheet of adjustments.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::sheet::{Row, Sheet, number};
use crate::text::{Diagnostic, Encoding, nearest};

/// `note` is for the teacher's own eyes.
const COLUMNS: [&str; 8] = [
    "student", "problem", "score", "add", "file", "comment", "late", "note",
];

pub struct AdjustmentRow {
    /// The file and the row, for errors.
    pub origin: String,
    pub student: String,
    pub problem: Option<String>,
    pub score: Option<f64>,
    pub add: f64,
    pub file: Option<String>,
    pub comment: Option<String>,
    pub lateness: Option<Lateness>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lateness {
    Late,
    Excused,
}

pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Vec<AdjustmentRow>> {
    let name = path.display().to_string();
    let is_header = |row: &Row| row.cells.len() > 1 && row.find("student").is_some();
    let found = Sheet::with_header(&files::read(path)?, encoding, is_header).and_then(|found| {
        found.context("no row has the column `student` and another, such as student,problem,score")
    });
    let (sheet, header) = found.with_context(|| name.clone())?;
    let in_row =
        |row: &Row, error: anyhow::Error| Diagnostic::at(&name, row.number, format!("{error:#}"));
    let (header, body) = (&sheet.rows[header], &sheet.rows[header + 1..]);
    check_titles(header).map_err(|error| in_row(header, error))?;
    let mut rows = Vec::new();
    for row in body
        .iter()
        .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
    {
        let origin = format!("{name}:{}", row.number);
        rows.push(parse(header, row, origin).map_err(|error| in_row(row, error))?);
    }
    Ok(rows)
}

/// A column that is passed over would be a change of grade that is silently lost.
fn check_titles(header: &Row) -> Result<()> {
    for (column, title) in header
        .cells
        .iter()
        .enumerate()
        .filter(|(_, title)| !title.is_empty())
    {
        let lower = title.to_lowercase();
        if !COLUMNS.contains(&lower.as_str()) {
            let hint = nearest(&lower, COLUMNS).map(|known| format!("did you mean `{known}`? "));
            bail!(
                "the column `{title}` is not known; {}The columns are {}",
                hint.unwrap_or_default(),
                COLUMNS.join(", ")
            );
        }
        ensure!(
            header.find(title) == Some(column),
            "there are two columns `{title}`"
        );
    }
    Ok(())
}

fn parse(header: &Row, row: &Row, origin: String) -> Result<AdjustmentRow> {
    let mut cells = row.cells.iter().enumerate();
    if let Some((_, stray)) =
        cells.find(|(column, cell)| !cell.is_empty() && header.cell(*column).is_empty())
    {
        bail!("`{stray}` is in no column; put quotes around a cell that holds the separator");
    }
    let text = |title: &str| {
        Some(row.cell(header.find(title)?).to_owned()).filter(|cell| !cell.is_empty())
    };
    let points = |title: &str| text(title).map(|cell| number::typed(&cell)).transpose();
    Ok(AdjustmentRow {
        origin,
        student: text("student").context("the row names no student")?,
        problem: text("problem"),
        score: points("score")?,
        add: points("add")?.unwrap_or(0.0),
        file: text("file"),
        comment: text("comment"),
        lateness: text("late")
            .map(|cell| lateness(&cell))
            .transpose()?
            .flatten(),
    })
}

fn lateness(cell: &str) -> Result<Option<Lateness>> {
    match cell.to_lowercase().as_str() {
        "yes" | "late" | "true" => Ok(Some(Lateness::Late)),
        "excused" => Ok(Some(Lateness::Excused)),
        // As an unticked box saves it.
        "no" | "false" => Ok(None),
        _ => bail!("`late` is `yes` or `excused`, not `{cell}`"),
    }
}
