//! The results of `verify`, for a terminal or a log.

use rustc_hash::FxHashMap;

use super::table::{self, BOLD, DIM, painted, style_of};
use super::terminal::{LEGEND, finding, marks};
use crate::outcome::{Report, Score, Severity, SubmissionResult, Verdict};
use crate::text::{plural, visible};

/// By problem and case: the line that makes it.
type Recipes = FxHashMap<(String, String), String>;

/// With `by_case`, each solution's time on each case is shown too.
pub fn render(report: &Report, recipes: &Recipes, by_case: bool, width: usize) -> String {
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
            if results.iter().any(|result| !result.groups.is_empty()) {
                text += &table::render(&groups(&results), width);
            }
            if by_case {
                text += &table::render(&times(&results, recipes), width);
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

/// For a table with a column for each solution.
fn header(title: &str, results: &[&SubmissionResult]) -> Vec<String> {
    let numbers = (1..=results.len()).map(|number| format!("{number:>5}"));
    [title.to_owned()].into_iter().chain(numbers).collect()
}

fn groups(results: &[&SubmissionResult]) -> Vec<Vec<String>> {
    let all = results
        .iter()
        .map(|result| &result.groups)
        .max_by_key(|groups| groups.len());
    let rows = all.into_iter().flatten().enumerate().map(|(index, group)| {
        let cells = results.iter().map(|result| {
            let Some(own) = result.groups.get(index) else {
                return painted(DIM, format!("{:>5}", "?"));
            };
            let score = format!(
                "{:>5}",
                Score::new(own.score, own.max_score).shown_briefly()
            );
            match own.verdict {
                Verdict::Ac => score,
                verdict => painted(style_of(verdict), format!("{score}{}", verdict.mark())),
            }
        });
        [visible(&group.name)].into_iter().chain(cells).collect()
    });
    [header("points by group", results)]
        .into_iter()
        .chain(rows)
        .collect()
}

fn times(results: &[&SubmissionResult], recipes: &Recipes) -> Vec<Vec<String>> {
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
        let line = recipes.get(&(results[0].problem.clone(), case.name.to_string()));
        let line = line
            .map(|line| painted(DIM, visible(line)))
            .unwrap_or_default();
        [visible(&case.name)]
            .into_iter()
            .chain(cells)
            .chain([line])
            .collect()
    });
    let mut header = header("ms by case", results);
    if recipes
        .keys()
        .any(|(problem, _)| *problem == results[0].problem)
    {
        header.push("made by".to_owned());
    }
    [header].into_iter().chain(rows).collect()
}
