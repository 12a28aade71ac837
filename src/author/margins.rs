//! How much room the time limit leaves on either side.

use crate::message::{Remark, TimeMargins, TimedRun};
use crate::outcome::{CaseResult, Finding, Severity, SubmissionResult, Verdict};
use crate::problem::{AuthorSolution, Expectation, Problem, TimeLimit};

pub struct TimedSolution<'a> {
    pub solution: &'a AuthorSolution,
    pub time_factor: f64,
    pub result: &'a SubmissionResult,
}

pub fn check(problem: &Problem, solutions: &[TimedSolution], limit: f64) -> Vec<Finding> {
    let finding = |severity, remark| Finding::new(severity, &problem.name, remark);
    let by_time = |a: &TimedRun, b: &TimedRun| a.seconds.total_cmp(&b.seconds);
    let accepted = solutions
        .iter()
        .filter_map(TimedSolution::run_that_must_fit);
    let slow = solutions
        .iter()
        .flat_map(|timed| timed.runs_that_must_miss(limit));
    let mut findings = Vec::new();
    if let Some(slowest_accepted) = accepted.max_by(by_time) {
        let margins = TimeMargins {
            slowest_accepted,
            fastest_slow: slow.min_by(by_time),
            limit,
            is_derived: matches!(problem.limits.time, TimeLimit::Derived { .. }),
        };
        let severity = if margins.is_tight() {
            Severity::Warning
        } else {
            Severity::Note
        };
        findings.push(finding(severity, Remark::TimeMargins { margins }));
    }
    let near_misses = solutions.iter().filter_map(|timed| timed.near_miss(limit));
    findings.extend(near_misses.map(|remark| finding(Severity::Warning, remark)));
    findings
}

impl TimedSolution<'_> {
    fn slowest<'c>(&self, cases: impl Iterator<Item = &'c CaseResult>) -> Option<TimedRun> {
        let cpu_ms = cases.map(|case| case.cpu_ms).max()?;
        Some(TimedRun {
            solution: self.solution.name.clone(),
            seconds: f64::from(cpu_ms) / 1000.0 / self.time_factor,
        })
    }

    fn run_that_must_fit(&self) -> Option<TimedRun> {
        self.slowest(
            self.solution
                .timed
                .iter()
                .map(|&case| &self.result.cases[case]),
        )
    }

    /// One for each rule that demands TLE. A run that idled or failed otherwise bounds nothing.
    fn runs_that_must_miss(&self, limit: f64) -> impl Iterator<Item = TimedRun> {
        let run_under = move |rule: &Expectation| {
            let cases = rule.cases_among(&self.result.cases);
            let run = self.slowest(cases.iter().copied())?;
            if run.seconds > limit {
                // Once a program has clearly missed the limit, its later runs are stopped sooner.
                return self.slowest(self.result.cases.iter());
            }
            let is_all_right = cases.iter().all(|case| case.verdict == Verdict::Ac);
            is_all_right.then_some(run)
        };
        let rules = self.solution.rules.iter();
        rules
            .filter(|rule| rule.demands_timeout())
            .filter_map(run_under)
    }

    fn near_miss(&self, limit: f64) -> Option<Remark> {
        let result = self.result;
        let is_meant = self.solution.rules.iter().any(Expectation::demands_timeout);
        if result.overall.unwrap_or(result.verdict) != Verdict::Tle && !is_meant {
            return None;
        }
        let run = self.slowest(
            result
                .cases
                .iter()
                .filter(|case| case.verdict == Verdict::Tle),
        )?;
        let is_near = run.seconds > limit && run.clearly_misses() < limit;
        is_near.then_some(Remark::BarelyTooSlow {
            solution: run.solution,
            seconds: run.seconds,
            limit,
        })
    }
}
