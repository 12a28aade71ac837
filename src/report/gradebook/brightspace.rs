//! Brightspace's grade export, whose columns are titled `Lab Points Grade <Numeric MaxPoints:10>`.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::roster::{Roster, Student, Table, assignments, cells_of, full_names};
use crate::outcome::Platform;
use crate::sheet::Row;
use crate::sheet::number;
use crate::text::pattern;

static COLUMN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?<title>.*) Points Grade(?: *<(?<kind>[^ >]*)(?<details>.*)>)?$")
});
static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)MaxPoints: *([^ ]*)"));
const LOGINS: [&str; 3] = ["Username", "OrgDefinedId", "Email"];

pub fn is_header(row: &Row) -> bool {
    !row.find_all(&LOGINS).is_empty() && !assignments(row, &COLUMN).is_empty()
}

pub fn read(table: Table, wanted: Option<&str>) -> Result<Roster> {
    let header = table.header;
    let grade_column = table.choose(&assignments(header, &COLUMN), wanted)?;
    let title = header.cell(grade_column);
    let maximum = maximum(title).with_context(|| format!("column `{title}`"))?;
    let login_columns = header.find_all(&LOGINS);
    let (given_name, family_name) = (header.find("First Name"), header.find("Last Name"));
    let student = |row: &Row| {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        // Brightspace puts `#` before an id, to keep its leading zeros.
        let logins: Vec<String> = cells_of(row, &login_columns)
            .iter()
            .map(|login| login.trim_start_matches('#').to_owned())
            .collect();
        Some(Student {
            row: row.number - 1,
            identifier: logins.iter().find(|login| !login.is_empty())?.clone(),
            // The user id in the names of downloaded files is in no column.
            id: None,
            names: full_names(cell(given_name), cell(family_name)),
            logins,
            groups: Vec::new(),
            is_late: false,
            maximum,
        })
    };
    let students = table.body.iter().filter_map(student).collect();
    Ok(Roster {
        platform: Platform::Brightspace,
        grade_column,
        comment_column: None,
        students,
        has_groups: false,
        assumption: None,
    })
}

fn maximum(title: &str) -> Result<f64> {
    if let Some(kind) = COLUMN.captures(title).and_then(|parts| parts.name("kind")) {
        let kind = kind.as_str();
        ensure!(
            kind.eq_ignore_ascii_case("Numeric"),
            "it uses the scale `{kind}`, not points"
        );
    }
    let Some(found) = MAXIMUM.captures(title) else {
        bail!("the maximum grade is missing from its title")
    };
    number::maximum(found[1].trim_end_matches('>'))
}
