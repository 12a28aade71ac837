//! Numbers as spreadsheets in different countries write them.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use crate::text::pattern;

static FRACTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^-?[0-9]+([.,])(?:[0-9]{1,2}|[0-9]{4,})$"));
static AMBIGUOUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"));

/// The last point or comma is the decimal mark. The other of the two may group thousands.
pub fn parse(cell: &str) -> Option<f64> {
    let has_decimal_comma = cell.rfind(',') > cell.rfind('.');
    let plain = if has_decimal_comma {
        cell.replace('.', "").replace(',', ".")
    } else {
        cell.replace(',', "")
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The mark in a cell that is plainly a decimal fraction.
pub fn decimal_mark(cell: &str) -> Option<&str> {
    Some(FRACTION.captures(cell)?.get(1)?.as_str())
}

/// A number that grades can be scaled to.
pub fn maximum(cell: &str) -> Result<f64> {
    ensure!(!cell.is_empty(), "the maximum grade is missing");
    let Some(maximum) = parse(cell) else {
        bail!("the maximum grade `{cell}` is not a number")
    };
    ensure!(
        maximum > 0.0,
        "the maximum grade is {cell}, and must be more than zero"
    );
    Ok(maximum)
}

/// A number that a person typed.
pub fn typed(cell: &str) -> Result<f64> {
    let plain = cell
        .trim_start_matches('\'')
        .replace('−', "-")
        .replace(' ', "");
    ensure!(
        !AMBIGUOUS.is_match(plain.trim_start_matches(['+', '-'])),
        "`{cell}` can be read in two ways; write it without a thousands mark or a third decimal"
    );
    parse(&plain).with_context(|| format!("`{cell}` is not a number of points"))
}

/// As [`maximum`], for a platform that groups thousands.
pub fn grouped_maximum(cell: &str) -> Result<f64> {
    ensure!(
        !AMBIGUOUS.is_match(cell),
        "the maximum grade `{cell}` can be read in two ways; write it without a thousands mark or a third decimal"
    );
    maximum(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_mark_is_read() {
        assert_eq!(
            ["7,5", "7.50", "1,000.5", "1.000,5"].map(parse),
            [7.5, 7.5, 1000.5, 1000.5].map(Some)
        );
        assert_eq!(["", "EX", "inf", "1.2.3"].map(parse), [None; 4]);
        assert_eq!(
            ["7,5", "7.50", "Lab 1, mazes", "1,000"].map(decimal_mark),
            [Some(","), Some("."), None, None]
        );
    }

    #[test]
    fn an_unusable_maximum_gives_its_cause() {
        for (cell, cause) in [
            ("", "missing"),
            ("0,00", "zero"),
            ("ten", "not a number"),
            ("1,000", "two ways"),
        ] {
            assert!(
                grouped_maximum(cell)
                    .unwrap_err()
                    .to_string()
                    .contains(cause),
                "{cell}"
            );
        }
    }
}
