//! A static report: a scoreboard, and a page for each contestant so that it opens quickly.

mod drawing;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;

use super::{file_names, grade};
use crate::files;
use crate::outcome::{CaseResult, Graded, ProblemSummary, Report, Ungraded, Verdict, points, total};
use crate::text::{visible, visible_lines};
use drawing::Drawing;

const MAX_NAMES_PER_MISTAKE: usize = 12;

struct Row<'a> {
    name: &'a str,
    page: String,
    results: &'a [Graded],
}

impl Row<'_> {
    fn total(&self) -> Option<f64> {
        total(self.results)
    }

    fn on(&self, problem: &str) -> Option<(usize, &Graded)> {
        self.results.iter().enumerate().find(|(_, result)| result.problem == problem)
    }
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'a> {
    report: &'a Report,
    rows: &'a [Row<'a>],
    problems: Vec<Statistics<'a>>,
}

#[derive(Template)]
#[template(path = "contestant.html")]
struct Page<'a> {
    report: &'a Report,
    row: &'a Row<'a>,
    ungraded: Vec<&'a Ungraded>,
}

struct Statistics<'a> {
    name: &'a str,
    summary: Option<&'a ProblemSummary>,
    handed_in: usize,
    accepted: usize,
    /// Each case with how many passed it.
    cases: Vec<(&'a str, usize)>,
    /// Commonest first.
    mistakes: Vec<Mistake<'a>>,
}

struct Mistake<'a> {
    name: &'a str,
    advice: &'a str,
    made_by: Vec<&'a Row<'a>>,
}

impl<'a> Statistics<'a> {
    fn new(report: &'a Report, rows: &'a [Row<'a>], name: &'a str) -> Self {
        let results: Vec<(&Row, &Graded)> = rows
            .iter()
            .filter_map(|row| Some((row, row.on(name)?.1)))
            .filter(|(_, result)| result.is_handed_in())
            .collect();
        let passed = |index: usize| {
            results
                .iter()
                .filter(|(_, result)| result.cases.get(index).is_some_and(|case| case.verdict == Verdict::Ac))
                .count()
        };
        let cases = results
            .first()
            .into_iter()
            .flat_map(|(_, result)| result.cases.iter().enumerate())
            .map(|(index, case)| (&*case.name, passed(index)));
        let mut mistakes = BTreeMap::new();
        for &(row, result) in results.iter().filter(|(_, result)| result.verdict != Verdict::Ac) {
            let (name, advice) =
                result.mistake.as_deref().zip(result.advice.as_deref()).unwrap_or((result.verdict.meaning(), ""));
            mistakes.entry(name).or_insert(Mistake { name, advice, made_by: Vec::new() }).made_by.push(row);
        }
        let mut mistakes: Vec<Mistake> = mistakes.into_values().collect();
        mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.made_by.len()));
        let accepted = results.iter().filter(|(_, result)| result.verdict == Verdict::Ac).count();
        Statistics {
            name,
            summary: report.problem(name),
            handed_in: results.len(),
            accepted,
            cases: cases.collect(),
            mistakes,
        }
    }

    fn percent(&self, passed: &usize) -> usize {
        100 * passed / self.handed_in.max(1)
    }
}

fn mebibytes(kib: &u32) -> String {
    format!("{:.1}", f64::from(*kib) / 1024.0)
}

pub fn write(report: &Report, folder: &Path) -> Result<()> {
    let pages = file_names(report).into_iter().map(|name| format!("contestants/{name}.html"));
    let rows: Vec<Row> = report
        .by_contestant()
        .zip(pages)
        .map(|(results, page)| Row { name: &results[0].contestant, page, results })
        .collect();
    rows.par_iter().try_for_each(|row| {
        let ungraded = report.ungraded.iter().filter(|file| file.contestant == row.name).collect();
        files::replace(&folder.join(&row.page), Page { report, row, ungraded }.render()?)
    })?;
    let problems = report.problem_names().into_iter().map(|name| Statistics::new(report, &rows, name)).collect();
    files::replace(&folder.join("index.html"), Index { report, rows: &rows, problems }.render()?)
}

fn is_first_failure(result: &Graded, case: &CaseResult) -> bool {
    result.failures().next().is_some_and(|first| first.name == case.name)
}
