//! Parsing settings, with errors in the words of those who write them.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::{Captures, Regex};

use super::{Diagnostic, head, line_at, nearest, pattern};

/// Parses settings; an error gives the file, the line and, for an unknown key, the nearest known one.
pub fn parse_toml<T: serde::de::DeserializeOwned>(path: &Path, source: &str) -> Result<T> {
    toml::from_str(source).map_err(|error| {
        let line = line_at(source.as_bytes(), error.span().map_or(0, |span| span.start));
        let mut names = error.message().split('`').skip(1).step_by(2);
        let cause = match (error.message().starts_with("unknown field"), names.next()) {
            (true, Some(key)) => {
                format!(
                    "unknown key `{key}`; the nearest known key is `{}`",
                    nearest(key, names).unwrap_or("")
                )
            }
            _ => in_users_words(error.message()),
        };
        let shown = head(source.lines().nth(line - 1).unwrap_or("").as_bytes(), 120);
        Diagnostic::at(path.display(), line, format!("{cause}\n  {line} | {shown}")).into()
    })
}

/// Parsers speak of Rust's types, as in "invalid type: string "2", expected u32".
pub fn in_users_words(message: &str) -> String {
    static MISMATCH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)invalid (?:type|value|length):? (?<found>.*), expected (?<wanted>.*?)(?<place> at line \d+ column \d+)?$",
        )
    });
    let reworded = |parts: &Captures| {
        let place = parts.name("place").map_or("", |place| place.as_str());
        let wanted = &parts["wanted"];
        let wanted = kind(wanted).unwrap_or(wanted.trim_start_matches("must be "));
        format!("expected {wanted}, not {}{place}", found(&parts["found"]))
    };
    MISMATCH
        .replace(message, reworded)
        .replace("missing field", "missing key")
        .replace("unknown field", "unknown key")
        .replace("unknown variant", "unknown value")
}

fn kind(name: &str) -> Option<&'static str> {
    Some(match name.trim_start_matches("a ") {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number in range, from 0 up",
        "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number",
        "f32" | "f64" => "a number",
        "boolean" => "true or false",
        "string" | "path string" => "text in quotes",
        "character" | "char" => "one character in quotes",
        "sequence" => "a list in [brackets]",
        "map" => "keys and values",
        "null" | "unit value" => "nothing",
        other if other.starts_with("struct ") => "keys and values",
        other if other.starts_with("tuple") || other.starts_with("an array") => {
            "a list of another length"
        }
        _ => return None,
    })
}

fn found(value: &str) -> String {
    let number_or_truth = ["integer ", "floating point ", "boolean "]
        .iter()
        .find_map(|kind| value.strip_prefix(kind));
    match (number_or_truth, value.strip_prefix("string ")) {
        (Some(plain), _) => plain.to_owned(),
        (_, Some(quoted)) => format!("the text {quoted}"),
        _ => kind(value).unwrap_or(value).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::de::DeserializeOwned;

    use super::*;

    fn complaint<T: DeserializeOwned>(value: &str) -> String {
        let parsed = parse_toml::<BTreeMap<String, T>>(Path::new("f"), &format!("key = {value}"));
        parsed
            .err()
            .unwrap()
            .to_string()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    }

    #[test]
    fn no_type_is_named_as_rust_names_it() {
        assert_eq!(
            complaint::<usize>("-1"),
            "f:1: expected a whole number in range, from 0 up, not `-1`"
        );
        assert_eq!(
            complaint::<f64>("'2s'"),
            "f:1: expected a number, not the text \"2s\""
        );
        assert_eq!(
            complaint::<Vec<String>>("'make'"),
            "f:1: expected a list in [brackets], not the text \"make\""
        );
        assert_eq!(
            complaint::<bool>("[]"),
            "f:1: expected true or false, not a list in [brackets]"
        );
    }
}
