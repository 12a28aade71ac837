//! A gradebook for a spreadsheet.

use std::path::Path;

use anyhow::Result;
use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::parts::adjustment_lines;
use crate::files::write_atomically;
use crate::outcome::{Report, Score, SubmissionResult, total};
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
        let columns = columns(report);
        sheet.write_record(columns.iter().map(|column| inert(&visible(&column.title))))?;
        for results in report.by_contestant() {
            sheet.write_record(
                columns
                    .iter()
                    .map(|column| inert(&visible(&(column.cell)(results)))),
            )?;
        }
        Ok(sheet.flush()?)
    })
}

/// Gives one contestant's cell.
type Cell<'a> = Box<dyn Fn(&[SubmissionResult]) -> String + 'a>;

struct Column<'a> {
    title: String,
    cell: Cell<'a>,
}

impl<'a> Column<'a> {
    fn new(title: impl Into<String>, cell: impl Fn(&[SubmissionResult]) -> String + 'a) -> Self {
        Column {
            title: title.into(),
            cell: Box::new(cell),
        }
    }

    /// A score that is not known is an empty cell.
    fn of_scores(
        title: impl Into<String>,
        score: impl Fn(&[SubmissionResult]) -> Option<Score> + 'a,
    ) -> Self {
        Column::new(title, move |results| {
            score(results)
                .map(|score| score.to_string())
                .unwrap_or_default()
        })
    }
}

/// Those that not every class has come after the total.
fn columns(report: &Report) -> Vec<Column<'_>> {
    let any = |has: fn(&SubmissionResult) -> bool| report.results.iter().any(has);
    let mut columns = vec![Column::new("contestant", |results| {
        results[0].contestant.clone()
    })];
    if any(|result| result.id.is_some()) {
        columns.push(Column::new("id", |results| {
            results[0].id.clone().unwrap_or_default()
        }));
        columns.push(Column::new("late", |results| {
            if results.iter().any(|result| result.late) {
                "late"
            } else {
                ""
            }
            .to_owned()
        }));
    }
    for problem in report.problem_names() {
        columns.push(Column::of_scores(problem, move |results| {
            on(results, problem)?.grade()
        }));
    }
    columns.push(Column::of_scores("total", total));
    for problem in report.problem_names() {
        columns.extend(group_columns(report, problem));
    }
    if any(|result| result.place.is_some()) {
        columns.push(Column::new("place", |results| {
            results[0]
                .place
                .map(|place| place.to_string())
                .unwrap_or_default()
        }));
    }
    if report
        .by_contestant()
        .any(|results| !adjustment_lines(results).is_empty())
    {
        columns.push(Column::new("adjustments", |results| {
            adjustment_lines(results).join(" ")
        }));
    }
    columns
}

fn group_columns<'a>(report: &'a Report, problem: &'a str) -> impl Iterator<Item = Column<'a>> {
    let has_groups =
        |result: &&SubmissionResult| result.problem == problem && !result.groups.is_empty();
    let groups = report
        .results
        .iter()
        .find(has_groups)
        .into_iter()
        .flat_map(|result| result.groups.iter().enumerate());
    groups
        .filter(|(_, group)| group.max_score > 0.0)
        .map(move |(place, wanted)| {
            Column::of_scores(format!("{problem}: {}", wanted.name), move |results| {
                let result = on(results, problem).filter(|result| result.grade().is_some())?;
                let group = result.groups.get(place)?;
                Some(Score::new(group.score, group.max_score))
            })
        })
}

fn on<'a>(results: &'a [SubmissionResult], problem: &str) -> Option<&'a SubmissionResult> {
    results.iter().find(|result| result.problem == problem)
}
