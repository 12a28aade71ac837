//! Depth-first searches. They are for rules under which a position is no more than its cell.

use std::ops::ControlFlow;

use super::solution::Path;
use crate::maze::rules::{Position, Rules};

const MAX_LISTED_MOVES: usize = 100_000_000;

/// What happens to a cell's mark when the search backs out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    /// True backtracking: every simple path is met.
    Cleared,
    Kept,
    /// As `Cleared`, but the start is never marked to begin with.
    StartForgotten,
}

fn at(place: u32) -> Position {
    Position {
        place,
        state: 0,
        cost: 0,
    }
}

/// Calls `arrive` with each path to a goal, in the order of the moves. Returns false if `budget`
/// steps were not enough.
pub fn explore(
    rules: &Rules,
    marks: Marks,
    mut budget: u64,
    mut arrive: impl FnMut(&Path) -> ControlFlow<()>,
) -> bool {
    let mut is_marked = vec![false; rules.place_count()];
    for start in rules.starts() {
        let mut path = Path {
            start: rules.point(start.place),
            moves: Vec::new(),
        };
        if rules.is_goal(start) {
            if arrive(&path).is_break() {
                return true;
            }
            continue;
        }
        is_marked[start.place as usize] = marks != Marks::StartForgotten;
        let (mut places, mut way) = (vec![start.place], 0);
        while let Some(&place) = places.last() {
            let Some(rest) = budget.checked_sub(1) else {
                return false;
            };
            budget = rest;
            if way == rules.set.moves.len() {
                is_marked[place as usize] = marks == Marks::Kept;
                places.pop();
                way = path.moves.pop().map_or(0, |tried| usize::from(tried) + 1);
                continue;
            }
            match rules.step(at(place), way) {
                Ok(next) if rules.is_goal(next) => {
                    path.moves.push(way as u8);
                    if arrive(&path).is_break() {
                        return true;
                    }
                    path.moves.pop();
                    way += 1;
                }
                Ok(next) if !is_marked[next.place as usize] => {
                    is_marked[next.place as usize] = true;
                    places.push(next.place);
                    path.moves.push(way as u8);
                    way = 0;
                }
                _ => way += 1,
            }
        }
    }
    true
}

pub fn first_path(rules: &Rules) -> Option<Path> {
    let mut found = None;
    explore(rules, Marks::Kept, u64::MAX, |path| {
        found = Some(path.clone());
        ControlFlow::Break(())
    });
    found
}

/// `None` if there is too much to list.
pub fn list_paths(rules: &Rules, marks: Marks, budget: u64) -> Option<Vec<Path>> {
    let (mut paths, mut moves) = (Vec::new(), 0);
    let finished = explore(rules, marks, budget, |path| {
        paths.push(path.clone());
        moves += path.moves.len();
        if moves > MAX_LISTED_MOVES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    (finished && moves <= MAX_LISTED_MOVES).then_some(paths)
}

/// What BFS finds when its queue is swapped for a stack: cells are marked as they are pushed.
pub fn stack_path(rules: &Rules) -> Option<Path> {
    let start = *rules.starts().first()?;
    let mut came_from = vec![None; rules.place_count()];
    let (mut stack, mut goal) = (
        vec![start.place],
        rules.is_goal(start).then_some(start.place),
    );
    while goal.is_none() {
        let place = stack.pop()?;
        rules.for_each_next(at(place), |next, way| {
            if next.place != start.place && came_from[next.place as usize].is_none() {
                came_from[next.place as usize] = way.map(|way| (place, way as u8));
                stack.push(next.place);
                goal = goal.or(rules.is_goal(next).then_some(next.place));
            }
        });
    }
    let steps_back = std::iter::successors(came_from[goal? as usize], |(place, _)| {
        came_from[*place as usize]
    });
    let mut moves: Vec<u8> = steps_back.map(|(_, way)| way).collect();
    moves.reverse();
    Some(Path {
        start: rules.point(start.place),
        moves,
    })
}
