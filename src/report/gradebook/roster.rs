//! What a gradebook says of its students, in terms that all platforms share.

use anyhow::{Result, bail, ensure};
use regex::Regex;

use crate::outcome::Platform;
use crate::sheet::Row;
use crate::text::some_of;

pub struct Roster {
    pub platform: Platform,
    pub grade_column: usize,
    /// For what students read beside their grade.
    pub comment_column: Option<usize>,
    pub students: Vec<Student>,
    /// Whether a column that is known to name groups does name some.
    pub has_groups: bool,
    /// What had to be taken on trust, for the teacher to check.
    pub assumption: Option<String>,
}

#[derive(Default)]
pub struct Student {
    /// An index into the sheet's rows.
    pub row: usize,
    /// As the sheet writes it, such as `Participant 7`.
    pub identifier: String,
    /// The id that the platform also puts in the names of downloaded files.
    pub id: Option<String>,
    /// The name as the sheet has it, then other ways to write it.
    pub names: Vec<String>,
    /// Logins, e-mail addresses and student numbers.
    pub logins: Vec<String>,
    /// The cells that may name the student's group.
    pub groups: Vec<String>,
    pub maximum: f64,
    pub is_late: bool,
}

impl Student {
    pub fn label(&self) -> String {
        match self.names.first() {
            Some(name) if self.identifier.is_empty() => name.clone(),
            Some(name) => format!("{name} ({})", self.identifier),
            None => self.identifier.clone(),
        }
    }
}

/// A header and the rows below it.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub header: &'a Row,
    pub body: &'a [Row],
}

/// A column that holds grades.
pub struct Assignment<'a> {
    pub column: usize,
    /// Without what the platform adds to it.
    pub title: &'a str,
}

/// The columns whose heading matches `heading`, which captures `title`.
pub fn assignments<'a>(header: &'a Row, heading: &Regex) -> Vec<Assignment<'a>> {
    let cells = header.cells.iter().enumerate();
    cells
        .filter_map(|(column, cell)| {
            let title = heading.captures(cell)?.name("title")?.as_str();
            Some(Assignment { column, title })
        })
        .collect()
}

impl Table<'_> {
    /// The column that `wanted` names, in full or by its title, or else the only assignment.
    pub fn choose(&self, assignments: &[Assignment], wanted: Option<&str>) -> Result<usize> {
        if let Some(column) = wanted.and_then(|wanted| self.header.find(wanted)) {
            return Ok(column);
        }
        let is_wanted = |assignment: &&Assignment| {
            wanted.is_none_or(|wanted| {
                assignment.title.to_lowercase() == wanted.trim().to_lowercase()
            })
        };
        let columns: Vec<usize> = assignments
            .iter()
            .filter(is_wanted)
            .map(|assignment| assignment.column)
            .collect();
        match (&columns[..], wanted) {
            (&[column], _) => Ok(column),
            ([], Some(wanted)) => bail!(
                "there is no column `{wanted}`, only {}",
                self.header.cells.join(", ")
            ),
            ([], None) => bail!(
                "say which column to fill with --grade-column: {}",
                self.header.cells.join(", ")
            ),
            _ => {
                let titles: Vec<&str> = columns
                    .iter()
                    .map(|&column| self.header.cell(column))
                    .collect();
                bail!(
                    "say which column to fill with --grade-column: {}",
                    some_of(&titles)
                )
            }
        }
    }

    /// A row that is wider than the header has had its cells shifted, so its grade cell is unknown.
    pub fn ensure_aligned(&self) -> Result<()> {
        for row in self.body {
            let mut surplus = row.cells.iter().skip(self.header.cells.len());
            ensure!(
                surplus.all(String::is_empty),
                "row {} has more cells than the header",
                row.number
            );
        }
        Ok(())
    }
}

/// The cells of these columns that are not empty.
pub fn cells_of(row: &Row, columns: &[usize]) -> Vec<String> {
    columns
        .iter()
        .map(|&column| row.cell(column))
        .filter(|cell| !cell.is_empty())
        .map(str::to_owned)
        .collect()
}

/// A name that is kept in two columns, in the orders that people write it.
pub fn full_names(given: &str, family: &str) -> Vec<String> {
    if given.is_empty() && family.is_empty() {
        return Vec::new();
    }
    vec![
        format!("{given} {family}").trim().to_owned(),
        format!("{family}, {given}"),
    ]
}
