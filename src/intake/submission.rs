//! What intake yields: the work to be graded.

use super::content::Content;
use super::layout::Layout;
use super::reason::Review;
use super::student::Student;
use crate::message::{Message, Remark};
use crate::outcome::{Ungraded, Verdict};
use crate::program::Source;

pub struct Plan {
    pub layout: Layout,
    /// In name order.
    pub students: Vec<StudentPlan>,
    /// The names of the whole class, with those who were not asked for.
    pub everyone: Vec<String>,
    /// The files that are nobody's.
    pub strays: Vec<Ungraded>,
    pub warnings: Vec<Remark>,
}

pub struct StudentPlan {
    pub student: Student,
    /// One for each problem that is graded.
    pub submissions: Vec<Submission>,
    pub ungraded: Vec<Ungraded>,
}

/// One student's work on one problem.
#[derive(Default)]
pub struct Submission {
    pub work: Work,
    /// The file that starts the program.
    pub file: Option<String>,
    /// All the files that are graded or used.
    pub used: Vec<String>,
    /// Why those files.
    pub reason: String,
    pub notes: Vec<Message>,
    pub review: Option<Review>,
}

#[derive(Default)]
pub enum Work {
    #[default]
    Nothing,
    /// By case.
    Answers(Vec<Option<Content>>),
    Program(Source),
    /// Its verdict is known without running it.
    Settled(Verdict, Message),
}

impl Submission {
    pub fn of(work: Work) -> Submission {
        Submission {
            work,
            ..Submission::default()
        }
    }
}
