//! Taking prompts such as "Enter the size:" out of an output.
//!
//! What is taken out never depends on which answer is right, and each reading only takes out more
//! than the last. So a program cannot print several answers and have the right one picked out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;

use crate::text::pattern;

/// Words that answer a question, and so are never just wording.
pub const VERDICT_WORDS: [&str; 9] = [
    "yes",
    "no",
    "not",
    "true",
    "false",
    "possible",
    "impossible",
    "none",
    "unreachable",
];

static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\p{L}[^:：=?？>\n]*[:：=?？>]+|(?m)^[ \t]*(>+|\?)[ \t]"));
static ATOM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[-+]?\.?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|\p{L}+|\S"));

/// The words and signs of all of a problem's answers, in lower case.
#[derive(Default, Serialize)]
pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    pub fn of(answers: impl Iterator<Item = impl AsRef<[u8]>>) -> Vocabulary {
        let mut known = BTreeSet::new();
        for answer in answers {
            let text = String::from_utf8_lossy(answer.as_ref());
            known.extend(
                atoms(&text)
                    .filter(|atom| !is_number(atom))
                    .map(str::to_lowercase),
            );
        }
        Vocabulary(known)
    }

    fn has(&self, atom: &str) -> bool {
        self.0.contains(&atom.to_lowercase())
    }
}

/// Tells a program's own wording from what it worked out.
pub struct Prompts<'a> {
    pub vocabulary: &'a Vocabulary,
    /// Of the case at hand, which may be a new one.
    pub answer: Vocabulary,
    /// The program's text. Wording is written there, and answers are not.
    pub source: &'a str,
}

impl Prompts<'_> {
    /// The output without loose words; then without labels too; then without fixed lines too.
    pub fn readings(&self, output: &str) -> [String; 3] {
        let without_labels = self.without_labels(output);
        let lines = without_labels.lines();
        let changing: Vec<&str> = lines
            .map(|line| if self.is_fixed(line) { "" } else { line })
            .collect();
        [output, &without_labels, &changing.join("\n")].map(|text| self.without_wording(text))
    }

    fn is_in_answers(&self, atom: &str) -> bool {
        self.vocabulary.has(atom) || self.answer.has(atom)
    }

    fn is_wording(&self, atom: &str) -> bool {
        !is_number(atom)
            && !is_verdict(atom)
            && !self.is_in_answers(atom)
            && self.source.contains(atom)
    }

    /// Such as "Welcome to lab 3".
    fn is_fixed(&self, line: &str) -> bool {
        atoms(line).any(|atom| is_word(atom) && self.is_wording(atom))
            && !atoms(line).any(is_verdict)
            && self.source.contains(line.trim())
    }

    /// A label in the words of the answers, such as "Case 1:", stays.
    fn without_labels(&self, output: &str) -> String {
        let replacement = |label: &Captures| {
            let is_expected =
                atoms(&label[0]).all(|atom| is_number(atom) || self.is_in_answers(atom));
            if is_expected {
                label[0].to_owned()
            } else {
                " ".to_owned()
            }
        };
        LABEL.replace_all(output, replacement).into_owned()
    }

    fn without_wording(&self, text: &str) -> String {
        let mut rest = String::new();
        for line in text.lines() {
            // Signs go only with a sentence or a ruled line: `[1, 2]` is not `1 2`.
            let is_a_sentence = atoms(line).any(|atom| is_word(atom) && self.is_wording(atom));
            if is_a_sentence || atoms(line).all(|atom| self.is_wording(atom)) {
                let replacement = |atom: &Captures| {
                    if self.is_wording(&atom[0]) {
                        " ".to_owned()
                    } else {
                        atom[0].to_owned()
                    }
                };
                rest += &ATOM.replace_all(line, replacement);
            } else {
                rest += line;
            }
            rest.push('\n');
        }
        rest
    }
}

fn atoms(text: &str) -> impl Iterator<Item = &str> {
    ATOM.find_iter(text).map(|atom| atom.as_str())
}

fn is_word(atom: &str) -> bool {
    atom.starts_with(char::is_alphabetic)
}

fn is_number(atom: &str) -> bool {
    atom.ends_with(|c: char| c.is_ascii_digit())
}

fn is_verdict(atom: &str) -> bool {
    VERDICT_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(atom))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `answers` are all of the problem's. The program is taken to print `source` word for word.
    fn accepts(answers: &[&str], answer: &str, output: &str, source: &str) -> bool {
        let prompts = Prompts {
            vocabulary: &Vocabulary::of(answers.iter()),
            answer: Vocabulary::of([answer].iter()),
            source,
        };
        let is_right = |reading: &String| reading.split_whitespace().eq(answer.split_whitespace());
        prompts.readings(output).iter().any(is_right)
    }

    #[test]
    fn prompts_are_forgiven_and_answers_are_not() {
        for (answer, output, is_right) in [
            ("3", "Enter 2 numbers: 3", true),
            ("3", "Enter a number\nThe answer is 3.\nBye!", true),
            ("3", "Welcome to lab 4\n=====\nn = Result: 3", true),
            ("3", "请输入两个数：和是3", true),
            ("-1", "Size? The answer is -1", true),
            ("Case 1: 3", "Enter the size: Case 1: 3", true),
            ("Alice", "Who starts (Alice/Bob)? The winner is Alice", true),
            ("3", "The answer is -3", false),
            ("3", "The answer is 3 or 4", false),
            ("3", "not 3", false),
            ("3", "2\n3\n4", false),
            ("1 2", "[1, 2]", false),
            ("YES", "YES\nNO", false),
            ("Alice", "Alice or Bob", false),
        ] {
            let answers = [answer, "Bob"];
            assert_eq!(
                accepts(&answers, answer, output, output),
                is_right,
                "{output}"
            );
        }
    }

    #[test]
    fn words_that_a_program_worked_out_are_never_wording() {
        assert!(!accepts(
            &["pear"],
            "pear",
            "Longest: apple pear",
            "Longest"
        ));
        assert!(accepts(&["pear"], "pear", "Longest: pear", "Longest"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_output_is_right_for_two_answers(output in "(say|Al|Bo|1|2|:|\\?|\n| ){0,8}", source_from in 0..8usize) {
            let answers = ["1", "2", "Al", "Bo"];
            let source = &output[source_from.min(output.len())..];
            let accepted = answers.iter().filter(|answer| accepts(&answers, answer, &output, source));
            prop_assert!(accepted.count() <= 1);
        }
    }
}
