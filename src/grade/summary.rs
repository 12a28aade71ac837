//! What reports say of a problem: its limits, public cases and hints.

use anyhow::Result;

use super::case::PreparedCase;
use super::details::SHOWN_BYTES;
use super::prepared::PreparedProblem;
use super::timing::Timing;
use crate::files;
use crate::outcome::{Listing, ProblemSummary, Sample};
use crate::problem::ShownFile;
use crate::text::head;

pub fn summary(prepared: &PreparedProblem, timing: Timing) -> ProblemSummary {
    let public = prepared
        .cases
        .iter()
        .filter(|data| data.case.rules.is_public);
    let revealed = prepared
        .cases
        .iter()
        .filter(|data| prepared.judge.reveals_cases && !data.case.rules.is_public);
    let hints = prepared
        .problem
        .cases
        .iter()
        .filter_map(|case| Some((case.name.clone(), case.hint.clone()?)));
    ProblemSummary {
        name: prepared.problem.name.clone(),
        title: prepared.problem.title.clone(),
        time_limit: timing.known_seconds(prepared.problem.limits.time),
        memory_limit: prepared.problem.limits.memory_mib,
        cases: prepared.cases.len(),
        samples: public.map(|data| sample(prepared, data)).collect(),
        revealed: revealed.map(|data| sample(prepared, data)).collect(),
        hints: hints.collect(),
    }
}

fn sample(prepared: &PreparedProblem, data: &PreparedCase) -> Sample {
    let listing = |file: &ShownFile| Listing {
        name: file.title.to_owned(),
        text: shown(files::read(&file.path)),
    };
    let shown_instead = match &data.case.shown_instead {
        Some(files) => Some(files.iter().map(listing).collect()),
        // An interactor's files hold what the program is meant to find out.
        None if prepared.judging.interactor().is_some() => Some(Vec::new()),
        None => None,
    };
    Sample {
        name: data.case.name.clone(),
        input: shown(data.input()),
        answer: shown(data.answer()),
        shown_instead,
    }
}

fn shown(text: Result<impl AsRef<[u8]>>) -> String {
    text.map(|text| head(text.as_ref(), SHOWN_BYTES))
        .unwrap_or_default()
}
