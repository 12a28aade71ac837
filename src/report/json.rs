//! The results file.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;

use crate::files::write_atomically;
use crate::outcome::{FORMAT, Report};
use crate::picture::Picture;
use crate::text::{self, UTF_8};

pub fn is_ours(start: &[u8]) -> bool {
    start.starts_with(b"{\"format\":")
}

/// Drops what only a shard must store.
pub fn slim(report: &mut Report, keeps_explanations: bool) {
    for problem in &mut report.problems {
        problem.all_cases = Vec::new();
    }
    for result in &mut report.results {
        result.sources = Vec::new();
        for case in &mut result.cases {
            case.detail.take_if(|detail| detail.surplus.is_some());
        }
        let of_cases = result.cases.iter_mut();
        let of_example = result.counterexample.iter_mut();
        of_cases
            .filter_map(|case| case.detail.as_mut()?.picture.as_mut())
            .chain(of_example.filter_map(|example| example.picture.as_mut()))
            .for_each(Picture::reduce_to_text);
        if !keeps_explanations {
            result.counterexample = None;
            result.slowness = None;
            result.location = None;
            result.crash = None;
        }
    }
}

pub fn write(report: &Report, path: &Path) -> Result<()> {
    write_atomically(path, |out| {
        serde_json::to_writer(&mut *out, report)?;
        Ok(out.write_all(b"\n")?)
    })
}

pub fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let source = text::read(path, UTF_8)?.text;
    let not_results = |error: serde_json::Error| {
        let cause = text::in_users_words(&error.to_string());
        anyhow!(
            "{} is not a mazejudge results file: {cause}",
            path.display()
        )
    };
    let Versioned { format } = serde_json::from_str(&source).map_err(not_results)?;
    ensure!(
        format == FORMAT,
        "{} is in format {format}, and this mazejudge reads format {FORMAT}; upgrade it",
        path.display()
    );
    let mut report: Report = serde_json::from_str(&source).map_err(not_results)?;
    report.restore_typed_messages();
    Ok(report)
}
