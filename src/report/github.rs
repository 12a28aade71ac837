//! Annotations and a step summary for GitHub Actions.

use super::baseline::Changes;
use super::parts::{grade, group_scores, in_one_line, verdict_name};
use super::terminal::{defused, reason};
use crate::outcome::{Finding, Report, Severity, SubmissionResult, Verdict};
use crate::text::{Place, head, visible};

/// GitHub shows no more than these.
const MAX_ANNOTATIONS: usize = 10;
const MAX_SUMMARY_BYTES: usize = 900_000;

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Level {
    Error,
    Warning,
}

struct Annotation<'a> {
    level: Level,
    title: String,
    message: String,
    place: Option<&'a Place>,
}

pub fn annotations(report: &Report, changes: Option<&Changes>) -> String {
    let mut all: Vec<Annotation> = report
        .findings
        .iter()
        .filter_map(Annotation::of_finding)
        .collect();
    if let Some(changes) = changes {
        all.extend(
            changes
                .worse
                .iter()
                .chain(&changes.lost)
                .map(|change| Annotation::of_regression(change)),
        );
    }
    all.extend(report.to_review().map(Annotation::of_review));
    all.extend(report.results.iter().filter_map(Annotation::of_failure));
    let of_level = |level| {
        all.iter()
            .filter(move |annotation| annotation.level == level)
            .take(MAX_ANNOTATIONS)
    };
    of_level(Level::Error)
        .chain(of_level(Level::Warning))
        .map(Annotation::command)
        .collect()
}

impl<'a> Annotation<'a> {
    fn of_finding(finding: &'a Finding) -> Option<Self> {
        let level = match finding.severity {
            Severity::Blocked | Severity::Fault => Level::Error,
            Severity::Warning => Level::Warning,
            Severity::Note => return None,
        };
        Some(Annotation {
            level,
            title: finding.problem.clone(),
            message: finding.message.to_string(),
            place: finding.place.as_ref(),
        })
    }

    fn of_regression(change: &str) -> Self {
        Annotation {
            level: Level::Error,
            title: "regression".to_owned(),
            message: change.to_owned(),
            place: None,
        }
    }

    fn of_review(result: &SubmissionResult) -> Self {
        Annotation {
            level: Level::Warning,
            title: format!("{} / {}: needs review", result.contestant, result.problem),
            message: explanation(result),
            place: None,
        }
    }

    /// An author's solution that fails unexpectedly has a finding instead.
    fn of_failure(result: &SubmissionResult) -> Option<Self> {
        if result.as_expected.is_some() || matches!(result.verdict, Verdict::Ac | Verdict::Missing)
        {
            return None;
        }
        let level = if result.has_judge_error() {
            Level::Error
        } else {
            Level::Warning
        };
        Some(Annotation {
            level,
            title: format!(
                "{} / {}: {}",
                result.contestant, result.problem, result.verdict
            ),
            message: reason(result),
            place: None,
        })
    }

    fn command(&self) -> String {
        let mut properties = format!("title={}", property(&self.title));
        if let Some(Place { file, line }) = self.place {
            properties += &format!(",file={},line={line}", property(file));
        }
        format!(
            "::{} {properties}::{}\n",
            self.level,
            escaped(&self.message)
        )
    }
}

fn escaped(text: &str) -> String {
    let lines: Vec<String> = text
        .lines()
        .map(|line| defused(&visible(line)).replace('%', "%25"))
        .collect();
    lines.join("%0A")
}

fn property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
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

fn remarks(result: &SubmissionResult) -> String {
    let adjustments = [result.adjustment_notes(), result.total_adjustment_notes()].concat();
    let parts = [
        explanation(result),
        group_scores(result),
        in_one_line(&adjustments),
    ];
    let lines: Vec<String> = parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(|part| literal(part))
        .collect();
    lines.join("<br>")
}

pub fn summary(report: &Report) -> String {
    let mut text = String::from("## mazejudge\n\n");
    let findings = report.findings.iter().map(|finding| {
        format!(
            "- **{}** {}: {}\n",
            finding.severity,
            literal(&finding.problem),
            literal(&finding.message.to_string())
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
            remarks(result)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Remark;
    use crate::text::Diagnostic;

    #[test]
    fn only_a_finding_with_a_place_points_at_a_file() {
        let placed = anyhow::Error::from(Diagnostic::at("p/1.in", 3, "100%"));
        for (error, expected) in [
            (
                placed,
                "::error title=p,file=p/1.in,line=3::p/1.in:3: 100%25\n",
            ),
            (
                anyhow::anyhow!("a/b:7: quoted"),
                "::error title=p::a/b:7: quoted\n",
            ),
        ] {
            let findings = vec![Finding::new(Severity::Fault, "p", Remark::error(&error))];
            assert_eq!(
                annotations(
                    &Report {
                        findings,
                        ..Report::new()
                    },
                    None
                ),
                expected
            );
        }
    }
}
