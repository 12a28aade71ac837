//! Reading a YAML file into a struct, with every scalar as its author spelt it.

mod spelling;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::message::Remark;
use crate::problem::SourceRules;
use crate::text::{self, Encoding};

/// The keys that a struct has no field for.
pub type OtherKeys = BTreeMap<String, IgnoredAny>;

/// Fills in the package's constants first. A file that is not there is empty.
pub fn read<T: DeserializeOwned + Default>(
    path: &Path,
    sources: &SourceRules,
    encoding: &'static Encoding,
) -> Result<T> {
    if !path.is_file() {
        return Ok(T::default());
    }
    parse(&sources.substitute(text::read(path, encoding)?.text))
        .with_context(|| path.display().to_string())
}

pub fn parse<T: DeserializeOwned + Default>(source: &str) -> Result<T> {
    if source
        .lines()
        .map(str::trim)
        .all(|line| line.is_empty() || line.starts_with('#'))
    {
        return Ok(T::default());
    }
    let spelt = spelling::parse(source)?;
    match spelt {
        Value::Null => return Ok(T::default()),
        Value::Object(_) => {}
        _ => bail!("expected keys and values"),
    }
    T::deserialize(&spelt).map_err(|error| {
        let cause = text::in_users_words(&error.to_string());
        match faulty_key::<T>(&spelt) {
            Some(key) => anyhow!("`{key}`: {cause}"),
            None => anyhow!(cause),
        }
    })
}

/// Serde's errors do not say where they arose, so each key is tried alone.
fn faulty_key<T: DeserializeOwned>(file: &Value) -> Option<&String> {
    let is_faulty = |key: &String| {
        T::deserialize(Value::from_iter([(key.clone(), file[key].clone())])).is_err()
    };
    file.as_object()?.keys().find(|key| is_faulty(key))
}

/// A list, or a string of words.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "WordsAsWritten")]
pub struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "must be a string of words or a list of them")]
enum WordsAsWritten {
    Nothing,
    Line(String),
    List(Vec<String>),
}

impl From<WordsAsWritten> for Words {
    fn from(written: WordsAsWritten) -> Words {
        Words(match written {
            WordsAsWritten::Nothing => Vec::new(),
            WordsAsWritten::Line(line) => line.split_whitespace().map(str::to_owned).collect(),
            WordsAsWritten::List(words) => words,
        })
    }
}

impl Words {
    pub fn contains(&self, word: &str) -> bool {
        self.0.iter().any(|listed| listed == word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Number(pub f64);

impl TryFrom<String> for Number {
    type Error = String;

    fn try_from(text: String) -> Result<Number, String> {
        let plain = text
            .trim()
            .replace('_', "")
            .to_lowercase()
            .replace(".inf", "inf");
        let number = match plain.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
            None => plain.parse::<f64>().ok(),
        };
        number
            .filter(|number| !number.is_nan())
            .map(Number)
            .ok_or_else(|| format!("`{text}` must be a number"))
    }
}

/// A limit or a multiplier.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Number")]
pub struct Positive(pub f64);

impl TryFrom<Number> for Positive {
    type Error = String;

    fn try_from(Number(number): Number) -> Result<Positive, String> {
        if number > 0.0 && number < 1e7 {
            Ok(Positive(number))
        } else {
            Err(format!("{number} is out of range"))
        }
    }
}

/// True or false, in any spelling that YAML 1.1 or an ini file has.
pub fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// What to say of keys that a file sets in vain.
pub fn unsupported(file: &Path, keys: impl IntoIterator<Item = impl fmt::Display>) -> Vec<Remark> {
    keys.into_iter()
        .map(|key| Remark::UnsupportedKey {
            file: file.to_owned(),
            key: key.to_string(),
        })
        .collect()
}

/// The names of those keys that are set.
pub fn those_set<const N: usize>(keys: [(&str, bool); N]) -> Vec<String> {
    keys.into_iter()
        .filter(|(_, is_set)| *is_set)
        .map(|(key, _)| key.to_owned())
        .collect()
}

/// For files in which any key could change a score.
pub fn refuse_other_keys(file: &Path, keys: &OtherKeys) -> Result<()> {
    match keys.keys().next() {
        Some(key) => bail!("{}: `{key}` is not supported", file.display()),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_keep_their_spelling_alone_and_in_lists() {
        for word in [
            "1e-6",
            "1.10",
            "no",
            "010",
            "0x1F",
            "+5",
            "1_000",
            ".inf",
            "True",
            "123456789012345678901234567890",
        ] {
            let file: BTreeMap<String, Words> =
                parse(&format!("a: &x {word}\nb: [{word}]\nc: *x")).unwrap();
            assert_eq!(
                Vec::from_iter(file.into_values()),
                vec![Words(vec![word.to_owned()]); 3]
            );
        }
    }

    #[test]
    fn merged_keys_and_empty_files_are_read() {
        let file: BTreeMap<String, BTreeMap<String, Words>> =
            parse("a: &x {b: 1.0}\nc: {<<: *x, d: [2.0], e: }").unwrap();
        assert_eq!(
            Vec::from_iter(file["c"].values().map(|words| words.0.concat())),
            ["1.0", "2.0", ""]
        );
        assert!(parse::<OtherKeys>("---\n").unwrap().is_empty());
    }

    #[test]
    fn bad_yaml_is_explained_to_its_author_and_not_to_a_programmer() {
        for (source, cause) in [
            ("a: 1\na: 2", "line 2: duplicate mapping key `a` is not"),
            ("a: 1\n---\na: 2", "only single YAML document"),
            ("a: 1\n~: 2", "line 2: null is not allowed here"),
            ("a:\u{a0}1\nb: 2", "line 1 has a no-break"),
        ] {
            let said = parse::<OtherKeys>(source).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }

    #[test]
    fn an_error_names_its_key() {
        let error = parse::<BTreeMap<String, Number>>("a: 1\nb: much").unwrap_err();
        assert_eq!(error.to_string(), "`b`: `much` must be a number");
    }
}
