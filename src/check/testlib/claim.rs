//! What a testlib-style program said, told apart from its logging and from what it quoted.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

pub const POINTS_CODE: i32 = 7;
pub const REJECTING_CODES: [i32; 4] = [1, 2, 4, 8];
/// What testlib adds to the exit code of `_pc(n)` when built with `-DTESTSYS`.
const TESTSYS_OFFSET: i32 = 50;
/// Where the sandbox leaves out the middle of a long standard error.
const GAP: &str = "\n…\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    /// The exit code says it all.
    Plain,
    Points(f64),
    /// `_pc(n)` exits with n itself, so only the text tells it from other verdicts.
    Partial(f64),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub claim: Claim,
    /// The verdict's line and all that follows it.
    pub text: String,
}

/// What the contestant wrote, any of which the program may have quoted.
#[derive(Clone, Copy)]
pub enum Quotable<'a> {
    Output(&'a [u8]),
    /// It went straight to an interactor.
    Unseen,
}

impl Quotable<'_> {
    /// Whatever the spacing and letter case, which a program may change as it quotes.
    pub fn is_known_to_hold(self, words: &str) -> bool {
        let Quotable::Output(output) = self else {
            return false;
        };
        let squashed = |text: &[u8]| -> Vec<u8> {
            text.iter()
                .filter(|byte| !byte.is_ascii_whitespace())
                .map(u8::to_ascii_lowercase)
                .collect()
        };
        memchr::memmem::find(&squashed(output), &squashed(words.as_bytes())).is_some()
    }

    /// Whether quoting it could fill the end of standard error, which is all that is kept after logging.
    fn is_long(self) -> bool {
        matches!(self, Quotable::Output(output) if output.len() > 1024)
    }

    fn may_hold(self, words: &str) -> bool {
        matches!(self, Quotable::Unseen) || self.is_known_to_hold(words)
    }
}

/// From the file that testlib writes under `-appes`, in which a message cannot pass for a verdict.
pub fn from_report(report: &str) -> Option<Statement> {
    static RESULT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?s)^<\?xml[^>]*>\s*<result outcome = "([\w-]+)"(?: (\w+) = "([^"]*)")?>(.*)</result>"#,
        )
    });
    let parts = RESULT.captures(report)?;
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    let message = entities
        .iter()
        .fold(parts[4].to_owned(), |text, (entity, sign)| {
            text.replace(entity, sign)
        });
    let (claim, opening) = match parts.get(2).map(|attribute| attribute.as_str()) {
        Some("pctype") => (
            Claim::Partial(parts[3].parse().ok()?),
            format!("partially correct ({}) ", &parts[3]),
        ),
        Some("points") => (Claim::Points(parts[3].parse().ok()?), "points ".to_owned()),
        _ if &parts[1] == "presentation-error" => (Claim::Plain, "wrong output format ".to_owned()),
        _ => (Claim::Plain, String::new()),
    };
    Some(Statement {
        claim,
        text: opening + &message,
    })
}

/// A line of standard error that begins like a verdict.
struct VerdictLine<'a> {
    claim: Claim,
    /// Such as `ok` or `points 5`.
    opening: &'a str,
    /// From its start to the end of standard error.
    rest: &'a str,
}

impl VerdictLine<'_> {
    fn agrees_with(&self, code: i32) -> bool {
        match self.claim {
            Claim::Points(_) => code == POINTS_CODE,
            Claim::Partial(n) => {
                [code, code - TESTSYS_OFFSET].map(f64::from).contains(&n) || code == POINTS_CODE
            }
            Claim::Plain if self.opening == "ok" => code == 0,
            Claim::Plain if self.opening == "FAIL" => code == 3,
            Claim::Plain => REJECTING_CODES.contains(&code),
        }
    }

    fn statement(&self) -> Statement {
        Statement {
            claim: self.claim,
            text: self.rest.to_owned(),
        }
    }
}

fn verdict_lines(stderr: &str) -> Vec<VerdictLine<'_>> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?mx)^[\ \t]*(?: points[\ \t]*(?<points>[-+.\d]\S*) | partially\ correct\ \((?<partial>[^)\n]*)\)
                     | (?:ok|FAIL|wrong\ answer|wrong\ output\ format|unexpected\ eof)\b )",
        )
    });
    let line = |parts: regex::Captures| {
        let claim = match (parts.name("points"), parts.name("partial")) {
            (Some(points), _) => Claim::Points(points.as_str().parse().ok()?),
            (_, Some(n)) => Claim::Partial(n.as_str().parse().ok()?),
            _ => Claim::Plain,
        };
        let place = parts.get(0)?.range();
        Some(VerdictLine {
            claim,
            opening: stderr[place.clone()].trim(),
            rest: stderr[place.start..].trim(),
        })
    };
    OPENING.captures_iter(stderr).filter_map(line).collect()
}

/// Every reading of standard error that could be the program's own. The least generous must count.
///
/// The verdict is the last line that agrees with the exit code. If the contestant could have written
/// that line, the real verdict may be any earlier one, or a bare rejection.
pub fn from_stderr(stderr: &str, code: i32, quotable: Quotable) -> Vec<Statement> {
    let mut lines = verdict_lines(stderr);
    lines.retain(|line| line.agrees_with(code));
    let bare = Statement {
        claim: Claim::Plain,
        text: ending(stderr),
    };
    let Some(last) = lines.last() else {
        return vec![bare];
    };
    if code == POINTS_CODE
        && stderr.contains(GAP)
        && quotable.is_long()
        && quotable.is_known_to_hold(last.opening)
    {
        // The real verdict may have been in the part that was left out.
        return vec![Statement {
            claim: Claim::Points(0.0),
            ..bare
        }];
    }
    let code_stands_alone = code == 3 || REJECTING_CODES.contains(&code);
    if (lines.len() == 1 && !code_stands_alone) || !quotable.may_hold(last.opening) {
        return vec![last.statement()];
    }
    let mut readings: Vec<Statement> = lines.iter().map(VerdictLine::statement).collect();
    if code_stands_alone {
        readings.push(bare);
    }
    readings
}

/// Whether a program that exited as if to accept ends with a partial score of its own.
pub fn contradicts_acceptance(stderr: &str, quotable: Quotable) -> bool {
    let is_partial_ending = |line: &VerdictLine| {
        matches!(line.claim, Claim::Partial(_)) && !line.rest.contains('\n') && !line.agrees_with(0)
    };
    verdict_lines(stderr)
        .last()
        .is_some_and(|line| is_partial_ending(line) && !quotable.may_hold(line.opening))
}

/// All of a short text, and the last line of a long one.
fn ending(stderr: &str) -> String {
    let text = stderr.trim();
    if text.len() <= 400 {
        text
    } else {
        text.lines().next_back().unwrap_or(text)
    }
    .to_owned()
}
