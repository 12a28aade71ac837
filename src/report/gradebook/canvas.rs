//! Canvas's gradebook export.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::roster::{Roster, Student, Table, assignments, cells_of, full_names};
use crate::outcome::Platform;
use crate::sheet::Row;
use crate::sheet::number;
use crate::text::pattern;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)^(?<title>.*) \([0-9]+\)$"));
const LOGINS: [&str; 4] = ["ID", "SIS User ID", "SIS Login ID", "Integration ID"];

pub fn is_header(row: &Row) -> bool {
    row.find("ID").is_some() && row.find("Section").is_some()
}

pub fn read(table: Table, wanted: Option<&str>) -> Result<Roster> {
    let id_column = table.header.find("ID").context("there is no column `ID`")?;
    let name_column = table.header.find("Student").unwrap_or(0);
    let login_columns = table.header.find_all(&LOGINS);
    let grade_column = table.choose(&assignments(table.header, &ASSIGNMENT), wanted)?;
    let maximum = maximum(table, id_column, grade_column)
        .with_context(|| format!("column `{}`", table.header.cell(grade_column)))?;
    let student = |row: &Row| Student {
        row: row.number - 1,
        identifier: row.cell(id_column).to_owned(),
        id: Some(row.cell(id_column).to_owned()),
        names: names(row.cell(name_column)),
        logins: cells_of(row, &login_columns),
        groups: Vec::new(),
        is_late: false,
        maximum,
    };
    let students = table
        .body
        .iter()
        .filter(|row| !row.cell(id_column).is_empty())
        .map(student)
        .collect();
    Ok(Roster {
        platform: Platform::Canvas,
        grade_column,
        comment_column: None,
        students,
        has_groups: false,
        assumption: None,
    })
}

fn maximum(table: Table, id_column: usize, column: usize) -> Result<f64> {
    let titled = table
        .body
        .iter()
        .find(|row| row.find("Points Possible").is_some());
    // Under a translated title, it is still the only row above the students that holds numbers.
    let mut above_students = table
        .body
        .iter()
        .take_while(|row| row.cell(id_column).is_empty());
    let maxima =
        titled.or_else(|| above_students.find(|row| number::parse(row.cell(column)).is_some()));
    let cell = maxima
        .context("the maximum grade is missing, as there is no row `Points Possible`")?
        .cell(column);
    ensure!(
        !cell.eq_ignore_ascii_case("(read only)"),
        "Canvas works it out, so it cannot be filled"
    );
    number::grouped_maximum(cell)
}

/// Canvas writes `Lee, Ann`.
fn names(cell: &str) -> Vec<String> {
    let mut names = vec![cell.to_owned()];
    if let Some((family, given)) = cell.split_once(',') {
        names.extend(full_names(given.trim(), family.trim()));
    }
    names
}
