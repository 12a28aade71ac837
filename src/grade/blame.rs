//! Telling a fault in a problem's driver or commands from a fault in the submission.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

use super::prepared::PreparedProblem;
use super::record::CaseRecord;
use super::tested_program::{Tested, TestedProgram};
use super::timing::Timing;
use crate::check::Ruling;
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

static MISSING_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^make(?:\[\d+\])?: ([\w+-]+): (?:No such file or directory|Command not found)$")
});
static SYNTAX_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\./)*([^:]+):\d+:(?:\d+: error: expected| \*\*\* (?:missing separator|recipe commences|unterminated)).*",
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

/// Fails if the host, or the files that the problem adds, are why this program failed.
pub fn ensure_blameless(
    prepared: &PreparedProblem,
    timing: Timing,
    program: &TestedProgram,
    tested: &Tested,
) -> Result<()> {
    let source = program.source();
    if matches!(tested, Tested::DoesNotCompile)
        && prepared.problem.sources.commands.are_given()
        && let Some(found) = MISSING_TOOL.captures(&program.compile_log())
    {
        bail!("the build needs `{}`, which is not installed", &found[1]);
    }
    let has_failed = match tested {
        Tested::DoesNotCompile => true,
        Tested::Ran(records) => records.iter().any(is_a_failure),
    };
    if !has_failed || !source.fit.has_problems_files {
        return Ok(());
    }
    let mut solutions = prepared.accepted_sources();
    match (
        solutions.find(|(_, solution)| solution.language.name == source.language.name),
        tested,
    ) {
        (Some((_, solution)), _) => try_with_solution(prepared, timing, solution, tested),
        (None, Tested::DoesNotCompile) => {
            let log = program.compile_log();
            ensure_no_slip_in(prepared, source, &log)?;
            source
                .problems_part()
                .map_or(Ok(()), |part| try_alone(prepared, &part, &log))
        }
        (None, Tested::Ran(records)) => source
            .problems_part()
            .map_or(Ok(()), |part| ensure_names_are_known(&part, records)),
    }
}

fn is_a_failure(record: &CaseRecord) -> bool {
    !matches!(
        record.ruling.verdict,
        Verdict::Ac | Verdict::Skipped | Verdict::Je
    )
}

/// The surest way: what the author's own solution cannot get past is no student's fault.
fn try_with_solution(
    prepared: &PreparedProblem,
    timing: Timing,
    solution: Source,
    tested: &Tested,
) -> Result<()> {
    let program = TestedProgram::new(prepared, Cow::Owned(solution), timing)?;
    if let Built::Failed { log } = program.built()? {
        bail!(
            "the files in include/ do not compile with the accepted solution either: {}",
            head(log.trim().as_bytes(), 600)
        );
    }
    // A package's accepted solution may be too slow in Python, or earn part of the points.
    let counts = |record: &CaseRecord| {
        record.ruling.verdict == Verdict::Rte
            || (prepared.problem.sources.is_a_lab && is_a_failure(record))
    };
    let was_failed =
        |index: usize| matches!(tested, Tested::Ran(records) if counts(&records[index]));
    if let Tested::Ran(records) = program.run_cases(was_failed)?
        && let Some(index) = records.iter().position(counts)
    {
        let Ruling {
            verdict, message, ..
        } = &records[index].ruling;
        bail!(
            "with the files in include/, the accepted solution gets {verdict} on case {} too: {message}",
            prepared.case_names[index]
        );
    }
    Ok(())
}

/// Fails if the first error is one of syntax, in a header or a Makefile of the problem's.
fn ensure_no_slip_in(prepared: &PreparedProblem, source: &Source, log: &str) -> Result<()> {
    let (judge, sources) = (prepared.judge, &prepared.problem.sources);
    let first_error = log
        .lines()
        .find(|line| line.contains("error") || line.contains("***"));
    if let Some(found) = first_error.and_then(|line| SYNTAX_ERROR.captures(line))
        && !source.language.is_source(&found[1])
        && sources
            .assembler(&judge.runner.languages, judge.encoding)?
            .includes(&found[1], &source.language)
    {
        bail!("the files in include/ do not compile: {}", &found[0]);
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
