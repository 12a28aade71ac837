use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::reports::{CommandResult, Reports, Run};
use super::settings::{Settings, workspace_of};
use super::status::Status;
use crate::author::verify;
use crate::files;
use crate::outcome::{Finding, Severity};
use crate::problem::{Location, discover};
use crate::report::{Coverage, verification};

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
    #[command(flatten)]
    reports: Reports,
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
        baseline: None,
        coverage: Coverage::default(),
    };
    let publisher = arguments.reports.prepare(&run, settings)?;
    let mut judge = settings.judge(
        &workspace,
        locations.iter().map(|location| location.path.clone()),
    )?;
    judge.keeps_sources = arguments.reports.html.is_some();
    let mut report = verify(&judge, &locations);
    report.findings.extend(warnings);
    drop(judge);
    let has_failed =
        report.has(Severity::Fault) || (arguments.strict && report.has(Severity::Warning));
    let status = Status::of(report.has(Severity::Blocked), has_failed);
    let text = verification::render(
        &report,
        arguments.times || locations.len() == 1,
        console::width(),
    );
    report.gather_by_contestant();
    Ok(publisher.publish(CommandResult {
        report,
        changes: None,
        strict: arguments.strict,
        text,
        status,
    }))
}
