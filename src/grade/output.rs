//! Is a finished output right? Here the problem's `Judging` decides who says so.

use std::borrow::Cow;

use anyhow::{Result, anyhow};

use super::case::PreparedCase;
use super::details::keep_output;
use super::jury::JuryProgram;
use super::leniency::{self, Compared};
use super::prepared::PreparedProblem;
use super::record::CaseRecord;
use crate::check::{CheckerCall, FeedbackFiles, Ruling};
use crate::outcome::Verdict;
use crate::problem::{Convention, Judging};
use crate::program::Source;

/// Most cases have one pass. An ICPC validator may ask for more, each with an input of its making.
#[derive(Default)]
pub struct Pass {
    /// `None` for the case's own.
    pub input: Option<Vec<u8>>,
    /// What the validator left when it last ran.
    pub feedback: FeedbackFiles,
}

impl Pass {
    pub fn input<'a>(&'a self, case: &'a PreparedCase) -> Result<Cow<'a, [u8]>> {
        match &self.input {
            Some(input) => Ok(input.into()),
            None => case.input(),
        }
    }
}

pub fn judge_output(
    prepared: &PreparedProblem,
    case: &PreparedCase,
    output: &[u8],
    source: Option<&Source>,
    pass: &mut Pass,
) -> Result<CaseRecord> {
    let Compared {
        mut ruling,
        reading,
    } = match &prepared.judging {
        Judging::Compare | Judging::WalkMaze => leniency::compare(prepared, case, output, source)?,
        Judging::Checkers(checkers) | Judging::Interactor { checkers, .. } => Compared {
            ruling: ask_checkers(prepared, checkers, case, output, pass)?,
            reading: output.into(),
        },
    };
    keep_output(&mut ruling, case, output);
    let fingerprint = prepared
        .mistakes
        .as_ref()
        .map(|finder| finder.fingerprint(&reading));
    Ok(CaseRecord {
        fingerprint,
        ..CaseRecord::of(ruling)
    })
}

/// The first rejection, or the last checker's acceptance.
fn ask_checkers(
    prepared: &PreparedProblem,
    checkers: &[JuryProgram],
    case: &PreparedCase,
    output: &[u8],
    pass: &mut Pass,
) -> Result<Ruling> {
    let jury = &prepared.problem.jury;
    let stdin = match jury.convention {
        Convention::Icpc => output,
        Convention::Testlib => &[],
    };
    let mut ruling = Ruling::accepted();
    let mut feedback = FeedbackFiles::new();
    for checker in checkers {
        let call = CheckerCall {
            convention: jury.convention,
            dialect: checker.dialect(),
            rules: &case.case.rules,
            input: &pass.input(case)?,
            answer: &case.answer()?,
            output: Some(output),
            feedback: &pass.feedback,
        };
        let finished = checker.run(&call.invocation(prepared.jury_time()), stdin)?;
        ruling = call
            .ruling(&finished.measured, &finished.sandbox)
            .map_err(|failure| anyhow!("{} {failure}", checker.label))?;
        if jury.extra_passes > 0 {
            feedback = finished.sandbox.take_all("feedback");
        }
        if ruling.verdict != Verdict::Ac {
            break;
        }
    }
    pass.feedback = feedback;
    Ok(ruling)
}
