//! The two ways to get a problem with all of its cases: for judging, and for its author's tools.

use std::borrow::Cow;

use rayon::prelude::*;

use super::judge::Judge;
use super::prepared::PreparedProblem;
use super::recipes::make_cases;
use super::record::CaseRecord;
use super::tested_program::{Tested, TestedProgram};
use super::timing::Timing;
use crate::outcome::Verdict;
use crate::problem::Problem;
use crate::program::Source;

impl<'a> PreparedProblem<'a> {
    /// Ready for judging. A case that cannot be made or trusted fails when it is read.
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        if let Some(fault) = problem.empty_group() {
            // Nobody could earn that group's points, so no score would be right.
            let prepared = PreparedProblem::without_recipes(judge, problem);
            for case in &prepared.cases {
                case.withdraw(fault.clone());
            }
            return prepared;
        }
        let prepared = PreparedProblem::for_authoring(judge, problem);
        if problem.generates_answers() {
            withdraw_disputed(&prepared);
        }
        prepared
    }

    /// With its generated cases, whatever else is still wrong with it.
    pub fn for_authoring(judge: &'a Judge, problem: &'a Problem) -> Self {
        let prepared = PreparedProblem::without_recipes(judge, problem);
        make_cases(&prepared);
        prepared
    }
}

/// Nobody has seen a generated answer. It stands only if the solution that gave it gets the stored
/// cases right, and no other accepted solution answers otherwise.
fn withdraw_disputed(prepared: &PreparedProblem) {
    let accepted: Vec<(&str, Source)> = prepared.accepted_sources().collect();
    let Some((reference, _)) = accepted.first() else {
        return;
    };
    let cases = &prepared.cases;
    let runs: Vec<Vec<CaseRecord>> = accepted
        .par_iter()
        .map(|(name, source)| {
            let is_stored = |case: usize| cases[case].case.recipe.is_none();
            run(prepared, source, |case| {
                is_stored(case) == (name == reference)
            })
        })
        .collect();
    for ((name, _), records) in accepted.iter().zip(runs) {
        let judged = cases.iter().zip(records);
        for (data, record) in judged.filter(|(_, record)| record.ruling.verdict == Verdict::Wa) {
            let Some(recipe) = &data.case.recipe else {
                let stored = &data.case.name;
                let cause = format!("{name} gave its answer, but gets WA on case {stored}");
                for data in cases {
                    if let Some(recipe) = &data.case.recipe {
                        data.withdraw(recipe.fault(&cause));
                    }
                }
                return;
            };
            let difference = record.ruling.message;
            data.withdraw(recipe.fault(format!("{name} disagrees with {reference}: {difference}")));
        }
    }
}

/// Empty if it cannot be run, which says nothing against the answers.
fn run(
    prepared: &PreparedProblem,
    source: &Source,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<CaseRecord> {
    prepared.judge.progress.plan(prepared.cases.len() as u64);
    let program = TestedProgram::new(prepared, Cow::Borrowed(source), Timing::Stated);
    match program.and_then(|program| program.run_cases(is_wanted)) {
        Ok(Tested::Ran(records)) => records,
        _ => Vec::new(),
    }
}
