//! The results of `grade`, for a terminal or a log. Colours are stripped where they are not wanted.

use super::parts::{
    adjustment_lines, evidence, grade, group_scores, indented, score_of, verdict_name,
};
use super::table::{self, BOLD, DIM, painted, shortened, style_of};
use crate::outcome::{
    CaseResult, Copies, Finding, Report, Severity, SubmissionResult, Verdict, total,
};
use crate::text::{plural, some_of, visible};

const MARKS_PER_LINE: usize = 50;
const NAME_WIDTH: usize = 36;
/// With more failed submissions than this, pictures would bury the list.
const MAX_ILLUSTRATED: usize = 3;

/// Keeps any line from being taken as a command by GitHub Actions or Azure Pipelines.
pub fn defused(text: &str) -> String {
    let text = text.replace("##[", "## [").replace("##vso[", "## vso[");
    let opens_with_colons = |line: &str| {
        anstream::adapter::strip_str(line)
            .flat_map(str::chars)
            .skip_while(|c| c.is_whitespace())
            .take(2)
            .eq("::".chars())
    };
    text.split_inclusive('\n')
        .map(|line| {
            if opens_with_colons(line) {
                line.replacen(':', "\\:", 1)
            } else {
                line.to_owned()
            }
        })
        .collect()
}

/// Why a submission failed, in one line.
pub fn reason(result: &SubmissionResult) -> String {
    let case = result
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::Je)
        .or(result.failures().next());
    let reason = match case {
        Some(case) if !result.speaks_for(case) => {
            format!("case {}: {}", case.name, case.message)
        }
        Some(case) if case.verdict == Verdict::Missing && result.was_graded() => {
            format!("case {}: no answer file", case.name)
        }
        _ => result.message.to_string(),
    };
    reason.lines().next().unwrap_or_default().to_owned()
}

pub(super) fn marks(result: &SubmissionResult) -> String {
    let line = |cases: &[CaseResult]| {
        let runs = cases.chunk_by(|a, b| a.verdict == b.verdict);
        runs.map(|run| {
            painted(
                style_of(run[0].verdict),
                run[0].verdict.mark().to_string().repeat(run.len()),
            )
        })
        .collect::<String>()
    };
    result
        .cases
        .chunks(MARKS_PER_LINE)
        .map(line)
        .collect::<Vec<_>>()
        .join("\n    ")
}

pub(super) const LEGEND: &str =
    ". AC   W WA   T TLE   M MLE   O OLE   R RTE   C CE   J JE   - MISSING   _ SKIPPED";

/// With `in_full`, every case gets a line and every failure its evidence.
pub fn render(report: &Report, in_full: bool, width: usize) -> String {
    let mut text = scoreboard(report, width) + &painted(DIM, LEGEND) + "\n";
    if let Some(layout) = &report.layout {
        text += &format!(
            "The submissions were read in the layout `{}`; --layout overrules that.\n",
            visible(layout)
        );
    }
    let failed = report
        .results
        .iter()
        .filter(|result| result.verdict != Verdict::Ac && result.was_graded())
        .count();
    for results in report.by_contestant() {
        let notes: String = results
            .iter()
            .filter(|result| result.was_graded())
            .map(|result| {
                if in_full {
                    every_case(result)
                } else {
                    first_failure(result, failed <= MAX_ILLUSTRATED)
                }
            })
            .collect();
        if !notes.is_empty() {
            text += &format!(
                "\n{}\n{notes}",
                painted(BOLD, visible(&results[0].contestant))
            );
        }
    }
    text += &ungraded(report, in_full);
    text += &adjustments(report);
    text += &copies(report);
    text += &reviews(report);
    if !report.findings.is_empty() {
        text += &format!(
            "\n{}",
            report.findings.iter().map(finding).collect::<String>()
        );
    }
    let accepted = report
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::Ac);
    let handed_in = report.results.iter().filter(|result| result.was_graded());
    text += &format!(
        "\n{} of {} accepted.",
        accepted.count(),
        plural(handed_in.count(), "submission")
    );
    text + if failed > MAX_ILLUSTRATED && !in_full {
        " --contestant NAME shows one contestant in full.\n"
    } else {
        "\n"
    }
}

