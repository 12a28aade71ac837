//! Comparing numbers within a tolerance.

use crate::problem::Tolerance;

pub fn is_close(expected: &[u8], output: &[u8], tolerance: &Tolerance) -> bool {
    let Some(((expected, wanted), (output, found))) = parse(expected).zip(parse(output)) else { return false };
    if tolerance.exact_integers && !expected.contains(['.', 'e', 'E']) {
        return exact(expected).is_some_and(|wanted| Some(wanted) == exact(output));
    }
    // The bound is included, so allow for the rounding of decimal text to binary.
    let rounding = 2.0 * f64::EPSILON * wanted.abs().max(found.abs());
    found.is_finite()
        && wanted.is_finite()
        && (wanted - found).abs() <= tolerance.absolute.max(tolerance.relative * wanted.abs()) + rounding
}

/// Decimal numbers only: `inf` and `nan` are words.
fn parse(token: &[u8]) -> Option<(&str, f64)> {
    let text = str::from_utf8(token)
        .ok()
        .filter(|_| token.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)))?;
    Some((text, text.parse().ok()?))
}

/// As (is negative, significant digits, power of ten), which is the same for equal numbers of any length.
fn exact(number: &str) -> Option<(bool, String, i64)> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let unsigned = mantissa.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all = format!("{whole}{fraction}");
    let digits = all.trim_matches('0');
    let power = i64::from(exponent.parse::<i32>().ok()?) + all.len() as i64
        - all.trim_end_matches('0').len() as i64
        - fraction.len() as i64;
    Some(if digits.is_empty() { Default::default() } else { (mantissa.starts_with('-'), digits.to_owned(), power) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_included_and_integers_are_exact() {
        let tolerance = Tolerance { absolute: 1e-6, relative: 1e-6, exact_integers: true };
        for (expected, output, close) in [
            ("0.3", "0.300001", true),
            ("0.3", "0.3000011", false),
            ("5e8", "500000500", true),
            ("5e8", "500000501", false),
            ("80000000", "8.0e7", true),
            ("80000000", "80000001", false),
            ("9007199254740993", "9007199254740992", false),
            ("0", "-0.000", true),
            ("-3", "3", false),
            ("1.0", "nan", false),
            ("1.0", "1e999", false),
            ("1.0", "0x1", false),
        ] {
            assert_eq!(is_close(expected.as_bytes(), output.as_bytes(), &tolerance), close, "{expected} {output}");
        }
    }
}
