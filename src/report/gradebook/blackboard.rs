//! Blackboard's Grade Center download, whose columns are titled `Lab [Total Pts: 20 Score] |501`.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::roster::{Assignment, Roster, Student, Table, cells_of, full_names};
use crate::outcome::Platform;
use crate::sheet::Row;
use crate::sheet::number;
use crate::text::pattern;

/// The words in the brackets may be translated.
static COLUMN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^ (?<title>.*?) \s* \[ [^\[\]:：]+ [:：] \s*
        (?<up_to>[^\]0-9-]*) (?<maximum>-?[0-9][0-9.,]*)? \s* (?<display>[^\]]*) \] \s* (?:\|\s*[0-9]+)? $",
    )
});
const NOT_POINTS: [&str; 4] = ["letter", "text", "percentage", "complete/incomplete"];

pub fn is_header(row: &Row) -> bool {
    let is_column = |cell: &String| {
        COLUMN.is_match(cell) && (cell.contains('|') || row.find("Username").is_some())
    };
    row.cells.iter().any(is_column)
}

pub fn read(table: Table, wanted: Option<&str>) -> Result<Roster> {
    let header = table.header;
    let assignments = assignments(header);
    let grade_column = table.choose(&assignments, wanted)?;
    let title = header.cell(grade_column);
    let maximum = maximum(title).with_context(|| format!("column `{title}`"))?;
    let columns = Columns::find(header)?;
    let login_columns = [vec![columns.username], header.find_all(&["Student ID"])].concat();
    let student = |row: &Row| {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        Student {
            row: row.number - 1,
            identifier: row.cell(columns.username).to_owned(),
            id: Some(row.cell(columns.username).to_owned()),
            names: full_names(cell(columns.given_name), cell(columns.family_name)),
            logins: cells_of(row, &login_columns),
            groups: Vec::new(),
            is_late: false,
            maximum,
        }
    };
    let students = table
        .body
        .iter()
        .filter(|row| !row.cell(columns.username).is_empty())
        .map(student)
        .collect();
    Ok(Roster {
        platform: Platform::Blackboard,
        grade_column,
        comment_column: None,
        students,
        has_groups: false,
        assumption: None,
    })
}

struct Columns {
    family_name: Option<usize>,
    given_name: Option<usize>,
    username: usize,
}

impl Columns {
    fn find(header: &Row) -> Result<Columns> {
        let (family_name, given_name) = (header.find("Last Name"), header.find("First Name"));
        if let Some(username) = header.find("Username") {
            return Ok(Columns {
                family_name,
                given_name,
                username,
            });
        }
        // A translated sheet begins with the same three columns.
        let is_translated = family_name.is_none()
            && !header
                .cells
                .iter()
                .take(3)
                .any(|cell| COLUMN.is_match(cell));
        ensure!(is_translated, "there is no column `Username`");
        Ok(Columns {
            family_name: Some(0),
            given_name: Some(1),
            username: 2,
        })
    }
}

/// Without the totals, which Blackboard works out and marks as `up to 100`.
fn assignments(header: &Row) -> Vec<Assignment<'_>> {
    let mut assignments = Vec::new();
    for (column, cell) in header.cells.iter().enumerate() {
        let Some(parts) = COLUMN.captures(cell) else {
            continue;
        };
        let is_total = !parts["up_to"].is_empty() && parts.name("maximum").is_some();
        if !is_total {
            assignments.push(Assignment {
                column,
                title: parts.name("title").map_or("", |title| title.as_str()),
            });
        }
    }
    assignments
}

fn maximum(title: &str) -> Result<f64> {
    let Some(parts) = COLUMN.captures(title) else {
        bail!("the maximum grade is missing from its title")
    };
    let Some(maximum) = parts.name("maximum") else {
        bail!("the maximum grade in its title is not a number")
    };
    ensure!(
        parts["up_to"].is_empty(),
        "Blackboard works it out, so it cannot be filled"
    );
    let display = parts["display"].trim();
    ensure!(
        !NOT_POINTS.contains(&display.to_lowercase().as_str()),
        "it uses the scale `{display}`, not points; set its primary display to Score"
    );
    number::grouped_maximum(maximum.as_str())
}
