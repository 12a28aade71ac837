//! The author's solutions against what each must get.

use rayon::prelude::*;

use super::inputs::Remark;
use crate::grade::{PreparedProblem, Assessment};
use crate::intake::{Submission, Work};
use crate::outcome::{SubmissionResult, Score, Severity, Verdict, points};
use crate::problem::{Expectation, AuthorSolution, TimeLimit};
use crate::program::{Source, Unavailable};

/// A limit should be this many times the slowest accepted run.
const HEADROOM: f64 = 2.0;
/// A solution that must be too slow should take this many times the limit.
const MISS_BY: f64 = 1.5;

pub fn check<'a>(prepared: &PreparedProblem<'a>) -> (Vec<SubmissionResult>, Vec<Remark>) {
    let (judge, problem) = (prepared.judge, prepared.problem);
    let (mut runnable, mut remarks) = (Vec::new(), Vec::new());
    for solution in &problem.solutions {
        match prepared.source_of(solution) {
            Ok(source) => runnable.push((solution, source)),
            Err(error) => remarks.push((
                if error.is::<Unavailable>() {
                    Severity::Warning
                } else {
                    Severity::Fault
                },
                format!("{} is not run: {error:#}", solution.name),
            )),
        }
    }
    runnable
        .iter()
        .for_each(|(_, source)| judge.runner.announce(source));
    judge
        .progress
        .plan((runnable.len() * prepared.cases.len()) as u64);
    let assess = |(solution, source): (&'a AuthorSolution, Source)| {
        let factor = source.language.time_factor;
        (
            solution,
            factor,
            prepared.assess(&solution.name, &Submission::of(Work::Program(source))),
        )
    };
    let assessed: Vec<(&AuthorSolution, f64, Assessment)> = runnable
        .into_par_iter()
        .with_max_len(1)
        .map(assess)
        .collect();
    remarks.extend(margins(prepared, &assessed));
    let results = assessed.into_iter().map(|(solution, _, assessment)| {
        let complaint = complaint(prepared, solution, &assessment);
        remarks.extend(
            complaint
                .iter()
                .map(|complaint| (Severity::Fault, format!("{} {complaint}", solution.name))),
        );
        SubmissionResult {
            as_expected: Some(complaint.is_none()),
            overall: Some(assessment.overall),
            ..assessment.graded
        }
    });
    (results.collect(), remarks)
}

