//! Reports: one file a format. They know only `outcome`.

pub mod baseline;
pub mod csv;
pub mod feedback;
mod file_names;
pub mod folder;
pub mod github;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod overwrite;
mod table;
pub mod terminal;
pub mod verification;

use crate::outcome::{CaseResult, Detail, SubmissionResult, Score};
use crate::text::visible_lines;

/// What a run leaves out. Its reports must draw no conclusion about that part.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub is_shard: bool,
    pub omits_contestants: bool,
    pub omits_problems: bool,
}

fn digest(name: &str) -> String {
    crate::cache::Key::of_bytes(name.as_bytes()).hex()[..10].to_owned()
}

fn grade(grade: Option<Score>) -> String {
    grade.map_or("?".to_owned(), |score| score.to_string())
}

/// Stands in for the verdict MISSING where work was handed in.
const REVIEW: &str = "REVIEW";

fn verdict_name(result: &SubmissionResult) -> String {
    if result.awaits_grading() {
        REVIEW.to_owned()
    } else {
        result.verdict.to_string()
    }
}

fn indented(text: &str, spaces: usize) -> String {
    visible_lines(text)
        .lines()
        .map(|line| format!("{:spaces$}{line}", "").trim_end().to_owned() + "\n")
        .collect()
}

/// The picture or diff of a failed case, and what the program said, as plain text.
fn evidence(case: &CaseResult) -> String {
    let Some(Detail {
        difference,
        stderr,
        picture,
        ..
    }) = case.detail.as_deref()
    else {
        return String::new();
    };
    let picture = picture.as_ref().map(ToString::to_string);
    // A diff of one line says no more than the message.
    let difference = (difference.lines().count() > 3).then(|| difference.clone());
    let stderr = (!stderr.is_empty() && !case.message.ends_with(stderr.as_str()))
        .then(|| format!("standard error:\n{stderr}"));
    [difference, picture, stderr]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n")
}
