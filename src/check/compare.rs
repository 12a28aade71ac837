//! Finding the first place where an output departs from the answer.

use std::ops::Range;

use super::difference;
use super::number::is_close;
use super::ruling::{Ruling, WrongOutput};
use crate::message::Message;
use crate::outcome::Detail;
use crate::problem::{Compare, Spacing};
use crate::text::{is_space, line_at, quoted, token_digest};

struct Mismatch {
    expected_at: usize,
    output_at: usize,
    message: Message,
}

pub fn compare(expected: &[u8], output: &[u8], rules: &Compare) -> Ruling {
    if expected == output {
        return Ruling::accepted();
    }
    let Some(mismatch) = first_mismatch(expected, output, rules) else {
        return Ruling::accepted();
    };
    let difference = difference::around(expected, mismatch.expected_at, output, mismatch.output_at);
    Ruling::wrong(
        mismatch.message,
        Detail {
            difference,
            ..Detail::default()
        },
    )
}

fn first_mismatch(expected: &[u8], output: &[u8], rules: &Compare) -> Option<Mismatch> {
    let places = match rules.spacing {
        Spacing::Tokens if has_same_tokens(expected, output) => None,
        Spacing::Tokens | Spacing::Kept => unequal_tokens(expected, output, rules),
        Spacing::Lines => unequal_lines(expected, output, rules),
        Spacing::Exact => unequal_bytes(expected, output),
        Spacing::TokensByLine => unequal_rows(expected, output, rules),
        Spacing::WholeLines => unequal_bytes(
            without_last_line_end(expected),
            without_last_line_end(output),
        ),
    }?;
    Some(describe(expected, output, places))
}

/// The lines that hold the first byte that differs.
fn unequal_bytes(expected: &[u8], output: &[u8]) -> Option<Places> {
    let at = shared_length(expected, output);
    let begins = memchr::memrchr(b'\n', &expected[..at]).map_or(0, |end| end + 1);
    let line = |text: &[u8]| {
        begins..memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end + 1)
    };
    (expected != output).then(|| (line(expected), line(output)))
}

fn describe(expected: &[u8], output: &[u8], (wanted, found): Places) -> Mismatch {
    // In a long token or line, show the part that differs.
    let mut skipped =
        shared_length(&expected[wanted.clone()], &output[found.clone()]).saturating_sub(24);
    while skipped > 0 && expected[wanted.start + skipped] & 0xc0 == 0x80 {
        skipped -= 1;
    }
    let show = |text: &[u8], range: &Range<usize>| {
        let start = range.start + skipped;
        if range.is_empty() && start >= text.trim_ascii_end().len() {
            return None;
        }
        let cut_mark = if skipped > 0 { "…" } else { "" };
        Some(format!("{cut_mark}{}", quoted(&text[start..range.end])))
    };
    let found_at = if found.is_empty() {
        found.start.min(output.trim_ascii_end().len())
    } else {
        found.start
    };
    let line = line_at(output, found_at);
    let message = match (show(expected, &wanted), show(output, &found)) {
        (Some(expected), Some(found)) => WrongOutput::Mismatch {
            line,
            expected,
            found,
        },
        (Some(expected), None) => WrongOutput::OutputEndsEarly { line, expected },
        (None, found) => WrongOutput::OutputGoesOn {
            line,
            found: found.unwrap_or_default(),
        },
    };
    Mismatch {
        expected_at: wanted.start + skipped,
        output_at: found.start + skipped,
        message: message.into(),
    }
}

fn shared_length(a: &[u8], b: &[u8]) -> usize {
    let whole = a
        .chunks_exact(64)
        .zip(b.chunks_exact(64))
        .take_while(|(a, b)| a == b)
        .count()
        * 64;
    whole
        + a[whole..]
            .iter()
            .zip(&b[whole..])
            .take_while(|(a, b)| a == b)
            .count()
}

type Places = (Range<usize>, Range<usize>);

/// Tokens and, if `keeps_space`, the runs of whitespace between them. Ends with an empty range.
fn runs(text: &[u8], keeps_space: bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::repeat_with(move || {
        let run_end = |from: usize, of_space| {
            from + text[from..]
                .iter()
                .take_while(|&&byte| is_space(byte) == of_space)
                .count()
        };
        let start = if keeps_space { at } else { run_end(at, true) };
        at = run_end(start, text.get(start).is_some_and(|&byte| is_space(byte)));
        start..at
    })
}

fn unequal_tokens(expected: &[u8], output: &[u8], rules: &Compare) -> Option<Places> {
    let keeps_space = rules.spacing != Spacing::Tokens;
    let pairs = runs(expected, keeps_space).zip(runs(output, keeps_space));
    pairs
        .take_while(|(wanted, found)| !wanted.is_empty() || !found.is_empty())
        .find(|(wanted, found)| {
            let (wanted, found) = (&expected[wanted.clone()], &output[found.clone()]);
            let is_same =
                wanted == found || (rules.ignores_case && wanted.eq_ignore_ascii_case(found));
            !is_same
                && !rules
                    .tolerance
                    .is_some_and(|tolerance| is_close(wanted, found, &tolerance))
        })
}

