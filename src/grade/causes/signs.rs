//! What one run shows of why it failed.

use serde::{Deserialize, Serialize};

use super::near_miss::{self, NearMiss};
use super::trace::{self, Trace};
use crate::grade::case::PreparedCase;
use crate::outcome::Verdict;
use crate::program::{Fault, Measured, Source};
use crate::sandbox::Exit;
use crate::text::token_digest;

/// Longer outputs are not searched for near misses.
const SEARCHED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Signs {
    pub slip: Option<Slip>,
    pub trace: Option<Trace>,
    /// Whether a signal ended it, or it ran out of memory. A sanitizer may then say more.
    pub was_killed: bool,
    /// Of a failed run's output, to tell a program that ignores its input.
    pub output_digest: Option<u32>,
}

/// A mistake that one run is enough to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slip {
    Wording(NearMiss),
    ExitCode,
    WaitsForKey,
    WindowsOnly(String),
}

impl Signs {
    /// `output` is `None` if an interactor had it.
    pub fn of(
        source: &Source,
        case: &PreparedCase,
        measured: &Measured,
        verdict: Verdict,
        output: Option<&[u8]>,
    ) -> Signs {
        if verdict == Verdict::Ac {
            return Signs::default();
        }
        let usage = &measured.usage;
        let has_crashed = !measured.succeeded();
        let trace = has_crashed
            .then(|| trace::read(&source.language, source.placed_files(), &usage.stderr))
            .flatten();
        let windows_only = &source.language.symptoms.windows_only;
        let slip = match measured
            .uncaught
            .as_ref()
            .and_then(|text| windows_only.find(text))
        {
            Some(name) if is_in(source, name) => Some(Slip::WindowsOnly(name.to_owned())),
            _ => output.and_then(|output| slip_in(output, source, case, measured, verdict, trace)),
        };
        let was_signalled = verdict == Verdict::Rte && matches!(usage.exit, Exit::Signal(_));
        Signs {
            slip,
            trace,
            was_killed: was_signalled || verdict == Verdict::Mle,
            output_digest: output.map(|output| {
                let [a, b, c, d, ..] = *token_digest(output).as_bytes();
                u32::from_le_bytes([a, b, c, d])
            }),
        }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.trace.map(|trace| trace.fault)
    }
}

fn is_in(source: &Source, word: &str) -> bool {
    source.files.iter().any(|file| file.text.contains(word))
}

fn slip_in(
    output: &[u8],
    source: &Source,
    case: &PreparedCase,
    measured: &Measured,
    verdict: Verdict,
    trace: Option<Trace>,
) -> Option<Slip> {
    let answer = case.answer().ok()?;
    if answer.trim_ascii().is_empty() || output.trim_ascii().is_empty() {
        return None;
    }
    let is_right = |output: &[u8]| {
        case.compare(output)
            .is_ok_and(|ruling| ruling.verdict == Verdict::Ac)
    };
    let near_miss = || {
        if output.len() > SEARCHED_BYTES {
            return None;
        }
        near_miss::find(
            &String::from_utf8_lossy(&answer),
            &String::from_utf8_lossy(output),
            |word| is_in(source, word),
            |text| is_right(text.as_bytes()),
        )
    };
    let usage = &measured.usage;
    match (verdict, trace) {
        (Verdict::Wa, _) => near_miss().map(Slip::Wording),
        (Verdict::Rte, Some(trace)) => {
            let line = trace.frame?.text(source.placed_files())?;
            let is_waiting = trace.fault == Fault::EndOfInput
                && source.language.symptoms.waits_for_key.find(line).is_some()
                && (is_right(output) || near_miss().is_some());
            is_waiting.then_some(Slip::WaitsForKey)
        }
        (Verdict::Rte, None) => {
            let chose_to_exit = usage.stop.is_none()
                && matches!(usage.exit, Exit::Code(1..))
                && measured.uncaught.is_none();
            (chose_to_exit && is_right(output)).then_some(Slip::ExitCode)
        }
        _ => None,
    }
}
