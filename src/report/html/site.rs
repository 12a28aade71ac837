//! The pages of a report, and how they link to each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::overview::Overview;
use crate::files::natural_order;
use crate::outcome::{ProblemSummary, Report, Sample, SubmissionResult};
use crate::report::folder::{Subject, Update};
use crate::report::parts::{digest, in_one_line};
use crate::text::visible;

pub struct Site<'a> {
    pub report: &'a Report,
    pub is_authors: bool,
    pub rows: Vec<Row<'a>>,
    pub problems: Vec<Problem<'a>>,
}

/// A student, or one solution of one problem. Each has a page.
pub struct Row<'a> {
    pub title: String,
    /// Within the folder. Our file names need no escaping in a link.
    pub page: &'a str,
    /// Empty for a kept page of which the folder remembers nothing else.
    pub results: &'a [SubmissionResult],
}

pub struct Problem<'a> {
    pub name: &'a str,
    /// The id of its section, on the scoreboard and on each student's page.
    pub anchor: String,
    pub summary: Option<&'a ProblemSummary>,
    pub cases: Vec<Case<'a>>,
}

pub struct Case<'a> {
    pub name: &'a str,
    pub title: String,
    pub page: &'a str,
    /// The id of a failure on it, on a student's page.
    pub anchor: String,
    pub is_public: bool,
    /// Old shards have it only for public cases.
    pub content: Option<&'a Sample>,
}

/// A name, and where it leads from the top of the folder.
pub struct Link {
    pub text: String,
    pub target: Option<String>,
}

/// The results of each page, with its title.
pub fn pages_of(overview: &Overview) -> Vec<(String, &[SubmissionResult])> {
    let report = &overview.report;
    if !overview.is_authors {
        let class = report.by_contestant();
        return class.map(|own| (own[0].contestant.clone(), own)).collect();
    }
    let mut solutions: Vec<_> = report.results.chunks(1).collect();
    let problems = report.problem_names();
    solutions.sort_by_cached_key(|own| problems.iter().position(|name| *name == own[0].problem));
    let titled = |own: &[SubmissionResult]| title_within(&own[0].problem, &own[0].contestant);
    solutions
        .into_iter()
        .map(|own| (titled(own), own))
        .collect()
}

pub fn case_titles(overview: &Overview) -> Vec<String> {
    let of_problem = |problem| {
        let names = overview.cases_of(problem).iter();
        names.map(move |case| title_within(problem, case))
    };
    let problems = overview.report.problem_names().into_iter();
    problems.flat_map(of_problem).collect()
}

fn title_within(problem: &str, name: &str) -> String {
    format!("{problem} / {name}")
}

pub fn anchor_of(problem: &str) -> String {
    format!("p{}", digest(problem))
}

impl<'a> Site<'a> {
    pub fn new(overview: &'a Overview, update: &'a Update) -> Site<'a> {
        let mut pages = pages_of(overview);
        let known: FxHashSet<String> = pages.iter().map(|(title, _)| title.clone()).collect();
        let unknown = update.contestants().filter(|name| !known.contains(*name));
        pages.extend(unknown.map(|name| (name.to_owned(), &[][..])));
        if pages.len() > known.len() {
            pages.sort_by(|(a, _), (b, _)| natural_order(a, b));
        }
        let row = |(title, results): (String, _)| Row {
            page: update.path_of(&Subject::contestant(&title)),
            title,
            results,
        };
        let problems = overview.report.problem_names().into_iter();
        Site {
            report: &overview.report,
            is_authors: overview.is_authors,
            rows: pages.into_iter().map(row).collect(),
            problems: problems
                .map(|name| Problem::new(overview, update, name))
                .collect(),
        }
    }

    /// What a row is.
    pub fn noun(&self) -> &'static str {
        if self.is_authors {
            "solution"
        } else {
            "student"
        }
    }

    pub fn home(&self) -> &'static str {
        if self.is_authors {
            "Verification"
        } else {
            "Scoreboard"
        }
    }

    pub fn is_ranked(&self) -> bool {
        self.rows.iter().any(|row| row.place().is_some())
    }

    pub fn problem(&self, name: &str) -> &Problem<'a> {
        let found = self.problems.iter().find(|problem| problem.name == name);
        found.expect("each result's problem is listed")
    }

    /// Those who handed in something for the problem.
    pub fn attempts(&self, problem: &Problem) -> Vec<Attempt<'_>> {
        let attempts = self.rows.iter().filter_map(|row| {
            let result = row.on(problem.name)?;
            result.was_graded().then_some(Attempt { row, result })
        });
        attempts.collect()
    }
}

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub row: &'a Row<'a>,
    pub result: &'a SubmissionResult,
}

impl<'a> Row<'a> {
    pub fn name(&self) -> String {
        let first = self.results.first();
        visible(first.map_or(&self.title, |result| &result.contestant))
    }

    pub fn on(&self, problem: &str) -> Option<&'a SubmissionResult> {
        self.results.iter().find(|result| result.problem == problem)
    }

    pub fn is_late(&self) -> bool {
        self.results.iter().any(|result| result.late)
    }

    pub fn place(&self) -> Option<usize> {
        self.results.first()?.place
    }

    /// What the teacher changed about the total, as one line.
    pub fn total_adjustments(&self) -> String {
        let first = self.results.first();
        first.map_or(String::new(), |result| {
            in_one_line(&result.total_adjustment_notes())
        })
    }

    pub fn link(&self) -> Link {
        Link {
            text: self.name(),
            target: Some(self.page.to_owned()),
        }
    }

    pub fn link_to(&self, anchor: &str) -> Link {
        Link {
            text: self.name(),
            target: Some(format!("{}#{anchor}", self.page)),
        }
    }
}

impl<'a> Problem<'a> {
    fn new(overview: &'a Overview, update: &'a Update, name: &'a str) -> Problem<'a> {
        let summary = overview.report.problem(name);
        let by_name = |samples: Option<&'a Vec<Sample>>| -> FxHashMap<&str, &Sample> {
            let samples = samples.into_iter().flatten();
            samples.map(|sample| (&sample.name[..], sample)).collect()
        };
        let public = by_name(summary.map(|summary| &summary.samples));
        let all = by_name(summary.map(|summary| &summary.all_cases));
        let case = |case: &'a str| {
            let title = title_within(name, case);
            Case {
                name: case,
                page: update.path_of(&Subject::Case(title.clone())),
                anchor: format!("c{}", digest(&title)),
                title,
                is_public: public.contains_key(case),
                content: all.get(case).or(public.get(case)).copied(),
            }
        };
        let names = overview.cases_of(name).iter();
        Problem {
            name,
            anchor: anchor_of(name),
            summary,
            cases: names.map(|name| case(name)).collect(),
        }
    }

    /// `None` if it says no more than the name.
    pub fn title(&self) -> Option<String> {
        let title = &self.summary?.title;
        (title != self.name && !title.is_empty()).then(|| visible(title))
    }
}
