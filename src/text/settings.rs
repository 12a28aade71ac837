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
        Diagnostic::at(path.display(), line, with_its_line(&cause, source, line)).into()
    })
}

/// Shows the line, and names the odd space that text pasted from a web page may have brought.
pub fn with_its_line(cause: &str, source: &str, line: usize) -> String {
    let lines = source.lines().zip(1..);
    // YAML notices such a space only on the next line.
    let mut near = lines.filter(|(_, number)| (line.saturating_sub(1)..=line).contains(number));
    let hint = near
        .find(|(text, _)| text.contains(['\u{a0}', '\u{3000}']))
        .map(|(_, number)| {
            format!("; line {number} has a no-break or full-width space, so retype its spaces")
        });
    let text = source.lines().nth(line.saturating_sub(1)).unwrap_or("");
    let shown = head(text.as_bytes(), 120);
    format!("{cause}{}\n  {line} | {shown}", hint.unwrap_or_default())
}

/// What the parsers of TOML and JSON say, and what we say instead.
#[rustfmt::skip]
const PHRASES: [(&str, &str); 12] = [
    ("missing field", "missing key"),
    ("unknown field", "unknown key"),
    ("unknown variant", "unknown value"),
    ("duplicate field", "duplicate key"),
    ("EOF while parsing", "the file ends in the middle of"),
    ("string values must be quoted, expected literal string", "text needs straight quotes around it"),
    ("wanted string or table", "expected a word in quotes"),
    ("wanted exactly 1 element, more than 1 element", "expected a word in quotes"),
    ("wanted exactly 1 element, found 0 elements", "expected a word in quotes"),
    ("invalid boolean", "true and false are written in small letters"),
    ("floating-point number overflowed", "the number is too large"),
    ("too few unicode value digits, expected unicode hexadecimal value", "text with a backslash needs 'single quotes'"),
];

/// Parsers speak of Rust's types, as in "invalid type: string "2", expected u32".
pub fn in_users_words(message: &str) -> String {
    static MISMATCH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?s)invalid (?<fault>type|value|length):? (?<found>.*), expected (?<wanted>.*?)(?<place> at line \d+ column \d+)?$",
        )
    });
    let reworded = |parts: &Captures| {
        let place = parts.name("place").map_or("", |place| place.as_str());
        let wanted = &parts["wanted"];
        let wanted = kind(wanted).unwrap_or(wanted.trim_start_matches("must be "));
        let found = match &parts["fault"] {
            "length" => format!("a list of {}", &parts["found"]),
            _ => found(&parts["found"]),
        };
        format!("expected {wanted}, not {found}{place}")
    };
    let message = MISMATCH.replace(message, reworded).into_owned();
    PHRASES
        .iter()
        .fold(message, |text, (theirs, ours)| text.replace(theirs, ours))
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
    fn slips_of_typing_are_named() {
        for (value, cause) in [
            ("“a”", "text needs straight quotes"),
            (r#""C:\Users""#, "needs 'single quotes'"),
            ("True", "in small letters"),
            ("1e999", "too large"),
            ("\u{a0}1", "line 1 has a no-break"),
            ("[1]", "not a list of 1"),
        ] {
            let said = complaint::<[f64; 2]>(value);
            assert!(said.contains(cause), "{said}");
        }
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
