//! Mazes: reading, solving, judging paths, known mistakes and generators. No I/O.

mod answer;
mod backtrack;
mod count;
pub mod coverage;
mod format;
pub mod generate;
mod grid;
mod judge;
pub mod mistakes;
mod picture;
mod read;
mod route;
mod search;
mod shortest;
pub mod shrink;
mod spec;
mod template;
mod tiles;
mod walk;
mod write;

#[cfg(test)]
mod tests;

pub use answer::{Solution, Solved};
pub use grid::Maze;
pub use judge::{Fault, judge};
pub use read::{ReadError, read};
pub use spec::{Settings, Spec};
pub use write::write;
