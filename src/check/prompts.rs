//! Taking prompts such as "Enter the size:" out of an output.
//!
//! What is taken out never depends on which answer is right, and each reading only takes out more
//! than the last. So a program cannot print several answers and have the right one picked out.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;

use crate::text::{pattern, token_digest};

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
static ATOM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:[-+]|- )?\.?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|\b(?:(?:a|the) no\.|(?i:no\. of|or not\b))|\p{L}+(?:['’-]\p{L}+)*|\S",
    )
});
/// What a literal holds that is not printed as it stands: an escape, or a place for a value.
static HOLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\\.|%[-0-9.l]*[a-z]|\$?\{[^}]*\}|^["'`]+|["'`]+$"#));
static ASKING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\binput\(\s*f?["'][^"']|[:?] *"\s*\)?;\s*(fflush|scanf|(std::)?cin\b|[\w ]+=[^;]*\.(next|read))"#,
    )
});
/// Bounds the work on a source of many strings.
const MOST_SENTENCES: usize = 200;

/// What all of a problem's answers are made of, in lower case.
#[derive(Default, Serialize)]
pub struct Vocabulary {
    words_and_signs: BTreeSet<String>,
    answers: BTreeSet<[u8; 32]>,
}

impl Vocabulary {
    pub fn of(answers: impl Iterator<Item = impl AsRef<[u8]>>) -> Vocabulary {
        let mut known = Vocabulary::default();
        for answer in answers {
            let text = String::from_utf8_lossy(answer.as_ref()).to_lowercase();
            known.words_and_signs.extend(
                atoms(&text)
                    .filter(|atom| !is_number(atom))
                    .map(str::to_owned),
            );
            known.answers.insert(token_digest(text.as_bytes()).into());
        }
        known
    }

    fn has(&self, atom: &str) -> bool {
        self.words_and_signs.contains(&atom.to_lowercase())
    }

    fn has_answer(&self, text: &str) -> bool {
        self.answers
            .contains(token_digest(text.to_lowercase().as_bytes()).as_bytes())
    }
}

/// Whether a source plainly prints a prompt before it reads.
pub fn asks_for_input(source: &str) -> bool {
    ASKING.is_match(source)
}

/// Tells a program's own wording from what it worked out.
pub struct Prompts<'a> {
    pub vocabulary: &'a Vocabulary,
    /// Of the case at hand, which may be a new one.
    pub answer: Vocabulary,
    /// The program's strings. Wording is written there, and what is worked out is not.
    pub literals: Vec<&'a str>,
}

impl Prompts<'_> {
    /// The output without loose words; then without labels too; then without fixed sentences too.
    /// They end at the first that is the answer to any case.
    pub fn readings(&self, output: &str) -> Vec<String> {
        let plain = anstream::adapter::strip_str(output).to_string();
        let without_labels = self.without_labels(&plain);
        let sentences = self.sentences().into_iter();
        let changing = sentences.fold(without_labels.clone(), |text, sentence| {
            text.replace(sentence, " ")
        });
        let mut readings = Vec::new();
        for text in [plain, without_labels, changing] {
            let reading = self.without_wording(&text);
            let is_an_answer = self.vocabulary.has_answer(&reading);
            readings.push(reading);
            if is_an_answer {
                break;
            }
        }
        readings
    }

    fn is_in_answers(&self, atom: &str) -> bool {
        self.vocabulary.has(atom) || self.answer.has(atom)
    }

    fn is_wording(&self, atom: &str) -> bool {
        !is_number(atom)
            && !is_verdict(atom)
            && !self.is_in_answers(atom)
            && self.literals.iter().any(|literal| literal.contains(atom))
    }

    fn has_wording(&self, text: &str) -> bool {
        atoms(text).any(|atom| is_word(atom) && self.is_wording(atom))
    }

    /// Those that the program prints as they stand, such as "Welcome to lab 3". The longest come first.
    fn sentences(&self) -> Vec<&str> {
        let pieces = self
            .literals
            .iter()
            .flat_map(|literal| HOLE.split(literal))
            .map(str::trim);
        let is_a_sentence = |piece: &&str| {
            atoms(piece).nth(1).is_some()
                && !atoms(piece).any(is_verdict)
                && self.has_wording(piece)
        };
        let mut sentences: Vec<&str> = pieces.filter(is_a_sentence).take(MOST_SENTENCES).collect();
        sentences.sort_by_key(|sentence| Reverse(sentence.len()));
        sentences
    }

    /// A label in the words of the answers, such as "Case 1:", stays. So does one that answers, such as "No path:".
    fn without_labels(&self, output: &str) -> String {
        let replacement = |label: &Captures| {
            let is_expected =
                atoms(&label[0]).all(|atom| is_number(atom) || self.is_in_answers(atom));
            let is_an_answer =
                atoms(&label[0]).next().is_some_and(is_verdict) && !label[0].ends_with(['?', '？']);
            if is_expected || is_an_answer {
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
            if self.has_wording(line) || atoms(line).all(|atom| self.is_wording(atom)) {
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

/// "A no." for "a number", and "or not", are one atom each, since they answer nothing.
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
    let word = atom.to_lowercase().replace('’', "'");
    let denies = word.ends_with("n't")
        || word.starts_with("non-")
        || ["cannot", "never"].contains(&word.as_str());
    denies || VERDICT_WORDS.contains(&word.as_str())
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
            literals: source.lines().collect(),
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
            ("3", "Enter 2 numbers\n\x1b[32m3\x1b[0m", true),
            ("prime", "Is a number prime or not\nprime", true),
            ("Yes", "Enter a no. Yes", true),
            ("prime", "isn't prime", false),
            ("YES", "NO: YES", false),
            ("3", "The result is - 3", false),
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
            let answers = ["1", "2", "Al", "Bo", "1 2", "Al Bo"];
            let source = &output[source_from.min(output.len())..];
            let accepted = answers.iter().filter(|answer| accepts(&answers, answer, &output, source));
            prop_assert!(accepted.count() <= 1);
        }
    }
}
