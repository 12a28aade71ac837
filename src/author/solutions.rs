//! The author's solutions against what each must get.

use rayon::prelude::*;

use super::margins::{self, TimedSolution};
use crate::grade::{PreparedProblem, Timing, grade_submission, score_of_group};
use crate::intake::{Submission, Work};
use crate::message::{Message, Remark, ScoreCause, Shortfall};
use crate::outcome::{CaseResult, Finding, Score, Severity, SubmissionResult, Verdict, points};
use crate::problem::{AuthorSolution, Case, Expectation};
use crate::program::{Source, Unavailable};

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
    let timed: Vec<TimedSolution> = graded.iter().map(GradedSolution::timed).collect();
    findings.extend(margins::check(problem, &timed, limit));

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

impl GradedSolution<'_> {
    fn overall(&self) -> Verdict {
        self.result.overall.unwrap_or(self.result.verdict)
    }

    fn timed(&self) -> TimedSolution<'_> {
        TimedSolution {
            solution: self.solution,
            time_factor: self.time_factor,
            result: &self.result,
        }
    }

    /// A case's name, with the line that makes it.
    fn title(&self, name: &str) -> String {
        let mut cases = self.prepared.problem.cases.iter();
        let case = cases.find(|case| case.name == name);
        case.map_or(name.to_owned(), Case::title)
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
        // A score that was asked for says more than the rule of the solution's folder.
        let wrong_score = rules.iter().find_map(|rule| self.wrong_score(rule));
        wrong_score.or_else(|| {
            rules.iter().find_map(|rule| {
                self.wrong_verdict(rule)
                    .or_else(|| self.forbidden_verdict(rule))
                    .or_else(|| self.missing_verdict(rule))
                    .or_else(|| self.not_partial(rule))
                    .or_else(|| self.missing_message(rule))
            })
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
            case: self.title(&case.name),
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
            causes: self.score_causes(rule, score < low),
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
        rule.cases_among(&self.result.cases)
    }

    /// The groups behind a score: those that were lost if it is too low, and else those that were won.
    fn score_causes(&self, rule: &Expectation, is_too_low: bool) -> Vec<ScoreCause> {
        let scope = scope_name(rule);
        let groups = self.result.groups.iter();
        let groups = groups.filter(|group| scope.as_ref().is_none_or(|name| *name == group.name));
        if !is_too_low {
            let won = groups.filter(|group| group.score > 0.0);
            return won
                .map(|group| ScoreCause::Won {
                    group: group.name.clone(),
                })
                .collect();
        }
        let lost = groups.filter(|group| group.score < group.max_score || group.max_score == 0.0);
        let mut causes: Vec<ScoreCause> = lost
            .filter_map(|group| {
                Some(ScoreCause::Lost {
                    group: group.name.clone(),
                    case: self.title(group.lost_on.as_ref()?),
                })
            })
            .collect();
        if causes.is_empty() {
            let mut cases = self.cases_under(rule).into_iter();
            let failed = cases.find(|case| case.verdict != Verdict::Ac);
            causes.extend(failed.map(|case| ScoreCause::Failed {
                case: self.title(&case.name),
            }));
        }
        causes
    }

    fn score_under(&self, rule: &Expectation) -> Option<f64> {
        let Some((name, members)) = &rule.scope else {
            return Some(self.result.score);
        };
        if let Some(subtask) = self.result.groups.iter().find(|group| group.name == *name) {
            return Some(subtask.score);
        }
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
                self.title(&case.name),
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
