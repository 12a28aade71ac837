//! Filling in the sheet that a teacher downloaded from a course platform.
//!
//! `recognise` has the right platform's module make a `roster` of the sheet,
//! `matching` finds each contestant there, and `fill` decides what each grade cell gets.

mod blackboard;
mod book;
mod brightspace;
mod canvas;
mod fill;
mod matching;
mod moodle;
mod recognise;
mod roster;
mod standing;
#[cfg(test)]
mod tests;

pub use book::Gradebook;
pub use fill::{OldGrades, Options, fill};
