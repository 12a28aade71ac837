//! A static report: a scoreboard, and a page for each contestant so that it opens quickly.

mod drawing;

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;

use super::folder::{Folder, Kind, Subject};
use super::parts::{grade, score_of};
use crate::outcome::{
    CaseResult, ProblemSummary, Report, Score, SubmissionResult, Ungraded, Verdict, total,
};
use crate::text::{visible, visible_lines};
use drawing::Drawing;

const MAX_NAMES_PER_MISTAKE: usize = 12;

pub static PAGES: Kind = Kind {
    manifest: ".mazejudge-pages",
    prefix: "contestants/",
    suffix: ".html",
    index: Some("index.html"),
    recognise,
};

struct Row<'a> {
    name: &'a str,
    page: String,
    results: &'a [SubmissionResult],
}

impl Row<'_> {
    fn total(&self) -> Option<Score> {
        total(self.results)
    }

    fn on(&self, problem: &str) -> Option<(usize, &SubmissionResult)> {
        self.results
            .iter()
            .enumerate()
            .find(|(_, result)| result.problem == problem)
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
    ungraded: &'a [&'a Ungraded],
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
    name: String,
    advice: String,
    made_by: Vec<&'a Row<'a>>,
}

impl<'a> Statistics<'a> {
    fn new(report: &'a Report, rows: &'a [Row<'a>], name: &'a str) -> Self {
        let results: Vec<(&Row, &SubmissionResult)> = rows
            .iter()
            .filter_map(|row| Some((row, row.on(name)?.1)))
            .filter(|(_, result)| result.was_graded())
            .collect();
        let passed = |index: usize| {
            results
                .iter()
                .filter(|(_, result)| {
                    result
                        .cases
                        .get(index)
                        .is_some_and(|case| case.verdict == Verdict::Ac)
                })
                .count()
        };
        let cases = results
            .first()
            .into_iter()
            .flat_map(|(_, result)| result.cases.iter().enumerate())
            .map(|(index, case)| (&*case.name, passed(index)));
        let mut mistakes = BTreeMap::new();
        for &(row, result) in results
            .iter()
            .filter(|(_, result)| result.verdict != Verdict::Ac)
        {
            let name = result
                .mistake
                .clone()
                .unwrap_or_else(|| result.verdict.meaning().to_string());
            let advice = result
                .advice
                .as_ref()
                .map(ToString::to_string)
                .unwrap_or_default();
            mistakes
                .entry(name.clone())
                .or_insert(Mistake {
                    name,
                    advice,
                    made_by: Vec::new(),
                })
                .made_by
                .push(row);
        }
        let mut mistakes: Vec<Mistake> = mistakes.into_values().collect();
        mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.made_by.len()));
        let accepted = results
            .iter()
            .filter(|(_, result)| result.verdict == Verdict::Ac)
            .count();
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

/// Unknown scores sort below all others.
fn sort_value(score: Option<Score>) -> f64 {
    score.map_or(-1.0, |score| score.earned)
}

pub fn write(report: &Report, folder: &Folder) -> Result<()> {
    let update = folder.begin(&report.contestant_names())?;
    let mut rows = Vec::new();
    for results in report.by_contestant() {
        let name = &results[0].contestant;
        rows.push(Row {
            name,
            page: update.path_of(&Subject::contestant(name)).to_owned(),
            results,
        });
    }
    let ungraded = report.ungraded_by_contestant();
    rows.par_iter().try_for_each(|row| {
        let page = Page {
            report,
            row,
            ungraded: ungraded.of(row.name),
        };
        update.write(Subject::contestant(row.name), &page.render()?)
    })?;
    let problems = report
        .problem_names()
        .into_iter()
        .map(|name| Statistics::new(report, &rows, name))
        .collect();
    update.write(
        Subject::Class,
        &Index {
            report,
            rows: &rows,
            problems,
        }
        .render()?,
    )?;
    update.finish()
}

fn recognise(page: &str) -> Option<Subject> {
    if !page.starts_with("<!doctype html>") || !page.contains("--ink: #1c2330") {
        return None;
    }
    if page.contains("<table id=\"scores\">") {
        return Some(Subject::Class);
    }
    let mut name = page
        .split_once("<title>")?
        .1
        .split_once("</title>")?
        .0
        .to_owned();
    for escaped in ['"', '\'', '<', '>', '&'] {
        name = name.replace(&format!("&#{};", u32::from(escaped)), &escaped.to_string());
    }
    Some(Subject::Contestant(name))
}

fn is_first_failure(result: &SubmissionResult, case: &CaseResult) -> bool {
    result
        .failures()
        .next()
        .is_some_and(|first| first.name == case.name)
}
