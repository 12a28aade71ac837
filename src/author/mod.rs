//! The problem author's tools, on top of `grade`.

mod answers;
mod catalogue;
mod generate;
mod inputs;
mod jury_checks;
mod margins;
mod maze_checks;
mod maze_inputs;
mod maze_set;
mod recipe_checks;
mod scaffold;
mod slowdown;
mod solutions;
mod stress;
mod tally;
mod trial;
mod validator;
mod verify;

pub use answers::{WrittenAnswers, write_answers};
pub use catalogue::{Template, templates};
pub use generate::{GenOptions, generate, random_seed};
pub use maze_inputs::MazeInputs;
pub use maze_set::Wishes;
pub use scaffold::scaffold;
pub use slowdown::SlowdownLimit;
pub use stress::{Failure, NamedSource, Reach, StressOptions, StressResult, stress};
pub use trial::{Attempt, Trial};
pub use validator::{Validator, generated_input};
pub use verify::{Verification, verify};
