//! Is this output right? By tokens, lines, a walk through the maze or an outside checker.

mod checker;
mod compare;
mod difference;
mod digest;
mod icpc;
mod mazes;
mod number;
mod prompts;
mod ruling;
mod testlib;

pub use checker::{CheckerCall, FeedbackFiles, NEXT_PASS};
pub use compare::compare;
pub use digest::digest;
pub use mazes::{read_mazes, walk_maze};
pub use prompts::{Prompts, VERDICT_WORDS, Vocabulary, asks_for_input};
pub use ruling::{Award, Ruling, WrongOutput};
pub use testlib::Dialect;
