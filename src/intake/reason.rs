//! Why a file is not graded, and why a person must look.

use std::fmt;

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
    PassedOver,
}

impl Reason {
    /// Whether the file could hold work that the judge has not seen.
    pub fn hides_content(&self) -> bool {
        use Reason::*;
        matches!(self, LeavesItsFolder | Password | Damaged | ClosedArchive | NestedTooDeep | PastArchiveLimit)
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
            Reason::ClosedArchive => "this kind of archive cannot be opened; send a zip, 7z or tar.gz instead",
            Reason::NestedTooDeep => "archives are opened only 3 deep",
            Reason::PastArchiveLimit => "it is past the limit of 256 MiB and 20,000 files for one student's archives",
            Reason::PastSourceLimit => "it is past the limit of 8 MiB and 300 files for one submission's sources",
            Reason::Nobodys => "it is not named as a student's work",
            Reason::Backup => "it is a hidden file or a backup",
            Reason::Library => "it is a folder of installed libraries or build files",
            Reason::EarlierAttempt(time) => return write!(out, "it is from an earlier attempt, of {time}"),
            Reason::Replaced => "a later upload has the same name",
            Reason::NoProblem => "it is not named for a problem, nor in a folder that is",
            Reason::OtherProblem(name) => return write!(out, "it is named for {name}, which this run does not grade"),
            Reason::NotWork => "it is neither a program nor an answer file",
            Reason::NoCase => "it is not named for a case",
            Reason::NotUsed => "no graded program uses it",
            Reason::PassedOver => "another file was graded for this problem",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Review {
    Always(String),
    /// There is a doubt that full marks would settle.
    IfItFails(String),
}

impl Review {
    pub fn cause(&self, is_accepted: bool) -> Option<&str> {
        match self {
            Review::IfItFails(_) if is_accepted => None,
            Review::Always(cause) | Review::IfItFails(cause) => Some(cause),
        }
    }
}
