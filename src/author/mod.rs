//! The problem author's tools, on top of `grade`.

mod generate;
mod inputs;
mod oracle;
mod scaffold;
mod solutions;
mod stress;
mod verify;

pub use generate::{GenOptions, generate};
pub use oracle::{Oracle, solve_maze, write_answers};
pub use scaffold::{Template, scaffold};
pub use stress::{Failure, StressOptions, stress};
pub use verify::verify;
