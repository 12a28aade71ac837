//! Pieces that several formats show alike.

use super::wording::Wording;
use crate::message::Message;
use crate::outcome::{CaseResult, Score, SubmissionResult, points};
use crate::text::visible_lines;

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
