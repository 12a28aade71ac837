//! A student's note: for each problem what to do next, then an example, then the cases.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;

use super::audience::{Audience, Reveal};
use super::folder::{Folder, Kind, Subject};
use super::parts::{evidence, group_lines, in_one_line, indented, out_of, score_of};
use super::wording::Wording;
use crate::message::Message;
use crate::outcome::{CaseResult, Report, Sample, SubmissionResult, Ungraded, Verdict, total};
use crate::text::{pattern, visible};

pub static NOTES: Kind = Kind {
    manifest: ".mazejudge-notes",
    prefix: "",
    suffix: ".txt",
    index: None,
    recognise,
};

fn recognise(text: &str) -> Option<Subject> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(.*?)(?: \((?:late|迟交)\))?\n[^\n:：]+[:：][^\n]+\n\n== .* ==\n")
    });
    Some(Subject::Contestant(OPENING.captures(text)?[1].to_owned()))
}

pub fn write(report: &Report, audience: Audience, folder: &Folder) -> Result<()> {
    let ungraded = report.ungraded_by_contestant();
    let update = folder.begin(&report.contestant_names())?;
    let class: Vec<&[SubmissionResult]> = report.by_contestant().collect();
    class.par_iter().try_for_each(|results| {
        let name = &results[0].contestant;
        update.write(
            Subject::contestant(name),
            &note(report, results, ungraded.of(name), audience),
        )
    })?;
    update.finish()
}

pub(super) fn note(
    report: &Report,
    results: &[SubmissionResult],
    ungraded: &[&Ungraded],
    audience: Audience,
) -> String {
    let words = || letter(report, results, audience.reveal) + &list_of_ungraded(ungraded);
    audience.locale.speak(words)
}

fn letter(report: &Report, results: &[SubmissionResult], reveal: Reveal) -> String {
    let mut text = format!("{}\n{}\n", addressee(results), total_line(results).words());
    let from_teacher = as_lines(&results[0].total_adjustment_notes());
    if !from_teacher.is_empty() {
        text += &format!(
            "\n== {} ==\n{from_teacher}",
            Wording::FromYourTeacher.words()
        );
    }
    for result in results {
        text += &format!("\n{}", section(report, result, reveal));
    }
    text
}

/// All that a note says of one problem.
pub fn section(report: &Report, result: &SubmissionResult, reveal: Reveal) -> String {
    let title = report
        .problem(&result.problem)
        .map_or(&result.problem, |problem| &problem.title);
    let mut text = format!("== {} ==\n{}", visible(title), summary(result));
    if was_run(result) {
        text += &example(result);
        text += &cases(report, result, reveal);
    }
    text
}

/// One line, for the comment beside a grade. It holds nothing that a student wrote.
pub(super) fn in_brief(results: &[SubmissionResult]) -> String {
    let mut sentences = Vec::new();
    for result in results {
        let brief = Wording::InBrief {
            problem: result.problem.clone(),
            score: score_of(result),
            verdict: result.verdict.meaning(),
        };
        sentences.push(if result.is_scored_by_hand() {
            Message::verbatim(format!("{}:", result.problem))
        } else {
            brief.into()
        });
        sentences.extend(result.adjustment_notes());
    }
    sentences.extend(results[0].total_adjustment_notes());
    in_one_line(&sentences)
}

pub(super) fn as_lines(messages: &[Message]) -> String {
    messages
        .iter()
        .map(|line| indented(&line.to_string(), 0))
        .collect()
}

/// What to do next, where no mistake has advice of its own.
fn next_step(result: &SubmissionResult) -> Option<Wording> {
    if result.advice.is_some() || result.has_judge_error() || result.awaits_grading() {
        return None;
    }
    match result.verdict {
        _ if result.counterexample.is_some() => Some(Wording::TryTheExample),
        Verdict::Ce => Some(Wording::MendTheFirstError),
        Verdict::Tle => Some(Wording::LookForSlowness),
        Verdict::Wa | Verdict::Rte | Verdict::Mle | Verdict::Ole => Some(Wording::TryEdgeCases),
        _ => None,
    }
}

pub(super) fn example(result: &SubmissionResult) -> String {
    let Some(example) = &result.counterexample else {
        return String::new();
    };
    let output = titled(&Wording::OutputTitle.words(), &example.output);
    let picture = example.picture.as_ref().map(ToString::to_string);
    let parts = [
        titled(&Wording::InputTitle.words(), &example.input),
        titled(&Wording::AnswerTitle.words(), &example.expected),
        output,
        indented(&example.message.to_string(), 0),
        indented(&picture.unwrap_or_default(), 0),
    ];
    let title = Wording::ExampleTitle {
        verdict: Wording::verdict(example.verdict),
    };
    format!("\n{}\n{}", title.words(), indented(&parts.concat(), 4))
}

/// A case with something to tell has a paragraph. The rest are listed by verdict.
fn cases(report: &Report, result: &SubmissionResult, reveal: Reveal) -> String {
    let mut listed = BTreeMap::<Verdict, Vec<String>>::new();
    let mut paragraphs = String::new();
    let has_news = |case: &&CaseResult| {
        let is_addressed = case
            .detail
            .as_ref()
            .is_some_and(|detail| detail.team_message.is_some());
        case.verdict != Verdict::Ac || is_addressed
    };
    for case in result.cases.iter().filter(has_news) {
        let (name, told) = (visible(&case.name), of_case(report, result, case, reveal));
        if told.is_empty() {
            listed.entry(case.verdict).or_default().push(name);
        } else {
            let line = Wording::CaseLine {
                case: name,
                verdict: Wording::verdict(case.verdict),
            };
            paragraphs += &format!("{}\n{}", line.words(), indented(&told, 4));
        }
    }
    let passed = result
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::Ac)
        .count();
    let mut text = format!(
        "\n{}\n",
        Wording::CasesPassed {
            passed,
            all: result.cases.len()
        }
        .words()
    );
    for (verdict, names) in listed {
        let line = Wording::CasesLine {
            count: names.len(),
            cases: names.join(", "),
            verdict: Wording::verdict(verdict),
        };
        text += &(line.words() + "\n");
    }
    text + &paragraphs
}

