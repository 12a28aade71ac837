//! The fixed words of what students are sent.

use serde::Serialize;

use crate::message::{Message, Topic};
use crate::outcome::Verdict;

/// The frame of a student's note.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum Wording {
    LateName {
        name: String,
    },
    Total {
        score: Message,
    },
    TotalUnknown,
    ScoreOutOf {
        score: String,
        maximum: String,
    },
    VerdictWithMeaning {
        verdict: Verdict,
        meaning: Message,
    },
    Headline {
        verdict: Message,
        score: Message,
    },
    CaseLine {
        case: String,
        verdict: Message,
    },
    CasesLine {
        count: usize,
        cases: String,
        verdict: Message,
    },
    CasesPassed {
        passed: usize,
        all: usize,
    },
    ExampleTitle {
        verdict: Message,
    },
    TryTheExample,
    MendTheFirstError,
    LookForSlowness,
    TryEdgeCases,
    NotYourFault,
    ScoreLine {
        score: Message,
    },
    TeacherWillGrade,
    TeacherWillConfirm,
    WhyReviewed {
        cause: String,
    },
    GradedFile {
        file: String,
    },
    LikelyMistake {
        mistake: String,
        advice: Message,
    },
    CompilerSaid,
    Hint {
        hint: String,
    },
    InputTitle,
    AnswerTitle,
    OutputTitle,
    StandardErrorTitle,
    UngradedTitle,
    FromYourTeacher,
    GroupLine {
        group: String,
        score: Message,
    },
    GroupLost {
        line: Message,
        case: String,
    },
    InBrief {
        problem: String,
        score: Message,
        verdict: Message,
    },
    ConversationTitle,
    UsageLine {
        milliseconds: u64,
        mib: u32,
    },
}

impl Topic for Wording {}

impl Wording {
    pub fn verdict(verdict: Verdict) -> Message {
        Wording::VerdictWithMeaning {
            verdict,
            meaning: verdict.meaning(),
        }
        .into()
    }

    pub fn words(self) -> String {
        Message::from(self).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<Wording>();
    }
}
