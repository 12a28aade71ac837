//! A small input that a failing program fails, for its author to study. It changes no score.

mod class;
mod generated;
mod hunt;
mod mazes;

pub use class::counterexamples_for;
