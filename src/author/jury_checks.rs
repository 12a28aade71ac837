//! Testing the jury itself: the validators and the checker, on files whose verdicts are known.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::maze_checks;
use super::validator::{Validator, first_objection};
use crate::check::{Award, Ruling};
use crate::files;
use crate::grade::{AnswerSource, PreparedCase, PreparedProblem, ruling_on};
use crate::memo::Memo;
use crate::message::Remark;
use crate::outcome::{Finding, Severity, Verdict};
use crate::problem::{Case, Demand, Judging, SelfCheck};

pub fn check(prepared: &PreparedProblem) -> Vec<Finding> {
    let tester = Tester {
        prepared,
        validators: Validator::all(prepared),
        answers: Memo::default(),
    };
    let checks = prepared.problem.self_checks.par_iter();
    let mut findings: Vec<Finding> = checks.filter_map(|check| tester.run(check)).collect();
    findings.extend(rejected_answers(prepared));
    findings
}

struct Tester<'a> {
    prepared: &'a PreparedProblem<'a>,
    validators: Vec<Validator<'a>>,
    answers: Memo<AnswerSource<'a>>,
}

impl Tester<'_> {
    fn run(&self, SelfCheck { case, demand }: &SelfCheck) -> Option<Finding> {
        let (file, outcome) = match demand {
            Demand::InvalidInput => (&case.input, self.invalid_input(case)),
            Demand::InvalidOutput(file) => (file, self.invalid_output(case, file)),
            Demand::ValidOutput(file) => (file, self.valid_output(case, file)),
        };
        let name = file.display().to_string();
        let (severity, remark) = match (outcome, self.obstacle(demand)) {
            (Ok(()), _) => return None,
            (Err(_), Some(cause)) => (
                Severity::Warning,
                Remark::NotRun {
                    program: name,
                    cause,
                },
            ),
            (Err(error), None) => (Severity::Fault, Remark::error(&error.context(name))),
        };
        Some(Finding::new(severity, &self.prepared.problem.name, remark))
    }

    /// Why a check cannot be made here, through no fault of the jury's.
    fn obstacle(&self, demand: &Demand) -> Option<String> {
        if matches!(demand, Demand::InvalidInput) {
            let mut validators = self.validators.iter();
            return validators.find_map(|validator| validator.program.unavailable());
        }
        let is_interactive = self.prepared.judging.interactor().is_some();
        is_interactive.then(|| "the problem is interactive".to_owned())
    }

    /// The validators get the file's own bytes, since its fault may be a stray one.
    fn invalid_input(&self, case: &Case) -> Result<()> {
        let PreparedProblem { judge, problem, .. } = self.prepared;
        let data = PreparedCase::new(judge, problem, case);
        let (input, extra_files) = (files::read(&case.input)?, data.extra_files()?);
        for validator in &self.validators {
            if validator.program.unavailable().is_none()
                && validator.rejects(case, &input, &extra_files)?
            {
                return Ok(());
            }
        }
        let is_bad_maze = match data.solved() {
            Ok(Some(solved)) => maze_checks::breach(problem, solved, &case.groups).is_some(),
            Ok(None) => false,
            Err(_) => true,
        };
        ensure!(
            is_bad_maze,
            "this input must be rejected, but no validator rejects it"
        );
        Ok(())
    }

    fn invalid_output(&self, case: &Case, file: &Path) -> Result<()> {
        let is_rejected = self.ruling(case, file)?.verdict != Verdict::Ac;
        ensure!(
            is_rejected,
            "this output must be rejected, but it is accepted"
        );
        Ok(())
    }

    fn valid_output(&self, case: &Case, file: &Path) -> Result<()> {
        let Ruling {
            verdict, message, ..
        } = self.ruling(case, file)?;
        ensure!(
            verdict == Verdict::Ac,
            "this output must be accepted, but it gets {verdict}: {message}"
        );
        Ok(())
    }

    fn ruling(&self, case: &Case, output: &Path) -> Result<Ruling> {
        let PreparedProblem { judge, problem, .. } = self.prepared;
        ensure!(
            problem.judging.interactor().is_none(),
            "no checker reads it"
        );
        let mut data = PreparedCase::new(judge, problem, case);
        let input = data.input()?.into_owned();
        if let Ok(Some(objection)) = first_objection(&self.validators, case, &input) {
            anyhow::bail!("its input {objection}");
        }
        if case.answer.is_none() && problem.needs_solutions_answers() {
            let answers = self
                .answers
                .get_or_try(|| AnswerSource::new(self.prepared))?;
            let answer = answers.answer(case, &input, "its input")?;
            data = PreparedCase::given(judge, problem, case, input, answer);
        }
        let (output, _) = data.normalised(files::read(output)?);
        ruling_on(self.prepared, &data, &output).context("it cannot be judged")
    }
}

/// Students are shown a stored answer as a right one, so the checker must take it.
fn rejected_answers(prepared: &PreparedProblem) -> Vec<Finding> {
    let problem = prepared.problem;
    if !matches!(problem.judging, Judging::Checkers(_)) || problem.jury.extra_passes > 0 {
        return Vec::new();
    }
    let mut answered: Vec<&PreparedCase> = prepared.stored_cases().collect();
    answered.retain(|data| {
        let is_written = data
            .stored_answer()
            .is_ok_and(|text| !text.trim_ascii().is_empty());
        is_written && data.case.shown_instead.is_none()
    });
    let objections: Vec<Option<String>> = answered
        .par_iter()
        .map(|data| objection_to_answer(prepared, data))
        .collect();
    let rejected: Vec<(&Case, String)> = answered
        .iter()
        .zip(objections)
        .filter_map(|(data, objection)| Some((data.case, objection?)))
        .collect();
    let Some((_, objection)) = rejected.first() else {
        return Vec::new();
    };
    // A package's secret answers may be notes for its checker, and then none of them is an output.
    let secret = answered
        .iter()
        .filter(|data| !data.case.rules.is_public)
        .count();
    let are_notes = problem.is_package
        && secret > 1
        && rejected.len() == secret
        && rejected.iter().all(|(case, _)| !case.rules.is_public);
    let paths = rejected.iter().filter_map(|(case, _)| case.answer.as_ref());
    let remark = Remark::RejectedAnswers {
        files: paths
            .map(|path| files::relative(path, &problem.folder))
            .collect(),
        objection: objection.clone(),
    };
    let severity = if are_notes {
        Severity::Note
    } else {
        Severity::Warning
    };
    vec![Finding::new(severity, &problem.name, remark)]
}

/// An answer that earns part of the points is a valid one.
fn objection_to_answer(prepared: &PreparedProblem, data: &PreparedCase) -> Option<String> {
    data.ensure_sound().ok()?;
    let ruling = match ruling_on(prepared, data, &data.stored_answer().ok()?) {
        Ok(ruling) => ruling,
        Err(error) => return Some(format!("{error:#}")),
    };
    let earns_some = matches!(
        ruling.award,
        Some(Award::Fraction(earned) | Award::Points(earned)) if earned > 0.0
    );
    (ruling.verdict != Verdict::Ac && !earns_some).then(|| ruling.message.to_string())
}
