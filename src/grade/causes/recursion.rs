//! Telling recursion that never ends from recursion that is only too deep.

use super::advice::Cause;
use crate::grade::case::PreparedCase;
use crate::text::tokens;

/// No input within both of these calls for the thousand calls that Python allows.
const TINY_BYTES: usize = 400;
const TINY_NUMBER: f64 = 25.0;

/// `overflowed` are the cases on which the stack ran out.
pub fn cause(overflowed: &[&PreparedCase], is_maze: bool, fails_all: bool) -> Cause {
    let is_endless = overflowed.iter().any(|case| {
        (fails_all && case.case.rules.is_public)
            || case.input().is_ok_and(|input| is_tiny(&input, is_maze))
    });
    if is_endless {
        Cause::EndlessRecursion
    } else {
        Cause::DeepRecursion
    }
}

fn is_tiny(input: &[u8], is_maze: bool) -> bool {
    let is_row = |token: &[u8]| {
        is_maze && token.iter().all(|byte| b"01".contains(byte)) && input.len() > token.len() * 4
    };
    let is_large = |token: &[u8]| {
        let number = String::from_utf8_lossy(token).parse::<f64>();
        number.is_ok_and(|number| number.abs() > TINY_NUMBER)
    };
    input.len() <= TINY_BYTES && tokens(input).all(|token| is_row(token) || !is_large(token))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_input_with_a_large_number_is_not_tiny() {
        assert!(is_tiny(b"3 3\n001\n110\n000\n", true));
        assert!(!is_tiny(b"100000\n", false));
        assert!(!is_tiny(b"100 100\n", true));
    }
}
