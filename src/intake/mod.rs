//! From a folder or an archive to a [`Plan`]: whose work, for which problem, in which files, and why.
//!
//! `listing` gives the paths. `layout` decides, once and from names alone, whose each is. After
//! that every student is on their own: `student` opens their archives, `matching` finds the problem
//! that each file is named for, and `plan` takes a `program` or `answers` for each problem.

mod answers;
mod archive;
mod called;
mod case_names;
mod class;
mod content;
mod course;
mod layout;
mod listing;
mod matching;
mod names;
mod pin;
mod plan;
mod program;
mod reason;
mod sources;
mod student;
mod submission;

pub use called::{Directory, is_called};
pub use class::Class;
pub use content::Content;
pub use course::{Course, GradedProblem};
pub use layout::Layout;
pub use names::ProblemNames;
pub use pin::Pin;
pub use reason::When;
pub use student::Student;
pub use submission::{Plan, StudentPlan, Submission, Work};
