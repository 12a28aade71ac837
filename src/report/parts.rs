//! Pieces that several formats show alike.

use super::wording::Wording;
use crate::message::Message;
use crate::outcome::{CaseResult, GroupResult, Score, SubmissionResult, Verdict, points};
use crate::text::{visible, visible_lines};

pub fn digest(name: &str) -> String {
    crate::cache::Key::of_bytes(name.as_bytes()).hex()[..10].to_owned()
}

pub fn grade(grade: Option<Score>) -> String {
    grade.map_or("?".to_owned(), |score| score.to_string())
}

/// Stands in for the verdict MISSING where work was handed in.
pub const REVIEW: &str = "REVIEW";

pub fn verdict_name(result: &SubmissionResult) -> String {
    if result.awaits_grading() {
        REVIEW.to_owned()
    } else {
        result.verdict.to_string()
    }
}

pub fn indented(text: &str, spaces: usize) -> String {
    visible_lines(text)
        .lines()
        .map(|line| format!("{:spaces$}{line}", "").trim_end().to_owned() + "\n")
        .collect()
}

/// A score that has no maximum stands alone.
pub fn out_of(score: Option<Score>, maximum: Option<f64>) -> Message {
    let score = grade(score);
    match maximum {
        Some(maximum) => Wording::ScoreOutOf {
            score,
            maximum: points(maximum),
        }
        .into(),
        None => Message::verbatim(score),
    }
}

pub fn score_of(result: &SubmissionResult) -> Message {
    out_of(result.grade(), result.maximum())
}

/// What each group earned, and which case lost it. Nothing if the cases were not judged.
pub fn group_lines(result: &SubmissionResult) -> Vec<Message> {
    if !result.was_graded() || result.verdict == Verdict::Ce || result.has_judge_error() {
        return Vec::new();
    }
    let line = |group: &GroupResult| {
        let maximum = (group.max_score > 0.0).then_some(group.max_score);
        let line = Message::from(Wording::GroupLine {
            group: visible(&group.name),
            score: out_of(Some(Score::new(group.score, group.max_score)), maximum),
        });
        match &group.lost_on {
            Some(case) if group.score < group.max_score => Wording::GroupLost {
                line,
                case: visible(case),
            }
            .into(),
            _ => line,
        }
    };
    scoring_groups(result).map(line).collect()
}

/// Without those that are worth nothing, such as the samples.
pub fn scoring_groups(result: &SubmissionResult) -> impl Iterator<Item = &GroupResult> {
    result
        .groups
        .iter()
        .filter(|group| group.max_score > 0.0 || group.score != 0.0)
}

/// Such as `small 30/30, large 0/70`.
pub fn group_scores(result: &SubmissionResult) -> String {
    if group_lines(result).is_empty() {
        return String::new();
    }
    let score = |group: &GroupResult| {
        let score = Score::new(group.score, group.max_score);
        let out_of = (group.max_score > 0.0).then(|| format!("/{}", points(group.max_score)));
        format!(
            "{} {score}{}",
            visible(&group.name),
            out_of.unwrap_or_default()
        )
    };
    Vec::from_iter(scoring_groups(result).map(score)).join(", ")
}

pub fn in_one_line(sentences: &[Message]) -> String {
    let words: Vec<String> = sentences
        .iter()
        .map(|sentence| sentence.to_string().replace('\n', " "))
        .collect();
    visible(&words.join(" "))
}

/// What the teacher changed for one contestant, a line for each problem and one for the total.
pub fn adjustment_lines(results: &[SubmissionResult]) -> Vec<String> {
    let of_problems = results
        .iter()
        .map(|result| (result.problem.as_str(), result.adjustment_notes()));
    of_problems
        .chain([("total", results[0].total_adjustment_notes())])
        .filter(|(_, notes)| !notes.is_empty())
        .map(|(subject, notes)| format!("{}: {}", visible(subject), in_one_line(&notes)))
        .collect()
}

/// The picture or diff of a failed case, and what the program said, as plain text.
pub fn evidence(case: &CaseResult) -> String {
    let Some(detail) = &case.detail else {
        return String::new();
    };
    let mut parts = Vec::new();
    // A diff of one line says no more than the message.
    if detail.difference.lines().count() > 3 {
        parts.push(detail.difference.clone());
    }
    if let Some(picture) = &detail.picture {
        parts.push(picture.to_string());
    }
    if !detail.stderr.is_empty() && !detail.is_stderr_quoted {
        parts.push(format!(
            "{}\n{}",
            Wording::StandardErrorTitle.words(),
            detail.stderr
        ));
    }
    parts.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Detail;

    #[test]
    fn a_score_is_out_of_its_maximum_if_it_has_one() {
        let score = Some(Score::new(7.5, 10.0));
        for (score, maximum, expected) in [
            (score, Some(10.0), "7.5 of 10"),
            (score, None, "7.5"),
            (None, Some(10.0), "? of 10"),
        ] {
            assert_eq!(out_of(score, maximum).to_string(), expected);
        }
    }

    #[test]
    fn standard_error_is_shown_unless_the_message_quotes_it() {
        for (is_stderr_quoted, expected) in [(false, "standard error:\noops"), (true, "")] {
            let detail = Detail {
                stderr: "oops".into(),
                is_stderr_quoted,
                ..Detail::default()
            };
            let case = CaseResult {
                detail: Some(detail.into()),
                ..CaseResult::default()
            };
            assert_eq!(evidence(&case), expected);
        }
    }
}
