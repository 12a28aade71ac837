//! Depth-first search with an explicit stack.

use std::ops::ControlFlow;

use super::grid::{Dir, Maze};

/// What happens to a cell's mark when the search backs out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    /// True backtracking: every simple path is met.
    Cleared,
    Kept,
    /// As `Cleared`, but the start is never marked to begin with.
    StartForgotten,
}

/// Calls `arrive` with each path to the goal, in the order of `order`. Returns false if `budget`
/// steps were not enough.
pub fn explore(
    maze: &Maze,
    order: &[Dir],
    marks: Marks,
    mut budget: u64,
    mut arrive: impl FnMut(&[Dir]) -> ControlFlow<()>,
) -> bool {
    let Some((start, goal)) = maze.open_ends() else {
        return true;
    };
    if start == goal {
        let _ = arrive(&[]);
        return true;
    }
    let mut free = maze.grid.clone();
    free.set_bit(start, marks == Marks::StartForgotten);
    let (mut path, mut resume_at) = (Vec::new(), Vec::<u8>::new());
    let (mut at, mut choice) = (start, 0);
    while budget > 0 {
        budget -= 1;
        if let Some(&dir) = order.get(usize::from(choice)) {
            let next = free.neighbour(at, dir);
            choice += 1;
            if next == goal {
                path.push(dir);
                if arrive(&path).is_break() {
                    return true;
                }
                path.pop();
            } else if free.take(next) {
                path.push(dir);
                resume_at.push(choice);
                (at, choice) = (next, 0);
            }
        } else if let Some((dir, resumed)) = path.pop().zip(resume_at.pop()) {
            free.set_bit(at, marks != Marks::Kept);
            (at, choice) = (free.neighbour(at, dir.opposite()), resumed);
        } else {
            return true;
        }
    }
    false
}
