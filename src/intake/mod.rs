//! From a folder or an archive to a [`Plan`]: whose work, for which problem, in which files, and why.
//!
//! `listing` gives the paths. `layout` decides, once and from names alone, whose each is. After
//! that every student is on their own: `student` opens their archives, `matching` finds the problem
//! that each file is named for, and `plan` takes a `program` or `answers` for each problem.

mod answers;
mod archive;
mod class;
mod content;
mod layout;
mod listing;
mod matching;
mod names;
mod plan;
mod program;
mod reason;
mod student;

pub use class::Class;
pub use content::Content;
pub use layout::Layout;
pub use names::ProblemNames;
pub use reason::{Review, When};
pub use student::Student;

use crate::message::{Message, Remark};
use crate::outcome::{Ungraded, Verdict};
use crate::problem::LoadedProblem;
use crate::program::{Languages, Source};
use crate::text::Encoding;

/// What intake knows of the workspace.
pub struct Course<'a> {
    /// Of every problem, graded in this run or not.
    pub names: ProblemNames,
    pub graded: Vec<GradedProblem<'a>>,
    pub languages: &'a Languages,
    pub encoding: &'static Encoding,
}

pub struct GradedProblem<'a> {
    /// Its place among the course's names.
    id: names::ProblemId,
    loaded: &'a LoadedProblem,
    cases: answers::CaseNames,
}

impl<'a> GradedProblem<'a> {
    pub fn new(id: names::ProblemId, loaded: &'a LoadedProblem) -> Self {
        GradedProblem {
            id,
            loaded,
            cases: answers::CaseNames::new(loaded.cases()),
        }
    }
}

impl Course<'_> {
    fn grades(&self, id: names::ProblemId) -> bool {
        self.graded.iter().any(|graded| graded.id == id)
    }
}

pub struct Plan {
    pub layout: Layout,
    /// In name order.
    pub students: Vec<StudentPlan>,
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
