//! From an ICPC validator's exit code and feedback files to a ruling.

use anyhow::{Context, Result, bail, ensure};

use super::ruling::{Award, Ruling, reason_given};
use crate::message::Message;
use crate::outcome::{Detail, Verdict};
use crate::problem::CaseRules;
use crate::sandbox::Sandbox;
use crate::text::head;

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

/// An `Err` says how the validator failed, to follow its name.
pub fn ruling(code: i32, said: &str, sandbox: &Sandbox, rules: &CaseRules) -> Result<Ruling> {
    ensure!(
        code == ACCEPTED || code == REJECTED,
        "ended with exit code {code}, not 42 or 43: {said}"
    );
    let is_accepted = code == ACCEPTED;
    let award = if !is_accepted && rules.allows_score_on_rejection {
        None
    } else {
        award(sandbox)?
    };
    ensure!(
        is_accepted || award.is_none(),
        "gave a score to a wrong answer"
    );
    let [for_team, for_judges] = ["teammessage.txt", "judgemessage.txt"]
        .map(|name| feedback(sandbox, name).unwrap_or_default());
    let written = format!("{for_team}\n{for_judges}");
    let message = match written.trim() {
        "" if !is_accepted => reason_given(said),
        written => Message::verbatim(written),
    };
    let verdict = if is_accepted {
        Verdict::Ac
    } else {
        Verdict::Wa
    };
    let detail = Detail {
        team_message: Some(for_team),
        ..Detail::default()
    };
    Ok(Ruling {
        award,
        detail: (!message.is_empty()).then(|| detail.into()),
        ..Ruling::new(verdict, message)
    })
}

fn feedback(sandbox: &Sandbox, name: &str) -> Option<String> {
    sandbox
        .take(&format!("feedback/{name}"))
        .map(|bytes| head(bytes.trim_ascii(), 1000))
}

fn number(sandbox: &Sandbox, name: &str) -> Result<Option<f64>> {
    let Some(text) = feedback(sandbox, name) else {
        return Ok(None);
    };
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number
        .map(Some)
        .with_context(|| format!("wrote {text:?} to {name}"))
}

fn award(sandbox: &Sandbox) -> Result<Option<Award>> {
    Ok(
        match (
            number(sandbox, "score.txt")?,
            number(sandbox, "score_multiplier.txt")?,
        ) {
            (None, None) => None,
            (Some(points), None) => Some(Award::Points(points)),
            (None, Some(fraction)) if (0.0..=1.0).contains(&fraction) => {
                Some(Award::Fraction(fraction))
            }
            _ => bail!("must write either score.txt or a score_multiplier.txt from 0 to 1"),
        },
    )
}