/// The last line of a run, so that it cannot scroll away. Empty if nothing needs review.
pub fn review_count(report: &Report) -> String {
    match report.to_review().count() {
        0 => String::new(),
        1 => "1 submission needs review.\n".to_owned(),
        count => format!("{count} submissions need review.\n"),
    }
}

fn reviews(report: &Report) -> String {
    let mut lines = String::new();
    for result in &report.results {
        let Some(review) = &result.review else {
            continue;
        };
        lines += &indented(
            &visible(&format!(
                "{} / {}: {review}",
                result.contestant, result.problem
            )),
            2,
        );
    }
    section("To review", lines)
}

fn adjustments(report: &Report) -> String {
    let mut lines = String::new();
    for results in report.by_contestant() {
        for line in adjustment_lines(results) {
            lines += &format!("  {} / {line}\n", visible(&results[0].contestant));
        }
    }
    section("Adjusted", lines)
}

fn copies(report: &Report) -> String {
    let line = |set: &Copies| {
        format!(
            "  {}: {}\n",
            visible(&set.problem),
            visible(&set.contestants.join(", "))
        )
    };
    section(
        "The same program, apart from spacing and comments",
        report.copies.iter().map(line).collect(),
    )
}

/// Nothing, where there are no lines.
fn section(title: &str, lines: String) -> String {
    if lines.is_empty() {
        lines
    } else {
        format!("\n{}\n{lines}", painted(BOLD, title))
    }
}

fn cell(result: &SubmissionResult) -> String {
    if !result.is_handed_in() && result.score == 0.0 {
        return painted(DIM, "  -");
    }
    let score = result
        .grade()
        .map_or("?".to_owned(), |score| score.shown_briefly().to_string());
    let has_marks = result.was_graded() && !result.cases.is_empty();
    format!(
        "{score:>3} {}",
        if has_marks {
            marks(result)
        } else if result.is_scored_by_hand() {
            "by hand".to_owned()
        } else {
            verdict_name(result)
        }
    )
}

fn scoreboard(report: &Report, width: usize) -> String {
    let problems = report.problem_names();
    let place_width = report.by_contestant().count().to_string().len();
    let mut rows = vec![
        ["contestant", "total"]
            .iter()
            .chain(&problems)
            .map(|title| shortened(&visible(title), NAME_WIDTH))
            .collect(),
    ];
    for results in report.by_contestant() {
        let place = results[0]
            .place
            .map(|place| format!("{place:>place_width$}. "));
        let name = place.unwrap_or_default()
            + &shortened(&visible(&results[0].contestant), NAME_WIDTH)
            + if results.iter().any(|result| result.late) {
                " (late)"
            } else {
                ""
            };
        let cells = problems.iter().map(|problem| {
            results
                .iter()
                .find(|result| result.problem == *problem)
                .map(cell)
                .unwrap_or_default()
        });
        rows.push(
            [name, format!("{:>5}", grade(total(results)))]
                .into_iter()
                .chain(cells)
                .collect(),
        );
    }
    table::render(&rows, width)
}

fn advice(result: &SubmissionResult) -> String {
    result
        .mistake
        .iter()
        .zip(&result.advice)
        .map(|(mistake, advice)| indented(&format!("{mistake}: {advice}"), 4))
        .collect()
}

fn first_failure(result: &SubmissionResult, illustrated: bool) -> String {
    if result.verdict == Verdict::Ac && result.message.is_empty() {
        return String::new();
    }
    let verdict = if result.has_judge_error() {
        Verdict::Je
    } else {
        result.verdict
    };
    let reason = reason(result);
    let mut text = format!(
        "  {} {} {}\n",
        visible(&result.problem),
        painted(style_of(verdict), verdict),
        visible(&reason)
    );
    text.extend(
        result
            .message
            .to_string()
            .lines()
            .filter(|line| *line != reason)
            .map(|line| indented(line, 4)),
    );
    text += &indented(&group_scores(result), 4);
    text += &advice(result);
    if illustrated && let Some(case) = result.failures().next() {
        text += &indented(&evidence(case), 4);
    }
    text
}

