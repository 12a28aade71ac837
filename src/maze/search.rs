//! Depth-first traversals that mark each cell once.

use std::ops::ControlFlow;

use super::backtrack::{Marks, explore};
use super::grid::{Dir, Grid, Maze, Point};
use super::shortest::Trail;

/// The first path that depth-first search finds when it tries moves in `order`.
pub fn first_path(maze: &Maze, order: &[Dir]) -> Option<Vec<Dir>> {
    let mut found = None;
    explore(maze, order, Marks::Kept, u64::MAX, |path| {
        found = Some(path.to_vec());
        ControlFlow::Break(())
    });
    found
}

/// What BFS finds when its queue is swapped for a stack: cells are marked as they are pushed.
pub fn stack_path(maze: &Maze, order: &[Dir]) -> Option<Vec<Dir>> {
    let (start, goal) = maze.open_ends()?;
    let (mut trail, mut stack) = (Trail::new(maze), vec![start]);
    while trail.is_unseen(goal) {
        let cell = stack.pop()?;
        for &dir in order {
            let next = maze.grid.neighbour(cell, dir);
            stack.extend(trail.enter(next, dir).then_some(next));
        }
    }
    trail.back_from_goal(maze)
}

/// Closes every cell that can be reached from `from`, and counts them.
fn fill(unseen: &mut Grid, from: usize, dirs: &[Dir]) -> usize {
    let mut queue = std::collections::VecDeque::from_iter(unseen.take(from).then_some(from));
    let mut count = 0;
    while let Some(cell) = queue.pop_front() {
        count += 1;
        for &dir in dirs {
            let next = unseen.neighbour(cell, dir);
            if unseen.take(next) {
                queue.push_back(next);
            }
        }
    }
    count
}

pub fn flood(grid: &Grid, from: Point, dirs: &[Dir]) -> usize {
    if grid.is_open(from) {
        fill(&mut grid.clone(), grid.index(from), dirs)
    } else {
        0
    }
}

pub fn regions(grid: &Grid, dirs: &[Dir]) -> usize {
    let mut unseen = grid.clone();
    (0..grid.span())
        .filter(|&cell| unseen.bit(cell) && fill(&mut unseen, cell, dirs) > 0)
        .count()
}
