use std::path::PathBuf;

use anyhow::Result;

use super::reports::{Checks, Reports, Run};
use super::settings::Settings;
use super::status::Status;
use crate::grade::merge;
use crate::report::baseline::Changes;
use crate::report::{Coverage, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The --json file of every shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let parts = arguments
        .files
        .iter()
        .map(|path| Ok((path.display().to_string(), json::read(path)?)));
    let report = merge(parts.collect::<Result<_>>()?)?;
    let changes = arguments
        .checks
        .baseline()?
        .map(|baseline| Changes::between(&baseline, &report, |_| true));
    let run = Run {
        inputs: arguments.files.clone(),
        baseline: arguments.checks.baseline_path(),
        coverage: Coverage {
            omits_contestants: report.omits_contestants,
            ..Coverage::default()
        },
    };
    let publisher = arguments.reports.prepare(&run, settings)?;
    publisher.check_class(&report.contestant_names())?;
    Ok(publisher.publish(arguments.checks.conclude(report, changes, false)))
}
