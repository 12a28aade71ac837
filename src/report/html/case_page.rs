//! The page of one case: what it asks, and how everyone did on it.

use std::collections::BTreeMap;

use askama::Template;

use super::drawing::Drawing;
use super::evidence::Pane;
use super::marks::Badge;
use super::site::{Attempt, Case, Link, Problem, Site};
use super::statistics::{PassRate, is_judged};
use crate::outcome::Verdict;
use crate::text::{plural, visible};

#[derive(Template)]
#[template(path = "case.html")]
pub struct CasePage<'a> {
    site: &'a Site<'a>,
    problem: &'a Problem<'a>,
    case: &'a Case<'a>,
    previous: Option<&'a Case<'a>>,
    next: Option<&'a Case<'a>>,
    rate: PassRate,
    drawings: Vec<Drawing>,
    panes: Vec<Pane>,
    /// Failures first, commonest first.
    groups: Vec<Group>,
}

/// Those who have one verdict on the case, and one named mistake or none.
struct Group {
    verdict: Verdict,
    mistake: Option<String>,
    people: Vec<Link>,
}

impl<'a> CasePage<'a> {
    pub fn new(
        site: &'a Site<'a>,
        problem: &'a Problem<'a>,
        attempts: &[Attempt],
        index: usize,
    ) -> Self {
        let case = &problem.cases[index];
        let mazes = case.content.iter().flat_map(|content| &content.mazes);
        let panes = case.content.iter().flat_map(|content| {
            [
                Pane::new("Input", &content.input),
                Pane::new("A right answer", &content.answer),
            ]
        });
        CasePage {
            site,
            problem,
            case,
            previous: index.checked_sub(1).map(|index| &problem.cases[index]),
            next: problem.cases.get(index + 1),
            rate: PassRate::of_case(attempts, index),
            drawings: mazes.map(Drawing::new).collect(),
            panes: panes.collect(),
            groups: groups(problem, attempts, index),
        }
    }
}

impl Group {
    fn meaning(&self) -> String {
        match self.verdict {
            Verdict::Missing => "no answer file".to_owned(),
            verdict => verdict.meaning().to_string(),
        }
    }
}

fn is_failure(verdict: Verdict) -> bool {
    is_judged(verdict) && verdict != Verdict::Ac
}

fn groups(problem: &Problem, attempts: &[Attempt], index: usize) -> Vec<Group> {
    let mut people = BTreeMap::<(Verdict, Option<&str>), Vec<Link>>::new();
    for Attempt { row, result } in attempts {
        let Some(case) = result.cases.get(index) else {
            continue;
        };
        let (mistake, anchor) = if is_failure(case.verdict) {
            (result.mistake.as_deref(), &problem.cases[index].anchor)
        } else {
            (None, &problem.anchor)
        };
        let group = people.entry((case.verdict, mistake)).or_default();
        group.push(row.link_to(anchor));
    }
    let group = |((verdict, mistake), people): ((_, Option<&str>), _)| Group {
        verdict,
        mistake: mistake.map(visible),
        people,
    };
    let mut groups: Vec<Group> = people.into_iter().map(group).collect();
    groups.sort_by_key(|group| {
        (
            !is_failure(group.verdict),
            std::cmp::Reverse(group.people.len()),
        )
    });
    groups
}
