//! What reports say of a problem: its limits, public cases and hints.

use anyhow::Result;
use rayon::prelude::*;

use super::case::PreparedCase;
use super::details::SHOWN_BYTES;
use super::prepared::PreparedProblem;
use super::timing::Timing;
use crate::outcome::{Listing, ProblemSummary, Sample};
use crate::problem::ShownFile;
use crate::text::head;
use crate::{files, maze};

/// Of each text of a case on its page in the HTML report.
const CASE_PAGE_BYTES: usize = 32 << 10;
const MAZES_PER_CASE: usize = 4;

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
    let mut all_cases = Vec::new();
    if prepared.judge.keeps_sources {
        let cases = prepared.cases.par_iter();
        all_cases = cases.map(|data| for_staff(prepared, data)).collect();
    }
    ProblemSummary {
        name: prepared.problem.name.clone(),
        title: prepared.problem.title.clone(),
        time_limit: timing.known_seconds(prepared.problem.limits.time),
        memory_limit: prepared.problem.limits.memory_mib,
        cases: prepared.cases.len(),
        samples: public.map(|data| sample(prepared, data)).collect(),
        revealed: revealed.map(|data| sample(prepared, data)).collect(),
        all_cases,
        hints: hints.collect(),
    }
}

fn sample(prepared: &PreparedProblem, data: &PreparedCase) -> Sample {
    let listing = |file: &ShownFile| Listing {
        name: file.title.to_owned(),
        text: shown(files::read(&file.path), SHOWN_BYTES),
    };
    let shown_instead = match &data.case.shown_instead {
        Some(files) => Some(files.iter().map(listing).collect()),
        // An interactor's files hold what the program is meant to find out.
        None if prepared.judging.interactor().is_some() => Some(Vec::new()),
        None => None,
    };
    Sample {
        name: data.case.name.clone(),
        input: shown(data.input(), SHOWN_BYTES),
        answer: shown(data.answer(), SHOWN_BYTES),
        shown_instead,
        ..Sample::default()
    }
}

fn for_staff(prepared: &PreparedProblem, data: &PreparedCase) -> Sample {
    let mut sample = Sample {
        name: data.case.name.clone(),
        input: shown(data.input(), CASE_PAGE_BYTES),
        answer: shown(data.answer(), CASE_PAGE_BYTES),
        ..Sample::default()
    };
    if let (Some(spec), Ok(Some(solved))) = (&prepared.problem.maze_input, data.solved()) {
        sample.mazes = solved.wide_pictures(spec).take(MAZES_PER_CASE).collect();
        sample.close_up = maze::picture(spec, solved);
    }
    sample
}

fn shown(text: Result<impl AsRef<[u8]>>, bytes: usize) -> String {
    text.map(|text| head(text.as_ref(), bytes))
        .unwrap_or_default()
}
