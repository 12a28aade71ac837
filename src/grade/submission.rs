//! One submission on all the cases of its problem, from its work to its result.

use std::borrow::Cow;

use anyhow::Result;

use super::answers::judge_answers;
use super::blame;
use super::causes::{self, Diagnosis};
use super::details::drop_surplus_details;
use super::encodings::{self, GuessedFile, Mention};
use super::prepared::PreparedProblem;
use super::record::CaseRecord;
use super::score;
use super::tested_program::{Tested, TestedProgram};
use super::timing::Timing;
use super::verdict::Unjudged;
use crate::check::Ruling;
use crate::intake::{Submission, Work};
use crate::message::Message;
use crate::outcome::{CaseResult, Listing, SubmissionResult, Verdict};
use crate::problem::{LoadedProblem, Scored};
use crate::program::Source;
use crate::text::head;

const SHOWN_SOURCE_BYTES: usize = 128 << 10;

/// The caller fills in whose it is.
pub fn grade_submission(
    prepared: &PreparedProblem,
    timing: Timing,
    submission: &Submission,
) -> SubmissionResult {
    let mut guessed = Vec::new();
    let result = match &submission.work {
        Work::Nothing => without_running(prepared, Verdict::Missing, Message::default()),
        Work::Settled(verdict, cause) => without_running(prepared, *verdict, cause.clone()),
        Work::Answers(answers) => tally(prepared, judge_answers(prepared, answers, &mut guessed)),
        Work::Program(source) => {
            guessed = guessed_sources(source);
            grade_program(prepared, timing, source)
        }
    };
    let mention = encodings::mention(guessed, &prepared.cases, &result);
    finish(
        result,
        &prepared.problem.name,
        prepared.problem.max_score,
        submission,
        mention,
    )
}

/// For a problem that cannot be read, and so has no cases.
pub fn leave_ungraded(loaded: &LoadedProblem, submission: &Submission) -> SubmissionResult {
    let mut result = SubmissionResult {
        verdict: Verdict::Missing,
        ..SubmissionResult::default()
    };
    if let Work::Settled(verdict, cause) = &submission.work {
        result.verdict = *verdict;
        result.message = cause.clone();
    }
    finish(
        result,
        &loaded.name,
        loaded.max_score(),
        submission,
        Mention::Nothing,
    )
}

/// Adds what is known of the problem and of the files that were handed in.
fn finish(
    result: SubmissionResult,
    problem: &str,
    max_score: Option<f64>,
    submission: &Submission,
    mention: Mention,
) -> SubmissionResult {
    let mut review = submission
        .review
        .as_ref()
        .filter(|review| review.applies_to(&result))
        .map(|review| review.cause.clone());
    let mut lines = vec![result.message];
    match mention {
        Mention::Nothing => {}
        Mention::Note(note) => lines.push(note),
        Mention::Review(cause) => review = review.or(Some(cause)),
    }
    lines.extend_from_slice(&submission.notes);
    SubmissionResult {
        problem: problem.to_owned(),
        max_score: max_score.unwrap_or(0.0),
        is_unbounded: max_score.is_none(),
        file: submission.file.clone(),
        message: Message::lines(lines),
        review,
        ..result
    }
}

fn guessed_sources(source: &Source) -> Vec<GuessedFile> {
    source
        .files
        .iter()
        .filter_map(|file| {
            Some(GuessedFile {
                guess: file.guess?,
                name: Message::verbatim(&file.name),
            })
        })
        .collect()
}

fn grade_program(prepared: &PreparedProblem, timing: Timing, source: &Source) -> SubmissionResult {
    let mut result = run_program(prepared, timing, source).unwrap_or_else(|error| {
        without_running(
            prepared,
            Verdict::Je,
            Message::verbatim(format!("{error:#}")),
        )
    });
    result.language = Some(source.language.name.clone());
    result.source_digest = source.likeness_digest();
    if prepared.judge.keeps_sources {
        result.sources = source
            .files
            .iter()
            .map(|file| Listing {
                name: file.name.clone(),
                text: head(file.text.as_bytes(), SHOWN_SOURCE_BYTES),
            })
            .collect();
    }
    result
}

