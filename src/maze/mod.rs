//! Grid exercises: reading, solving, judging paths, known mistakes and generators. No I/O.
//!
//! Each folder uses only those before it: `board`, `rules`, `io`, `spec`, `solve`, `judge`,
//! `generate`, `mistakes`.

mod board;
pub mod generate;
mod io;
mod judge;
pub mod mistakes;
mod rules;
mod solve;
mod spec;

#[cfg(test)]
mod tests;

pub use board::Maze;
pub use io::Style;
pub use judge::{judge, no_path_fault, picture};
pub use solve::{Solved, check_promises, solve};
pub use spec::{Settings, Spec};
