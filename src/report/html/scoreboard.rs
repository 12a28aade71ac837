//! The first page: what needs a person, how the class did, and a row for each student.

use std::collections::BTreeSet;

use askama::Template;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::attention::{self, Heading};
use super::marks::{Badge, Marks, passed};
use super::site::{Row, Site};
use super::statistics::{Spread, Statistics};
use crate::files::natural_order;
use crate::outcome::{Score, SubmissionResult, Verdict, total};
use crate::report::parts::{grade, scoring_groups};
use crate::text::{plural, visible};

/// Beyond this many, files that were not graded are only on the students' own pages.
const LISTED_FILES: usize = 2000;
/// With more problems than this, the page is printed sideways.
const UPRIGHT_PROBLEMS: usize = 4;

const ADJUSTED: &str = "adjusted";

#[derive(Template)]
#[template(path = "index.html")]
pub struct Scoreboard<'a> {
    site: &'a Site<'a>,
    /// How many results come from earlier runs.
    earlier_results: usize,
    headings: Vec<Heading>,
    spread: Option<Spread>,
    statistics: Vec<Statistics<'a>>,
    lines: Vec<Line<'a>>,
}

/// A row of the table.
struct Line<'a> {
    row: &'a Row<'a>,
    /// Its place in the order of names.
    name_order: usize,
    total: Option<Score>,
    /// By problem. An author's row has only its own.
    cells: Vec<Option<Cell<'a>>>,
    /// What a search finds it by, apart from its name.
    terms: String,
}

struct Cell<'a> {
    result: &'a SubmissionResult,
    anchor: &'a str,
    badges: Vec<Badge>,
    tags: Vec<String>,
}

/// The contestant and the problem of each program that another student has too.
type Copied<'a> = FxHashSet<(&'a str, &'a str)>;

impl<'a> Scoreboard<'a> {
    pub fn new(site: &'a Site<'a>, earlier_results: usize) -> Self {
        let mut copied = Copied::default();
        for copies in &site.report.copies {
            let names = copies.contestants.iter();
            copied.extend(names.map(|name| (name.as_str(), copies.problem.as_str())));
        }
        let rows = site.rows.iter();
        let totals = rows
            .filter(|row| row.results.iter().any(SubmissionResult::is_handed_in))
            .filter_map(|row| total(row.results));
        let (problems, rows) = (site.problems.par_iter(), site.rows.par_iter());
        let mut lines: Vec<Line> = rows.map(|row| Line::new(site, row, &copied)).collect();
        let mut by_name: Vec<&mut Line> = lines.iter_mut().collect();
        if site.is_ranked() {
            by_name.sort_by(|a, b| natural_order(&a.row.title, &b.row.title));
        }
        for (order, line) in by_name.into_iter().enumerate() {
            line.name_order = order;
        }
        Scoreboard {
            site,
            earlier_results,
            headings: attention::headings(site),
            spread: Spread::of(totals.collect()),
            statistics: problems.map(|one| Statistics::new(site, one)).collect(),
            lines,
        }
    }

    /// The summary has room for about five lines.
    fn lessons_per_problem(&self) -> usize {
        (5 / self.statistics.len()).max(1)
    }

    fn rows_without_results(&self) -> usize {
        let rows = self.site.rows.iter();
        rows.filter(|row| row.results.is_empty()).count()
    }
}

impl<'a> Line<'a> {
    fn new(site: &'a Site, row: &'a Row<'a>, copied: &Copied) -> Self {
        let mut cells = Vec::new();
        for problem in &site.problems {
            let result = row.on(problem.name);
            if result.is_some() || !site.is_authors {
                cells.push(result.map(|result| Cell::new(result, &problem.anchor, copied)));
            }
        }
        let mut terms = BTreeSet::<&str>::new();
        for cell in cells.iter().flatten() {
            terms.extend(
                cell.badges
                    .iter()
                    .flat_map(|one| [one.name(), &one.meaning]),
            );
            terms.extend(cell.result.mistake.as_deref());
            terms.extend(cell.result.id.as_deref());
            terms.extend(
                cell.tags
                    .iter()
                    .map(String::as_str)
                    .filter(|tag| !has_digits(tag)),
            );
            terms.extend(site.is_authors.then_some(cell.result.problem.as_str()));
        }
        terms.extend(row.is_late().then_some("late"));
        terms.extend((!row.total_adjustments().is_empty()).then_some(ADJUSTED));
        Line {
            row,
            name_order: 0,
            total: total(row.results).filter(|_| !row.results.is_empty()),
            terms: visible(&Vec::from_iter(terms).join(" ")),
            cells,
        }
    }
}

/// A count in a tag must not be taken for the number in a student's name.
fn has_digits(tag: &str) -> bool {
    tag.contains(|c: char| c.is_ascii_digit())
}

impl<'a> Cell<'a> {
    fn new(result: &'a SubmissionResult, anchor: &'a str, copied: &Copied) -> Self {
        let mut tags = Vec::from_iter(result.mistake.as_deref().map(visible));
        let groups: Vec<_> = scoring_groups(result).collect();
        let won = groups.iter().filter(|group| group.verdict == Verdict::Ac);
        let won = won.count();
        if won < groups.len() && passed(result) > 0 && !result.has_judge_error() {
            tags.push(format!("{won} of {}", plural(groups.len(), "group")));
        }
        if !result.adjustment_notes().is_empty() {
            tags.push(ADJUSTED.to_owned());
        }
        if copied.contains(&result.key()) {
            tags.push("identical source".to_owned());
        }
        Cell {
            result,
            anchor,
            badges: Badge::all_of(result),
            tags,
        }
    }

    fn marks(&self) -> Marks<'a> {
        Marks(self.result)
    }

    fn slowest_ms(&self) -> u32 {
        let times = self.result.cases.iter().map(|case| case.cpu_ms);
        times.max().unwrap_or(0)
    }
}

/// Empty for an unknown score, which the script sorts last.
fn sort_value(score: Option<Score>) -> String {
    score.map_or(String::new(), |score| score.earned.to_string())
}