fn every_case(result: &SubmissionResult) -> String {
    let file = result
        .file
        .iter()
        .map(|file| format!(", {}", visible(file)))
        .collect::<String>();
    let mut text = format!(
        "  {} {} {}{file}\n",
        visible(&result.problem),
        painted(style_of(result.verdict), result.verdict),
        score_of(result)
    );
    text += &(indented(&result.message.to_string(), 4)
        + &indented(&group_scores(result), 4)
        + &advice(result)
        + &indented(&result.compile_log, 4));
    let room = result
        .cases
        .iter()
        .map(|case| table::width(&visible(&case.name)))
        .max()
        .unwrap_or(0);
    for case in result.cases.iter().filter(|case| {
        !matches!(case.verdict, Verdict::Ce | Verdict::Je) || !result.speaks_for(case)
    }) {
        let usage = if result.language.is_some() {
            format!(
                "{:>6} ms {:>7.1} MiB",
                case.cpu_ms,
                f64::from(case.memory_kib) / 1024.0
            )
        } else {
            String::new()
        };
        let name = visible(&case.name);
        text += &format!(
            "    {name}{} {}{usage}\n",
            " ".repeat(room - table::width(&name)),
            painted(style_of(case.verdict), format!("{:3}", case.verdict))
        );
        text += &details(case);
    }
    text
}

pub fn details(case: &CaseResult) -> String {
    indented(&case.message.to_string(), 6) + &indented(&evidence(case), 6)
}

fn ungraded(report: &Report, in_full: bool) -> String {
    let alike = report
        .ungraded
        .chunk_by(|a, b| !in_full && (&a.contestant, &a.reason) == (&b.contestant, &b.reason));
    let lines = alike.map(|files| {
        let owner = if files[0].contestant.is_empty() {
            String::new()
        } else {
            format!("{}: ", files[0].contestant)
        };
        indented(
            &visible(&format!(
                "{owner}{} ({})",
                some_of(&files.iter().map(|file| &file.file).collect::<Vec<_>>()),
                files[0].reason
            )),
            2,
        )
    });
    section("Not graded", lines.collect())
}

pub fn finding(finding: &Finding) -> String {
    let style = match finding.severity {
        Severity::Blocked | Severity::Fault => style_of(Verdict::Wa),
        Severity::Warning => style_of(Verdict::Tle),
        Severity::Note => DIM,
    };
    let problem = if finding.problem.is_empty() {
        String::new()
    } else {
        visible(&finding.problem) + ": "
    };
    format!(
        "{}: {problem}{}",
        painted(style, finding.severity),
        indented(&finding.message.to_string(), 2).trim_start()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Message;

    #[test]
    fn the_reason_names_a_case_unless_the_whole_result_says_the_same() {
        for (verdict, of_case, of_result, expected) in [
            (
                Verdict::Wa,
                "off by one\nmore",
                vec!["a note"],
                "case 1: off by one",
            ),
            (Verdict::Ce, "", vec!["no main"], "no main"),
            (
                Verdict::Je,
                "no compiler",
                vec!["no compiler", "a note"],
                "no compiler",
            ),
            (Verdict::Missing, "", vec![], "case 1: no answer file"),
        ] {
            let case = CaseResult {
                name: "1".into(),
                verdict,
                message: Message::verbatim(of_case),
                ..CaseResult::default()
            };
            let result = SubmissionResult {
                message: Message::lines(of_result.into_iter().map(Message::verbatim)),
                cases: vec![case],
                ..SubmissionResult::default()
            };
            assert_eq!(reason(&result), expected);
        }
    }
}
