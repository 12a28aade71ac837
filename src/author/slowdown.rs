//! Whether the author's solutions have become slower than in an earlier run.
//!
//! Noise only ever adds time. So a solution that seems slower is timed again with the machine to
//! itself, and its best times count.

use std::borrow::Cow;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use crate::grade::{Judge, PreparedProblem, TestedProgram, Timing};
use crate::message::Remark;
use crate::outcome::{Finding, Report, Severity, SubmissionResult, Verdict};
use crate::problem::LoadedProblem;

const RETIMINGS: usize = 3;
/// Noise may add this much, and this much more for each case, and this share of the time.
const NOISE_MS: f64 = 50.0;
const NOISE_MS_PER_CASE: f64 = 10.0;
const NOISE_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct SlowdownLimit<'a> {
    pub baseline: &'a Report,
    pub factor: f64,
}

/// The CPU times on a case that was accepted both times.
struct Times {
    case: usize,
    before_ms: f64,
    now_ms: f64,
}

/// Call when no other work is running. `results` are those of this problem.
pub fn check(
    judge: &Judge,
    loaded: &LoadedProblem,
    results: &[SubmissionResult],
    limit: SlowdownLimit,
) -> Vec<Finding> {
    let mut suspects: Vec<(&str, Vec<Times>)> = results
        .iter()
        .map(|result| (result.contestant.as_str(), compared(result, limit.baseline)))
        .collect();
    suspects.retain(|(_, times)| !slower_cases(times, limit.factor).is_empty());
    let (Ok(problem), false) = (&loaded.problem, suspects.is_empty()) else {
        return Vec::new();
    };
    let prepared = PreparedProblem::for_authoring(judge, problem);
    let confirmed = suspects.into_iter().filter_map(|(solution, times)| {
        confirm(&prepared, solution, times, limit.factor)
            .unwrap_or_else(|error| Some(Remark::error(&error)))
    });
    confirmed
        .map(|remark| Finding::new(Severity::Fault, &problem.name, remark))
        .collect()
}

fn compared(now: &SubmissionResult, baseline: &Report) -> Vec<Times> {
    let is_same =
        |old: &&SubmissionResult| old.problem == now.problem && old.contestant == now.contestant;
    let old_cases = baseline
        .results
        .iter()
        .filter(is_same)
        .flat_map(|old| &old.cases);
    let before: FxHashMap<&str, u32> = old_cases
        .filter(|case| case.verdict == Verdict::Ac)
        .map(|case| (&*case.name, case.cpu_ms))
        .collect();
    let cases = now.cases.iter().enumerate();
    cases
        .filter(|(_, case)| case.verdict == Verdict::Ac)
        .filter_map(|(index, case)| {
            Some(Times {
                case: index,
                before_ms: (*before.get(&*case.name)?).into(),
                now_ms: case.cpu_ms.into(),
            })
        })
        .collect()
}

fn is_slower(times: &[Times], factor: f64) -> bool {
    let before: f64 = times.iter().map(|times| times.before_ms).sum();
    let now: f64 = times.iter().map(|times| times.now_ms).sum();
    let noise = NOISE_MS + NOISE_MS_PER_CASE * times.len() as f64 + NOISE_SHARE * before;
    now >= before * factor && now - before > noise
}

/// The case that lost most time among those that are slower, or else all if their sum is.
fn slower_cases(times: &[Times], factor: f64) -> std::ops::Range<usize> {
    let loss = |place: &usize| times[*place].now_ms - times[*place].before_ms;
    let worst = (0..times.len())
        .filter(|&place| is_slower(&times[place..=place], factor))
        .max_by(|a, b| loss(a).total_cmp(&loss(b)));
    match worst {
        Some(place) => place..place + 1,
        None if is_slower(times, factor) => 0..times.len(),
        None => 0..0,
    }
}

fn confirm(
    prepared: &PreparedProblem,
    name: &str,
    mut times: Vec<Times>,
    factor: f64,
) -> Result<Option<Remark>> {
    let mut solutions = prepared.problem.solutions.iter();
    let solution = solutions.find(|solution| solution.name == name);
    let source = prepared.source_of(solution.with_context(|| format!("{name} is gone"))?)?;
    let program = TestedProgram::new(prepared, Cow::Owned(source), Timing::Ample)?;
    let mut retimings = vec![0; times.len()];
    loop {
        let slower = slower_cases(&times, factor);
        let Some(place) = slower.clone().min_by_key(|&place| retimings[place]) else {
            return Ok(None);
        };
        if retimings[place] == RETIMINGS {
            return Ok(Some(remark(prepared, name, &times[slower])));
        }
        let cost = program.run_case(&prepared.cases[times[place].case])?.cost;
        times[place].now_ms = times[place].now_ms.min(cost.cpu_us as f64 / 1000.0);
        retimings[place] += 1;
    }
}

fn remark(prepared: &PreparedProblem, solution: &str, times: &[Times]) -> Remark {
    Remark::Slower {
        solution: solution.to_owned(),
        case: match times {
            [only] => Some(prepared.problem.cases[only.case].title()),
            _ => None,
        },
        before_ms: times.iter().map(|times| times.before_ms).sum(),
        now_ms: times.iter().map(|times| times.now_ms).sum(),
    }
}

#[test]
fn a_slowdown_must_pass_both_the_factor_and_the_noise() {
    for (pairs, factor, slower) in [
        (&[(2, 40)][..], 2.0, 0..0),
        (&[(500, 900)], 2.0, 0..0),
        (&[(1000, 1200)], 1.1, 0..0),
        (&[(900, 900), (10, 200), (10, 600)], 2.0, 2..3),
        (&[(10, 60); 4], 2.0, 0..4),
        (&[(1, 9); 100], 2.0, 0..0),
    ] {
        let times = pairs.iter().map(|&(before, now)| Times {
            case: 0,
            before_ms: before.into(),
            now_ms: now.into(),
        });
        assert_eq!(
            slower_cases(&Vec::from_iter(times), factor),
            slower,
            "{pairs:?}"
        );
    }
}