fn run_program(
    prepared: &PreparedProblem,
    timing: Timing,
    source: &Source,
) -> Result<SubmissionResult> {
    blame::ensure_tools(prepared, source)?;
    let program = TestedProgram::new(prepared, Cow::Borrowed(source), timing)?;
    let tested = program.run_cases(|_| true)?;
    blame::ensure_blameless(prepared, timing, &program, &tested)?;
    let compile_log = causes::in_own_names(&program.compile_log(), source.placed_files());
    let result = match tested {
        Tested::Ran(records) => {
            let diagnosis = Diagnosis::of(prepared, &program, &records);
            let mut result = tally(prepared, records);
            diagnosis.add_to(&mut result);
            result
        }
        Tested::DoesNotCompile => {
            let mut result = without_running(prepared, Verdict::Ce, first_error(&compile_log));
            causes::of_compile_log(source, &compile_log, &mut result);
            result
        }
    };
    Ok(SubmissionResult {
        compile_log,
        ..result
    })
}

/// The line of a compiler's log that says most.
fn first_error(log: &str) -> Message {
    let is_error =
        |line: &&str| line.to_lowercase().contains("error") || line.contains("undefined reference");
    let first_line = log.lines().find(|line| !line.starts_with('#'));
    match log.lines().find(is_error).or(first_line) {
        Some(line) => Message::verbatim(head(line.trim().as_bytes(), 300)),
        None => Unjudged::DoesNotCompile.into(),
    }
}

/// Every case gets the same verdict.
fn without_running(
    prepared: &PreparedProblem,
    verdict: Verdict,
    cause: Message,
) -> SubmissionResult {
    prepared.judge.progress.advance(prepared.cases.len() as u64);
    let message = if verdict == Verdict::Je {
        cause.clone()
    } else {
        Message::default()
    };
    let cases = prepared.case_names.iter().map(|name| CaseResult {
        name: name.clone(),
        verdict,
        message: message.clone(),
        ..CaseResult::default()
    });
    SubmissionResult {
        verdict,
        overall: Some(verdict),
        groups: score::of_subtasks_not_run(prepared.problem, verdict),
        message: cause,
        cases: cases.collect(),
        ..SubmissionResult::default()
    }
}

/// From the cases' records to the submission's verdict, score and likely mistake.
fn tally(prepared: &PreparedProblem, records: Vec<CaseRecord>) -> SubmissionResult {
    let mut result = SubmissionResult::default();
    if let Some(finder) = &prepared.mistakes
        && let Some(mistake) = finder.find(&prepared.cases, &records)
    {
        result.mistake = Some(mistake.name);
        result.advice = Some(mistake.advice);
    }
    result.cases = Vec::with_capacity(records.len());
    for (index, record) in records.into_iter().enumerate() {
        result.cases.push(case_result(prepared, index, record));
    }
    drop_surplus_details(prepared, &mut result.cases);
    let scores = score::of_group(prepared, &prepared.problem.scoring, &result.cases)
        .and_then(|whole| Ok((whole, score::of_subtasks(prepared, &result.cases)?)));
    match scores {
        Ok((Scored { verdict, score }, groups)) => {
            result.groups = groups;
            let first_failure = result.failures().next().map(|case| case.verdict);
            result.verdict = first_failure.unwrap_or(Verdict::Ac);
            result.overall = Some(verdict);
            result.score = score;
        }
        Err(error) => {
            result.verdict = Verdict::Je;
            result.overall = Some(Verdict::Je);
            result.message = Message::verbatim(format!("{error:#}"));
        }
    }
    result
}

pub fn case_result(prepared: &PreparedProblem, index: usize, record: CaseRecord) -> CaseResult {
    let (record, score) = match score::of_case(prepared.cases[index].case, &record.ruling) {
        Ok(score) => (record, score),
        Err(error) => (CaseRecord::judge_error(error), 0.0),
    };
    let Ruling {
        verdict,
        message,
        detail,
        ..
    } = record.ruling;
    CaseResult {
        name: prepared.case_names[index].clone(),
        verdict,
        cpu_ms: ((record.cost.cpu_us + 500) / 1000) as u32,
        wall_ms: record.cost.wall_ms,
        memory_kib: record.cost.memory_kib,
        cached: record.run_id != 0 && record.run_id != prepared.judge.run_id,
        score,
        message,
        detail,
    }
}
