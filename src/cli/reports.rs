//! The report flags of `grade`, `verify` and `merge`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::console::{self, complain};
use super::{Settings, Status};
use crate::outcome::Report;
use crate::report::baseline::Changes;
use crate::report::gradebook::Gradebook;
use crate::report::{Coverage, csv, feedback, github, gradescope, html, json, junit};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// Every result, for scripts, --baseline and merge
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// A gradebook for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Make --csv a filled-in copy of this Moodle worksheet or Canvas gradebook
    #[arg(long, value_name = "FILE", requires = "csv")]
    gradebook: Option<PathBuf>,
    /// The column of --gradebook to fill, if that is not clear
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    grade_column: Option<String>,
    /// JUnit XML with one test a case
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// A report to open in a browser; it shows secret cases
    #[arg(long, value_name = "DIR")]
    pub html: Option<PathBuf>,
    /// One file a student, with nothing of secret cases but verdicts
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Gradescope's results.json, as secret as --feedback
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

/// What a command has to show.
pub struct Outcome {
    pub report: Report,
    pub changes: Option<Changes>,
    /// Whether warnings are failures.
    pub strict: bool,
    /// For the terminal.
    pub text: String,
    pub status: Status,
}

/// What the reports must know of a run before it starts.
pub struct Run<'a> {
    /// The files and folders that it reads.
    pub inputs: Vec<PathBuf>,
    pub baseline: Option<&'a Path>,
    pub coverage: Coverage,
}

/// Reports that were checked before the work, and can be written after it.
pub struct Publisher<'a> {
    reports: &'a Reports,
    gradebook: Option<Gradebook>,
}

impl Publisher<'_> {
    pub fn publish(self, outcome: Outcome) -> Status {
        self.reports.publish(outcome, self.gradebook)
    }
}

impl Reports {
    pub fn prepare(&self, _run: &Run, settings: &Settings) -> Result<Publisher<'_>> {
        Ok(Publisher { reports: self, gradebook: self.gradebook(settings)? })
    }

    /// Read before the work, so that a wrong file costs no time.
    pub fn gradebook(&self, settings: &Settings) -> Result<Option<Gradebook>> {
        self.gradebook
            .as_ref()
            .map(|path| Gradebook::read(path, self.grade_column.as_deref(), settings.encoding))
            .transpose()
    }

    /// One report that cannot be written does not cost the others.
    pub fn publish(
        &self,
        Outcome { mut report, changes, strict, text, status }: Outcome,
        gradebook: Option<Gradebook>,
    ) -> Status {
        let mut remarks = Vec::new();
        let mut written = vec![
            self.html.as_ref().map(|folder| html::write(&report, folder)),
            self.feedback.as_ref().map(|folder| feedback::write(&report, folder)),
            self.gradescope.as_ref().map(|path| gradescope::write(&report, path)),
            self.junit.as_ref().map(|path| junit::write(&report, strict, path)),
            self.csv.as_ref().map(|path| match &gradebook {
                Some(gradebook) => gradebook.fill(&report, path).map(|unmatched| remarks = unmatched),
                None => csv::write(&report, path),
            }),
        ];
        // A shard keeps the sources, for the HTML report of the merged run.
        if report.shard.is_none() {
            report.results.iter_mut().for_each(|result| result.sources = Vec::new());
        }
        written.push(self.json.as_ref().map(|path| json::write(&report, path)));
        written.push(Some(console::say(&(text + &changes.as_ref().map(Changes::to_string).unwrap_or_default()))));
        written.push(
            std::env::var("GITHUB_ACTIONS")
                .is_ok_and(|value| value == "true")
                .then(|| tell_github(&report, changes.as_ref())),
        );
        remarks.iter().for_each(|remark| complain("gradebook", remark));
        let failures =
            written.into_iter().flatten().filter_map(Result::err).inspect(|error| complain("error", error)).count();
        if failures > 0 { Status::Incomplete } else { status }
    }
}

fn tell_github(report: &Report, changes: Option<&Changes>) -> Result<()> {
    console::verbatim(github::annotations(report, changes).as_bytes())?;
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") {
        std::fs::File::options().append(true).create(true).open(path)?.write_all(github::summary(report).as_bytes())?;
    }
    Ok(())
}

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

    pub fn outcome(&self, report: Report, changes: Option<Changes>, in_full: bool) -> Outcome {
        let has_failures = report.results.is_empty() && report.shard.is_none()
            || report.results.iter().any(|result| result.verdict != crate::outcome::Verdict::Ac);
        let status = match () {
            _ if report.is_incomplete() => Status::Incomplete,
            _ if changes.as_ref().is_some_and(Changes::is_regression) || (self.must_pass && has_failures) => {
                Status::CheckFailed
            }
            _ => Status::Done,
        };
        Outcome {
            text: crate::report::terminal::render(&report, in_full, console::width()),
            report,
            changes,
            strict: false,
            status,
        }
    }
}
