//! JUnit XML: one test a case.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use rustc_hash::FxHashSet;

use super::parts::{REVIEW, digest, evidence, grade, group_scores, in_one_line};
use crate::files::write_atomically;
use crate::message::Message;
use crate::outcome::{CaseResult, Finding, Report, Severity, SubmissionResult, Verdict};
use crate::text::{visible, visible_lines};

pub fn is_ours(start: &[u8]) -> bool {
    memchr::memmem::find(start, b"<testsuites name=\"mazejudge\"").is_some()
}

/// With `strict`, warnings about problems are failed tests too.
pub fn write(report: &Report, strict: bool, path: &Path) -> Result<()> {
    let mut junit = quick_junit::Report::new("mazejudge");
    let mut names = TestNames::default();
    for result in &report.results {
        junit.add_test_suite(submission_suite(result, &mut names));
    }
    let findings = findings_suite(&report.findings, strict, &mut names);
    if !findings.test_cases.is_empty() {
        junit.add_test_suite(findings);
    }
    write_atomically(path, |out| Ok(junit.serialize(out)?))
}

fn submission_suite(result: &SubmissionResult, names: &mut TestNames) -> TestSuite {
    let title = format!("{} / {}", result.contestant, result.problem);
    let mut suite = TestSuite::new(visible(&title));
    let adjustments = [result.adjustment_notes(), result.total_adjustment_notes()].concat();
    for (name, value) in [
        ("groups", group_scores(result)),
        ("adjustments", in_one_line(&adjustments)),
    ] {
        if !value.is_empty() {
            suite.add_property((name, value.as_str()));
        }
    }
    if result.adjustment.is_some() {
        suite.add_property(("score", grade(result.grade()).as_str()));
    }
    let class = [result.contestant.as_str(), result.problem.as_str()];
    if let Some(review) = &result.review {
        suite.add_test_case(names.new_test(class, "review", to_review(result, review)));
    }
    if result.awaits_grading() {
        return suite;
    }
    let whole = [CaseResult {
        name: "all".into(),
        verdict: result.verdict,
        ..CaseResult::default()
    }];
    let cases = if result.cases.is_empty() {
        &whole[..]
    } else {
        &result.cases
    };
    for case in cases {
        let mut test = names.new_test(class, &case.name, case_status(result, case));
        test.set_time(Duration::from_millis(case.cpu_ms.into()));
        suite.add_test_case(test);
    }
    suite
}

fn case_status(result: &SubmissionResult, case: &CaseResult) -> TestCaseStatus {
    let verdict = case.verdict;
    if verdict == Verdict::Skipped {
        return TestCaseStatus::skipped();
    }
    if verdict == Verdict::Ac || result.as_expected == Some(true) {
        return TestCaseStatus::success();
    }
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

fn findings_suite(findings: &[Finding], strict: bool, names: &mut TestNames) -> TestSuite {
    let mildest = if strict {
        Severity::Warning
    } else {
        Severity::Fault
    };
    let mut suite = TestSuite::new("problems");
    for finding in findings {
        if finding.severity <= mildest {
            let is_error = finding.severity == Severity::Blocked;
            let status = failed(is_error, "problem", &finding.message.to_string(), "");
            suite.add_test_case(names.new_test(["problems", &finding.problem], "finding", status));
        }
    }
    suite
}

/// The names that are taken. GitLab drops tests whose ASCII letters and digits are the same.
#[derive(Default)]
struct TestNames(FxHashSet<String>);

impl TestNames {
    fn new_test(&mut self, class: [&str; 2], name: &str, status: TestCaseStatus) -> TestCase {
        // Jenkins splits at the last dot.
        let class = class.map(|part| visible(part).replace('.', "_")).join(".");
        let suffix = self.take_with_suffix(&format!("{class}.{name}"));
        let mut test = TestCase::new(visible(name) + &suffix, status);
        test.set_classname(class);
        test
    }

    /// Returns what had to be added to make the name new.
    fn take_with_suffix(&mut self, name: &str) -> String {
        let as_gitlab_sees = |name: String| name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let mut suffix = String::new();
        let mut clashes = 0;
        while !self.0.insert(as_gitlab_sees(format!("{name}{suffix}"))) {
            suffix = format!(" {}", digest(&format!("{name}{clashes}")));
            clashes += 1;
        }
        suffix
    }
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
