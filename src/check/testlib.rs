//! From a testlib-style program's exit code and words to a ruling.

mod claim;
mod dialect;

use anyhow::{Result, bail, ensure};

pub use claim::Quotable;
pub use dialect::Dialect;

use super::ruling::{Award, Ruling, reason_given};
use crate::message::Message;
use crate::outcome::Verdict;
use crate::problem::Scale;
use crate::text::head;
use claim::{Claim, POINTS_CODE, REJECTING_CODES, Statement};

/// testlib prints points to ten decimals, and authors compute them in floating point.
const ROUNDING: f64 = 1e-9;

/// All that a program left behind.
pub struct CheckerOutput<'a> {
    pub code: i32,
    pub stderr: &'a str,
    pub report: Option<&'a str>,
}

/// An `Err` says how the program failed, to follow its name.
pub fn ruling(output: &CheckerOutput, quotable: Quotable, scale: Scale) -> Result<Ruling> {
    let CheckerOutput {
        code,
        stderr,
        report,
    } = *output;
    if let Some(statement) = report.and_then(claim::from_report) {
        return meaning(&statement, code, scale);
    }
    ensure!(
        code != 0 || !claim::contradicts_acceptance(stderr, quotable),
        "gave a partial score, but ended with exit code 0"
    );
    let readings = claim::from_stderr(stderr, code, quotable);
    let rulings = readings
        .iter()
        .map(|statement| meaning(statement, code, scale));
    // A number that is off the scale must not let a contestant turn a score into a judge error.
    let share = |ruling: &Result<Ruling>| match ruling {
        Ok(ruling) => earned_share(ruling),
        Err(_) if code == 3 => f64::NEG_INFINITY,
        Err(_) => f64::INFINITY,
    };
    rulings
        .min_by(|a, b| share(a).total_cmp(&share(b)))
        .expect("there is always a reading")
}

fn earned_share(ruling: &Ruling) -> f64 {
    match ruling.award {
        Some(Award::Fraction(fraction)) => fraction,
        _ if ruling.verdict == Verdict::Ac => 1.0,
        _ => 0.0,
    }
}

fn meaning(statement: &Statement, code: i32, scale: Scale) -> Result<Ruling> {
    let said = head(statement.text.trim().as_bytes(), 400);
    match statement.claim {
        Claim::Points(points) => scored(points, scale.points, said),
        Claim::Partial(n) => scored(n, scale.partial, said),
        Claim::Plain if code == 0 => Ok(Ruling::accepted()),
        Claim::Plain if REJECTING_CODES.contains(&code) => {
            let reason = said.trim_start_matches("wrong answer ");
            Ok(Ruling::new(Verdict::Wa, reason_given(reason)))
        }
        Claim::Plain if code == 3 => bail!("reported a fault of the problem: {said}"),
        Claim::Plain if code == POINTS_CODE => {
            bail!("ended with exit code 7, but gave no points: {said}")
        }
        Claim::Plain => bail!("ended with the unknown exit code {code}: {said}"),
    }
}

fn scored(given: f64, full: f64, said: String) -> Result<Ruling> {
    // On a case that is worth nothing, such as a sample, any points at all are a pass.
    let fraction = if full == 0.0 && given >= 0.0 {
        f64::from(given > 0.0)
    } else {
        given / full
    };
    ensure!(
        (0.0..=1.0 + ROUNDING).contains(&fraction),
        "must award from 0 to {full}, but said: {said}"
    );
    let (verdict, fraction) = if fraction >= 1.0 - ROUNDING {
        (Verdict::Ac, 1.0)
    } else {
        (Verdict::Wa, fraction)
    };
    Ok(Ruling {
        award: Some(Award::Fraction(fraction)),
        ..Ruling::new(verdict, Message::verbatim(said))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of the case that is earned, or `None` for a judge error.
    fn share(code: i32, stderr: &str, quotable: Quotable) -> Option<f64> {
        ruling(
            &CheckerOutput {
                code,
                stderr,
                report: None,
            },
            quotable,
            Scale::default(),
        )
        .ok()
        .as_ref()
        .map(earned_share)
    }

    #[test]
    fn the_verdict_is_the_last_line_that_agrees_with_the_exit_code() {
        for (code, stderr, expected) in [
            (0, "", Some(1.0)),
            (0, "read 1 number\npartially correct (0) nothing", Some(0.0)),
            (0, "partially correct (0) so far\nok", Some(1.0)),
            (0, "partially correct (50)", None),
            (1, "partially correct (100)", Some(0.0)),
            (1, "partially correct (1)", Some(0.01)),
            (25, "log\npartially correct (25) in two\nlines", Some(0.25)),
            (75, "partially correct (25)", Some(0.25)),
            (7, "partially correct (25)", Some(0.25)),
            (7, "points 0.1 so far\npoints 0.5", Some(0.5)),
            (7, "points 1.5", None),
            (7, "no number", None),
            (3, "points 1\nFAIL", None),
        ] {
            assert_eq!(
                share(code, stderr, Quotable::Output(b"42")),
                expected,
                "{code} {stderr:?}"
            );
        }
    }

    #[test]
    fn quoted_text_never_raises_a_score() {
        for (code, template, output, expected) in [
            (1, "{} is not 3", "partially correct (1)", Some(0.0)),
            (
                1,
                "wrong answer got {}",
                "x\npartially correct (1)",
                Some(0.0),
            ),
            (0, "partially correct (0) got {}", "x\nok", Some(0.0)),
            (0, "ok got {}", "x\npartially correct (50)", Some(1.0)),
            (7, "points 0.25 got {}", "x\npoints 1", Some(0.25)),
            (7, "points 0.25 got {}", "x\npoints 99", Some(0.25)),
            (
                7,
                "points 0.25 got {}",
                "x\npartially correct (100)",
                Some(0.25),
            ),
            (7, "{}\npoints 0.25", "points 1", Some(0.25)),
            (3, "FAIL got {}", "x\npartially correct (3)", None),
        ] {
            let stderr = template.replace("{}", output);
            for quotable in [Quotable::Output(output.as_bytes()), Quotable::Unseen] {
                assert_eq!(
                    share(code, &stderr, quotable),
                    expected,
                    "{code} {stderr:?}"
                );
            }
        }
    }

    #[test]
    fn a_quotation_that_pushed_the_verdict_out_earns_nothing() {
        let output = "x".repeat(4096) + "\npoints 1";
        assert_eq!(
            share(
                7,
                &format!("log\n…\n{output}"),
                Quotable::Output(output.as_bytes())
            ),
            Some(0.0)
        );
    }

    #[test]
    fn a_report_overrules_standard_error() {
        let report =
            r#"<?xml version="1.0"?><result outcome = "points" points = "5">5 a &lt; b</result>"#;
        let output = CheckerOutput {
            code: 7,
            stderr: "points 20",
            report: Some(report),
        };
        let ruling = ruling(
            &output,
            Quotable::Unseen,
            Scale {
                points: 20.0,
                partial: 200.0,
            },
        )
        .unwrap();
        assert_eq!(
            (ruling.award, ruling.message.to_string().as_str()),
            (Some(Award::Fraction(0.25)), "points 5 a < b")
        );
    }
}
