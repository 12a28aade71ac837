//! One run in full, as `test --case` shows it.

use super::feedback::titled;
use super::parts::{evidence, indented};
use super::wording::Wording;
use crate::outcome::CaseResult;
use crate::text::{head, visible};

/// Of each text.
const SHOWN_BYTES: usize = 1 << 20;

pub struct SingleRun<'a> {
    pub case: CaseResult,
    pub input: &'a [u8],
    pub answer: &'a [u8],
    pub output: &'a [u8],
    pub stderr: &'a str,
    /// Empty unless the problem is interactive.
    pub conversation: Vec<Turn>,
}

/// What one side said before the other spoke.
pub struct Turn {
    pub is_programs: bool,
    pub said: Vec<u8>,
}

pub fn render(run: &SingleRun) -> String {
    let case = &run.case;
    let headline = Wording::CaseLine {
        case: visible(&case.name),
        verdict: Wording::verdict(case.verdict),
    };
    let usage = Wording::UsageLine {
        milliseconds: case.cpu_ms.into(),
        mib: case.memory_kib.div_ceil(1024),
    };
    let text = |title: Wording, bytes: &[u8]| titled(&title.words(), &head(bytes, SHOWN_BYTES));
    // Standard error is shown whole, below.
    let mut without_stderr = case.clone();
    if let Some(detail) = &mut without_stderr.detail {
        detail.stderr.clear();
    }
    let is_quoted = case
        .detail
        .as_ref()
        .is_some_and(|detail| detail.is_stderr_quoted);
    [
        headline.words() + "\n",
        indented(&case.message.to_string(), 0),
        usage.words() + "\n",
        text(Wording::InputTitle, run.input),
        text(Wording::AnswerTitle, run.answer),
        text(Wording::OutputTitle, run.output),
        text(
            Wording::ConversationTitle,
            dialogue(&run.conversation).as_bytes(),
        ),
        text(
            Wording::StandardErrorTitle,
            if is_quoted {
                b""
            } else {
                run.stderr.as_bytes()
            },
        ),
        indented(&evidence(&without_stderr), 0),
    ]
    .concat()
}

/// The marks are those of an ICPC package's `.interaction` files.
fn dialogue(conversation: &[Turn]) -> String {
    let mut text = String::new();
    for turn in conversation {
        let mark = if turn.is_programs { '>' } else { '<' };
        for line in String::from_utf8_lossy(&turn.said).lines() {
            text += &format!("{mark} {line}\n");
        }
    }
    text
}
