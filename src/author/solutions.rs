//! The author's solutions against what each must get.

use rayon::prelude::*;

use crate::grade::{PreparedProblem, Timing, grade_submission, score_of_group};
use crate::intake::{Submission, Work};
use crate::message::{Message, Remark, Shortfall};
use crate::outcome::{CaseResult, Finding, Score, Severity, SubmissionResult, Verdict, points};
use crate::problem::{AuthorSolution, Expectation, TimeLimit};
use crate::program::{Source, Unavailable};

/// A limit should be this many times the slowest accepted run.
const HEADROOM: f64 = 2.0;
/// A solution that must be too slow should take this many times the limit.
const MISS_BY: f64 = 1.5;

struct GradedSolution<'a> {
    prepared: &'a PreparedProblem<'a>,
    solution: &'a AuthorSolution,
    time_factor: f64,
    result: SubmissionResult,
}

pub fn check(
    prepared: &PreparedProblem,
    timing: Timing,
    findings: &mut Vec<Finding>,
) -> Vec<SubmissionResult> {
    let problem = prepared.problem;
    let runnable = runnable(prepared, findings);
    prepared
        .judge
        .progress
        .plan((runnable.len() * prepared.cases.len()) as u64);
    let graded: Vec<GradedSolution> = runnable
        .into_par_iter()
        .with_max_len(1)
        .map(|(solution, source)| GradedSolution {
            prepared,
            solution,
            time_factor: source.language.time_factor,
            result: grade_submission(prepared, timing, &Submission::of(Work::Program(source))),
        })
        .collect();

    let limit = timing.seconds(problem.limits.time);
    findings.extend(margin_of_accepted(prepared, &graded, limit));
    let near_misses = graded.iter().filter_map(|graded| graded.near_miss(limit));
    findings
        .extend(near_misses.map(|remark| Finding::new(Severity::Warning, &problem.name, remark)));

    let mut results = Vec::new();
    for graded in graded {
        let name = &graded.solution.name;
        let shortfall = graded.shortfall();
        results.push(SubmissionResult {
            contestant: name.clone(),
            as_expected: Some(shortfall.is_none()),
            ..graded.result
        });
        if let Some(shortfall) = shortfall {
            let remark = Remark::Unexpected {
                solution: name.clone(),
                shortfall,
            };
            findings.push(Finding::new(Severity::Fault, &problem.name, remark));
        }
    }
    results
}

fn runnable<'a>(
    prepared: &PreparedProblem<'a>,
    findings: &mut Vec<Finding>,
) -> Vec<(&'a AuthorSolution, Source)> {
    let mut runnable = Vec::new();
    for solution in &prepared.problem.solutions {
        match prepared.source_of(solution) {
            Ok(source) => {
                prepared.judge.runner.announce(&source);
                runnable.push((solution, source));
            }
            Err(error) => {
                let severity = if error.is::<Unavailable>() {
                    Severity::Warning
                } else {
                    Severity::Fault
                };
                let remark = Remark::NotRun {
                    program: solution.name.clone(),
                    cause: format!("{error:#}"),
                };
                findings.push(Finding::new(severity, &prepared.problem.name, remark));
            }
        }
    }
    runnable
}

/// How much room the time limit leaves the solutions that must be fast enough.
fn margin_of_accepted(
    prepared: &PreparedProblem,
    graded: &[GradedSolution],
    limit: f64,
) -> Option<Finding> {
    let runs = graded.iter().flat_map(|graded| {
        let timed = graded.solution.timed.iter();
        timed.map(|&case| {
            (
                graded.seconds(&graded.result.cases[case]),
                &graded.solution.name,
            )
        })
    });
    let (seconds, solution) = runs.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let solution = solution.clone();
    let suggested = ((seconds * HEADROOM * 2.0).ceil() / 2.0).max(0.5);
    let (severity, remark) = match prepared.problem.limits.time {
        TimeLimit::Derived { .. } => (
            Severity::Note,
            Remark::LimitDerived {
                solution,
                seconds,
                limit,
            },
        ),
        _ if seconds * HEADROOM > limit => (
            Severity::Warning,
            Remark::LimitIsTight {
                solution,
                seconds,
                limit,
                suggested,
            },
        ),
        _ => (
            Severity::Note,
            Remark::LimitIsAmple {
                solution,
                seconds,
                limit,
                suggested,
            },
        ),
    };
    Some(Finding::new(severity, &prepared.problem.name, remark))
}

