//! What an input holds, whatever the rules are.

mod cell;
mod grid;
mod maze;

pub use cell::Cell;
pub use grid::{Dir, Grid, MAX_CELLS, PlainMaze, Point};
pub use maze::{Maze, PlainCells, Role};
