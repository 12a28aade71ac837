//! The results of `verify`, for a terminal or a log.

use super::table::{self, BOLD, DIM, painted, style_of};
use super::terminal::{LEGEND, finding, marks};
use crate::outcome::{Report, Score, Severity, SubmissionResult, Verdict};
use crate::text::{plural, visible};

/// With `by_case`, each solution's time on each case is shown too.
pub fn render(report: &Report, by_case: bool, width: usize) -> String {
    let mut text = String::new();
    for problem in &report.problems {
        let limit = problem
            .time_limit
            .map(|seconds| format!(", {seconds} s"))
            .unwrap_or_default();
        text += &format!(
            "{} ({}{limit})\n",
            painted(BOLD, visible(&problem.name)),
            plural(problem.cases, "case")
        );
        let results: Vec<&SubmissionResult> = report
            .results
            .iter()
            .filter(|result| result.problem == problem.name)
            .collect();
        if !results.is_empty() {
            text += &table::render(&solutions(&results), width);
            if by_case {
                text += &table::render(&times(&results), width);
            }
        }
        text.extend(
            report
                .findings
                .iter()
                .filter(|found| found.problem == problem.name)
                .map(finding),
        );
        text.push('\n');
    }
    text.extend(
        report
            .findings
            .iter()
            .filter(|found| found.problem.is_empty())
            .map(finding),
    );
    if report
        .results
        .iter()
        .any(|result| result.verdict != Verdict::Ac)
    {
        text += &(painted(DIM, LEGEND) + "\n");
    }
    let count = |wanted: &[Severity]| {
        report
            .findings
            .iter()
            .filter(|found| wanted.contains(&found.severity))
            .count()
    };
    let (errors, warnings) = (
        count(&[Severity::Blocked, Severity::Fault]),
        count(&[Severity::Warning]),
    );
    text + &format!(
        "{}: {}, {}.\n",
        plural(report.problems.len(), "problem"),
        plural(errors, "error"),
        plural(warnings, "warning")
    )
}

fn solutions(results: &[&SubmissionResult]) -> Vec<Vec<String>> {
    let rows = results.iter().zip(1..).map(|(result, number)| {
        let verdict = result.overall.unwrap_or(result.verdict);
        let verdict = painted(style_of(verdict), verdict)
            + if result.as_expected == Some(false) {
                " (unexpected)"
            } else {
                ""
            };
        let slowest = result
            .cases
            .iter()
            .map(|case| case.cpu_ms)
            .max()
            .unwrap_or(0);
        vec![
            format!("{number:>2} {}", visible(&result.contestant)),
            verdict,
            format!("{slowest:>5} ms"),
            format!(
                "{:>3} {}",
                Score::new(result.score, result.max_score).shown_briefly(),
                marks(result)
            ),
        ]
    });
    [["   solution", "verdict", " slowest", "score and cases"]
        .map(String::from)
        .to_vec()]
    .into_iter()
    .chain(rows)
    .collect()
}

fn times(results: &[&SubmissionResult]) -> Vec<Vec<String>> {
    let header = ["ms by case".to_owned()]
        .into_iter()
        .chain((1..=results.len()).map(|number| format!("{number:>5}")));
    let rows = results[0].cases.iter().enumerate().map(|(index, case)| {
        let cells = results
            .iter()
            .map(|result| &result.cases[index])
            .map(|case| match case.verdict {
                Verdict::Ac => format!("{:>5}", case.cpu_ms),
                Verdict::Skipped | Verdict::Ce => {
                    painted(DIM, format!("{:>5}", case.verdict.mark()))
                }
                verdict => painted(
                    style_of(verdict),
                    format!("{:>5}{}", case.cpu_ms, verdict.mark()),
                ),
            });
        [visible(&case.name)].into_iter().chain(cells).collect()
    });
    [header.collect()].into_iter().chain(rows).collect()
}
