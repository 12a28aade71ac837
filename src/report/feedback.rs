//! What a student may see. Of a secret case that is the verdict and nothing else, because
//! anything that the program printed could echo the input.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::{evidence, file_names, indented};
use crate::files;
use crate::outcome::{CaseResult, Graded, Report, Verdict, points, total};
use crate::text::visible;

const JUDGE_ERROR: &str = "The judge could not grade this. That is not your fault, and it does not count against you.";

pub fn write(report: &Report, folder: &Path) -> Result<()> {
    let named: Vec<(String, &[Graded])> = file_names(report).into_iter().zip(report.by_contestant()).collect();
    named
        .par_iter()
        .try_for_each(|(name, results)| files::replace(&folder.join(format!("{name}.txt")), letter(report, results)))
}

fn letter(report: &Report, results: &[Graded]) -> String {
    let (name, out_of) = (&results[0].contestant, points(results.iter().map(|result| result.max_score).sum()));
    let mut text = format!("{}{}\n", visible(name), if results[0].late { " (late)" } else { "" });
    text += &total(results)
        .map_or("Total: not known yet\n".to_owned(), |total| format!("Total: {} of {out_of}\n", points(total)));
    for result in results {
        let title = report.problem(&result.problem).map_or(&result.problem, |problem| &problem.title);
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
    text + &ungraded(report, name)
}

/// False if the cases have nothing to add to the summary.
fn was_run(result: &Graded) -> bool {
    result.is_handed_in() && result.verdict != Verdict::Ce
}

pub(super) fn summary(result: &Graded) -> String {
    let mut lines = vec![match result.grade() {
        Some(score) => format!(
            "{} ({}): {} of {}",
            result.verdict,
            result.verdict.meaning(),
            points(score),
            points(result.max_score)
        ),
        None => JUDGE_ERROR.to_owned(),
    }];
    lines.extend(result.file.iter().map(|file| format!("File: {}", visible(file))));
    // A judge error's cause can quote the problem's own files.
    lines.extend((!result.has_judge_error() && !result.message.is_empty()).then(|| result.message.clone()));
    lines.extend(
        result
            .mistake
            .iter()
            .zip(&result.advice)
            .map(|(mistake, advice)| format!("Likely mistake ({mistake}): {advice}")),
    );
    lines.extend(
        (!result.compile_log.is_empty()).then(|| format!("The compiler said:\n{}", indented(&result.compile_log, 4))),
    );
    indented(&lines.join("\n"), 0)
}

/// Empty for a secret case.
pub(super) fn of_case(report: &Report, result: &Graded, case: &CaseResult) -> String {
    let sample = report.sample(result, case);
    let Some(sample) = sample.filter(|_| case.verdict != Verdict::Je) else { return String::new() };
    let output = case.detail.as_ref().and_then(|detail| detail.output.as_ref());
    let texts = [("Input", Some(&sample.input)), ("A right answer", Some(&sample.answer)), ("Your output", output)];
    let texts: String =
        texts.into_iter().filter_map(|(title, text)| Some(format!("{title}:\n{}", indented(text?, 2)))).collect();
    let message = case.detail.as_ref().and_then(|detail| detail.team_message.as_ref()).unwrap_or(&case.message);
    indented(message, 0) + &texts + &indented(&evidence(case), 0)
}

pub(super) fn ungraded(report: &Report, contestant: &str) -> String {
    let files = report.ungraded.iter().filter(|file| file.contestant == contestant);
    let lines: String = files.map(|file| format!("  {}: {}\n", visible(&file.file), file.reason)).collect();
    if lines.is_empty() { lines } else { format!("\nFiles that were not graded:\n{lines}") }
}
