//! `test --case`: one run, shown in full.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};

use crate::cli::console;
use crate::cli::status::Status;
use crate::files::split_extension;
use crate::grade::{Judge, PreparedProblem, TestedProgram, case_result, settle_timing};
use crate::message::Locale;
use crate::outcome::Verdict;
use crate::problem::Problem;
use crate::program::{Built, Source};
use crate::report::single_run::{self, SingleRun, Turn};
use crate::sandbox::Speaker;
use crate::text::some_of;

/// The place of the case with this name, or with this input file.
pub fn find(problem: &Problem, wanted: &str) -> Result<usize> {
    let cases = &problem.cases;
    let named = |name: &str| {
        cases
            .iter()
            .position(|case| case.name.eq_ignore_ascii_case(name))
    };
    let exact = cases.iter().position(|case| case.name == wanted);
    match exact.or(named(wanted)).or(named(split_extension(wanted).0)) {
        Some(place) => Ok(place),
        None => {
            let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
            bail!("there is no case `{wanted}`, only {}", some_of(&names))
        }
    }
}

/// `None` if the program does not compile.
pub fn run(
    judge: &Judge,
    problem: &Problem,
    source: &Source,
    place: usize,
    locale: Locale,
) -> Result<Option<Status>> {
    let prepared = PreparedProblem::new(judge, problem);
    let timing = settle_timing(&prepared, &mut Vec::new());
    let program = TestedProgram::new(&prepared, Cow::Borrowed(source), timing)?;
    if matches!(program.built()?, Built::Failed { .. }) {
        return Ok(None);
    }
    let case = &prepared.cases[place];
    let result = case_result(&prepared, place, program.run_case(case)?);
    let recording = judge
        .recording
        .as_ref()
        .context("the run was not recorded")?;
    let printed = recording.printed();
    let conversation = recording.conversation.take().into_iter().map(|turn| Turn {
        is_programs: turn.speaker == Speaker::Program,
        said: turn.said,
    });
    let status = Status::of(result.verdict == Verdict::Je, result.verdict != Verdict::Ac);
    let run = SingleRun {
        case: result,
        input: &case.input()?,
        answer: &case.answer()?,
        output: &printed.output.unwrap_or_default(),
        stderr: &printed.stderr,
        conversation: conversation.collect(),
    };
    console::say(&locale.speak(|| single_run::render(&run)))?;
    Ok(Some(status))
}
