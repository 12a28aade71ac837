//! Why a file is not graded, and why a person must look.

use std::fmt;

use crate::outcome::{SubmissionResult, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    // It cannot be read.
    Link,
    NotAPlainFile,
    Unreadable,
    LeavesItsFolder,
    Password,
    Damaged,
    ClosedArchive,
    NestedTooDeep,
    PastArchiveLimit,
    PastSourceLimit,
    // It is not part of the work.
    Nobodys,
    Backup,
    Library,
    EarlierAttempt(String),
    Replaced,
    // It is not what was graded.
    NoProblem,
    OtherProblem(String),
    NotWork,
    NoCase,
    NotUsed,
    Spare,
    PassedOver,
}

impl Reason {
    /// Whether the file could hold work that the judge has not seen.
    pub fn hides_content(&self) -> bool {
        use Reason::*;
        matches!(
            self,
            LeavesItsFolder | Password | Damaged | ClosedArchive | NestedTooDeep | PastArchiveLimit
        )
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Reason::Link => "it is a link",
            Reason::NotAPlainFile => "it is not a plain file",
            Reason::Unreadable => "the judge cannot read it",
            Reason::LeavesItsFolder => "its path leads out of its folder",
            Reason::Password => "it is protected by a password",
            Reason::Damaged => "the archive is damaged",
            Reason::ClosedArchive => {
                "this kind of archive cannot be opened; send a zip, 7z or tar.gz instead"
            }
            Reason::NestedTooDeep => "archives are opened only 3 deep",
            Reason::PastArchiveLimit => {
                "it is past the limit of 256 MiB and 20,000 files for one student's archives"
            }
            Reason::PastSourceLimit => {
                "it is past the limit of 8 MiB and 300 files for one submission's sources"
            }
            Reason::Nobodys => "it is not named as a student's work",
            Reason::Backup => "it is a hidden file or a backup",
            Reason::Library => "it is a folder of installed libraries or build files",
            Reason::EarlierAttempt(time) => {
                return write!(out, "it is from an earlier attempt, of {time}");
            }
            Reason::Replaced => "a later upload has the same name",
            Reason::NoProblem => "it is not named for a problem, nor in a folder that is",
            Reason::OtherProblem(name) => {
                return write!(out, "it is named for {name}, which this run does not grade");
            }
            Reason::NotWork => "it is neither a program nor an answer file",
            Reason::NoCase => "it is not named for a case",
            Reason::NotUsed => "no graded program uses it",
            Reason::Spare => "it counts only if the graded program turns out to need it",
            Reason::PassedOver => "another file was graded for this problem",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub when: When,
    pub cause: String,
}

/// The results for which a doubt matters, from most to fewest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    Always,
    ItFails,
    /// A program that passes some case is plainly meant for the problem.
    NoCasePasses,
}

impl Review {
    pub fn new(when: When, cause: String) -> Review {
        Review { when, cause }
    }

    pub fn applies_to(&self, result: &SubmissionResult) -> bool {
        match self.when {
            When::Always => true,
            When::ItFails => result.verdict != Verdict::Ac,
            When::NoCasePasses => result.cases.iter().all(|case| case.verdict != Verdict::Ac),
        }
    }
}
