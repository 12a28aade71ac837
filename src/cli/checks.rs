//! The flags of `grade` and `merge` that decide the exit code.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::console;
use super::reports::CommandResult;
use super::status::Status;
use crate::outcome::{Report, Verdict};
use crate::report::baseline::Changes;
use crate::report::{json, terminal};

/// The checks that can make `grade` and `merge` fail.
#[derive(clap::Args)]
#[command(next_help_heading = "Checks")]
pub struct Checks {
    /// Exit 1 if a case that passed in this earlier --json fails or is gone
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Exit 1 unless every case is accepted
    #[arg(long)]
    must_pass: bool,
}

impl Checks {
    pub fn baseline_path(&self) -> Option<&Path> {
        self.baseline.as_deref()
    }

    pub fn baseline(&self) -> Result<Option<Report>> {
        self.baseline.as_deref().map(json::read).transpose()
    }

    pub fn conclude(
        &self,
        report: Report,
        changes: Option<Changes>,
        in_full: bool,
    ) -> CommandResult {
        let has_failures = report.results.is_empty() && report.shard.is_none()
            || report
                .results
                .iter()
                .any(|result| result.verdict != Verdict::Ac);
        let has_regressed = changes.as_ref().is_some_and(Changes::is_regression);
        let status = Status::of(
            report.is_incomplete(),
            has_regressed || (self.must_pass && has_failures),
        );
        CommandResult {
            text: terminal::render(&report, in_full, console::width()),
            report,
            changes,
            strict: false,
            status,
        }
    }
}
