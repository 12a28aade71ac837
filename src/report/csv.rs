//! A gradebook for a spreadsheet.

use std::path::Path;

use anyhow::Result;
use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::files::write_atomically;
use crate::outcome::{Report, SubmissionResult, total};
use crate::text::visible;

/// Without it, Excel reads the file in the machine's own code page.
const BOM: &str = "\u{feff}";

/// A leading apostrophe keeps a spreadsheet from taking the cell for a formula.
fn inert(cell: &str) -> String {
    let is_formula = cell
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || cell.starts_with(['\t', '\r']);
    let is_plain = cell == "-"
        || cell.strip_prefix('-').is_some_and(|digits| {
            digits
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
        });
    if is_formula && !is_plain {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

pub fn is_ours(start: &[u8]) -> bool {
    start.starts_with(format!("{BOM}\"contestant\",").as_bytes())
}

pub fn write(report: &Report, path: &Path) -> Result<()> {
    write_atomically(path, |out| {
        out.write_all(BOM.as_bytes())?;
        let mut sheet = WriterBuilder::new()
            .quote_style(QuoteStyle::NonNumeric)
            .terminator(Terminator::CRLF)
            .from_writer(out);
        let (problems, has_ids) = (
            report.problem_names(),
            report.results.iter().any(|result| result.id.is_some()),
        );
        let mut row = |name: &str, platform: [&str; 2], grades: Vec<String>| {
            let cells = [name]
                .into_iter()
                .chain(platform.into_iter().filter(|_| has_ids))
                .chain(grades.iter().map(String::as_str));
            sheet.write_record(cells.map(|cell| inert(&visible(cell))))
        };
        row(
            "contestant",
            ["id", "late"],
            problems
                .iter()
                .chain(&["total"])
                .map(|name| name.to_string())
                .collect(),
        )?;
        for results in report.by_contestant() {
            let grades = problems.iter().map(|problem| {
                results
                    .iter()
                    .find(|result| result.problem == *problem)
                    .and_then(SubmissionResult::grade)
            });
            let grades = grades
                .chain([total(results)])
                .map(|grade| grade.map(|score| score.to_string()).unwrap_or_default())
                .collect();
            row(
                &results[0].contestant,
                [
                    results[0].id.as_deref().unwrap_or(""),
                    if results[0].late { "late" } else { "" },
                ],
                grades,
            )?;
        }
        Ok(sheet.flush()?)
    })
}
