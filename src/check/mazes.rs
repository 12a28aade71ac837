//! Judging by the built-in maze rules.

use anyhow::Result;

use super::compare::compare;
use super::ruling::{Ruling, WrongOutput};
use crate::maze::{self, Maze, Solved, Spec};
use crate::message::Message;
use crate::outcome::{Detail, Verdict};
use crate::problem::Compare;
use crate::text::{Diagnostic, quoted};

/// `name` is what errors call the input.
pub fn read_mazes(spec: &Spec, input: &str, name: &str) -> Result<Vec<Maze>> {
    maze::read(spec, input).map_err(|error| Diagnostic::at(name, error.line, error.cause).into())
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
    let text_for_its_paths = match maze::judge(spec, solved, output).transpose() {
        Ok(text) => text,
        Err(fault) => {
            let detail = Detail {
                picture: fault.picture.map(|picture| *picture),
                ..Detail::default()
            };
            return Ruling::wrong(Message::verbatim(fault.message), detail);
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
        ruling.detail.get_or_insert_default().picture = spec.picture(solved);
    }
    if let Some(answer) = spec.no_path_answer(solved)
        && answer.as_bytes() != output.trim_ascii()
    {
        let expected = quoted(answer.as_bytes());
        let found = quoted(output.trim_ascii());
        ruling.message = WrongOutput::ThereIsNoPath { expected, found }.into();
    }
    ruling
}