impl GradedSolution<'_> {
    fn overall(&self) -> Verdict {
        self.result.overall.unwrap_or(self.result.verdict)
    }

    /// Without the language's factor.
    fn seconds(&self, case: &CaseResult) -> f64 {
        f64::from(case.cpu_ms) / 1000.0 / self.time_factor
    }

    fn near_miss(&self, limit: f64) -> Option<Remark> {
        if self.overall() != Verdict::Tle {
            return None;
        }
        let too_slow = self
            .result
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Tle);
        let seconds = too_slow.map(|case| self.seconds(case)).fold(0.0, f64::max);
        let is_near = seconds > limit && seconds < (limit * MISS_BY).min(limit + 2.0);
        is_near.then(|| Remark::BarelyTooSlow {
            solution: self.solution.name.clone(),
            seconds,
            limit,
        })
    }

    fn shortfall(&self) -> Option<Shortfall> {
        let fails = |verdict: Verdict| {
            Some(Shortfall::Fails {
                verdict: verdict.to_string(),
                example: self.example(verdict),
            })
        };
        let rules = &self.solution.rules;
        let may_not_compile = rules
            .iter()
            .flat_map(|rule| rule.overall.iter().flatten())
            .any(|verdict| *verdict == Verdict::Ce);
        if self.result.has_judge_error() {
            return fails(Verdict::Je);
        }
        if self.result.verdict == Verdict::Ce && !may_not_compile {
            return fails(Verdict::Ce);
        }
        rules.iter().find_map(|rule| {
            self.wrong_verdict(rule)
                .or_else(|| self.forbidden_verdict(rule))
                .or_else(|| self.missing_verdict(rule))
                .or_else(|| self.wrong_score(rule))
                .or_else(|| self.not_partial(rule))
                .or_else(|| self.missing_message(rule))
        })
    }

    fn wrong_verdict(&self, rule: &Expectation) -> Option<Shortfall> {
        let wanted = rule.overall.as_ref()?;
        let verdict = self.overall();
        if Expectation::admits(wanted, verdict) {
            return None;
        }
        Some(Shortfall::WrongVerdict {
            wanted: names(wanted),
            verdict: verdict.to_string(),
            example: self.example(verdict),
        })
    }

    fn forbidden_verdict(&self, rule: &Expectation) -> Option<Shortfall> {
        let permitted = rule.permitted.as_ref()?;
        let case = self
            .cases_under(rule)
            .into_iter()
            .find(|case| !Expectation::admits(permitted, case.verdict))?;
        Some(Shortfall::ForbiddenVerdict {
            permitted: names(permitted),
            scope: scope_name(rule),
            verdict: case.verdict.to_string(),
            case: case.name.to_string(),
            example: self.example(case.verdict),
        })
    }

    fn missing_verdict(&self, rule: &Expectation) -> Option<Shortfall> {
        let required = rule.required.as_ref()?;
        let cases = self.cases_under(rule);
        if cases.is_empty()
            || cases
                .iter()
                .any(|case| Expectation::admits(required, case.verdict))
        {
            return None;
        }
        Some(Shortfall::MissingVerdict {
            required: names(required),
            scope: scope_name(rule),
        })
    }

    fn wrong_score(&self, rule: &Expectation) -> Option<Shortfall> {
        let (low, high) = rule.score?;
        let score = self.score_under(rule)?;
        if (low - 1e-6..=high + 1e-6).contains(&score) {
            return None;
        }
        Some(Shortfall::WrongScore {
            low,
            high,
            scope: scope_name(rule),
            score: Score::new(score, self.result.max_score).shown(),
        })
    }

    fn not_partial(&self, rule: &Expectation) -> Option<Shortfall> {
        let result = &self.result;
        let earns_all = result
            .maximum()
            .is_some_and(|maximum| result.score >= maximum);
        let earns_nothing = result.score <= 0.0 && self.overall() != Verdict::Ac;
        if !rule.is_partial || !(earns_all || earns_nothing) {
            return None;
        }
        Some(Shortfall::NotPartial {
            score: Score::new(result.score, result.max_score).shown(),
            out_of: points(result.max_score),
        })
    }

    /// The message that is sought is the package's own validator's.
    fn missing_message(&self, rule: &Expectation) -> Option<Shortfall> {
        let message = rule.message.clone()?;
        if self
            .cases_under(rule)
            .iter()
            .any(|case| case.message.to_string().contains(&message))
        {
            return None;
        }
        Some(Shortfall::MissingMessage {
            message,
            scope: scope_name(rule),
        })
    }

    /// The cases that a rule is about, if they were run.
    fn cases_under(&self, rule: &Expectation) -> Vec<&CaseResult> {
        let is_in_scope = |index: &usize| {
            rule.scope
                .as_ref()
                .is_none_or(|(_, cases)| cases.contains(index))
        };
        let cases = &self.result.cases;
        (0..cases.len())
            .filter(is_in_scope)
            .map(|index| &cases[index])
            .filter(|case| case.verdict != Verdict::Skipped)
            .collect()
    }

    fn score_under(&self, rule: &Expectation) -> Option<f64> {
        let Some((name, members)) = &rule.scope else {
            return Some(self.result.score);
        };
        let cases = &self.result.cases;
        match self.prepared.problem.scoring.find(name) {
            Some(group) => Some(score_of_group(self.prepared, group, cases).ok()?.score),
            None => Some(members.iter().map(|&case| cases[case].score).sum()),
        }
    }

    /// Why it got this verdict, in one line.
    fn example(&self, verdict: Verdict) -> Option<String> {
        let first_line = |message: &Message| message.to_string().lines().next().map(str::to_owned);
        let is_telling = |case: &&CaseResult| case.verdict == verdict && !case.message.is_empty();
        match self.result.cases.iter().find(is_telling) {
            Some(case) => Some(format!(
                "case {}: {}",
                case.name,
                first_line(&case.message)?
            )),
            None if verdict == Verdict::Ac => None,
            None => first_line(&self.result.message),
        }
    }
}

fn names(verdicts: &[Verdict]) -> Vec<String> {
    verdicts.iter().map(Verdict::to_string).collect()
}

fn scope_name(rule: &Expectation) -> Option<String> {
    rule.scope.as_ref().map(|(name, _)| name.clone())
}
