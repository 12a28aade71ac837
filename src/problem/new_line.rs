//! Adding a line to `generate` in `problem.toml`, with the rest of the file as it was.

use std::path::PathBuf;

use anyhow::{Context, Result};
use toml::de::DeTable;

use super::model::Problem;
use super::recipe::Line;
use super::subtask::Subtask;
use crate::files;

/// Returns the file's path.
pub fn add_line(problem: &Problem, group: Option<&Subtask>, line: &Line) -> Result<PathBuf> {
    let path = files::child(&problem.folder, "problem.toml").context("there is no problem.toml")?;
    let is_it = |other: &Subtask| group.is_some_and(|group| group.name == other.name);
    let group = problem.subtasks.iter().position(is_it);
    let old = String::from_utf8(files::read(&path)?).ok();
    let new = old.and_then(|old| with_line(&old, group, &line.to_string()));
    let new = new.with_context(|| {
        format!(
            "{} cannot be edited safely; add `{line}` to `generate` yourself",
            path.display()
        )
    })?;
    files::replace(&path, new)?;
    Ok(path)
}

/// `group` is the index of a `[[group]]`.
fn with_line(file: &str, group: Option<usize>, line: &str) -> Option<String> {
    let source = file.trim_start_matches('\u{feff}');
    let mark = &file[..file.len() - source.len()];
    let line_end = if source.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let quoted = toml::Value::from(line).to_string();
    let document = DeTable::parse(source).ok()?;
    let top = document.get_ref();
    let table = match group {
        Some(index) => top
            .get("group")?
            .get_ref()
            .get(index)?
            .get_ref()
            .as_table()?,
        None => top,
    };
    let mut new = source.to_owned();
    if let Some(list) = table.get("generate") {
        let bracket = list.span().end - 1;
        match list.get_ref().as_array()?.last().map(|last| last.span()) {
            None => new.insert_str(bracket, &quoted),
            Some(last) if !source[last.end..bracket].contains('\n') => {
                new.insert_str(last.end, &format!(", {quoted}"));
            }
            Some(last) => {
                let last_row = &source[start_of_row(source, last.start)..];
                let indent = &last_row[..last_row.len() - last_row.trim_start().len()];
                let row = format!("{indent}{quoted},{line_end}");
                new.insert_str(start_of_row(source, bracket), &row);
                if !source[last.end..].trim_start().starts_with(',') {
                    new.insert(last.end, ',');
                }
            }
        }
    } else {
        let before = match group {
            Some(_) => table.get_key_value("points")?.0.span().start,
            None => 0,
        };
        new.insert_str(before, &format!("generate = [{quoted}]{line_end}"));
    }
    let is_sound = DeTable::parse(&new).is_ok();
    is_sound.then(|| format!("{mark}{new}"))
}

fn start_of_row(source: &str, offset: usize) -> usize {
    source[..offset].rfind('\n').map_or(0, |end| end + 1)
}

#[test]
fn a_line_is_added_in_the_style_of_its_list() {
    for (old, group, new) in [
        ("[maze]", None, "generate = [\"g\"]\n[maze]"),
        ("\u{feff}generate = []", None, "\u{feff}generate = [\"g\"]"),
        ("generate = ['a',]", None, "generate = ['a', \"g\",]"),
        (
            "generate = [\r\n  'a' # big\r\n]",
            None,
            "generate = [\r\n  'a', # big\r\n  \"g\",\r\n]",
        ),
        (
            "[[group]]\npoints = 1\n[[group]]\npoints = 2",
            Some(1),
            "[[group]]\npoints = 1\n[[group]]\ngenerate = [\"g\"]\npoints = 2",
        ),
    ] {
        assert_eq!(with_line(old, group, "g").as_deref(), Some(new));
    }
}
