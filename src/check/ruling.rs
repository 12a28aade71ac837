//! A verdict on one case, with its reason and its evidence.

use serde::{Deserialize, Serialize};

use crate::message::{Message, Topic};
use crate::outcome::{Detail, Verdict};

/// What is wrong with an output.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum WrongOutput {
    Mismatch {
        line: usize,
        expected: String,
        found: String,
    },
    OutputEndsEarly {
        line: usize,
        expected: String,
    },
    OutputGoesOn {
        line: usize,
        found: String,
    },
    RejectedWithoutReason,
    WithoutPrompts {
        fault: Message,
    },
}

impl Topic for WrongOutput {}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Message::is_empty")]
    pub message: Message,
    pub award: Option<Award>,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Award {
    /// Of the case's worth.
    Fraction(f64),
    Points(f64),
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<Message>) -> Ruling {
        Ruling {
            verdict,
            message: message.into(),
            ..Ruling::default()
        }
    }

    /// With nothing to say.
    pub fn of(verdict: Verdict) -> Ruling {
        Ruling {
            verdict,
            ..Ruling::default()
        }
    }

    pub fn accepted() -> Ruling {
        Ruling::of(Verdict::Ac)
    }

    pub(super) fn wrong(message: impl Into<Message>, detail: Detail) -> Ruling {
        Ruling {
            detail: Some(Box::new(detail)),
            ..Ruling::new(Verdict::Wa, message)
        }
    }
}

/// A checker's own reason for a rejection, which may be none.
pub fn reason_given(said: &str) -> Message {
    if said.is_empty() {
        WrongOutput::RejectedWithoutReason.into()
    } else {
        Message::verbatim(said)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<WrongOutput>();
    }
}
