//! Moodle's grading worksheet. Its titles follow the teacher's language, but its order is fixed:
//! identifier, name, further identities, status, group, grade, maximum.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::roster::{Roster, Student, Table, cells_of};
use crate::outcome::Platform;
use crate::sheet::Row;
use crate::sheet::number;
use crate::text::pattern;

/// `Participant 7`, `Teilnehmer/in7` or `参与者7`, but not a login such as `s7`.
static PARTICIPANT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[^0-9]{5,}|[^0-9]*[^\x00-\x7f] ?)[0-9]+$"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+$"));
/// `Submitted for grading - 2 days 3 hours late`
static LATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)[0-9] [a-z]+ late( |$)"));
const NAMES: [&str; 3] = ["Full name", "Name", "Student"];
const LOGINS: [&str; 5] = ["Email address", "Email", "Username", "Login", "ID number"];

pub fn is_header(row: &Row, wanted: Option<&str>) -> bool {
    let titles = row.cells.iter().filter(|cell| !cell.is_empty()).count();
    let has_grades = row
        .find("Grade")
        .or(wanted.and_then(|wanted| row.find(wanted)))
        .is_some();
    titles > 1 && (has_grades || row.find("Identifier").is_some())
}

pub fn read(table: Table, wanted: Option<&str>) -> Result<Roster> {
    let grade_column = table.choose(&[], wanted.or(table.header.find("Grade").map(|_| "Grade")))?;
    ensure!(
        table.header.find("Scale").is_none(),
        "the assignment is graded on a scale; grade it in points"
    );
    let columns = match table.header.find("Maximum Grade") {
        Some(maximum) => Columns::by_title(table, maximum)?,
        None => Columns::by_position(table, grade_column)?,
    };
    let rows = table.body.iter().filter(|row| columns.is_student(row));
    let students: Vec<Student> = rows
        .map(|row| columns.student(row))
        .collect::<Result<_>>()?;
    let mut assumption = None;
    if columns.is_translated {
        let title = table.header.cell(columns.maximum);
        ensure!(
            students
                .iter()
                .all(|student| student.maximum == students[0].maximum),
            "the maximum grade is missing: column `{title}` differs from row to row"
        );
        assumption = Some(format!("column `{title}` was taken for the maximum grade"));
    }
    let has_groups =
        !columns.is_translated && students.iter().any(|student| !student.groups.is_empty());
    Ok(Roster {
        platform: Platform::Moodle,
        grade_column,
        comment_column: table.header.find("Feedback comments"),
        students,
        has_groups,
        assumption,
    })
}

struct Columns {
    identifier: Option<usize>,
    names: Vec<usize>,
    logins: Vec<usize>,
    groups: Vec<usize>,
    status: Option<usize>,
    maximum: usize,
    is_translated: bool,
}

impl Columns {
    fn by_title(table: Table, maximum: usize) -> Result<Columns> {
        let header = table.header;
        let columns = Columns {
            identifier: header.find("Identifier"),
            names: header.find_all(&NAMES),
            logins: header.find_all(&LOGINS),
            groups: header.find_all(&["Group"]),
            status: header.find("Status"),
            maximum,
            is_translated: false,
        };
        ensure!(
            columns.identifier.is_some() || !columns.names.is_empty() || !columns.logins.is_empty(),
            "no column identifies the students; there is no `Identifier`, `Full name` or `Username`"
        );
        Ok(columns)
    }

    fn by_position(table: Table, grade: usize) -> Result<Columns> {
        let is_english = table.header.find("Grade").is_some();
        let has_next_column = !table.header.cell(grade + 1).is_empty();
        let identifier = match (0..grade).find(|&column| holds_participants(table, column)) {
            Some(identifier) if has_next_column && !is_english => identifier,
            _ => bail!("the maximum grade is missing, as there is no column `Maximum Grade`"),
        };
        // Which of these holds what cannot be told, but none holds a grade.
        let details: Vec<usize> = (identifier + 1..grade).collect();
        Ok(Columns {
            identifier: Some(identifier),
            names: details.iter().copied().take(1).collect(),
            logins: details.iter().copied().skip(1).collect(),
            groups: details.iter().copied().skip(1).collect(),
            status: None,
            maximum: grade + 1,
            is_translated: true,
        })
    }

    fn is_student(&self, row: &Row) -> bool {
        match self.identifier {
            Some(column) => NUMBER.is_match(row.cell(column)),
            None => self
                .names
                .iter()
                .chain(&self.logins)
                .any(|&column| !row.cell(column).is_empty()),
        }
    }

    fn student(&self, row: &Row) -> Result<Student> {
        let maximum = row.cell(self.maximum);
        // In place of the maximum, Moodle lists the steps of a scale, one a line.
        ensure!(
            !maximum.contains('\n'),
            "the assignment is graded on a scale; grade it in points"
        );
        let logins = cells_of(row, &self.logins);
        let identifier = match self.identifier {
            Some(column) => row.cell(column).to_owned(),
            None => logins.first().cloned().unwrap_or_default(),
        };
        Ok(Student {
            row: row.number - 1,
            id: self
                .identifier
                .and(NUMBER.find(&identifier))
                .map(|id| id.as_str().to_owned()),
            identifier,
            names: cells_of(row, &self.names),
            logins,
            groups: cells_of(row, &self.groups),
            is_late: self
                .status
                .is_some_and(|column| LATE.is_match(row.cell(column))),
            maximum: number::maximum(maximum).with_context(|| format!("row {}", row.number))?,
        })
    }
}

/// Most cells are enough, as a teacher may have added a line below the students.
fn holds_participants(table: Table, column: usize) -> bool {
    let cells: Vec<&str> = table
        .body
        .iter()
        .map(|row| row.cell(column))
        .filter(|cell| !cell.is_empty())
        .collect();
    let participants = cells
        .iter()
        .filter(|cell| PARTICIPANT.is_match(cell))
        .count();
    participants > 0 && 2 * participants >= cells.len()
}
