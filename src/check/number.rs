//! Comparing numbers within a tolerance.

use crate::problem::Tolerance;

pub fn is_close(expected: &[u8], output: &[u8], tolerance: &Tolerance) -> bool {
    let Some(((expected, wanted), (output, found))) = parse(expected).zip(parse(output)) else {
        return false;
    };
    if tolerance.exact_integers && is_integer(expected) && is_integer(output) {
        return is_same_integer(expected, output);
    }
    // The bound is included, so allow for the rounding of decimal text to binary.
    let rounding = 2.0 * f64::EPSILON * wanted.abs().max(found.abs());
    found.is_finite()
        && wanted.is_finite()
        && (wanted - found).abs()
            <= tolerance.absolute.max(tolerance.relative * wanted.abs()) + rounding
}

/// Decimal numbers only: `inf` and `nan` are words.
fn parse(token: &[u8]) -> Option<(&str, f64)> {
    let text = str::from_utf8(token).ok().filter(|_| {
        token
            .iter()
            .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
    })?;
    Some((text, text.parse().ok()?))
}

/// Whether a number is written with a sign and digits only.
fn is_integer(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
}

/// By their digits, since a float cannot tell long integers apart.
fn is_same_integer(a: &str, b: &str) -> bool {
    let [digits_a, digits_b] = [a, b].map(|number| number.trim_start_matches(['+', '-', '0']));
    digits_a == digits_b && (digits_a.is_empty() || a.starts_with('-') == b.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_included_and_integers_are_exact() {
        let tolerance = Tolerance {
            absolute: 1e-6,
            relative: 1e-6,
            exact_integers: true,
        };
        for (expected, output, close) in [
            ("0.3", "0.300001", true),
            ("0.3", "0.3000011", false),
            ("5e8", "500000500", true),
            ("5e8", "500000501", false),
            ("80000000", "8.0e7", true),
            ("80000000", "80000001", false),
            ("9007199254740993", "9007199254740992", false),
            ("0", "-0.000", true),
            ("2", "1.9999999", true),
            ("2", "1.99", false),
            ("80000000", "80000001.0", true),
            ("7", "+007", true),
            ("0", "-0", true),
            ("10", "1", false),
            ("-3", "3", false),
            ("1.0", "nan", false),
            ("1.0", "1e999", false),
            ("1.0", "0x1", false),
        ] {
            assert_eq!(
                is_close(expected.as_bytes(), output.as_bytes(), &tolerance),
                close,
                "{expected} {output}"
            );
        }
    }
}
