//! Every fault of a problem, in one pass.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::inputs;
use super::jury_checks;
use super::slowdown::{self, SlowdownLimit};
use super::solutions;
use crate::grade::{Judge, PreparedCase, PreparedProblem, Timing, settle_timing, summary};
use crate::message::{EncodingNote, Message, Remark};
use crate::outcome::{Finding, Report, Severity};
use crate::problem::{AuthorSolution, LoadedProblem, Location};

pub struct Verification {
    pub report: Report,
    /// By problem and case: the line that makes it.
    pub recipes: FxHashMap<(String, String), String>,
}

pub fn verify(
    judge: &Judge,
    locations: &[Location],
    slowdown: Option<SlowdownLimit>,
) -> Verification {
    let parts: Vec<(Report, LoadedProblem)> = locations
        .par_iter()
        .with_max_len(1)
        .map(|location| LoadedProblem::load(location, judge.encoding))
        .map(|loaded| (verify_one(judge, &loaded), loaded))
        .collect();
    let mut report = Report {
        host: judge.host(),
        ..Report::new()
    };
    let mut recipes = FxHashMap::default();
    for (part, loaded) in parts {
        if let Some(limit) = slowdown {
            report
                .findings
                .extend(slowdown::check(judge, &loaded, &part.results, limit));
        }
        report.results.extend(part.results);
        report.problems.extend(part.problems);
        report.findings.extend(part.findings);
        for case in loaded.cases() {
            if let Some(recipe) = &case.recipe {
                recipes.insert(
                    (loaded.name.clone(), case.name.clone()),
                    recipe.line.to_string(),
                );
            }
        }
    }
    Verification { report, recipes }
}

fn verify_one(judge: &Judge, loaded: &LoadedProblem) -> Report {
    let mut report = match &loaded.problem {
        Ok(problem) => examine(&PreparedProblem::for_authoring(judge, problem)),
        Err(_) => Report {
            findings: Vec::from_iter(loaded.failure()),
            problems: vec![loaded.bare_summary()],
            ..Report::new()
        },
    };
    let of_reader = &loaded.findings;
    report.findings = [
        &of_reader.caveats[..],
        &of_reader.for_author,
        &report.findings,
    ]
    .concat();
    report.findings.sort_by_key(|finding| finding.severity);
    report
}

fn examine(prepared: &PreparedProblem) -> Report {
    let problem = prepared.problem;
    let finding = |severity, remark| Finding::new(severity, &problem.name, remark);
    let mut findings = prepared.unsound_cases(Severity::Fault);
    let empty_group = problem.empty_group();
    findings.extend(
        empty_group
            .clone()
            .map(|cause| finding(Severity::Blocked, Remark::Error { cause })),
    );
    let mut results = Vec::new();
    let mut timing = Timing::Stated;
    let has_programs = !problem.solutions.is_empty()
        || !problem.jury.validators.is_empty()
        || prepared.jury().next().is_some();
    if has_programs && let Err(error) = prepared.judge.runner.sandboxes() {
        findings.push(finding(Severity::Blocked, Remark::error(&error)));
    } else if !problem.cases.is_empty() {
        let (of_inputs, of_jury) = rayon::join(|| inputs::check(prepared), || check_jury(prepared));
        // Solutions would only repeat a recipe's fault, each as a judge error.
        let is_whole = empty_group.is_none() && prepared.cases.iter().all(is_made);
        if !problem.solutions.is_empty() && of_jury.is_empty() && is_whole {
            timing = settle_timing(prepared, &mut findings);
            results = solutions::check(prepared, timing, &mut findings);
            findings.extend(source_of_answers(prepared).map(|note| finding(Severity::Note, note)));
        }
        if of_jury.is_empty() {
            findings.extend(jury_checks::check(prepared));
        }
        findings.extend(of_inputs);
        findings.extend(of_jury);
        if problem.is_package && !problem.solutions.iter().any(AuthorSolution::is_accepted) {
            findings.push(finding(Severity::Warning, Remark::NoAcceptedSolution));
        }
    }
    if let Some(remark) = prepared.cases.iter().find_map(guessed_encoding) {
        findings.push(finding(Severity::Warning, remark));
    }
    Report {
        results,
        findings,
        problems: vec![summary(prepared, timing)],
        ..Report::new()
    }
}

fn is_made(data: &PreparedCase) -> bool {
    data.case.recipe.is_none() || data.ensure_sound().is_ok()
}

/// Worth saying where there is a choice.
fn source_of_answers(prepared: &PreparedProblem) -> Option<Remark> {
    if !prepared.problem.generates_answers() {
        return None;
    }
    let mut accepted = prepared.accepted_sources();
    let (first, _) = accepted.next()?;
    accepted.next().map(|_| Remark::AnswersComeFrom {
        solution: first.to_owned(),
    })
}

fn guessed_encoding(data: &PreparedCase) -> Option<Remark> {
    let message = EncodingNote::guessed(
        data.guess()?,
        Message::verbatim(format!("case {}", data.case.name)),
    );
    Some(Remark::Quoted { message })
}

fn check_jury(prepared: &PreparedProblem) -> Vec<Finding> {
    let programs: Vec<_> = prepared.jury().collect();
    let failures = programs.into_par_iter().filter_map(|program| {
        let error = program.program().err()?;
        let severity = if program.unavailable().is_some() {
            Severity::Blocked
        } else {
            Severity::Fault
        };
        Some(Finding::new(
            severity,
            &prepared.problem.name,
            Remark::error(&error),
        ))
    });
    failures.collect()
}
