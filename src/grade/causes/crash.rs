//! The line on which a program crashes, and why.

use anyhow::Result;

use super::advice::Explanation;
use super::trace::{self, Trace};
use crate::cache::Key;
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
    let can_rerun = !source.language.symptoms.rerun.is_empty();
    let case = (0..records.len())
        .filter(|&index| {
            let signs = &records[index].signs;
            signs.trace.is_some() || (can_rerun && signs.was_killed)
        })
        .min_by_key(|&index| {
            let bytes = cases[index].input().map_or(usize::MAX, |input| input.len());
            (!cases[index].case.rules.is_public, bytes)
        })?;
    let record = &records[case];
    let needs_rerun = can_rerun
        && record.signs.was_killed
        && record.signs.trace.is_none_or(|trace| trace.frame.is_none());
    let found_again = needs_rerun.then(|| rerun(program, &cases[case]).ok().flatten());
    let trace = found_again.flatten().or(record.signs.trace)?;
    // Of what a rerun finds, only a full stack accounts for running out of memory.
    let accounts_for_it = record.ruling.verdict != Verdict::Mle
        || !needs_rerun
        || trace.fault == Fault::StackOverflow;
    let says_something = trace.frame.is_some() || trace.fault != Fault::Unknown;
    (accounts_for_it && says_something).then_some(Crash { case, trace })
}

fn rerun(program: &TestedProgram, case: &PreparedCase) -> Result<Option<Trace>> {
    let source = program.source();
    program.recall_or(Key::of(&("crash", case.key()?)), || {
        let report = program.rerun_for_report(case)?;
        Ok(trace::read(
            &source.language,
            source.placed_files(),
            &report,
        ))
    })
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
