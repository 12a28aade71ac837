//! Why a file is not graded, and why a person must look.

use std::fmt;

use serde::Serialize;

use crate::message::{Message, Topic};
use crate::outcome::{SubmissionResult, Verdict};

/// Why a file is not graded.
#[derive(Clone, Debug, PartialEq, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum Reason {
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
    PastDataLimit,
    Nobodys,
    Backup,
    Library,
    EarlierAttempt { time: String },
    Replaced,
    NoProblem,
    OtherProblem { problem: String },
    NotWork,
    NoCase,
    NotUsed,
    Spare,
    PassedOver,
}

impl Topic for Reason {}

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
        Message::from(self.clone()).fmt(out)
    }
}

/// Which files were graded, and why a person must check that.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum FileChoice {
    GradedInstead {
        graded: Vec<String>,
        others: Vec<String>,
    },
    TossUp {
        graded: String,
        other: String,
    },
    MayBeMeant {
        graded: String,
        other: String,
    },
    AnswersMayBeMeant {
        graded: String,
        answer: String,
    },
    LeftOut {
        file: String,
        reason: Reason,
    },
    Misfiled {
        file: String,
    },
    NotCalled {
        file: String,
    },
    RunsWhenImported {
        file: String,
    },
    ChangeDiscarded {
        file: String,
    },
    NothingGraded {
        files: Vec<FileChoice>,
    },
    FileWithReason {
        file: String,
        reason: Reason,
    },
}

impl Topic for FileChoice {}

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub when: When,
    pub cause: Message,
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
    pub fn new(when: When, cause: FileChoice) -> Review {
        Review {
            when,
            cause: cause.into(),
        }
    }

    pub fn applies_to(&self, result: &SubmissionResult) -> bool {
        match self.when {
            When::Always => true,
            When::ItFails => result.verdict != Verdict::Ac,
            When::NoCasePasses => result.cases.iter().all(|case| case.verdict != Verdict::Ac),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<Reason>();
        crate::message::assert_has_words::<FileChoice>();
    }
}
