//! The line on which a program crashes, and why.

use super::advice::Explanation;
use super::trace::{self, Trace};
use crate::grade::case::PreparedCase;
use crate::grade::record::CaseRecord;
use crate::grade::tested_program::TestedProgram;
use crate::message::Message;
use crate::outcome::{Location, Verdict};
use crate::program::{Fault, Source};
use crate::text::visible;

pub struct Crash {
    /// The index of the case that shows it.
    pub case: usize,
    pub trace: Trace,
}

/// From one case: a public one if possible, since the student can run that, and else the smallest.
pub fn find(
    program: &TestedProgram,
    cases: &[PreparedCase],
    records: &[CaseRecord],
) -> Option<Crash> {
    let source = program.source();
    let has_sanitizer = !source.language.symptoms.sanitizer_flags.is_empty();
    let case = (0..records.len())
        .filter(|&index| {
            let signs = &records[index].signs;
            signs.trace.is_some() || (has_sanitizer && signs.was_killed)
        })
        .min_by_key(|&index| {
            let bytes = cases[index].input().map_or(usize::MAX, |input| input.len());
            (!cases[index].case.rules.is_public, bytes)
        })?;
    let record = &records[case];
    let read = |stderr: &str| trace::read(&source.language, source.placed_files(), stderr);
    let sanitized = has_sanitizer.then(|| program.run_sanitized(&cases[case], read).ok().flatten());
    let trace = sanitized.flatten().or(record.signs.trace)?;
    // Of what a sanitizer finds, only a full stack accounts for running out of memory.
    let accounts_for_it = record.ruling.verdict != Verdict::Mle
        || !has_sanitizer
        || trace.fault == Fault::StackOverflow;
    let says_something = trace.frame.is_some() || trace.fault != Fault::Unknown;
    (accounts_for_it && says_something).then_some(Crash { case, trace })
}

impl Crash {
    pub fn location(&self, source: &Source) -> Option<Location> {
        let frame = self.trace.frame?;
        Some(Location {
            file: source.placed_files().get(frame.file)?.original_name.clone(),
            line: frame.line,
        })
    }

    pub fn words(&self, source: &Source) -> Message {
        let place = match self.location(source) {
            Some(Location { file, line }) => Explanation::CrashLine {
                file: visible(&file),
                line,
            },
            None => Explanation::CrashSomewhere,
        };
        Explanation::CrashCause {
            place: place.into(),
            fault: self.trace.fault,
        }
        .into()
    }
}
