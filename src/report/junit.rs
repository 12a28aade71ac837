//! JUnit XML: one test a case.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::parts::{REVIEW, digest, evidence};
use crate::files::write_atomically;
use crate::message::Message;
use crate::outcome::{CaseResult, Report, Severity, SubmissionResult, Verdict};
use crate::text::{visible, visible_lines};

pub fn is_ours(start: &[u8]) -> bool {
    memchr::memmem::find(start, b"<testsuites name=\"mazejudge\"").is_some()
}

/// With `strict`, warnings about problems are failed tests too.
pub fn write(report: &Report, strict: bool, path: &Path) -> Result<()> {
    let (mut junit, mut names) = (
        quick_junit::Report::new("mazejudge"),
        rustc_hash::FxHashSet::default(),
    );
    let mut test = |class: [&str; 2], name: &str, status| {
        // Jenkins splits at the last dot, and GitLab drops tests whose ASCII letters and digits are the same.
        let class = class.map(|part| visible(part).replace('.', "_")).join(".");
        let whole = format!("{class}.{name}");
        let mut suffixes = [String::new()]
            .into_iter()
            .chain((0..).map(|clash| format!(" {}", digest(&format!("{whole}{clash}")))));
        let is_new = |suffix: &String| {
            names.insert(
                format!("{whole}{suffix}").replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
            )
        };
        let suffix = suffixes.find(is_new).unwrap_or_default();
        let mut test = TestCase::new(visible(name) + &suffix, status);
        test.set_classname(class);
        test
    };
    for result in &report.results {
        let mut suite = TestSuite::new(visible(&format!(
            "{} / {}",
            result.contestant, result.problem
        )));
        let whole = [CaseResult {
            name: "all".into(),
            verdict: result.verdict,
            ..CaseResult::default()
        }];
        if let Some(review) = &result.review {
            suite.add_test_case(test(
                [&result.contestant, &result.problem],
                "review",
                to_review(result, review),
            ));
        }
        let cases = if result.awaits_grading() {
            &[]
        } else if result.cases.is_empty() {
            &whole[..]
        } else {
            &result.cases
        };
        for case in cases {
            let status = match case.verdict {
                Verdict::Skipped => TestCaseStatus::skipped(),
                verdict if verdict == Verdict::Ac || result.as_expected == Some(true) => {
                    TestCaseStatus::success()
                }
                verdict => {
                    let meaning = verdict.meaning();
                    let reason = [&case.message, &result.message]
                        .into_iter()
                        .find(|message| !message.is_empty())
                        .unwrap_or(&meaning);
                    failed(
                        verdict == Verdict::Je,
                        &verdict.to_string(),
                        &reason.to_string(),
                        &evidence(case),
                    )
                }
            };
            let mut test = test([&result.contestant, &result.problem], &case.name, status);
            test.set_time(Duration::from_millis(case.cpu_ms.into()));
            suite.add_test_case(test);
        }
        junit.add_test_suite(suite);
    }
    let mut suite = TestSuite::new("problems");
    let worst = if strict {
        Severity::Warning
    } else {
        Severity::Fault
    };
    for finding in report
        .findings
        .iter()
        .filter(|finding| finding.severity <= worst)
    {
        suite.add_test_case(test(
            ["problems", &finding.problem],
            "finding",
            failed(
                finding.severity == Severity::Blocked,
                "problem",
                &finding.message.to_string(),
                "",
            ),
        ));
    }
    if !suite.test_cases.is_empty() {
        junit.add_test_suite(suite);
    }
    write_atomically(path, |out| Ok(junit.serialize(out)?))
}

/// An error, like a judge error, if the score is unknown. Accepted work fails nothing.
fn to_review(result: &SubmissionResult, review: &Message) -> TestCaseStatus {
    let message = format!("needs review: {review}");
    if result.grade().is_none() {
        return failed(true, REVIEW, &message, "");
    }
    let mut status = TestCaseStatus::skipped();
    status.set_message(visible(&message));
    status
}

fn failed(is_error: bool, kind: &str, reason: &str, evidence: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(if is_error {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    });
    status
        .set_type(kind)
        .set_message(visible(reason.lines().next().unwrap_or_default()));
    status.set_description(visible_lines(&format!("{reason}\n{evidence}")));
    status
}
