//! Judging by the built-in maze rules.

use anyhow::Result;

use super::compare::compare;
use super::ruling::Ruling;
use crate::maze::{self, Maze, Solved, Spec};
use crate::outcome::{Detail, Verdict};
use crate::problem::Compare;
use crate::text::Diagnostic;

/// `name` is what errors call the input.
pub fn read_mazes(spec: &Spec, input: &str, name: &str) -> Result<Vec<Maze>> {
    spec.read(input)
        .map_err(|error| Diagnostic::at(name, error.line, error.cause).into())
}

/// Walks any paths in the output, and compares the text around them.
pub fn walk_maze(
    spec: &Spec,
    solved: &Solved,
    answer: &[u8],
    output: &[u8],
    rules: &Compare,
) -> Ruling {
    if answer == output {
        return Ruling::accepted();
    }
    let text_for_its_paths = match maze::judge(spec, solved, output) {
        Ok(text) => text,
        Err(fault) => {
            let detail = Detail {
                picture: fault.picture.map(|picture| *picture),
                ..Detail::default()
            };
            return Ruling::wrong(fault.message, detail);
        }
    };
    let mut ruling = compare(
        text_for_its_paths.as_deref().unwrap_or(answer),
        output,
        rules,
    );
    if ruling.verdict == Verdict::Ac {
        return ruling;
    }
    if text_for_its_paths.is_none() {
        ruling.detail.get_or_insert_default().picture = maze::picture(spec, solved);
    }
    if let Some(message) = maze::no_path_fault(spec, solved, output) {
        ruling.message = message;
    }
    ruling
}
