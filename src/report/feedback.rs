//! What a student may see. Of a secret case that is the verdict and nothing else, because
//! anything that the program printed could echo the input.

use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;

use super::folder::{Folder, Kind, Subject};
use super::{evidence, grade, indented};
use crate::outcome::{CaseResult, SubmissionResult, Report, Sample, Ungraded, Verdict, points, total};
use crate::text::{pattern, visible};

const JUDGE_ERROR: &str =
    "The judge could not grade this. That is not your fault, and it does not count against you.";
const NOT_GRADED: &str =
    "Your work arrived, but it could not be graded automatically. Your teacher will look at it.";
const TO_CONFIRM: &str = "Your teacher will check that the right file was graded.";

pub static NOTES: Kind = Kind {
    manifest: ".mazejudge-notes",
    prefix: "",
    suffix: ".txt",
    index: None,
    recognise,
};

fn recognise(text: &str) -> Option<Subject> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(.*?)(?: \(late\))?\nTotal: (?:not known yet|\S+(?: of \S+)?)\n\n== .* ==\n")
    });
    Some(Subject::Contestant(OPENING.captures(text)?[1].to_owned()))
}

pub fn write(report: &Report, folder: &Folder) -> Result<()> {
    let ungraded = report.ungraded_by_contestant();
    let update = folder.begin(&report.contestant_names())?;
    let class: Vec<&[SubmissionResult]> = report.by_contestant().collect();
    class.par_iter().try_for_each(|results| {
        let name = &results[0].contestant;
        update.write(
            Subject::contestant(name),
            &(letter(report, results) + &list_of_ungraded(ungraded.of(name))),
        )
    })?;
    update.finish()
}

fn letter(report: &Report, results: &[SubmissionResult]) -> String {
    let mut text = format!(
        "{}{}\n",
        visible(&results[0].contestant),
        if results[0].late { " (late)" } else { "" }
    );
    text += &match total(results) {
        Some(total) if results.iter().any(|result| result.is_unbounded) => {
            format!("Total: {total}\n")
        }
        Some(total) => format!("Total: {total} of {}\n", points(total.out_of)),
        None => "Total: not known yet\n".to_owned(),
    };
    for result in results {
        let title = report
            .problem(&result.problem)
            .map_or(&result.problem, |problem| &problem.title);
        text += &format!("\n== {} ==\n{}", visible(title), summary(result));
        for case in result.cases.iter().filter(|_| was_run(result)) {
            text += &format!(
                "Case {}: {} ({})\n{}",
                visible(&case.name),
                case.verdict,
                case.verdict.meaning(),
                indented(&of_case(report, result, case), 4)
            );
        }
    }
    text
}

/// False if the cases have nothing to add to the summary.
fn was_run(result: &SubmissionResult) -> bool {
    result.was_graded() && result.verdict != Verdict::Ce
}

fn headline(result: &SubmissionResult) -> String {
    if result.has_judge_error() {
        return JUDGE_ERROR.to_owned();
    }
    format!(
        "{} ({}): {}{}",
        result.verdict,
        result.verdict.meaning(),
        grade(result.grade()),
        out_of(result)
    )
}

fn out_of(result: &SubmissionResult) -> String {
    if result.is_unbounded {
        String::new()
    } else {
        format!(" of {}", points(result.max_score))
    }
}

pub(super) fn summary(result: &SubmissionResult) -> String {
    let mut lines = Vec::new();
    if result.awaits_grading() {
        lines.push(format!("Score: ?{}\n{NOT_GRADED}", out_of(result)));
    } else {
        lines.push(headline(result));
        lines.extend(result.review.as_ref().map(|_| TO_CONFIRM.to_owned()));
    }
    lines.extend(
        result
            .review
            .iter()
            .map(|review| format!("Why: {}", visible(review))),
    );
    lines.extend(
        result
            .file
            .iter()
            .map(|file| format!("File: {}", visible(file))),
    );
    // A judge error's cause can quote the problem's own files.
    if !result.has_judge_error() && !result.awaits_grading() && !result.message.is_empty() {
        lines.push(result.message.clone());
    }
    lines.extend(
        result
            .mistake
            .iter()
            .zip(&result.advice)
            .map(|(mistake, advice)| format!("Likely mistake ({mistake}): {advice}")),
    );
    lines.extend(
        (!result.compile_log.is_empty())
            .then(|| format!("The compiler said:\n{}", indented(&result.compile_log, 4))),
    );
    indented(&lines.join("\n"), 0)
}

/// Of a secret case there is at most its author's hint.
pub(super) fn of_case(report: &Report, result: &SubmissionResult, case: &CaseResult) -> String {
    if case.verdict == Verdict::Je {
        return String::new();
    }
    let mut text = report
        .sample(result, case)
        .map(|sample| of_sample(sample, case))
        .unwrap_or_default();
    let has_failed = !matches!(
        case.verdict,
        Verdict::Ac | Verdict::Skipped | Verdict::Missing | Verdict::Ce
    );
    if has_failed
        && let Some(hint) = report
            .problem(&result.problem)
            .and_then(|problem| problem.hints.get(&*case.name))
    {
        text += &indented(&format!("Hint: {}", hint.trim()), 0);
    }
    text
}

fn of_sample(sample: &Sample, case: &CaseResult) -> String {
    let titled = |title: &str, text: &str| format!("{title}:\n{}", indented(text, 2));
    let files = match &sample.shown_instead {
        Some(listings) => listings
            .iter()
            .map(|listing| titled(&listing.name, &listing.text))
            .collect(),
        None => titled("Input", &sample.input) + &titled("A right answer", &sample.answer),
    };
    let detail = case.detail.as_deref();
    let output = detail
        .and_then(|detail| detail.output.as_ref())
        .map(|output| titled("Your output", output));
    let message = detail
        .and_then(|detail| detail.team_message.as_ref())
        .unwrap_or(&case.message);
    indented(message, 0) + &files + &output.unwrap_or_default() + &indented(&evidence(case), 0)
}

pub(super) fn list_of_ungraded(files: &[&Ungraded]) -> String {
    let lines: String = files
        .iter()
        .map(|file| format!("  {}: {}\n", visible(&file.file), file.reason))
        .collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\nFiles that were not graded:\n{lines}")
    }
}
