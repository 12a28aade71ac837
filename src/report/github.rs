//! Annotations and a step summary for GitHub Actions.

use super::baseline::Changes;
use super::terminal::{defused, reason};
use super::{grade, verdict_name};
use crate::outcome::{SubmissionResult, Report, Severity, Verdict};
use crate::text::{head, visible};

/// GitHub shows no more than these.
const MAX_ANNOTATIONS: usize = 10;
const MAX_SUMMARY_BYTES: usize = 900_000;

pub fn annotations(report: &Report, changes: Option<&Changes>) -> String {
    let mut all: Vec<(&str, String, String)> = Vec::new();
    for finding in report
        .findings
        .iter()
        .filter(|finding| finding.severity < Severity::Note)
    {
        all.push((
            if finding.severity == Severity::Warning {
                "warning"
            } else {
                "error"
            },
            finding.problem.clone(),
            finding.message.clone(),
        ));
    }
    all.extend(
        changes
            .iter()
            .flat_map(|changes| changes.worse.iter().chain(&changes.lost))
            .map(|change| ("error", "regression".to_owned(), change.clone())),
    );
    for result in report.to_review() {
        all.push((
            "warning",
            format!("{} / {}: needs review", result.contestant, result.problem),
            explanation(result),
        ));
    }
    for result in report.results.iter().filter(|result| {
        result.as_expected.is_none() && ![Verdict::Ac, Verdict::Missing].contains(&result.verdict)
    }) {
        all.push((
            if result.has_judge_error() {
                "error"
            } else {
                "warning"
            },
            format!(
                "{} / {}: {}",
                result.contestant, result.problem, result.verdict
            ),
            reason(result),
        ));
    }
    let escaped = |text: &str| {
        text.lines()
            .map(|line| defused(&visible(line)).replace('%', "%25"))
            .collect::<Vec<_>>()
            .join("%0A")
    };
    let of_level = |wanted| {
        all.iter()
            .filter(move |(level, ..)| *level == wanted)
            .take(MAX_ANNOTATIONS)
    };
    let property = |text: &str| escaped(text).replace(':', "%3A").replace(',', "%2C");
    let line = |(level, title, message): &(&str, String, String)| {
        let place = match message.splitn(3, ':').collect::<Vec<_>>()[..] {
            [file, line, _] if file.contains('/') && line.parse::<u32>().is_ok() => {
                format!(",file={},line={line}", property(file))
            }
            _ => String::new(),
        };
        format!(
            "::{level} title={}{place}::{}\n",
            property(title),
            escaped(message)
        )
    };
    of_level("error")
        .chain(of_level("warning"))
        .map(line)
        .collect()
}

fn explanation(result: &SubmissionResult) -> String {
    match &result.review {
        Some(review) => format!("needs review: {review}"),
        None => reason(result),
    }
}

/// Character references keep text from becoming Markdown, HTML or a link.
fn literal(text: &str) -> String {
    let text = visible(&head(text.as_bytes(), 300));
    text.chars()
        .map(|c| {
            if c.is_ascii_punctuation() && !"-,\"'".contains(c) {
                format!("&#{};", c as u32)
            } else {
                c.to_string()
            }
        })
        .collect()
}

pub fn summary(report: &Report) -> String {
    let mut text = String::from("## mazejudge\n\n");
    let findings = report.findings.iter().map(|finding| {
        format!(
            "- **{}** {}: {}\n",
            finding.severity,
            literal(&finding.problem),
            literal(&finding.message)
        )
    });
    let header = (!report.results.is_empty()).then(|| {
        "\n| Contestant | Problem | Verdict | Score | Reason |\n|---|---|---|--:|---|\n".to_owned()
    });
    let rows = report.results.iter().map(|result| {
        let score = grade(result.grade());
        format!(
            "| {} | {} | {} | {score} | {} |\n",
            literal(&result.contestant),
            literal(&result.problem),
            verdict_name(result),
            literal(&explanation(result))
        )
    });
    for line in findings.chain(header).chain(rows) {
        if text.len() > MAX_SUMMARY_BYTES {
            return text + "\nThe rest is in the log.\n";
        }
        text += &line;
    }
    text
}
