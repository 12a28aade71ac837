//! What needs a person, most urgent first.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::evidence::Said;
use super::site::{Link, Row, Site, anchor_of};
use crate::outcome::{Severity, SubmissionResult};
use crate::text::visible;

/// Matters of one kind.
pub struct Heading {
    pub title: &'static str,
    /// A class of the style sheet.
    pub style: &'static str,
    pub count: usize,
    pub matters: Vec<Matter>,
}

pub struct Matter {
    /// Empty if it is about no one problem.
    pub problem: String,
    pub said: Said,
    pub people: Vec<Link>,
}

pub fn headings(site: &Site) -> Vec<Heading> {
    let judge_error = |result: &SubmissionResult| {
        (result.has_judge_error() && !result.is_scored_by_hand())
            .then(|| result.message.to_string())
    };
    let review = |result: &SubmissionResult| result.review.as_ref().map(ToString::to_string);
    let of = |severities: &[Severity]| findings(site, severities);
    let headings = [
        Heading::new("Errors", "error", of(&[Severity::Blocked, Severity::Fault])),
        Heading::new("Judge errors", "error", by_cause(site, judge_error)),
        Heading::new("Work to review", "review", by_cause(site, review)),
        Heading::new("Nothing handed in", "warning", nothing_handed_in(site)),
        Heading {
            count: site.report.copies.len(),
            ..Heading::new("Identical sources", "warning", copies(site))
        },
        Heading::new("Warnings", "warning", of(&[Severity::Warning])),
        Heading::new("Notes", "note", of(&[Severity::Note])),
    ];
    let headings = headings.into_iter();
    headings.filter(|heading| heading.count > 0).collect()
}

impl Heading {
    fn new(title: &'static str, style: &'static str, matters: Vec<Matter>) -> Heading {
        Heading {
            title,
            style,
            count: matters.iter().map(|one| one.people.len().max(1)).sum(),
            matters,
        }
    }

    /// A long list starts folded, so that the scoreboard stays within reach.
    pub fn is_open(&self) -> bool {
        self.style == "error" || self.matters.len() <= 8
    }
}

fn findings(site: &Site, severities: &[Severity]) -> Vec<Matter> {
    let findings = site.report.findings.iter();
    findings
        .filter(|finding| severities.contains(&finding.severity))
        .map(|finding| Matter {
            problem: visible(&finding.problem),
            said: Said::new(&finding.message.to_string()),
            people: Vec::new(),
        })
        .collect()
}

fn by_cause(site: &Site, cause_of: impl Fn(&SubmissionResult) -> Option<String>) -> Vec<Matter> {
    let mut groups = BTreeMap::<(&str, String), Vec<Link>>::new();
    for row in &site.rows {
        for result in row.results {
            if let Some(cause) = cause_of(result) {
                let people = groups.entry((&result.problem, cause)).or_default();
                people.push(row.link_to(&anchor_of(&result.problem)));
            }
        }
    }
    let matter = |((problem, cause), people): ((&str, String), _)| Matter {
        problem: visible(problem),
        said: Said::new(&cause),
        people,
    };
    groups.into_iter().map(matter).collect()
}

fn nothing_handed_in(site: &Site) -> Vec<Matter> {
    let enrolled = site.report.absent.iter().map(|name| Link {
        text: visible(name),
        target: None,
    });
    let is_empty_handed = |row: &&Row| {
        !row.results.is_empty() && !row.results.iter().any(SubmissionResult::is_handed_in)
    };
    let listed = site.rows.iter().filter(is_empty_handed).map(Row::link);
    let matter = |words: &str, people: Vec<Link>| {
        (!people.is_empty()).then(|| Matter {
            problem: String::new(),
            said: Said::new(words),
            people,
        })
    };
    let matters = [
        matter("in the gradebook, with no submission", enrolled.collect()),
        matter("no work for any problem", listed.collect()),
    ];
    matters.into_iter().flatten().collect()
}

fn copies(site: &Site) -> Vec<Matter> {
    let rows: FxHashMap<&str, &Row> = site.rows.iter().map(|row| (&row.title[..], row)).collect();
    let mut matters = Vec::new();
    for copies in &site.report.copies {
        let anchor = anchor_of(&copies.problem);
        let link = |name: &String| match rows.get(name.as_str()) {
            Some(row) => row.link_to(&anchor),
            None => Link {
                text: visible(name),
                target: None,
            },
        };
        matters.push(Matter {
            problem: visible(&copies.problem),
            said: Said::new("the same program, apart from spacing and comments"),
            people: copies.contestants.iter().map(link).collect(),
        });
    }
    matters
}
