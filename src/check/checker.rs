//! The two conventions for checkers and interactors: how they are called, and what they meant.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Award, Ruling};
use crate::outcome::{Detail, Verdict};
use crate::problem::Convention;
use crate::program::{Invocation, Measured, describe_exit};
use crate::sandbox::{Cell, Exit, Stop};
use crate::text::head;

/// Where an ICPC validator leaves the input for another run of the program.
pub const NEXT_PASS: &str = "feedback/nextpass.in";

/// What a checker or interactor is shown.
#[derive(Clone, Copy)]
pub struct Exhibits<'a> {
    pub input: &'a [u8],
    pub answer: &'a [u8],
    pub arguments: &'a [String],
    /// The feedback files of the pass before.
    pub feedback: &'a [(String, Vec<u8>)],
}

/// With testlib the output is a file, which an interactor writes; with ICPC it is standard input.
pub fn invocation<'a>(
    convention: Convention,
    exhibits: Exhibits<'a>,
    output: &'a [u8],
    cpu: Duration,
) -> Invocation<'a> {
    let (arguments, third) = match convention {
        Convention::Testlib => (["input", "output", "answer"], ("output", output)),
        Convention::Icpc => (["input", "answer", "feedback/"], ("feedback/", &[][..])),
    };
    let feedback = exhibits.feedback.iter().map(|(name, content)| (name.as_str(), content.as_slice()));
    Invocation {
        arguments: arguments.map(String::from).into_iter().chain(exhibits.arguments.iter().cloned()).collect(),
        files: [("input", exhibits.input), ("answer", exhibits.answer), third].into_iter().chain(feedback).collect(),
        ..Invocation::jury(cpu)
    }
}

/// An `Err` says how the checker failed, to follow its name.
pub fn ruling(convention: Convention, measured: &Measured, cell: &Cell) -> Result<Ruling> {
    let said = head(measured.usage.stderr.trim().as_bytes(), 400);
    let code = match (measured.usage.stop, measured.usage.exit, &measured.uncaught) {
        (Some(Stop::Cpu | Stop::Idle), ..) => bail!("did not finish in time"),
        (Some(_), ..) => bail!("went past its limit on memory, output or processes"),
        // An exception ends a program with 1, which testlib also uses for a wrong answer.
        (None, Exit::Code(1), Some(exception)) => bail!("crashed: {}", head(exception.as_bytes(), 400)),
        (None, Exit::Code(code), _) => code,
        (None, signal, _) => bail!("was {}: {said}", describe_exit(signal)),
    };
    match convention {
        Convention::Testlib => testlib(code, &said),
        Convention::Icpc => icpc(code, &said, cell),
    }
}

fn testlib(code: i32, said: &str) -> Result<Ruling> {
    let partial = |fraction: Option<f64>| {
        let fraction = fraction
            .filter(|fraction| (0.0..=1.0).contains(fraction))
            .with_context(|| format!("must award a fraction from 0 to 1, but said: {said}"))?;
        Ok(Ruling {
            award: Some(Award::Fraction(fraction)),
            ..Ruling::new(if fraction == 1.0 { Verdict::Ac } else { Verdict::Wa }, said)
        })
    };
    // `_pc(n)` exits with n itself, so only the text tells it from other verdicts.
    if let Some((percent, _)) = said.strip_prefix("partially correct (").and_then(|rest| rest.split_once(')')) {
        return partial(percent.parse::<f64>().ok().map(|percent| percent / 100.0));
    }
    match code {
        0 => Ok(Ruling::accepted()),
        1 | 2 | 4 | 8 => Ok(Ruling::new(
            Verdict::Wa,
            Some(said.trim_start_matches("wrong answer "))
                .filter(|said| !said.is_empty())
                .unwrap_or("rejected, with no reason given"),
        )),
        7 => {
            partial(said.trim_start_matches("points").split_whitespace().next().and_then(|points| points.parse().ok()))
        }
        3 => bail!("reported a fault of the problem: {said}"),
        _ => bail!("ended with the unknown exit code {code}: {said}"),
    }
}

fn icpc(code: i32, said: &str, cell: &Cell) -> Result<Ruling> {
    ensure!(code == 42 || code == 43, "ended with exit code {code}, not 42 or 43: {said}");
    let read = |name: &str| cell.take(&format!("feedback/{name}")).map(|bytes| head(bytes.trim_ascii(), 1000));
    let number = |name| {
        read(name)
            .map(|text| {
                text.parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .with_context(|| format!("wrote {text:?} to {name}"))
            })
            .transpose()
    };
    let award = match (number("score.txt")?, number("score_multiplier.txt")?) {
        (None, None) => None,
        _ if code == 43 => bail!("gave a score to a wrong answer"),
        (Some(points), None) => Some(Award::Points(points)),
        (None, Some(fraction)) if (0.0..=1.0).contains(&fraction) => Some(Award::Fraction(fraction)),
        _ => bail!("must write either score.txt or a score_multiplier.txt from 0 to 1"),
    };
    let messages: Vec<String> =
        ["teammessage.txt", "judgemessage.txt"].into_iter().filter_map(read).filter(|text| !text.is_empty()).collect();
    let message = match (code, messages.is_empty()) {
        (43, true) if said.is_empty() => "rejected, with no reason given".to_owned(),
        (43, true) => said.to_owned(),
        _ => messages.join("\n"),
    };
    let detail = Detail { team_message: Some(read("teammessage.txt").unwrap_or_default()), ..Detail::default() };
    Ok(Ruling {
        award,
        detail: (!message.is_empty()).then(|| detail.into()),
        ..Ruling::new(if code == 42 { Verdict::Ac } else { Verdict::Wa }, message)
    })
}
