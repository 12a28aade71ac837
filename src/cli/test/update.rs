//! `test --update`: a program's outputs become the answers.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::check::compare;
use crate::cli::console;
use crate::cli::status::Status;
use crate::files;
use crate::grade::{
    Judge, PreparedCase, PreparedProblem, RunEnd, TestedProgram, Timing, ensure_no_prompts,
    ruling_on,
};
use crate::outcome::Verdict;
use crate::problem::{Problem, Reference};
use crate::program::{Built, Source};
use crate::text::{plural, visible, visible_lines};

enum Outcome {
    /// The stored answer takes the output, so its file stays as it is.
    Same,
    Changed {
        output: Vec<u8>,
        how: String,
    },
    Failed {
        cause: String,
    },
}

/// Stores all the answers that changed, or none if a run fails. `None` if it does not compile.
pub fn run(
    judge: &Judge,
    problem: &Problem,
    source: &Source,
    only: Option<usize>,
) -> Result<Option<Status>> {
    ensure_answers_are_stored(problem)?;
    let prepared = PreparedProblem::new(judge, problem);
    ensure_no_prompts(&prepared, &source.files[0].name, source)?;
    let program = TestedProgram::new(&prepared, Cow::Borrowed(source), Timing::Stated)?;
    if matches!(program.built()?, Built::Failed { .. }) {
        return Ok(None);
    }
    let is_wanted =
        |case: &&PreparedCase| only.is_none_or(|place| problem.cases[place].name == case.case.name);
    let cases: Vec<&PreparedCase> = prepared.stored_cases().filter(is_wanted).collect();
    ensure!(
        !cases.is_empty(),
        "there is no input file to store an answer for"
    );
    let outcomes = cases
        .par_iter()
        .map(|case| outcome(&prepared, &program, case));
    let mut changes = Vec::new();
    let mut shown = String::new();
    let mut failures = String::new();
    for (case, outcome) in cases.iter().zip(outcomes.collect::<Result<Vec<_>>>()?) {
        let path = answer_path(case);
        match outcome {
            Outcome::Same => {}
            Outcome::Changed { output, how } => {
                shown += &(visible_lines(&format!("{}: {how}", path.display())) + "\n");
                changes.push((path, output));
            }
            Outcome::Failed { cause } => {
                failures += &format!("case {}: {}\n", visible(&case.case.name), visible(&cause))
            }
        }
    }
    if !failures.is_empty() {
        console::say(&format!("{failures}No answer was changed.\n"))?;
        return Ok(Some(Status::CheckFailed));
    }
    for (path, output) in &changes {
        files::replace(path, output)?;
    }
    console::say(&format!(
        "{shown}{} of {} changed.\n",
        changes.len(),
        plural(cases.len(), "answer")
    ))?;
    Ok(Some(Status::Done))
}

fn ensure_answers_are_stored(problem: &Problem) -> Result<()> {
    let name = &problem.name;
    ensure!(
        !problem.is_package,
        "{name} is another judge's package, whose files are left alone"
    );
    ensure!(
        problem.judging.interactor().is_none(),
        "{name} is interactive, so it has no answers to store"
    );
    ensure!(
        matches!(problem.reference, Reference::Solution),
        "the answers of {name} come from its [maze] table; `mazejudge solve --write` stores those"
    );
    Ok(())
}

fn answer_path(case: &PreparedCase) -> PathBuf {
    let known = case
        .case
        .answer
        .as_ref()
        .or(case.case.place_for_answer.as_ref());
    known
        .cloned()
        .unwrap_or_else(|| case.case.input.with_extension("ans"))
}

fn outcome(
    prepared: &PreparedProblem,
    program: &TestedProgram,
    case: &PreparedCase,
) -> Result<Outcome> {
    let output = match program.output_for(case)? {
        RunEnd::Output(output) => output,
        RunEnd::Ruled(failure) => {
            let message = failure.message.to_string();
            let cause = format!(
                "{} ({})",
                failure.verdict,
                message.lines().next().unwrap_or_default()
            );
            return Ok(Outcome::Failed { cause });
        }
    };
    if case.case.answer.is_none() {
        return Ok(Outcome::Changed {
            output,
            how: "new".to_owned(),
        });
    }
    if ruling_on(prepared, case, &output)?.verdict == Verdict::Ac {
        return Ok(Outcome::Same);
    }
    let ruling = compare(&case.answer()?, &output, &case.case.rules.compare);
    let difference = ruling.detail.unwrap_or_default().difference;
    let lines = difference.lines().skip(1).map(|line| format!("\n  {line}"));
    let how = "changed (- old, + new)".to_owned() + &lines.collect::<String>();
    Ok(Outcome::Changed { output, how })
}
