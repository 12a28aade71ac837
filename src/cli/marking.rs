//! The flags of `grade` and `merge` that change or order the scores.

use std::path::PathBuf;

use anyhow::Result;

use super::settings::Settings;
use crate::marking::{Adjustments, find_copies, penalise_lateness, rank};
use crate::message::Remark;
use crate::outcome::{Finding, Report};

#[derive(clap::Args)]
#[command(next_help_heading = "Scores")]
pub struct Marking {
    /// A CSV with the column student and any of problem, score, add, file, comment and late
    #[arg(long, value_name = "FILE")]
    pub adjustments: Option<PathBuf>,
    /// Take this share off what late students earned
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    late_penalty: Option<f64>,
    /// Order every report by total, with shared places
    #[arg(long)]
    rank: bool,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("expected a number from 0 to 100")
}

impl Marking {
    pub fn read_adjustments(&self, settings: &Settings) -> Result<Option<Adjustments>> {
        let path = self.adjustments.as_ref();
        path.map(|path| Adjustments::read(path, settings.encoding))
            .transpose()
    }

    pub fn apply(&self, adjustments: Option<&Adjustments>, report: &mut Report) -> Result<()> {
        if let Some(adjustments) = adjustments {
            adjustments.apply(report)?;
        }
        let is_whole = report.shard.is_none();
        if let Some(percent) = self.late_penalty {
            penalise_lateness(report, percent);
            if is_whole && !report.results.iter().any(|result| result.late) {
                report
                    .findings
                    .push(Finding::warning_of_run(Remark::NobodyIsLate));
            }
        }
        if is_whole {
            report.copies = find_copies(report);
            if self.rank {
                rank(report);
            }
        }
        Ok(())
    }
}
