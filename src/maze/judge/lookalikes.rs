//! Finding the moves behind a list of cells, where two moves can land on the same cell.

use crate::maze::board::Point;
use crate::maze::rules::{Position, Rules};

/// One way to have walked the cells so far.
#[derive(Clone, Copy)]
struct Candidate {
    position: Position,
    /// Its last move's place in the trail.
    last: Option<usize>,
}

/// The moves that follow the cells from `start` as far as any can, which is the reading kindest to
/// the contestant. Of several it is the first in the order of the moves, or with `prefers_cheap`
/// the first of the cheapest. `next_cell` is told whether the walk is at a goal.
pub fn best_moves(
    rules: &Rules,
    start: Position,
    prefers_cheap: bool,
    mut next_cell: impl FnMut(bool) -> Option<Point>,
) -> Vec<usize> {
    let price = |position: Position| if prefers_cheap { position.cost } else { 0 };
    let mut trail: Vec<(Option<usize>, usize)> = Vec::new();
    // Always in the order of their moves, and one for each state.
    let mut candidates = vec![Candidate {
        position: start,
        last: None,
    }];
    while rules.is_inside(candidates[0].position)
        && let Some(cell) = next_cell(candidates.iter().any(|one| rules.is_goal(one.position)))
    {
        let mut onward: Vec<Candidate> = Vec::new();
        for from in &candidates {
            for way in 0..rules.set.moves.len() {
                let landing = rules.step(from.position, way).ok();
                let Some(position) = landing.filter(|at| rules.point(at.place) == cell) else {
                    continue;
                };
                match onward
                    .iter()
                    .position(|rival| rival.position.state == position.state)
                {
                    Some(rival) if price(onward[rival].position) <= price(position) => continue,
                    Some(rival) => drop(onward.remove(rival)),
                    None => {}
                }
                onward.push(Candidate {
                    position,
                    last: Some(trail.len()),
                });
                trail.push((from.last, way));
            }
        }
        if onward.is_empty() {
            break;
        }
        candidates = onward;
    }
    let rank = |one: &&Candidate| (!rules.is_goal(one.position), price(one.position));
    let last = candidates
        .iter()
        .min_by_key(rank)
        .and_then(|best| best.last);
    let backwards = std::iter::successors(last, |place| trail[*place].0);
    let mut moves: Vec<usize> = backwards.map(|place| trail[place].1).collect();
    moves.reverse();
    moves
}
