//! Output templates, and a cursor that reads text against them.

use serde::Serialize;

use crate::text::{is_space, quoted, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Slot {
    Steps,
    Cells,
    Moves,
    Path,
    Count,
    Row,
    Col,
}

impl Slot {
    pub fn name(self) -> &'static str {
        [
            "{steps}", "{cells}", "{moves}", "{path}", "{count}", "{row}", "{col}",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Piece {
    Text(String),
    Slot(Slot),
}

/// Braces are text unless they enclose a word, which must then be one of `allowed`.
pub fn parse(template: &str, allowed: &[Slot]) -> Result<Vec<Piece>, String> {
    let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), template);
    while let Some(first) = rest.chars().next() {
        let word = rest
            .strip_prefix('{')
            .and_then(|inside| inside.split_once('}'))
            .map(|(word, _)| word);
        let Some(word) = word.filter(|word| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
        }) else {
            text.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        let (name, after) = rest.split_at(word.len() + 2);
        let Some(&slot) = allowed
            .iter()
            .find(|slot| slot.name().eq_ignore_ascii_case(name))
        else {
            let names: Vec<&str> = allowed.iter().map(|slot| slot.name()).collect();
            return Err(format!(
                "{name} is not available here; use {}",
                names.join(" ")
            ));
        };
        if !text.is_empty() {
            pieces.push(Piece::Text(std::mem::take(&mut text)));
        }
        pieces.push(Piece::Slot(slot));
        rest = after;
    }
    pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
    Ok(pieces)
}

/// Reads a contestant's output. Whitespace is skipped everywhere; whether it is right is for the
/// problem's comparison to say.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest
            .iter()
            .position(|&byte| !wanted(byte))
            .unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn skip_space(&mut self) -> &'a [u8] {
        self.take_while(is_space)
    }

    pub fn is_done(mut self) -> bool {
        self.skip_space();
        self.rest().is_empty()
    }

    /// Moves on only if all of `literal` is there.
    pub fn literal(&mut self, literal: &str) -> bool {
        let mut ahead = *self;
        for byte in literal.bytes().filter(|&byte| !is_space(byte)) {
            ahead.skip_space();
            if ahead.rest().first() != Some(&byte) {
                return false;
            }
            ahead.at += 1;
        }
        *self = ahead;
        true
    }

    pub fn number(&mut self) -> Option<i64> {
        let mut ahead = *self;
        ahead.skip_space();
        let sign = if ahead.literal("-") { -1 } else { 1 };
        let digits = ahead.take_while(|byte| byte.is_ascii_digit());
        // `07` and `-0` are other tokens than `7` and `0`.
        if digits.is_empty()
            || digits.len() > 15
            || (digits[0] == b'0' && (digits.len() > 1 || sign < 0))
        {
            return None;
        }
        *self = ahead;
        Some(
            sign * digits
                .iter()
                .fold(0, |value, digit| value * 10 + i64::from(digit - b'0')),
        )
    }

    /// The next token, for a message.
    pub fn upcoming(&self) -> String {
        tokens(self.rest())
            .next()
            .map_or("the end of the output".into(), quoted)
    }
}