fn complaint(prepared: &PreparedProblem, solution: &AuthorSolution, assessment: &Assessment) -> Option<String> {
    let graded = &assessment.graded;
    let example = |verdict: Verdict| match graded
        .cases
        .iter()
        .find(|case| case.verdict == verdict && !case.message.is_empty())
    {
        Some(case) => format!(
            " (case {}: {})",
            case.name,
            case.message.lines().next().unwrap_or_default()
        ),
        None if verdict == Verdict::Ac || graded.message.is_empty() => String::new(),
        None => format!(" ({})", graded.message.lines().next().unwrap_or_default()),
    };
    let may_fail_to_compile = solution.rules.iter().any(|rule| {
        rule.overall
            .as_ref()
            .is_some_and(|verdicts| verdicts.contains(&Verdict::Ce))
    });
    if graded.has_judge_error() || (graded.verdict == Verdict::Ce && !may_fail_to_compile) {
        let verdict = if graded.has_judge_error() {
            Verdict::Je
        } else {
            Verdict::Ce
        };
        return Some(format!("gets {verdict}{}", example(verdict)));
    }
    let either = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .map(Verdict::to_string)
            .collect::<Vec<_>>()
            .join(" or ")
    };
    let has_full_marks = !graded.is_unbounded && graded.score >= graded.max_score;
    let broken = |rule: &Expectation| {
        let is_in_scope = |index: &usize| {
            rule.scope
                .as_ref()
                .is_none_or(|(_, cases)| cases.contains(index))
        };
        let cases: Vec<_> = (0..graded.cases.len())
            .filter(is_in_scope)
            .map(|index| &graded.cases[index])
            .filter(|case| case.verdict != Verdict::Skipped)
            .collect();
        let place = rule
            .scope
            .as_ref()
            .map(|(name, _)| format!(" in {name}"))
            .unwrap_or_default();
        let score = match &rule.scope {
            None => Some(graded.score),
            Some((name, cases)) => match prepared.problem.scoring.find(name) {
                Some(group) => prepared
                    .score(group, &assessment.scores)
                    .ok()
                    .map(|(_, score)| score),
                None => Some(cases.iter().map(|&case| assessment.scores[case].1).sum()),
            },
        };
        if let Some(wanted) = rule
            .overall
            .as_ref()
            .filter(|wanted| !Expectation::admits(wanted, assessment.overall))
        {
            Some(format!(
                "must get {}, but gets {}{}",
                either(wanted),
                assessment.overall,
                example(assessment.overall)
            ))
        } else if let Some((permitted, case)) = rule.permitted.as_ref().and_then(|permitted| {
            Some((
                permitted,
                cases
                    .iter()
                    .find(|case| !Expectation::admits(permitted, case.verdict))?,
            ))
        }) {
            Some(format!(
                "may get only {}{place}, but gets {} on case {}{}",
                either(permitted),
                case.verdict,
                case.name,
                example(case.verdict)
            ))
        } else if let Some(required) = rule.required.as_ref().filter(|required| {
            !cases.is_empty()
                && !cases
                    .iter()
                    .any(|case| Expectation::admits(required, case.verdict))
        }) {
            Some(format!(
                "must get {} on some case{place}, but does not",
                either(required)
            ))
        } else if let Some(((low, high), score)) = rule
            .score
            .zip(score)
            .filter(|((low, high), score)| !(low - 1e-6..=high + 1e-6).contains(score))
        {
            Some(format!(
                "must score from {low} to {high}{place}, but scores {}",
                Score::new(score, graded.max_score)
            ))
        } else if rule.is_partial
            && (has_full_marks || (graded.score <= 0.0 && assessment.overall != Verdict::Ac))
        {
            Some(format!(
                "must earn part of the points, but scores {} of {}",
                Score::new(graded.score, graded.max_score),
                points(graded.max_score)
            ))
        } else {
            let message = rule
                .message
                .as_ref()
                .filter(|message| !cases.iter().any(|case| case.message.contains(*message)))?;
            Some(format!(
                "must draw the message {message:?}{place}, but does not"
            ))
        }
    };
    solution.rules.iter().find_map(broken)
}

/// How well the time limit parts the fast solutions from the slow.
fn margins(prepared: &PreparedProblem, assessed: &[(&AuthorSolution, f64, Assessment)]) -> Vec<Remark> {
    let Some(limit) = prepared.time_limit else {
        return Vec::new();
    };
    let seconds = |cpu_ms: u32, factor: f64| f64::from(cpu_ms) / 1000.0 / factor;
    let timed = assessed.iter().flat_map(|(solution, factor, assessment)| {
        solution.timed.iter().map(move |&case| {
            (
                seconds(assessment.graded.cases[case].cpu_ms, *factor),
                &solution.name,
            )
        })
    });
    let mut remarks = Vec::new();
    if let Some((slowest, name)) = timed.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let (took, suggested) = (
            format!("the slowest accepted run takes {slowest:.3} s ({name})"),
            ((slowest * HEADROOM * 2.0).ceil() / 2.0).max(0.5),
        );
        remarks.push(match prepared.problem.time_limit {
            TimeLimit::Derived { .. } => (Severity::Note, format!("{took}, which gives a time limit of {limit} s")),
            _ if slowest * HEADROOM > limit => (
                Severity::Warning,
                format!("thin margin: {took}, of a limit of {limit} s; suggested time limit: {suggested} s"),
            ),
            _ => (Severity::Note, format!("{took}; suggested time limit: {suggested} s or more (it is {limit} s)")),
        });
    }
    for (solution, factor, assessment) in assessed
        .iter()
        .filter(|(.., assessment)| assessment.overall == Verdict::Tle)
    {
        let too_slow = assessment
            .graded
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Tle);
        let slowest = too_slow
            .map(|case| seconds(case.cpu_ms, *factor))
            .fold(0.0, f64::max);
        if slowest > limit && slowest < (limit * MISS_BY).min(limit + 2.0) {
            remarks.push((
                Severity::Warning,
                format!(
                    "thin margin: {} takes only {slowest:.3} s, against a limit of {limit} s",
                    solution.name
                ),
            ));
        }
    }
    remarks
}