fn addressee(results: &[SubmissionResult]) -> String {
    let name = visible(&results[0].contestant);
    if results.iter().any(|result| result.late) {
        Wording::LateName { name }.words()
    } else {
        name
    }
}

fn total_line(results: &[SubmissionResult]) -> Wording {
    let Some(total) = total(results) else {
        return Wording::TotalUnknown;
    };
    let is_bounded = results.iter().all(|result| !result.is_unbounded);
    Wording::Total {
        score: out_of(Some(total), is_bounded.then_some(total.out_of)),
    }
}

/// False if the cases have nothing to add to the summary.
fn was_run(result: &SubmissionResult) -> bool {
    result.was_graded() && result.verdict != Verdict::Ce
}

fn opening(result: &SubmissionResult) -> Vec<Wording> {
    let score = score_of(result);
    if result.is_scored_by_hand() && (!result.was_graded() || result.has_judge_error()) {
        return vec![Wording::ScoreLine { score }];
    }
    if result.awaits_grading() {
        return vec![Wording::ScoreLine { score }, Wording::TeacherWillGrade];
    }
    let mut lines = vec![if result.has_judge_error() {
        Wording::NotYourFault
    } else {
        Wording::Headline {
            verdict: Wording::verdict(result.verdict),
            score,
        }
    }];
    if result.review.is_some() {
        lines.push(Wording::TeacherWillConfirm);
    }
    lines
}

pub(super) fn summary(result: &SubmissionResult) -> String {
    let mut lines: Vec<Message> = opening(result).into_iter().map(Message::from).collect();
    lines.extend(result.adjustment_notes());
    lines.extend(group_lines(result));
    if let Some(review) = &result.review {
        lines.push(
            Wording::WhyReviewed {
                cause: visible(&review.to_string()),
            }
            .into(),
        );
    }
    if let Some(file) = &result.file {
        lines.push(
            Wording::GradedFile {
                file: visible(file),
            }
            .into(),
        );
    }
    // A judge error's cause can quote the problem's own files.
    if !result.has_judge_error() && !result.awaits_grading() {
        lines.push(result.message.clone());
    }
    if let (Some(mistake), Some(advice)) = (result.mistake.clone(), result.advice.clone()) {
        lines.push(Wording::LikelyMistake { mistake, advice }.into());
    }
    lines.extend(result.crash.clone());
    lines.extend(result.slowness.clone());
    lines.extend(next_step(result).map(Message::from));
    if !result.compile_log.is_empty() {
        lines.push(Wording::CompilerSaid.into());
        lines.push(Message::verbatim(indented(&result.compile_log, 4)));
    }
    as_lines(&lines)
}

/// Of a secret case there is at most its author's hint, unless more is revealed.
pub(super) fn of_case(
    report: &Report,
    result: &SubmissionResult,
    case: &CaseResult,
    reveal: Reveal,
) -> String {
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
    if has_failed && text.is_empty() && reveal > Reveal::Verdicts {
        text = of_secret(report, result, case, reveal);
    }
    if has_failed
        && let Some(hint) = report
            .problem(&result.problem)
            .and_then(|problem| problem.hints.get(&*case.name))
    {
        text += &indented(
            &Wording::Hint {
                hint: hint.trim().to_owned(),
            }
            .words(),
            0,
        );
    }
    text
}

fn of_secret(
    report: &Report,
    result: &SubmissionResult,
    case: &CaseResult,
    reveal: Reveal,
) -> String {
    let revealed = report
        .problem(&result.problem)
        .into_iter()
        .flat_map(|problem| &problem.revealed);
    let mut revealed = revealed.filter(|_| reveal == Reveal::Cases);
    match revealed.find(|secret| *secret.name == *case.name) {
        Some(secret) => of_sample(secret, case),
        None => indented(&reason(case), 0) + &indented(&evidence(case), 0),
    }
}

/// A checker may have words for students, and others for staff.
fn reason(case: &CaseResult) -> String {
    let for_students = case
        .detail
        .as_ref()
        .and_then(|detail| detail.team_message.clone());
    for_students.unwrap_or_else(|| case.message.to_string())
}

/// Nothing, where there is no text.
pub(super) fn titled(title: &str, text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    format!("{title}\n{}", indented(text, 2))
}

fn of_sample(sample: &Sample, case: &CaseResult) -> String {
    let files = match &sample.shown_instead {
        Some(listings) => listings
            .iter()
            .map(|listing| titled(&format!("{}:", listing.name), &listing.text))
            .collect(),
        None => {
            titled(&Wording::InputTitle.words(), &sample.input)
                + &titled(&Wording::AnswerTitle.words(), &sample.answer)
        }
    };
    let detail = case.detail.as_deref();
    let output = detail
        .and_then(|detail| detail.output.as_ref())
        .map(|output| titled(&Wording::OutputTitle.words(), output));
    indented(&reason(case), 0)
        + &files
        + &output.unwrap_or_default()
        + &indented(&evidence(case), 0)
}

pub fn list_of_ungraded(files: &[&Ungraded]) -> String {
    let lines: String = files
        .iter()
        .map(|file| format!("  {}: {}\n", visible(&file.file), file.reason))
        .collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\n{}\n{lines}", Wording::UngradedTitle.words())
    }
}
