use std::path::PathBuf;

use anyhow::Result;

use super::checks::Checks;
use super::marking::Marking;
use super::report_flags::Reports;
use super::reports::Run;
use super::settings::Settings;
use super::status::Status;
use crate::grade::merge;
use crate::marking::{Gradable, Worth};
use crate::outcome::Report;
use crate::report::baseline::Changes;
use crate::report::{Coverage, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The --json file of every shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    marking: Marking,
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
    let mut report = merge(parts.collect::<Result<_>>()?)?;
    let changes = arguments
        .checks
        .baseline()?
        .map(|baseline| Changes::between(&baseline, &report, |_| true));
    let run = Run {
        inputs: arguments
            .files
            .iter()
            .chain(&arguments.marking.adjustments)
            .cloned()
            .collect(),
        baseline: arguments.checks.baseline_path(),
        coverage: Coverage {
            omits_contestants: report.omits_contestants,
            ..Coverage::default()
        },
    };
    let publisher = arguments.reports.prepare(&run, settings)?;
    publisher.check_class(&report.contestant_names())?;
    let adjustments = arguments.marking.read_adjustments(settings)?;
    let adjustments = adjustments
        .map(|adjustments| adjustments.resolve(&report.contestant_names(), &gradable(&report)))
        .transpose()?;
    publisher.add_standing_to(&mut report);
    arguments.marking.apply(adjustments.as_ref(), &mut report)?;
    Ok(publisher.publish(arguments.checks.conclude(report, changes, false)))
}

fn gradable(report: &Report) -> Vec<Gradable<'_>> {
    let gradable = |name| {
        let result = report.results.iter().find(|result| result.problem == name);
        Gradable {
            name,
            graded: result.map(|result| Worth {
                maximum: result.maximum(),
            }),
        }
    };
    report.problem_names().into_iter().map(gradable).collect()
}
