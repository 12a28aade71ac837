//! What can be wrong with a maze problem's cases: a broken promise, or too little strength.

use std::collections::{BTreeMap, BTreeSet};

use super::maze_inputs::MazeInputs;
use super::tally::{Tally, digest};
use crate::grade::{PreparedCase, PreparedProblem};
use crate::maze::mistakes::coverage;
use crate::maze::{self, Maze, Spec};
use crate::message::Remark;
use crate::text::quoted;

/// Fewer cases say little about how answers are spread.
const CASES_TO_TALLY: usize = 8;

pub fn faults(prepared: &PreparedProblem, spec: &Spec) -> Vec<Remark> {
    prepared
        .cases
        .iter()
        .filter_map(|case| broken_promise(spec, case))
        .collect()
}

pub fn weaknesses(prepared: &PreparedProblem, spec: &Spec) -> Vec<Remark> {
    let mut remarks = uncaught_mistakes(prepared, spec);
    remarks.extend(common_answer(prepared, spec));
    remarks
}

fn broken_promise(spec: &Spec, case: &PreparedCase) -> Option<Remark> {
    let solved = match case.solved() {
        Ok(solved) => solved?,
        // Where the solver needs the mazes, the case is reported as unsound.
        Err(_) if spec.has_reference() => return None,
        Err(error) => return Some(Remark::error(&error)),
    };
    let fault = solved
        .iter()
        .find_map(|(maze, solution)| maze::check_promises(spec, maze, solution).err())?;
    Some(Remark::BrokenPromise {
        file: case.case.input.clone(),
        fault: fault.to_string(),
    })
}

fn common_answer(prepared: &PreparedProblem, spec: &Spec) -> Option<Remark> {
    if prepared.judging.interactor().is_some() {
        return None;
    }
    let answers = || prepared.cases.iter().filter_map(|case| case.answer().ok());
    let tally: Tally = answers().map(|answer| digest(&answer)).collect();
    let common = tally
        .too_common(spec)
        .filter(|_| tally.total >= CASES_TO_TALLY)?;
    let answer = answers().find(|answer| digest(answer) == common)?;
    Some(Remark::CommonAnswer {
        answer: quoted(answer.trim_ascii()),
        count: tally.count(&common),
        total: tally.total,
    })
}

fn uncaught_mistakes(prepared: &PreparedProblem, spec: &Spec) -> Vec<Remark> {
    let solved: Vec<_> = prepared
        .cases
        .iter()
        .filter_map(|case| case.solved().ok()?)
        .collect();
    let inputs = MazeInputs::new(prepared, spec);
    let is_allowed = |mazes: &[Maze]| inputs.allows(mazes);
    // A validator that cannot be run has a finding of its own.
    let gaps = coverage::gaps(spec, &solved, &is_allowed).unwrap_or_default();
    let mut uncaught = BTreeMap::<&str, BTreeSet<String>>::new();
    for variation in gaps.into_iter().flat_map(|gap| gap.caught) {
        let mistake = variation.mistake.map_or("", |mistake| mistake.name());
        uncaught
            .entry(mistake)
            .or_default()
            .extend(variation.order());
    }
    uncaught
        .into_iter()
        .map(|(mistake, orders)| Remark::UncaughtMistake {
            mistake: mistake.to_owned(),
            orders: Vec::from_iter(orders),
        })
        .collect()
}
