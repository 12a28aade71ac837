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

use rustc_hash::FxHashSet;

use crate::outcome::{CaseResult, Detail};
use crate::text::visible_lines;

/// Makes names distinct for readers that take all punctuation, or both letter cases, as alike.
#[derive(Default)]
struct DistinctNames(FxHashSet<String>);

impl DistinctNames {
    /// What to add to `name`: nothing, or a number.
    fn suffix(&mut self, name: &str, is_told_apart: impl Fn(char) -> bool) -> String {
        let blur = |text: &str| {
            text.to_lowercase().chars().map(|c| if is_told_apart(c) { c } else { '-' }).collect::<String>()
        };
        let digest = crate::cache::Key::of_bytes(name.as_bytes()).hex();
        let mut suffixes = [String::new(), format!("-{}", &digest[..6])]
            .into_iter()
            .chain((2..).map(|number| format!("-{}-{number}", &digest[..6])));
        suffixes.find(|suffix| self.0.insert(blur(&format!("{name}{suffix}")))).expect("there is always another number")
    }

    /// A contestant's name as a file name that is safe in a shell, a link and on Windows.
    fn file_name(&mut self, contestant: &str) -> String {
        let words: Vec<&str> =
            contestant.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String =
            if words.is_empty() { "contestant".into() } else { words.join("-").chars().take(50).collect() };
        let suffix = self.suffix(&stem, |_| true);
        stem + &suffix
    }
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
