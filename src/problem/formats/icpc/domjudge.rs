//! DOMjudge's additions to a package: `domjudge-problem.ini` and `.timelimit`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::message::Remark;
use crate::problem::formats::yaml::{truth, unsupported};
use crate::text::{self, Encoding};

pub const INI: &str = "domjudge-problem.ini";

#[derive(Default)]
pub struct Domjudge {
    pub title: Option<String>,
    pub time_limit: Option<f64>,
    pub caveats: Vec<Remark>,
}

pub fn read(folder: &Path, encoding: &'static Encoding) -> Result<Domjudge> {
    let text_of = |name| {
        files::child(folder, name)
            .map(|path| text::read(&path, encoding).map(|file| file.text))
            .transpose()
    };
    let ini = text_of(INI)?.unwrap_or_default();
    let has_own_validator = ["output_validator", "output_validators"]
        .iter()
        .any(|name| folder.join(name).is_dir());
    let mut found = Domjudge::default();
    for (key, value) in entries(&ini) {
        match key {
            "name" => found.title = Some(value.to_owned()),
            "timelimit" => found.time_limit = Some(seconds(value)?),
            // These label the problem in a contest, and ask nothing of a judge.
            "color" | "short-name" | "externalid" | "probid" => {}
            "allow_submit" | "allow_judge" if truth(value) == Some(true) => {}
            "special_run" | "special_compare" if value.is_empty() => {}
            _ => {
                let names_a_program = ["special_run", "special_compare"].contains(&key);
                ensure!(
                    has_own_validator || !names_a_program,
                    "{INI}: `{key}` is not supported"
                );
                found.caveats.extend(unsupported(&folder.join(INI), [key]));
            }
        }
    }
    if found.time_limit.is_none() {
        found.time_limit = text_of(".timelimit")?.as_deref().map(seconds).transpose()?;
    }
    Ok(found)
}

/// Each key with its value, unquoted.
fn entries(ini: &str) -> impl Iterator<Item = (&str, &str)> {
    let settings = ini
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with([';', '#']));
    settings
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.trim(), unquoted(value.trim())))
}

/// A semicolon outside quotes begins a comment.
fn unquoted(value: &str) -> &str {
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.rsplit_once(quote));
    quoted
        .or_else(|| value.split_once(';'))
        .map_or(value, |(inner, _)| inner.trim())
}

fn seconds(text: &str) -> Result<f64> {
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.with_context(|| {
        format!(
            "DOMjudge's time limit `{}` is not a number of seconds",
            text.trim()
        )
    })
}
