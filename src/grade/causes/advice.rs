//! What students read of causes.

use serde::Serialize;

use crate::message::{Message, Topic};
use crate::program::Fault;

/// A mistake that can be made on any problem. As a message, each is its advice.
#[derive(Clone, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum Cause {
    ExtraText,
    LetterCase,
    ExitCode,
    WaitsForKey,
    OpensFiles { file: String },
    OpensOtherFiles { file: String, wanted: Vec<String> },
    WindowsOnly { name: String },
    EndlessRecursion,
    DeepRecursion,
}

impl Topic for Cause {}

impl Cause {
    pub fn name(&self) -> &'static str {
        match self {
            Cause::ExtraText => "extra-text",
            Cause::LetterCase => "letter-case",
            Cause::ExitCode => "exit-code",
            Cause::WaitsForKey => "waits-for-key",
            Cause::OpensFiles { .. } | Cause::OpensOtherFiles { .. } => "opens-files",
            Cause::WindowsOnly { .. } => "windows-only",
            Cause::EndlessRecursion => "endless-recursion",
            Cause::DeepRecursion => "deep-recursion",
        }
    }
}

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum Explanation {
    ExplainsSome { advice: Message },
    AlsoCrashes { advice: Message },
    CrashCause { place: Message, fault: Fault },
    CrashLine { file: String, line: usize },
    CrashSomewhere,
}

impl Topic for Explanation {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<Cause>();
        crate::message::assert_has_words::<Explanation>();
    }
}
