//! Outputs that would be right but for their wording.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::check::VERDICT_WORDS;
use crate::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NearMiss {
    ExtraText,
    LetterCase,
}

static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L}{2}[^:：=?？>\n]*[:：=?？>]+ *"));
static ATOM: LazyLock<Regex> = LazyLock::new(|| pattern(r"-?[0-9]+(?:\.[0-9]+)?|\p{L}+|\S"));

/// `is_in_source` tells the program's own words from those that it worked out or read.
pub fn find(
    answer: &str,
    output: &str,
    is_in_source: impl Fn(&str) -> bool,
    is_right: impl Fn(&str) -> bool,
) -> Option<NearMiss> {
    if !output.chars().any(char::is_alphabetic) {
        return None;
    }
    if differs_in_case(answer, output, &is_right) {
        return Some(NearMiss::LetterCase);
    }
    let is_wording = |word: &str| {
        let is_verdict = VERDICT_WORDS
            .iter()
            .any(|verdict| verdict.eq_ignore_ascii_case(word));
        !is_verdict && is_in_source(word)
    };
    let labels: Vec<&str> = LABEL
        .find_iter(output)
        .flat_map(|label| atoms(label.as_str()))
        .collect();
    let is_labelled =
        reads_as_text(&labels, is_wording) && is_right(&LABEL.replace_all(output, ""));
    let is_padded = || {
        surplus(answer, output).is_some_and(|extra| {
            let has_number = extra.iter().any(|atom| atom.contains(char::is_numeric));
            !has_number && reads_as_text(&extra, is_wording)
        })
    };
    (is_labelled || is_padded()).then_some(NearMiss::ExtraText)
}

fn differs_in_case(answer: &str, output: &str, is_right: impl Fn(&str) -> bool) -> bool {
    let have_same_words = |a: &str, b: &str| a.split_whitespace().eq(b.split_whitespace());
    if have_same_words(&answer.to_lowercase(), &output.to_lowercase()) {
        return !have_same_words(answer, output);
    }
    // A path may be right without being the one in the answer.
    [str::to_uppercase, str::to_lowercase].iter().any(|recase| {
        let recased = recase(output);
        recase(answer) == answer && recased != output && is_right(&recased)
    })
}

fn atoms(text: &str) -> impl Iterator<Item = &str> {
    ATOM.find_iter(text).map(|atom| atom.as_str())
}

/// What the output has besides the answer, if it has all of that in order.
fn surplus<'a>(answer: &str, output: &'a str) -> Option<Vec<&'a str>> {
    let mut wanted = atoms(answer).peekable();
    let extra: Vec<&str> = atoms(output)
        .filter(|atom| wanted.next_if_eq(atom).is_none())
        .collect();
    let repeats_the_answer = || {
        let words: std::collections::BTreeSet<&str> = atoms(answer).filter(is_word).collect();
        extra.iter().any(|atom| words.contains(atom))
    };
    (wanted.peek().is_none() && !repeats_the_answer()).then_some(extra)
}

fn is_word(atom: &&str) -> bool {
    atom.starts_with(char::is_alphabetic)
}

fn reads_as_text(atoms: &[&str], is_wording: impl Fn(&str) -> bool) -> bool {
    let words: std::collections::BTreeSet<&str> = atoms.iter().copied().filter(is_word).collect();
    words.iter().any(|word| word.len() > 1) && words.into_iter().all(is_wording)
}

#[cfg(test)]
mod tests {
    use super::NearMiss::*;
    use super::*;

    #[test]
    fn only_wording_makes_a_near_miss() {
        let source = "Enter numbers The answer is steps NO YES step Sum Fizz";
        for (answer, output, expected) in [
            ("Sum 3", "Enter 2 numbers: Sum 3", Some(ExtraText)),
            ("3", "The answer is 3 steps.", Some(ExtraText)),
            ("Sum 3", "SUM 3", Some(LetterCase)),
            ("3", "The answer is -3", None),
            ("3", "The answer is 33", None),
            ("3", "step 2\nstep 3\n4", None),
            ("YES", "NO\nYES", None),
            ("Fizz", "Fizz Fizz", None),
            ("pear", "apple pear", None),
            ("Sum 3", "Sum  3", None),
        ] {
            let found = find(
                answer,
                output,
                |word| source.contains(word),
                |text| text == answer,
            );
            assert_eq!(found, expected, "{output}");
        }
    }
}
