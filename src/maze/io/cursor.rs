//! A place in a contestant's output.

use crate::text::{is_space, tokens};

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

    pub fn word(&mut self) -> Option<&'a str> {
        self.skip_space();
        str::from_utf8(self.take_while(|byte| !is_space(byte))).ok()
    }

    /// The next one that is not whitespace, or with `takes_spaces` the next that is not a line end.
    pub fn character(&mut self, takes_spaces: bool) -> Option<char> {
        self.take_while(|byte| is_space(byte) && !(takes_spaces && byte == b' '));
        let longest = &self.rest()[..self.rest().len().min(4)];
        let character = longest.utf8_chunks().next()?.valid().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    pub fn next_token(&self) -> Option<&'a [u8]> {
        tokens(self.rest()).next()
    }
}
