//! The verdicts, and what they stand for.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::message::{Message, Topic};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    Je,
    Missing,
    #[default]
    Skipped,
}

/// What each verdict stands for.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum Meaning {
    Accepted,
    WrongAnswer,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RunTimeError,
    CompileError,
    JudgeError,
    NothingHandedIn,
    NotRun,
}

impl Topic for Meaning {}

impl Verdict {
    pub fn meaning(self) -> Message {
        Message::from(match self {
            Verdict::Ac => Meaning::Accepted,
            Verdict::Wa => Meaning::WrongAnswer,
            Verdict::Tle => Meaning::TimeLimitExceeded,
            Verdict::Mle => Meaning::MemoryLimitExceeded,
            Verdict::Ole => Meaning::OutputLimitExceeded,
            Verdict::Rte => Meaning::RunTimeError,
            Verdict::Ce => Meaning::CompileError,
            Verdict::Je => Meaning::JudgeError,
            Verdict::Missing => Meaning::NothingHandedIn,
            Verdict::Skipped => Meaning::NotRun,
        })
    }

    pub fn mark(self) -> char {
        match self {
            Verdict::Ac => '.',
            Verdict::Missing => '-',
            Verdict::Skipped => '_',
            other => other.to_string().remove(0),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{self:?}").to_uppercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<Meaning>();
    }
}
