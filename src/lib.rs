//! A batch grader for maze exercises and contest problems. `docs/architecture.md` shows how the
//! modules fit together; the command line, not this library, is the stable interface.

#![deny(unsafe_code)]

mod author;
mod cache;
mod check;
mod cli;
mod explain;
mod export;
mod files;
mod grade;
mod intake;
mod marking;
mod maze;
mod memo;
mod message;
mod outcome;
mod picture;
mod problem;
mod program;
mod report;
#[allow(unsafe_code)]
mod sandbox;
mod sheet;
mod text;

pub use cli::main;
pub use sandbox::serve_if_asked;
