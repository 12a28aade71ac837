//! The page of one student, or of one of an author's solutions.

use askama::Template;

use super::evidence::{Evidence, Said, ShownErrors};
use super::marks::{Badge, has_cases_to_show, passed};
use super::site::{Case, Problem, Row, Site};
use crate::outcome::{
    CaseResult, GroupResult, Listing, Score, SubmissionResult, Ungraded, Verdict, total,
};
use crate::report::parts::{in_one_line, out_of, score_of};
use crate::text::{spelled_out_lines, visible, visible_lines};

/// How many lines on each side of a crashing line are shown with its explanation.
const CONTEXT_LINES: usize = 3;

#[derive(Template)]
#[template(path = "student.html")]
pub struct Page<'a> {
    pub site: &'a Site<'a>,
    pub row: &'a Row<'a>,
    pub sections: Vec<Section<'a>>,
    pub ungraded: &'a [&'a Ungraded],
}

pub struct Section<'a> {
    pub problem: &'a Problem<'a>,
    pub result: &'a SubmissionResult,
    /// An [`Account`] as HTML, from this run or from the page that it replaces.
    pub account: String,
}

impl Section<'_> {
    fn adjustments(&self) -> String {
        in_one_line(&self.result.adjustment_notes())
    }
}

impl Page<'_> {
    fn total(&self) -> String {
        let (results, total) = (self.row.results, total(self.row.results));
        let maximum = results.iter().map(SubmissionResult::maximum).sum();
        out_of(total, maximum).to_string()
    }
}

/// The account of a problem in a page that `student.html` made.
pub fn account_in<'a>(page: &'a str, anchor: &str) -> Option<&'a str> {
    let (_, rest) = page.split_once(&format!("<!--{anchor}-->"))?;
    Some(rest.split_once("<!--end-->")?.0)
}

/// All that is known of one result.
#[derive(Template)]
#[template(path = "account.html")]
pub struct Account<'a> {
    result: &'a SubmissionResult,
    problem: &'a Problem<'a>,
    example: Option<Evidence>,
    sources: Vec<Source>,
    cases: Vec<CaseLine<'a>>,
}

struct CaseLine<'a> {
    case: &'a Case<'a>,
    result: &'a CaseResult,
    /// Only a failure has it.
    evidence: Option<Evidence>,
    is_open: bool,
}

struct Source {
    name: String,
    lines: Vec<SourceLine>,
}

struct SourceLine {
    number: usize,
    text: String,
    crashes: bool,
}

impl<'a> Account<'a> {
    pub fn new(result: &'a SubmissionResult, problem: &'a Problem<'a>) -> Self {
        let mut shown = ShownErrors::default();
        let anchor = format!("{}-example", problem.anchor);
        let example = result.counterexample.as_ref();
        let example =
            example.map(|one| Evidence::of_example(one, &anchor, &result.cases, &mut shown));
        let mut cases = Vec::new();
        if has_cases_to_show(result) {
            let mut has_open_case = false;
            for (case, result) in problem.cases.iter().zip(&result.cases) {
                let has_failed = !matches!(result.verdict, Verdict::Ac | Verdict::Skipped);
                cases.push(CaseLine {
                    case,
                    result,
                    evidence: has_failed.then(|| Evidence::of_case(result, case, &mut shown)),
                    is_open: has_failed && !has_open_case,
                });
                has_open_case |= has_failed;
            }
        }
        let sources = result.sources.iter();
        Account {
            result,
            problem,
            example,
            sources: sources.map(|file| Source::new(file, result)).collect(),
            cases,
        }
    }

    /// Without what the review or the compiler's log says too.
    fn message(&self) -> String {
        let result = self.result;
        if result.awaits_grading() {
            return String::new();
        }
        let message = result.message.to_string();
        let lines = message.lines();
        let lines = lines.filter(|line| !result.compile_log.contains(line.trim_end_matches('…')));
        visible_lines(&lines.collect::<Vec<_>>().join("\n"))
    }

    fn lines_around_crash(&self) -> &[SourceLine] {
        let around = self.sources.iter().find_map(|source| {
            let at = source.lines.iter().position(|line| line.crashes)?;
            let end = source.lines.len().min(at + CONTEXT_LINES + 1);
            Some(&source.lines[at.saturating_sub(CONTEXT_LINES)..end])
        });
        around.unwrap_or_default()
    }

    fn lost_on(&self, group: &GroupResult) -> Option<&CaseLine<'a>> {
        let name = group.lost_on.as_deref()?;
        self.cases.iter().find(|line| line.case.name == name)
    }

    /// Whether no table of groups can tell why accepted cases earned nothing.
    fn is_all_or_nothing(&self) -> bool {
        let result = self.result;
        result.groups.is_empty()
            && result
                .grade()
                .is_some_and(|grade| grade.earned == 0.0 && grade.out_of > 0.0)
            && result.adjustment.is_none()
            && (1..result.cases.len()).contains(&passed(result))
    }
}

impl CaseLine<'_> {
    fn mebibytes(&self) -> String {
        format!("{:.1}", f64::from(self.result.memory_kib) / 1024.0)
    }

    fn was_run(&self) -> bool {
        !matches!(self.result.verdict, Verdict::Skipped | Verdict::Je)
    }

    fn reason(&self) -> String {
        match &self.evidence {
            _ if self.result.verdict == Verdict::Missing => "no answer file".to_owned(),
            Some(evidence) => evidence.headline.clone(),
            None => Said::new(&self.result.message.to_string()).headline,
        }
    }
}

impl Source {
    fn new(file: &Listing, result: &SubmissionResult) -> Source {
        let location = result.location.as_ref();
        let crash = location.filter(|location| location.file == file.name);
        let line = |(text, number): (&str, usize)| SourceLine {
            number,
            text: spelled_out_lines(text),
            crashes: crash.is_some_and(|crash| crash.line == number),
        };
        Source {
            name: visible(&file.name),
            lines: file.text.lines().zip(1..).map(line).collect(),
        }
    }
}

fn score_of_group(group: &GroupResult) -> String {
    let score = (group.verdict != Verdict::Je).then(|| Score::new(group.score, group.max_score));
    out_of(score, (group.max_score > 0.0).then_some(group.max_score)).to_string()
}