/// Each line without the spaces at its end, then empty ranges for ever.
fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::repeat_with(move || {
        let (start, end) = (
            at,
            memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end),
        );
        at = text.len().min(end + 1);
        start..start + text[start..end].trim_ascii_end().len()
    })
}

fn unequal_lines(expected: &[u8], output: &[u8], rules: &Compare) -> Option<Places> {
    let (expected, output) = (expected.trim_ascii_end(), output.trim_ascii_end());
    let mut pairs = lines(expected)
        .zip(lines(output))
        .take_while(|(wanted, found)| wanted.start < expected.len() || found.start < output.len());
    pairs.find(|(wanted, found)| {
        let (wanted, found) = (&expected[wanted.clone()], &output[found.clone()]);
        wanted != found && unequal_tokens(wanted, found, rules).is_some()
    })
}

fn without_last_line_end(text: &[u8]) -> &[u8] {
    text.strip_suffix(b"\n").unwrap_or(text)
}

/// The first lines, of those that are not empty, whose tokens differ.
fn unequal_rows(expected: &[u8], output: &[u8], rules: &Compare) -> Option<Places> {
    fn rows(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        lines(text).filter(|line| !line.is_empty() || line.start == text.len())
    }
    let by_tokens = Compare {
        spacing: Spacing::Tokens,
        ..*rules
    };
    let mut pairs = rows(expected)
        .zip(rows(output))
        .take_while(|(wanted, found)| !wanted.is_empty() || !found.is_empty());
    pairs.find(|(wanted, found)| {
        let (wanted, found) = (&expected[wanted.clone()], &output[found.clone()]);
        wanted != found && unequal_tokens(wanted, found, &by_tokens).is_some()
    })
}

/// The fast test for the usual case.
fn has_same_tokens(expected: &[u8], output: &[u8]) -> bool {
    if expected.len() < 1 << 20 {
        return token_digest(expected) == token_digest(output);
    }
    // Not rayon: a caller may be filling a lock that the jobs it would pick up wait for.
    std::thread::scope(|scope| {
        let wanted = scope.spawn(|| token_digest(expected));
        token_digest(output) == wanted.join().expect("hashing does not panic")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::tokens;

    fn complaint(spacing: Spacing, expected: &str, output: &str) -> Option<String> {
        first_mismatch(
            expected.as_bytes(),
            output.as_bytes(),
            &Compare {
                spacing,
                ..Compare::default()
            },
        )
        .map(|mismatch| mismatch.message.to_string())
    }

    #[test]
    fn the_first_difference_is_named() {
        let long = "迷".repeat(30);
        for (spacing, expected, output, message) in [
            (
                Spacing::Tokens,
                "1\n2 3\n",
                "1\n2\u{a0}3",
                "line 2: expected \"2\", found \"2\\u{a0}3\"",
            ),
            (
                Spacing::Tokens,
                "1 2\n",
                "1\n",
                "line 1: expected \"2\", found the end of the output",
            ),
            (
                Spacing::Tokens,
                "1\n",
                "1\n2\n",
                "line 2: expected the end of the output, found \"2\"",
            ),
            (
                Spacing::Tokens,
                &format!("{long}a"),
                &format!("{long}b"),
                "line 1: expected …\"迷迷迷迷迷迷迷迷a\", found …\"迷迷迷迷迷迷迷迷b\"",
            ),
            (
                Spacing::Lines,
                "1 2\n",
                "1  2\n",
                "line 1: expected \"1 2\", found \"1  2\"",
            ),
            (
                Spacing::Exact,
                "a\nb\n",
                "a\nb\r\n",
                "line 2: expected \"b\\n\", found \"b\\r\\n\"",
            ),
        ] {
            assert_eq!(
                complaint(spacing, expected, output).as_deref(),
                Some(message)
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn each_comparison_is_its_definition(expected in "[ab \n\t]{0,7}", output in "[ab \n\t]{0,7}") {
            let same_tokens = tokens(expected.as_bytes()).eq(tokens(output.as_bytes()));
            let same_lines = expected.trim_end().lines().map(str::trim_end).eq(output.trim_end().lines().map(str::trim_end));
            let rows = |text: &str| text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|row| !row.is_empty()).collect::<Vec<_>>();
            prop_assert_eq!(complaint(Spacing::TokensByLine, &expected, &output).is_none(), rows(&expected) == rows(&output));
            prop_assert_eq!(has_same_tokens(expected.as_bytes(), output.as_bytes()), same_tokens);
            for (spacing, same) in [(Spacing::Tokens, same_tokens), (Spacing::Lines, same_lines), (Spacing::Exact, expected == output), (Spacing::Kept, expected == output)] {
                prop_assert_eq!(complaint(spacing, &expected, &output).is_none(), same);
            }
        }

        #[test]
        fn spacing_never_changes_tokens(parts in prop::collection::vec(("[a-c]{1,6}", "[ \n]{1,9}", "[ \r\t]{1,9}"), 0..12)) {
            let expected: String = parts.iter().map(|(token, gap, _)| format!("{token}{gap}")).collect();
            let output: String = parts.iter().map(|(token, _, gap)| format!("{gap}{token}")).collect();
            prop_assert!(has_same_tokens(expected.as_bytes(), output.as_bytes()));
        }
    }
}
