//! What one cell is written as.

use std::fmt;

use serde::Serialize;

/// A number, a character or a short word, in four bytes so that a large grid stays small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Cell(i32);

const LARGEST_NUMBER: i32 = 1_000_000_000;
const CHARACTERS: i32 = 1_100_000_000;
const WORDS: i32 = 1_200_000_000;
const LONGEST_WORD: usize = 4;

impl Cell {
    /// What lies under a marker: open, and of no value.
    pub const BLANK: Cell = Cell(i32::MIN);

    pub fn of_number(number: i32) -> Cell {
        Cell(number.clamp(-LARGEST_NUMBER, LARGEST_NUMBER))
    }

    pub fn of_char(character: char) -> Cell {
        match character.to_digit(10) {
            Some(digit) => Cell(digit as i32),
            None => Cell(CHARACTERS + character as i32),
        }
    }

    /// `None` for anything but a whole number up to a billion, a character, or up to four ASCII ones.
    pub fn of_token(token: &str) -> Option<Cell> {
        if let Ok(number) = token.parse::<i32>()
            && number.unsigned_abs() <= LARGEST_NUMBER as u32
        {
            return Some(Cell(number));
        }
        let mut characters = token.chars();
        let first = characters.next()?;
        if characters.next().is_none() {
            return Some(Cell::of_char(first));
        }
        let is_short =
            token.len() <= LONGEST_WORD && token.bytes().all(|byte| byte.is_ascii_graphic());
        is_short.then(|| {
            Cell(
                WORDS
                    + token
                        .bytes()
                        .rev()
                        .fold(0, |word, byte| word << 7 | i32::from(byte)),
            )
        })
    }

    pub fn number(self) -> Option<i32> {
        (-LARGEST_NUMBER..=LARGEST_NUMBER)
            .contains(&self.0)
            .then_some(self.0)
    }

    /// `None` if it takes more than one.
    pub fn character(self) -> Option<char> {
        match self.0 {
            0..=9 => char::from_digit(self.0 as u32, 10),
            CHARACTERS..WORDS => char::from_u32((self.0 - CHARACTERS) as u32),
            _ => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(character) = self.character() {
            return write!(out, "{character}");
        }
        if let Some(number) = self.number() {
            return write!(out, "{number}");
        }
        let mut word = self.0.saturating_sub(WORDS);
        while word > 0 {
            write!(out, "{}", char::from(word as u8 & 127))?;
            word >>= 7;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_written_as_it_was_read() {
        for token in ["0", "7", "-1", "200", "#", "墙", "🔥", "S1", "~~~~", "-"] {
            assert_eq!(Cell::of_token(token).unwrap().to_string(), token);
        }
        assert_eq!(["", "wall!", "2000000000"].map(Cell::of_token), [None; 3]);
    }
}
