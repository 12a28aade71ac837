//! The package's YAML files, whose values come in several shapes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::problem::{SourceRules, ValidatorArguments};
use crate::text::{self, Encoding};

#[derive(Clone, Default)]
pub struct Yaml {
    pub path: PathBuf,
    pub root: Value,
}

impl Yaml {
    /// A file that is not there is empty.
    pub fn read(path: &Path, rules: &SourceRules, encoding: &'static Encoding) -> Result<Yaml> {
        let source = if path.is_file() { rules.substitute(text::read(path, encoding)?.text) } else { String::new() };
        let is_empty = source.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'));
        let root = if is_empty {
            Value::Null
        } else {
            serde_saphyr::from_str(&source).with_context(|| path.display().to_string())?
        };
        ensure!(root.is_null() || root.is_object(), "{}: expected keys and values", path.display());
        Ok(Yaml { path: path.to_owned(), root })
    }

    /// Keys that this file does not set come from `outer`.
    pub fn inheriting(mut self, outer: &Yaml) -> Yaml {
        let mut keys = outer.root.as_object().cloned().unwrap_or_default();
        keys.extend(self.root.as_object().cloned().unwrap_or_default());
        self.root = keys.into();
        self
    }

    pub fn number(&self, table: &Value, key: &str) -> Result<Option<f64>> {
        let value = &table[key];
        (!value.is_null())
            .then(|| {
                scalar(value)
                    .trim()
                    .parse()
                    .with_context(|| format!("{}: `{key}` must be a number", self.path.display()))
            })
            .transpose()
    }

    pub fn positive(&self, table: &Value, key: &str) -> Result<Option<f64>> {
        let number = self.number(table, key)?;
        ensure!(
            number.is_none_or(|number| number > 0.0 && number < 1e7),
            "{}: `{key}` is out of range",
            self.path.display()
        );
        Ok(number)
    }
}

pub fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list, or a string of words.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        Value::Object(_) => words(&value["flags"]),
        other => scalar(other).split_whitespace().map(str::to_owned).collect(),
    }
}

/// Words for every validator, or a map from validators' names to their words.
pub fn validator_arguments(value: &Value) -> Vec<ValidatorArguments> {
    match value.as_object() {
        Some(_) if value["flags"].is_string() => vec![(value["name"].as_str().map(str::to_owned), words(value))],
        Some(map) => map.iter().map(|(name, arguments)| (Some(name.clone()), words(arguments))).collect(),
        None => vec![(None, words(value))],
    }
}

pub fn other_keys<'a>(table: &'a Value, known: &'a [&str]) -> impl Iterator<Item = &'a String> {
    table.as_object().into_iter().flat_map(|table| table.keys()).filter(|key| !known.contains(&key.as_str()))
}
