//! Patterns of walls.

use super::dice::Dice;
use crate::maze::board::{Dir, Grid, PlainMaze};
use crate::maze::solve::shortest_path;

pub fn scattered(dice: &mut Dice, rows: usize, cols: usize, wall_percent: usize) -> Grid {
    Grid::from_fn(rows, cols, |_| !dice.percent(wall_percent))
}

pub fn corridor(rows: usize, cols: usize) -> Grid {
    Grid::from_fn(rows, cols, |(row, col)| {
        row % 2 == 0 || col == if row % 4 == 1 { cols as i64 - 1 } else { 0 }
    })
}

/// Carves depth-first between the cells of even row and column, then opens `loop_percent` of the
/// walls between them.
pub fn carved(dice: &mut Dice, rows: usize, cols: usize, loop_percent: usize) -> Grid {
    let mut grid = Grid::walled(rows, cols);
    let mut stack = vec![(0, 0)];
    grid.set((0, 0), true);
    while let Some(&at) = stack.last() {
        let is_unvisited = |dir: &Dir| {
            let next = dir.step(dir.step(at));
            grid.contains(next) && !grid.is_open(next)
        };
        let choices: Vec<Dir> = Dir::STRAIGHT.into_iter().filter(is_unvisited).collect();
        let Some(dir) = dice.pick(&choices) else {
            stack.pop();
            continue;
        };
        grid.set(dir.step(at), true);
        grid.set(dir.step(dir.step(at)), true);
        stack.push(dir.step(dir.step(at)));
    }
    for (row, col) in grid.points() {
        if (row + col) % 2 == 1 && dice.percent(loop_percent) {
            grid.set((row, col), true);
        }
    }
    grid
}

/// Digs from each end towards the other, in ever longer stretches, until there is a path.
pub fn connect(dice: &mut Dice, maze: &mut PlainMaze) {
    let (mut tips, mut stretch) = ([maze.goal, maze.start], 1);
    while shortest_path(maze, &Dir::STRAIGHT).is_none() {
        for _ in 0..1 + stretch / 4 {
            let [tip, target] = &mut tips;
            let is_vertical = tip.1 == target.1 || (tip.0 != target.0 && dice.percent(50));
            *tip = if is_vertical {
                (tip.0 + (target.0 - tip.0).signum(), tip.1)
            } else {
                (tip.0, tip.1 + (target.1 - tip.1).signum())
            };
            maze.grid.set(*tip, true);
        }
        tips.reverse();
        stretch += 1 + stretch / 4;
    }
}
