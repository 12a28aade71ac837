//! A place in an input, for reading numbers and saying which line is at fault.

use std::fmt;

use crate::text::{line_at, quoted};

#[derive(Debug, PartialEq)]
pub struct ReadError {
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ReadError {}

pub type Result<T> = std::result::Result<T, ReadError>;

pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn fail<T>(&self, cause: String) -> Result<T> {
        let last = self.text.trim_end().len();
        Err(ReadError {
            line: line_at(self.text.as_bytes(), self.at.min(last)),
            cause,
        })
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn is_done(&self) -> bool {
        self.rest().trim_start().is_empty()
    }

    /// How many line ends lie before the next token.
    pub fn line_ends_ahead(&self) -> usize {
        self.rest()
            .chars()
            .take_while(|c| c.is_whitespace())
            .filter(|c| *c == '\n')
            .count()
    }

    pub fn token(&mut self) -> Option<&'a str> {
        let rest = self.rest().trim_start();
        let token = &rest[..rest.find(char::is_whitespace).unwrap_or(rest.len())];
        self.at = self.text.len() - rest.len() + token.len();
        (!token.is_empty()).then_some(token)
    }

    pub fn number(&mut self, what: impl fmt::Display) -> Result<i64> {
        let Some(token) = self.token() else {
            return self.fail(format!("the file ends where {what} should be"));
        };
        token.parse().or_else(|_| {
            self.fail(format!(
                "expected {what}, found {}",
                quoted(token.as_bytes())
            ))
        })
    }

    pub fn count(&mut self, what: &str, least: i64) -> Result<usize> {
        match self.number(what)? {
            count if count < least => {
                self.fail(format!("{what} is {count}; it must be at least {least}"))
            }
            count => Ok(count as usize),
        }
    }
}
