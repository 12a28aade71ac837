//! The problem author's tools, on top of `grade`.

mod answers;
mod catalogue;
mod generate;
mod inputs;
mod scaffold;
mod solutions;
mod stress;
mod verify;

pub use answers::{AnswerSource, solve_maze, write_answers};
pub use catalogue::{Template, templates};
pub use generate::{GenOptions, generate};
pub use scaffold::scaffold;
pub use stress::{Failure, StressOptions, StressResult, stress};
pub use verify::verify;
