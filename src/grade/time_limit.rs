//! Deriving a time limit from the author's solutions, for a problem that states none.

use std::borrow::Cow;

use rayon::prelude::*;

use super::prepared::PreparedProblem;
use super::tested_program::{Tested, TestedProgram};
use super::timing::{LAST_RESORT_SECONDS, Timing};
use crate::message::Remark;
use crate::outcome::{Finding, Severity, Verdict};
use crate::problem::TimeLimit;
use crate::program::Source;

/// Does what all programs will need, before any of them is timed.
pub fn settle_timing(prepared: &PreparedProblem, findings: &mut Vec<Finding>) -> Timing {
    prepared.cases.par_iter().for_each(|case| drop(case.key()));
    let TimeLimit::Derived { factor, resolution } = prepared.problem.limits.time else {
        return Timing::Stated;
    };
    let Some(microseconds) = slowest_timed_run(prepared) else {
        let remark = Remark::NoTimeLimit {
            used: LAST_RESORT_SECONDS,
        };
        findings.push(Finding::new(
            Severity::Warning,
            &prepared.problem.name,
            remark,
        ));
        return Timing::Derived(LAST_RESORT_SECONDS);
    };
    let steps = (microseconds as f64 / 1e6 * factor / resolution)
        .ceil()
        .max(1.0);
    Timing::Derived((steps * resolution * 1e3).round() / 1e3)
}

fn slowest_timed_run(prepared: &PreparedProblem) -> Option<u64> {
    let mut timed = Vec::new();
    for solution in &prepared.problem.solutions {
        if !solution.timed.is_empty()
            && let Ok(source) = prepared.source_of(solution)
        {
            prepared.judge.runner.announce(&source);
            timed.push((source, &solution.timed));
        }
    }
    timed
        .par_iter()
        .with_max_len(1)
        .filter_map(|(source, cases)| slowest_run(prepared, source, cases))
        .max()
}

/// In microseconds, without the language's factor.
fn slowest_run(prepared: &PreparedProblem, source: &Source, cases: &[usize]) -> Option<u64> {
    let program = TestedProgram::new(prepared, Cow::Borrowed(source), Timing::Ample).ok()?;
    prepared.judge.progress.plan(prepared.cases.len() as u64);
    let Ok(Tested::Ran(records)) = program.run_cases(|case| cases.contains(&case)) else {
        return None;
    };
    records
        .iter()
        .filter(|record| {
            !matches!(
                record.ruling.verdict,
                Verdict::Tle | Verdict::Je | Verdict::Skipped
            )
        })
        .map(|record| (record.cost.cpu_us as f64 / source.language.time_factor) as u64)
        .max()
}
