//! Choosing the cause that explains most of a submission's failures.

use super::advice::{Cause, Explanation};
use super::crash::{self, Crash};
use super::near_miss::NearMiss;
use super::signs::Slip;
use super::{own_files, recursion};
use crate::grade::prepared::PreparedProblem;
use crate::grade::record::CaseRecord;
use crate::grade::tested_program::TestedProgram;
use crate::message::Message;
use crate::outcome::{SubmissionResult, Verdict};
use crate::program::{Fault, Source};

pub struct Diagnosis<'a> {
    source: &'a Source,
    /// With the number of failures that it explains.
    cause: Option<(Cause, usize)>,
    crash: Option<Crash>,
    failures: usize,
    crashes: usize,
    /// Failures with an output to judge. A mistake in solving a maze explains only these.
    wrong_outputs: usize,
}

impl<'a> Diagnosis<'a> {
    pub fn of(
        prepared: &PreparedProblem,
        program: &'a TestedProgram,
        records: &[CaseRecord],
    ) -> Self {
        let source = program.source();
        let failures = records.iter().filter(|record| has_failed(record)).count();
        let mut diagnosis = Diagnosis {
            source,
            cause: None,
            crash: None,
            failures,
            crashes: count(records, Verdict::Rte),
            wrong_outputs: count(records, Verdict::Wa),
        };
        if failures == 0 {
            return diagnosis;
        }
        if prepared.judge.explains {
            diagnosis.crash = crash::find(program, &prepared.cases, records);
        }
        diagnosis.cause = own_files::find(prepared.problem, source, records)
            .into_iter()
            .chain(commonest_slip(records))
            .chain(full_stack(prepared, records, diagnosis.crash.as_ref()))
            .min_by_key(|(_, explained)| failures - explained);
        diagnosis
    }

    /// `result` may already name a mistake in solving a maze.
    pub fn add_to(self, result: &mut SubmissionResult) {
        let mut explained = if result.mistake.is_some() {
            self.wrong_outputs
        } else {
            0
        };
        let mut leaves_crashes = self.crashes > 0;
        if let Some((cause, count)) = self.cause
            && count >= explained
        {
            explained = count;
            leaves_crashes = false;
            name(cause, result);
        }
        if explained < self.failures {
            result.advice = result.advice.take().map(|advice| {
                Message::from(if leaves_crashes {
                    Explanation::AlsoCrashes { advice }
                } else {
                    Explanation::ExplainsSome { advice }
                })
            });
        }
        if let Some(crash) = self.crash {
            result.location = crash.location(self.source);
            result.crash = Some(crash.words(self.source));
        }
    }
}

/// Names why a source does not compile, if its log shows a known cause.
pub fn of_compile_log(source: &Source, log: &str, result: &mut SubmissionResult) {
    if let Some(found) = source.language.symptoms.windows_only.find(log) {
        name(
            Cause::WindowsOnly {
                name: found.to_owned(),
            },
            result,
        );
    }
}

fn name(cause: Cause, result: &mut SubmissionResult) {
    result.mistake = Some(cause.name().to_owned());
    result.advice = Some(cause.into());
}

fn has_failed(record: &CaseRecord) -> bool {
    !matches!(record.ruling.verdict, Verdict::Ac | Verdict::Skipped)
}

fn count(records: &[CaseRecord], verdict: Verdict) -> usize {
    records
        .iter()
        .filter(|record| record.ruling.verdict == verdict)
        .count()
}

fn commonest_slip(records: &[CaseRecord]) -> Option<(Cause, usize)> {
    let slips = || {
        records
            .iter()
            .filter_map(|record| record.signs.slip.as_ref())
    };
    let mut kinds: Vec<&Slip> = Vec::new();
    for slip in slips() {
        if !kinds.contains(&slip) {
            kinds.push(slip);
        }
    }
    let (slip, shown) = kinds
        .into_iter()
        .map(|kind| (kind, slips().filter(|slip| *slip == kind).count()))
        .max_by_key(|(_, shown)| *shown)?;
    let cause = match slip {
        // A prompt is printed every time. Words that come now and then are part of a wrong answer.
        Slip::Wording(NearMiss::ExtraText) if shown <= count(records, Verdict::Ac) => return None,
        Slip::Wording(NearMiss::ExtraText) => Cause::ExtraText,
        Slip::Wording(NearMiss::LetterCase) => Cause::LetterCase,
        Slip::ExitCode => Cause::ExitCode,
        Slip::WaitsForKey => Cause::WaitsForKey,
        Slip::WindowsOnly(name) => Cause::WindowsOnly { name: name.clone() },
    };
    Some((cause, shown))
}

fn full_stack(
    prepared: &PreparedProblem,
    records: &[CaseRecord],
    crash: Option<&Crash>,
) -> Option<(Cause, usize)> {
    let rerun = crash
        .filter(|crash| crash.trace.fault == Fault::StackOverflow)
        .map(|crash| crash.case);
    let overflowed: Vec<_> = (0..records.len())
        .filter(|&index| {
            rerun == Some(index) || records[index].signs.fault() == Some(Fault::StackOverflow)
        })
        .collect();
    let verdict = records[*overflowed.first()?].ruling.verdict;
    // Only one case is run again, and it speaks for those that ended as it did.
    let ended_alike = |record: &&CaseRecord| {
        record.signs.fault() == Some(Fault::StackOverflow)
            || (record.signs.was_killed
                && record.signs.trace.is_none()
                && record.ruling.verdict == verdict)
    };
    let explained = records.iter().filter(ended_alike).count();
    let cases: Vec<_> = overflowed
        .iter()
        .map(|&index| &prepared.cases[index])
        .collect();
    let is_maze = prepared.problem.maze_input.is_some();
    Some((
        recursion::cause(&cases, is_maze, explained == records.len()),
        explained,
    ))
}
