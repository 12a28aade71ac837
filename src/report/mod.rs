//! Reports: one file a format. They know only `outcome`.

pub mod baseline;
pub mod csv;
pub mod feedback;
pub mod github;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
mod table;
pub mod terminal;
pub mod verification;

use rustc_hash::FxHashMap;

use crate::outcome::{CaseResult, Detail, Report, points};
use crate::text::visible_lines;

/// What a run leaves out. Its reports must draw no conclusion about that part.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub is_shard: bool,
    pub omits_contestants: bool,
    pub omits_problems: bool,
}

/// For each contestant, a file name that is safe in a shell, a link and on Windows. Where two
/// would be alike both get a suffix, so that neither passes for the other.
fn file_names(report: &Report) -> Vec<String> {
    let stem = |contestant: &str| -> String {
        let words: Vec<&str> =
            contestant.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "contestant".into() } else { words.join("-").chars().take(50).collect() }
    };
    let names: Vec<(&str, String)> =
        report.by_contestant().map(|results| (&*results[0].contestant, stem(&results[0].contestant))).collect();
    let mut counts = FxHashMap::<String, usize>::default();
    names.iter().for_each(|(_, stem)| *counts.entry(stem.to_lowercase()).or_default() += 1);
    names
        .into_iter()
        .map(|(name, stem)| if counts[&stem.to_lowercase()] == 1 { stem } else { format!("{stem}.{}", digest(name)) })
        .collect()
}

fn digest(name: &str) -> String {
    crate::cache::Key::of_bytes(name.as_bytes()).hex()[..10].to_owned()
}

fn grade(grade: Option<f64>) -> String {
    grade.map_or("?".to_owned(), points)
}

fn indented(text: &str, spaces: usize) -> String {
    visible_lines(text).lines().map(|line| format!("{:spaces$}{line}", "").trim_end().to_owned() + "\n").collect()
}

/// The picture or diff of a failed case, and what the program said, as plain text.
fn evidence(case: &CaseResult) -> String {
    let Some(Detail { difference, stderr, picture, .. }) = case.detail.as_deref() else { return String::new() };
    let picture = picture.as_ref().map(ToString::to_string);
    // A diff of one line says no more than the message.
    let difference = (difference.lines().count() > 3).then(|| difference.clone());
    let stderr =
        (!stderr.is_empty() && !case.message.ends_with(stderr.as_str())).then(|| format!("standard error:\n{stderr}"));
    [difference, picture, stderr].into_iter().flatten().collect::<Vec<_>>().join("\n")
}
