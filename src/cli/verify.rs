use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::console;
use super::report_flags::Reports;
use super::reports::{CommandResult, Run};
use super::settings::{Settings, workspace_of};
use super::status::Status;
use crate::author::{SlowdownLimit, Verification, verify};
use crate::files;
use crate::outcome::{Finding, Report, Severity};
use crate::problem::{Location, discover};
use crate::report::baseline::Changes;
use crate::report::{Coverage, json, verification};

#[derive(clap::Args)]
pub struct Arguments {
    /// Workspaces, folders of problems, problems, or zipped packages [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Show each solution's time on each case, as is done anyway for a single problem
    #[arg(long)]
    times: bool,
    /// Exit 1 if a solution fails a case that it passed in this earlier `verify --json`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Also exit 1 if a solution is this many times slower than in the baseline, beyond noise
    #[arg(long, value_name = "X", requires = "baseline", value_parser = factor)]
    max_slowdown: Option<f64>,
    #[command(flatten)]
    reports: Reports,
}

fn factor(text: &str) -> Result<f64, &'static str> {
    let factor = text.trim_end_matches('x').parse::<f64>().ok();
    factor
        .filter(|factor| *factor > 1.0 && factor.is_finite())
        .ok_or("expected a factor above 1, such as 1.5")
}

/// A baseline that has nothing in common with this run could never fail it.
fn read_baseline(path: &Path, locations: &[Location]) -> Result<Report> {
    let baseline = json::read(path)?;
    let is_verified = |name: &str| locations.iter().any(|location| location.name == name);
    ensure!(
        baseline
            .results
            .iter()
            .all(|result| result.as_expected.is_some()),
        "{} is from `grade`; make a baseline with `verify --json`",
        path.display()
    );
    ensure!(
        baseline
            .problems
            .iter()
            .any(|problem| is_verified(&problem.name)),
        "{} has none of these problems",
        path.display()
    );
    Ok(baseline)
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let paths = if arguments.paths.is_empty() {
        vec![PathBuf::from(".")]
    } else {
        arguments.paths.clone()
    };
    let roots = paths.into_iter().map(|path| {
        files::child(&path, "problems").map_or(path, |inner| {
            inner.strip_prefix(".").unwrap_or(&inner).to_owned()
        })
    });
    let roots: Vec<PathBuf> = roots.collect();
    let (mut locations, mut warnings) = (Vec::<Location>::new(), Vec::new());
    for root in &roots {
        let found = discover(root)?;
        locations.extend(found.locations);
        warnings.extend(found.warnings.into_iter().map(Finding::warning_of_run));
    }
    let names: Vec<String> = locations
        .iter()
        .map(|location| location.name.clone())
        .collect();
    for location in locations
        .iter_mut()
        .filter(|location| names.iter().filter(|name| **name == location.name).count() > 1)
    {
        location.name = location.path.display().to_string();
    }
    let workspace = workspace_of(&roots[0]);
    let mut inputs = roots.clone();
    inputs.extend(files::child(&workspace, "mazejudge.toml"));
    let run = Run {
        inputs,
        baseline: arguments.baseline.as_deref(),
        coverage: Coverage::default(),
    };
    let baseline = run
        .baseline
        .map(|path| read_baseline(path, &locations))
        .transpose()?;
    let publisher = arguments.reports.prepare(&run, settings)?;
    let mut judge = settings.judge(
        &workspace,
        locations.iter().map(|location| location.path.clone()),
    )?;
    judge.keeps_sources = arguments.reports.html.is_some();
    let slowdown = baseline.as_ref().zip(arguments.max_slowdown);
    let slowdown = slowdown.map(|(baseline, factor)| SlowdownLimit { baseline, factor });
    let Verification {
        mut report,
        recipes,
    } = verify(&judge, &locations, slowdown);
    let changes = baseline.map(|baseline| Changes::of_solutions(&baseline, &report));
    report.findings.extend(warnings);
    drop(judge);
    let has_failed = report.has(Severity::Fault)
        || changes.as_ref().is_some_and(Changes::is_regression)
        || (arguments.strict && report.has(Severity::Warning));
    let status = Status::of(report.has(Severity::Blocked), has_failed);
    let text = verification::render(
        &report,
        &recipes,
        arguments.times || locations.len() == 1,
        console::width(),
    );
    report.gather_by_contestant();
    Ok(publisher.publish(CommandResult {
        report,
        changes,
        strict: arguments.strict,
        text,
        status,
    }))
}
