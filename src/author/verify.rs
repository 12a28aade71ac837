//! Every fault of a problem, in one pass.

use rayon::prelude::*;

use super::inputs::{self, Remark};
use super::solutions;
use crate::grade::{PreparedProblem, Judge};
use crate::outcome::{Finding, Report, Severity};
use crate::problem::{Location, Problem};

pub fn verify(judge: &Judge, locations: &[Location]) -> Report {
    let parts: Vec<Report> = locations
        .par_iter()
        .with_max_len(1)
        .map(|location| verify_one(judge, &Problem::load(location, judge.encoding)))
        .collect();
    let mut report = Report {
        host: judge.host(),
        ..Report::new()
    };
    for part in parts {
        report.results.extend(part.results);
        report.problems.extend(part.problems);
        report.findings.extend(part.findings);
    }
    report
}

fn verify_one(judge: &Judge, problem: &Problem) -> Report {
    let mut prepared = PreparedProblem::new(judge, problem);
    prepared.check_cases(Severity::Fault);
    let (mut results, mut remarks) = (Vec::new(), Vec::new());
    let has_programs = !problem.solutions.is_empty()
        || !problem.jury.validators.is_empty()
        || prepared.jury().next().is_some();
    if let Some(Err(error)) = has_programs.then(|| judge.runner.sandbox()) {
        remarks.push((Severity::Blocked, format!("{error:#}")));
    } else if !problem.cases.is_empty() {
        let (of_inputs, of_jury) = rayon::join(|| inputs::check(&prepared), || check_jury(&prepared));
        if !problem.solutions.is_empty() && of_jury.is_empty() {
            prepared.get_ready_for_programs();
            (results, remarks) = solutions::check(&prepared);
        }
        remarks.extend([of_inputs, of_jury].concat());
        if problem.is_package
            && !problem
                .solutions
                .iter()
                .any(|solution| solution.is_accepted())
        {
            remarks.push((Severity::Warning, "there is no accepted solution".into()));
        }
    }
    let guessed = prepared
        .cases
        .iter()
        .find_map(|data| Some(data.guess()?.note(&format!("case {}", data.case.name))));
    remarks.extend(guessed.map(|note| (Severity::Warning, note)));
    let mut findings = [&problem.caveats[..], &problem.findings, &prepared.findings].concat();
    findings.extend(
        remarks
            .into_iter()
            .map(|(severity, message)| Finding::new(severity, &problem.name, message)),
    );
    findings.sort_by_key(|finding| finding.severity);
    Report {
        results,
        findings,
        problems: vec![prepared.summary()],
        ..Report::new()
    }
}

fn check_jury(prepared: &PreparedProblem) -> Vec<Remark> {
    let failures = prepared
        .jury()
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter_map(|program| {
            let error = program.program().err()?;
            Some((
                if program.unavailable().is_some() {
                    Severity::Blocked
                } else {
                    Severity::Fault
                },
                format!("{error:#}"),
            ))
        });
    failures.collect()
}
