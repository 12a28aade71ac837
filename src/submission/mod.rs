//! What contestants handed in: from a folder or a zip to one [`Submission`] for each problem.

mod archive;
mod assign;
mod collect;
mod content;
mod names;
mod platform;

pub use assign::assign;
pub use collect::{Class, collect};
pub use content::Content;
pub use names::ProblemNames;

use crate::outcome::{Platform, Ungraded, Verdict};
use crate::program::Source;

/// One file that was handed in.
#[derive(Clone)]
pub struct Entry {
    /// With `/`, from the contestant's own folder once that is known.
    pub path: String,
    pub content: Content,
}

#[derive(Default)]
pub struct Contestant {
    pub name: String,
    /// On a course platform.
    pub id: Option<String>,
    pub platform: Option<Platform>,
    pub late: bool,
    pub entries: Vec<Entry>,
    /// Whether the host kept some of their files from the judge.
    pub is_unreadable: bool,
    /// Files that were not even opened.
    pub refused: Vec<Ungraded>,
}

impl Contestant {
    fn ungraded(&self, file: &str, reason: impl Into<String>) -> Ungraded {
        Ungraded { contestant: self.name.clone(), file: file.to_owned(), reason: reason.into() }
    }
}

/// One contestant's work on one problem.
pub struct Submission {
    pub work: Work,
    /// The file that starts the program.
    pub file: Option<String>,
    pub notes: Vec<String>,
}

pub enum Work {
    Nothing,
    /// By case.
    Answers(Vec<Option<Content>>),
    Program(Source),
    /// Its verdict is known without running it.
    Settled(Verdict, String),
}

impl Submission {
    pub fn of(work: Work) -> Submission {
        Submission { work, file: None, notes: Vec::new() }
    }
}
