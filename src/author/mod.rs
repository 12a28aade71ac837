//! The problem author's tools, on top of `grade`.

mod answers;
mod catalogue;
mod generate;
mod inputs;
mod maze_checks;
mod maze_inputs;
mod maze_set;
mod scaffold;
mod solutions;
mod stress;
mod tally;
mod validator;
mod verify;

pub use answers::write_answers;
pub use catalogue::{Template, templates};
pub use generate::{GenOptions, generate, random_seed};
pub use maze_inputs::MazeInputs;
pub use maze_set::Wishes;
pub use scaffold::scaffold;
pub use stress::{Failure, StressOptions, StressResult, stress};
pub use validator::{Validator, generated_input};
pub use verify::verify;
