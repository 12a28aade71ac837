//! A source as words and signs, without its spacing and comments.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::program::language::Language;
use crate::text::pattern;

/// What stands before the name of a header or a module.
static IMPORTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(#\s*include|(?-u:\b)(require|import|from)\s*\(?|(?-u:\b)import\s*\([^)]*)\s*$")
});
/// How far back an import may begin.
const IMPORT_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A name or a number.
    Word,
    Sign,
    /// A string or a character, with its quotes.
    Literal,
    /// A header or a module, without its quotes or angle brackets.
    Imported,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
    pub is_first_in_line: bool,
}

pub fn tokens<'a>(language: &Language, text: &'a str) -> Vec<Token<'a>> {
    let mut reader = Reader {
        text,
        tokens: Vec::new(),
    };
    let mut at = 0;
    let mut comment = language.comments.next_from(text, 0);
    let mut literal = language.literals.next_from(text, 0);
    loop {
        let first = [&comment, &literal].into_iter().flatten();
        let Some(next) = first.min_by_key(|range| range.start).cloned() else {
            reader.add_code(at..text.len());
            return reader.tokens;
        };
        reader.add_code(at..next.start);
        at = next.end;
        if literal.as_ref() == Some(&next) {
            reader.add_literal(next);
        }
        // What began inside the other was neither a comment nor a literal.
        for (found, kind) in [
            (&mut comment, &language.comments),
            (&mut literal, &language.literals),
        ] {
            if found.as_ref().is_some_and(|range| range.start < at) {
                *found = kind.next_from(text, at);
            }
        }
    }
}

/// For text that has neither comments nor literals.
pub fn plain_tokens(text: &str) -> Vec<Token<'_>> {
    let mut reader = Reader {
        text,
        tokens: Vec::new(),
    };
    reader.add_code(0..text.len());
    reader.tokens
}

struct Reader<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

impl Reader<'_> {
    fn add(&mut self, kind: TokenKind, range: Range<usize>) {
        let is_first_in_line = self.text[..range.start]
            .trim_end_matches([' ', '\t'])
            .ends_with('\n');
        self.tokens.push(Token {
            is_first_in_line,
            kind,
            start: range.start,
            text: &self.text[range],
        });
    }

    fn add_code(&mut self, range: Range<usize>) {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut at = range.start;
        while let Some(first) = self.text[at..range.end].chars().next() {
            let rest = &self.text[at..range.end];
            let mut length = first.len_utf8();
            if is_in_word(first) {
                length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
                self.add(TokenKind::Word, at..at + length);
            } else if first == '<'
                && self.follows("include")
                && let Some(end) = rest.find(['>', '\n'])
            {
                self.add(TokenKind::Imported, at + 1..at + end);
                length = end + 1;
            } else if !first.is_whitespace() {
                self.add(TokenKind::Sign, at..at + length);
            }
            at += length;
        }
    }

    fn follows(&self, word: &str) -> bool {
        self.tokens.last().is_some_and(|last| last.text == word)
    }

    fn add_literal(&mut self, range: Range<usize>) {
        let literal = &self.text[range.clone()];
        let look_from = self
            .text
            .floor_char_boundary(range.start.saturating_sub(IMPORT_BYTES));
        let is_quoted = literal.len() > 2 && literal.starts_with(['"', '\'']);
        if is_quoted && IMPORTING.is_match(&self.text[look_from..range.start]) {
            return self.add(TokenKind::Imported, range.start + 1..range.end - 1);
        }
        let has_prefix = self.text[..range.start].ends_with(['f', 'F', '$']);
        self.add(TokenKind::Literal, range.clone());
        if has_prefix && !self.text[..range.start].ends_with("if") {
            self.add_interpolations(range, "{");
        } else if literal.starts_with('`') {
            self.add_interpolations(range, "${");
        }
    }

    /// What stands between braces in such a literal is code.
    fn add_interpolations(&mut self, literal: Range<usize>, opening: &str) {
        let mut at = literal.start;
        while let Some(offset) = self.text[at..literal.end].find(opening) {
            let start = at + offset + opening.len();
            let Some(length) = self.text[start..literal.end].find('}') else {
                return;
            };
            if !self.text[start..].starts_with('{') {
                self.add_code(start..start + length);
            }
            at = start + length;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Languages;

    fn code(language: &str, text: &str) -> String {
        let languages = Languages::load(None, crate::text::UTF_8).unwrap();
        let shown: Vec<String> = tokens(languages.named(language).unwrap(), text)
            .iter()
            .map(|token| match token.kind {
                TokenKind::Literal => "L".to_owned(),
                TokenKind::Imported => format!("<{}>", token.text),
                _ => token.text.to_owned(),
            })
            .collect();
        shown.join(" ")
    }

    #[test]
    fn comments_and_literals_do_not_hide_each_other() {
        for (language, text, expected) in [
            ("c", "a /* \" */ b \"//\" c '\"' d // e", "a b L c L d"),
            (
                "c",
                "#include <a/b.h>\n#include \"c.h\"",
                "# include <a/b.h> # include <c.h>",
            ),
            ("cpp", "R\"x(\")x\" a", "L a"),
            (
                "python",
                "a // 2 # b\n'\x27'c\n#'\x27' 'd' e",
                "a / / 2 L L e",
            ),
            ("python", "f'a {b} {{c}}'", "f L b"),
            (
                "rust",
                "fn f<'a>(b: &'a str) { '\\'' }",
                "fn f < ' a > ( b : & ' a str ) { L }",
            ),
            (
                "javascript",
                "require('fs'); `a ${b}`",
                "require ( <fs> ) ; L b",
            ),
            (
                "go",
                "import (\n\"a\"\n\"b/c\"\n)\nf(\"d\")",
                "import ( <a> <b/c> ) f ( L )",
            ),
            ("pascal", "a { b } (* c *) 'd' e", "a L e"),
        ] {
            assert_eq!(code(language, text), expected);
        }
    }
}
