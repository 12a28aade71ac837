//! What can be wrong with a maze problem's cases: a broken promise, or too little strength.

use std::collections::{BTreeMap, BTreeSet};

use super::maze_inputs::MazeInputs;
use super::tally::{Tally, digest};
use crate::grade::{PreparedCase, PreparedProblem};
use crate::maze::mistakes::coverage;
use crate::maze::{self, Maze, Solved, Spec};
use crate::message::Remark;
use crate::problem::{Problem, Subtask};
use crate::text::quoted;

/// Fewer cases say little about how answers are spread.
const CASES_TO_TALLY: usize = 8;

pub fn faults(prepared: &PreparedProblem) -> Vec<Remark> {
    prepared
        .cases
        .iter()
        .filter_map(|case| broken_promise(prepared.problem, case))
        .collect()
}

pub fn weaknesses(prepared: &PreparedProblem, spec: &Spec) -> Vec<Remark> {
    let mut remarks = uncaught_mistakes(prepared, spec);
    remarks.extend(common_answer(prepared, spec));
    remarks
}

fn broken_promise(problem: &Problem, case: &PreparedCase) -> Option<Remark> {
    let spec = problem.maze_input.as_ref()?;
    let solved = match case.solved() {
        Ok(solved) => solved?,
        // Where the solver needs the mazes, the case is reported as unsound.
        Err(_) if spec.has_reference() => return None,
        Err(error) => return Some(Remark::error(&error)),
    };
    let fault = breach(problem, solved, &case.case.groups)?;
    Some(Remark::BrokenPromise {
        input: case.case.origin(),
        fault,
    })
}

/// How an input breaks the problem's promises, or is too large for one of these groups.
pub fn breach(problem: &Problem, solved: &Solved, groups: &[String]) -> Option<String> {
    let spec = problem.maze_input.as_ref()?;
    let broken = |(maze, solution)| maze::check_promises(spec, maze, solution).err();
    if let Some(fault) = solved.iter().find_map(broken) {
        return Some(fault.to_string());
    }
    let sides = solved.mazes.iter();
    let side = sides
        .map(|maze| maze.rows().max(maze.grid.cols).max(maze.layers))
        .max()?;
    let is_past = |subtask: &&Subtask| {
        groups.contains(&subtask.name) && subtask.max_size.is_some_and(|limit| side > limit)
    };
    let group = &problem.subtasks.iter().find(is_past)?.name;
    Some(format!(
        "a side of {side} is past the `max_size` of group `{group}`"
    ))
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
