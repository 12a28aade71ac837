//! A line of `generate`: what makes one case, with which seed, and what that case is called.

use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use crate::maze::generate::{Kind, Size};
use crate::text::{Diagnostic, Place, pattern};

/// Generators get seeds that fit a signed 32-bit integer.
pub const SEEDS: u32 = 1 << 31;
/// A generated case's name is this, after its group's folder, and then a digest.
pub const NAME_STEM: &str = "gen-";
const NAME_DIGITS: usize = 8;

/// `{seed}`, or `{seed=7}` to choose it.
static SEED_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{seed(?:=([^}]*))?\}"));

#[derive(Clone, Debug)]
pub struct Recipe {
    pub line: Line,
    pub place: Place,
    pub maker: Maker,
    pub seed: u32,
}

#[derive(Clone, Debug)]
pub enum Maker {
    Program(PathBuf),
    /// Without a size, it is as large as its groups allow.
    Maze {
        kind: Kind,
        size: Option<Size>,
    },
}

impl Recipe {
    /// An error that points at its line.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Diagnostic {
        let cause = format!("`{}`: {cause:#}", self.line);
        Diagnostic::at(&self.place.file, self.place.line, cause)
    }
}

/// A program or a kind of maze, and its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    words: Vec<String>,
}

/// What a line's seed and its case's name follow from. Other lines have no part in it.
pub struct Identity<'a> {
    /// The problem's `seed`.
    pub secret: Option<u64>,
    pub group: &'a str,
    pub line: &'a Line,
    /// How many equal lines come before it in its list.
    pub repeat: usize,
}

impl Identity<'_> {
    pub fn seed(&self) -> u32 {
        let [a, b, c, d, ..] = *self.digest("seed").as_bytes();
        u32::from_le_bytes([a, b, c, d]) % SEEDS
    }

    pub fn name(&self) -> String {
        let digits = self.digest("name").to_hex();
        format!("{NAME_STEM}{}", &digits[..NAME_DIGITS])
    }

    /// Changing this changes everybody's test data.
    fn digest(&self, purpose: &str) -> blake3::Hash {
        let secret = self.secret.map(|secret| secret.to_string());
        let parts = [
            purpose,
            &secret.unwrap_or_default(),
            self.group,
            &self.repeat.to_string(),
            &self.line.words.join("\0"),
        ];
        blake3::hash(parts.join("\0").as_bytes())
    }
}

impl Line {
    /// Spaces part the words, except between quotes. No shell is involved.
    pub fn parse(text: &str) -> Result<Line> {
        let mut words = Vec::new();
        let mut word: Option<String> = None;
        let mut open_quote = None;
        for character in text.chars() {
            match open_quote {
                Some(quote) if character == quote => open_quote = None,
                None if character == '\'' || character == '"' => {
                    open_quote = Some(character);
                    word.get_or_insert_default();
                }
                None if character.is_whitespace() => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
        ensure!(open_quote.is_none(), "a quote is not closed");
        ensure!(!text.contains('\0'), "it holds a NUL character");
        ensure!(!words.is_empty(), "the line is empty");
        Ok(Line { words })
    }

    /// The call `generator SEED SIZE`.
    pub fn of_generator(program: String, size: usize) -> Line {
        Line {
            words: vec![program, "{seed}".to_owned(), size.to_string()],
        }
    }

    pub fn command(&self) -> &str {
        &self.words[0]
    }

    /// The arguments that do not stand for the seed.
    pub fn plain_arguments(&self) -> Vec<&str> {
        let arguments = self.words[1..].iter().map(String::as_str);
        arguments.filter(|word| !SEED_MARK.is_match(word)).collect()
    }

    pub fn chosen_seed(&self) -> Result<Option<u32>> {
        let chosen = self.words[1..]
            .iter()
            .find_map(|word| SEED_MARK.captures(word)?.get(1));
        chosen
            .map(|digits| digits.as_str().parse())
            .transpose()
            .context("a seed is a whole number, as in {seed=7}")
    }

    /// What the program is given.
    pub fn arguments(&self, seed: u32) -> Vec<String> {
        self.arguments_with(&seed.to_string())
    }

    /// The line that makes the same input wherever it is listed.
    pub fn pinned_to(&self, seed: u32) -> Line {
        let mut words = vec![self.command().to_owned()];
        words.extend(self.arguments_with(&format!("{{seed={seed}}}")));
        Line { words }
    }

    /// The seed goes last, unless the line gives it a place.
    fn arguments_with(&self, seed: &str) -> Vec<String> {
        let written = &self.words[1..];
        let mut arguments: Vec<String> = written
            .iter()
            .map(|word| SEED_MARK.replace_all(word, seed).into_owned())
            .collect();
        if !written.iter().any(|word| SEED_MARK.is_match(word)) {
            arguments.push(seed.to_owned());
        }
        arguments
    }
}

impl std::fmt::Display for Line {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let is_special = |character: char| character.is_whitespace() || "'\"".contains(character);
        let quote = |word: &String| {
            if word.is_empty() || word.contains(is_special) {
                format!("'{}'", word.replace('\'', "'\"'\"'"))
            } else {
                word.clone()
            }
        };
        let words: Vec<String> = self.words.iter().map(quote).collect();
        out.write_str(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_seed_goes_last_unless_it_has_a_place() {
        for (text, arguments) in [
            ("g.py", "7"),
            ("g.py  5 'a b' \"\"", "5|a b||7"),
            ("g.py --seed={seed} 5", "--seed=7|5"),
        ] {
            let line = Line::parse(text).unwrap();
            assert_eq!(line.arguments(7).join("|"), arguments);
            let pinned = line.pinned_to(7);
            assert_eq!(pinned.chosen_seed().unwrap(), Some(7));
            assert_eq!(pinned.arguments(7), line.arguments(7));
        }
        assert!(Line::parse("g.py 'a").is_err());
    }

    #[test]
    fn seeds_and_names_never_change() {
        let identity = Identity {
            secret: None,
            group: "small",
            line: &Line::parse("make.py   5").unwrap(),
            repeat: 0,
        };
        assert_eq!(
            (identity.seed(), &*identity.name()),
            (1362047248, "gen-2fc8561e")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_printed_line_reads_back(words in prop::collection::vec("[a '\"\\\\]{0,4}", 1..4)) {
            let line = Line { words };
            prop_assert_eq!(Line::parse(&line.to_string()).unwrap(), line);
        }
    }
}
