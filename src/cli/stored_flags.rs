//! The flags that a course repeats, from the table `[grade]` of its `mazejudge.toml`.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Result, bail};
use clap::ArgMatches;
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::files;
use crate::text::{self, Diagnostic, Encoding, line_at, nearest};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Setting,
    /// A path that is read.
    Input,
    /// A path to a report on the whole class.
    Report,
    /// It says how the gradebook is filled.
    OfGradebook,
}

/// Those that choose a part of the work, or loosen a safeguard, must be typed each time.
const KEYS: [(&str, Kind); 19] = [
    ("problems", Kind::Input),
    ("submissions", Kind::Input),
    ("layout", Kind::Setting),
    ("fail_fast", Kind::Setting),
    ("adjustments", Kind::Input),
    ("late_penalty", Kind::Setting),
    ("rank", Kind::Setting),
    ("json", Kind::Report),
    ("csv", Kind::Report),
    ("junit", Kind::Report),
    ("html", Kind::Report),
    ("sources", Kind::Report),
    ("feedback", Kind::Report),
    ("gradebook", Kind::Input),
    ("grade_column", Kind::OfGradebook),
    ("reveal", Kind::Setting),
    ("locale", Kind::Setting),
    ("encoding", Kind::Setting),
    ("jobs", Kind::Setting),
];

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    grade: BTreeMap<Spanned<String>, Value>,
}

/// Those that the command has, and that were not typed.
pub fn read(
    workspace: &Path,
    command: &clap::Command,
    typed: &ArgMatches,
    encoding: &'static Encoding,
) -> Result<Vec<OsString>> {
    let Some(path) = files::child(workspace, "mazejudge.toml") else {
        return Ok(Vec::new());
    };
    let source = text::read(&path, encoding)?.text;
    let has = |key: &str| {
        command
            .get_arguments()
            .any(|argument| argument.get_id() == key)
    };
    let is_typed =
        |key: &str| has(key) && typed.value_source(key) == Some(ValueSource::CommandLine);
    let is_shard = is_typed("shard");
    // A look at one student must not replace the reports of the class.
    let is_partial = is_shard || is_typed("contestant");
    let mut flags = Vec::new();
    for (written, value) in text::parse_toml::<File>(&path, &source)?.grade {
        let key = written.get_ref().replace('-', "_");
        let line = line_at(source.as_bytes(), written.span().start);
        let located = |error| Diagnostic::at(path.display(), line, format!("`{key}`: {error}"));
        let kind = kind_of(&key).map_err(located)?;
        let is_for_merge = is_shard && (key == "gradebook" || kind == Kind::OfGradebook);
        let is_left_out = is_for_merge || (is_partial && kind == Kind::Report);
        if has(&key)
            && !is_typed(&key)
            && !is_left_out
            && let Some(flag) = flag(&key, kind, &value, workspace).map_err(located)?
        {
            check_value(command, &flag).map_err(located)?;
            flags.push(flag);
        }
    }
    Ok(flags)
}

fn kind_of(key: &str) -> Result<Kind> {
    match KEYS.iter().find(|(known, _)| *known == key) {
        Some((_, kind)) => Ok(*kind),
        None => bail!(
            "[grade] has no such key; the nearest is `{}`",
            nearest(key, KEYS.map(|(known, _)| known)).unwrap_or_default()
        ),
    }
}

/// Left to the command line, a bad value would be blamed on a flag that nobody typed.
fn check_value(command: &clap::Command, flag: &OsStr) -> Result<()> {
    let alone = command.clone().no_binary_name(true);
    let Err(error) = alone.try_get_matches_from([flag]) else {
        return Ok(());
    };
    let choices = error.get(ContextKind::ValidValue).map(ToString::to_string);
    match (error.kind(), error.source(), choices) {
        (ErrorKind::ValueValidation, Some(cause), _) => bail!("{cause}"),
        (ErrorKind::TooManyValues, ..) => bail!("expected true or false, without quotes"),
        (ErrorKind::InvalidValue, _, Some(choices)) if !choices.is_empty() => {
            bail!("expected one of {choices}")
        }
        (ErrorKind::InvalidValue, ..) => bail!("it needs a value"),
        // The flag needs others beside it.
        _ => Ok(()),
    }
}

/// Paths are from the workspace.
fn flag(key: &str, kind: Kind, value: &Value, workspace: &Path) -> Result<Option<OsString>> {
    let mut flag = OsString::from(format!("--{}", key.replace('_', "-")));
    let value: OsString = match value {
        Value::Boolean(is_set) => return Ok(is_set.then_some(flag)),
        Value::String(path) if matches!(kind, Kind::Input | Kind::Report) => {
            let path = workspace.join(path.replace('\\', "/"));
            path.strip_prefix(".").unwrap_or(&path).into()
        }
        Value::String(text) => text.into(),
        Value::Integer(_) | Value::Float(_) => value.to_string().into(),
        _ => bail!("expected text in quotes, a number, or true"),
    };
    flag.extend(["=".into(), value]);
    Ok(Some(flag))
}
