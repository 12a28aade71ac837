//! From a location to a problem, or to the reason why there is none.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::case::Case;
use super::discover::Location;
use super::findings::Findings;
use super::formats::{self, ProblemFolder};
use super::model::{DEFAULT_POINTS, Problem};
use super::unpack::{Unpacked, unpack};
use crate::files;
use crate::message::Remark;
use crate::outcome::{Finding, ProblemSummary, Severity};
use crate::text::{Diagnostic, Encoding};

/// A problem that cannot be read still has its place in a report, and the others are graded.
pub struct LoadedProblem {
    pub name: String,
    path: PathBuf,
    pub problem: Result<Problem, Diagnostic>,
    pub findings: Findings,
}

impl LoadedProblem {
    pub fn load(location: &Location, encoding: &'static Encoding) -> LoadedProblem {
        let mut findings = Findings::new(&location.name);
        let problem = read(location, encoding, &mut findings);
        LoadedProblem {
            name: location.name.clone(),
            path: location.path.clone(),
            problem: problem.map_err(|error| Diagnostic::of(&error)),
            findings,
        }
    }

    pub fn folder(&self) -> &Path {
        self.problem
            .as_ref()
            .map_or(&self.path, |problem| &problem.folder)
    }

    pub fn cases(&self) -> &[Case] {
        self.problem.as_ref().map_or(&[], |problem| &problem.cases)
    }

    pub fn max_score(&self) -> Option<f64> {
        self.problem
            .as_ref()
            .map_or(Some(DEFAULT_POINTS), |problem| problem.max_score)
    }

    /// Why it cannot be read, if it cannot.
    pub fn failure(&self) -> Option<Finding> {
        let cause = self.problem.as_ref().err()?.clone();
        Some(Finding::new(
            Severity::Blocked,
            &self.name,
            Remark::Error { cause },
        ))
    }

    /// All that a report can say of a problem that cannot be read.
    pub fn bare_summary(&self) -> ProblemSummary {
        ProblemSummary {
            name: self.name.clone(),
            title: self.name.clone(),
            ..ProblemSummary::default()
        }
    }
}

fn read(
    location: &Location,
    encoding: &'static Encoding,
    findings: &mut Findings,
) -> Result<Problem> {
    let mut folder = ProblemFolder {
        name: &location.name,
        path: &location.path,
        encoding,
    };
    if !location.path.is_file() {
        return formats::read(&folder, findings);
    }
    let Unpacked {
        holder,
        folder: top,
    } = unpack(&location.path)
        .with_context(|| format!("cannot open {}", location.path.display()))?;
    let is_namesake =
        |inner: &Path| inner.is_dir() && inner.file_name() == location.path.file_stem();
    let inner = match &files::children(&top)?[..] {
        [only] if formats::has_marker(only) || is_namesake(only) => only.clone(),
        _ => top,
    };
    folder.path = &inner;
    Ok(Problem {
        is_package: true,
        unpacked: Some(holder),
        ..formats::read(&folder, findings)?
    })
}
