//! Gradescope's `results.json`, with the same secrecy as feedback.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::audience::{Audience, Reveal};
use super::feedback;
use super::wording::Wording;
use crate::files::write_atomically;
use crate::outcome::{Report, Score, Verdict, total};
use crate::text::visible;

pub fn is_ours(start: &[u8]) -> bool {
    memchr::memmem::find(start, b"\"test_name_format\": \"text\"").is_some()
}

pub fn write(report: &Report, audience: Audience, path: &Path) -> Result<()> {
    let results = audience.locale.speak(|| results(report, audience.reveal));
    write_atomically(path, |out| Ok(serde_json::to_writer_pretty(out, &results)?))
}

fn results(report: &Report, reveal: Reveal) -> Value {
    // The file is for one student. With more in it, none may see the others.
    let is_for_one = report.by_contestant().count() == 1;
    let score = total(&report.results).filter(|_| !report.is_incomplete());
    let mut tests = Vec::new();
    for result in &report.results {
        let title = if is_for_one {
            result.problem.clone()
        } else {
            format!("{} / {}", result.contestant, result.problem)
        };
        let test = |name: &str, verdict: Verdict, output: String| {
            json!({
                "name": visible(&format!("{title}: {name}")),
                "status": if verdict == Verdict::Ac { "passed" } else { "failed" },
                "output": output,
                "visibility": if is_for_one { "visible" } else { "hidden" },
            })
        };
        let cases = if result.awaits_grading() {
            &[][..]
        } else {
            &result.cases
        };
        for case in cases {
            tests.push(test(
                &case.name,
                case.verdict,
                format!(
                    "{}\n{}",
                    Wording::verdict(case.verdict),
                    feedback::of_case(report, result, case, reveal)
                ),
            ));
        }
        let mut summary = test(
            "score",
            result.verdict,
            feedback::summary(result) + &feedback::example(result),
        );
        if score.is_some()
            && let Some(grade) = result.grade()
        {
            summary["score"] = grade.shown().into();
            if !result.is_unbounded {
                summary["max_score"] = Score::new(grade.out_of, grade.out_of).shown().into();
            }
        }
        tests.push(summary);
    }
    let output = if is_for_one {
        feedback::as_lines(&report.results[0].total_adjustment_notes())
            + &feedback::list_of_ungraded(
                report
                    .ungraded_by_contestant()
                    .of(&report.results[0].contestant),
            )
    } else {
        String::new()
    };
    let mut results = json!({
        "output": output.trim_start(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    });
    // Without any score Gradescope reports a failed autograder, so a judge error or a review is no zero.
    if let Some(score) = score.filter(|_| is_for_one) {
        results["score"] = Value::from(score.shown());
    }
    results
}
