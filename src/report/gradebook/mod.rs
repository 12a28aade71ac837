//! Filling in the sheet that a teacher downloaded from a course platform.
//!
//! `sheet` reads the file, `recognise` has the right platform's module make a `roster` of it,
//! `matching` finds each contestant there, and `fill` decides what each grade cell gets.

mod blackboard;
mod book;
mod brightspace;
mod canvas;
mod fill;
mod matching;
mod moodle;
mod number;
mod recognise;
mod roster;
mod sheet;
#[cfg(test)]
mod tests;

pub use book::Gradebook;
pub use fill::{OldGrades, fill};
