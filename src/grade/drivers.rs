//! Telling a fault in a problem's driver or commands from a fault in the submission.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

use super::prepared::PreparedProblem;
use super::record::CaseRecord;
use super::tested_program::{Tested, TestedProgram};
use super::timing::Timing;
use crate::outcome::Verdict;
use crate::program::{Built, Fault, Source};
use crate::text::{head, pattern};

/// What compilers say of a sound driver that lacks the student's part.
static LACKS_THE_SUBMISSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)undefined|not found|no such file|cannot find|can't find|does not exist|could not be found\
         |no rule to make|no targets|ld returned|linker command|did not make|make.*\\*\\*\\*",
    )
});

/// Fails if the problem's commands need a tool that the host lacks.
pub fn ensure_tools(prepared: &PreparedProblem, source: &Source) -> Result<()> {
    for tool in prepared.problem.sources.commands.tools() {
        let toolchain = prepared.judge.runner.toolchain(&source.language)?;
        ensure!(
            which::which_in(tool, Some(toolchain.search_path()), "/").is_ok(),
            "the problem's commands need `{tool}`, which is not installed in {}",
            toolchain.search_path()
        );
    }
    Ok(())
}

/// Fails if the files that the problem adds are why this program did not compile, or crashed.
pub fn ensure_blameless(
    prepared: &PreparedProblem,
    timing: Timing,
    program: &TestedProgram,
    tested: &Tested,
) -> Result<()> {
    let source = program.source();
    let Some(problems_part) = source.problems_part() else {
        return Ok(());
    };
    let first_crash = match tested {
        Tested::DoesNotCompile => None,
        Tested::Ran(records) => match records.iter().position(has_crashed) {
            None => return Ok(()),
            crash => crash,
        },
    };
    match (accepted_solution(prepared, source), tested) {
        (Some(solution), _) => try_with_solution(prepared, timing, solution, first_crash),
        (None, Tested::DoesNotCompile) => {
            try_alone(prepared, &problems_part, &program.compile_log())
        }
        (None, Tested::Ran(records)) => ensure_names_are_known(&problems_part, records),
    }
}

fn has_crashed(record: &CaseRecord) -> bool {
    record.ruling.verdict == Verdict::Rte
}

fn accepted_solution(prepared: &PreparedProblem, like: &Source) -> Option<Source> {
    let solutions = prepared.problem.solutions.iter();
    solutions
        .filter(|solution| solution.is_accepted())
        .filter_map(|solution| prepared.source_of(solution).ok())
        .find(|solution| solution.language.name == like.language.name)
}

/// The surest way: what the author's own solution cannot get past is no student's fault.
fn try_with_solution(
    prepared: &PreparedProblem,
    timing: Timing,
    solution: Source,
    case: Option<usize>,
) -> Result<()> {
    let program = TestedProgram::new(prepared, Cow::Owned(solution), timing)?;
    if let Built::Failed { log } = program.built()? {
        bail!(
            "the files in include/ do not compile with the accepted solution either: {}",
            head(log.trim().as_bytes(), 600)
        );
    }
    if let Tested::Ran(records) = program.run_cases(|index| Some(index) == case)?
        && let Some(crash) = records.iter().find(|record| has_crashed(record))
    {
        bail!(
            "the files in include/ crash with the accepted solution too: {}",
            crash.ruling.message
        );
    }
    Ok(())
}

/// An error that the problem's files have without the submission, and not for lack of it.
fn try_alone(prepared: &PreparedProblem, problems_part: &Source, log: &str) -> Result<()> {
    let judge = prepared.judge;
    let Built::Failed { log: log_alone } = judge.sharing(|| judge.runner.build(problems_part))?
    else {
        return Ok(());
    };
    let first_error = log_alone
        .lines()
        .find(|line| line.to_lowercase().contains("error"));
    match first_error {
        Some(error) if log.contains(error) && !LACKS_THE_SUBMISSION.is_match(error) => {
            bail!("the files in include/ do not compile: {}", error.trim())
        }
        _ => Ok(()),
    }
}

/// A name that is not defined, in none of the student's lines, is a slip in the driver.
fn ensure_names_are_known(problems_part: &Source, records: &[CaseRecord]) -> Result<()> {
    let files = problems_part.placed_files();
    if files.iter().any(|file| file.text.contains("import *")) {
        return Ok(());
    }
    for record in records {
        if let Some(trace) = record.signs.trace
            && trace.fault == Fault::UnknownName
            && trace.frame.is_none()
        {
            bail!("the files in include/ crash: {}", record.ruling.message);
        }
    }
    Ok(())
}
