//! Languages as data; compiling; running. Submissions, checkers and validators all go through here.
//!
//! A [`Source`] is what was handed in. Its build plan is compiled into a [`Program`], which the
//! [`Runner`] runs in the sandbox.

mod build;
mod built;
mod language;
mod pattern;
mod run;
mod runner;
mod self_test;
mod source;
mod symptoms;
mod template;
mod toolchain;
mod unavailable;

pub use built::{Built, Program};
pub use language::{Language, Languages};
pub use run::{Conversation, Finished, Invocation, Measured, converse, describe_exit};
pub use runner::Runner;
pub use source::{
    Candidate, Choice, Commands, DataFile, Doubt, Included, Likeness, PlacedFile, Source,
    SourceFile, choose_entry, is_auxiliary,
};
pub use symptoms::Fault;
pub use unavailable::Unavailable;
