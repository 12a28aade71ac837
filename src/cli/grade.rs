use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::reports::{Checks, Reports, Run};
use super::{Settings, Status};
use crate::files;
use crate::grade::{Batch, Share, grade};
use crate::outcome::Graded;
use crate::problem::discover;
use crate::report::Coverage;
use crate::report::baseline::Changes;

#[derive(clap::Args)]
pub struct Arguments {
    /// The workspace, which holds problems/ and submissions/
    #[arg(default_value = ".", hide_default_value = true)]
    dir: PathBuf,
    /// The problems, if not in DIR/problems
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
    /// The submissions, if not in DIR/submissions; a Moodle, Canvas or Blackboard export works as it is
    #[arg(long, value_name = "DIR|ZIP")]
    submissions: Option<PathBuf>,
    /// Grade only this problem; may be repeated
    #[arg(long, value_name = "NAME")]
    problem: Vec<String>,
    /// Grade only this contestant, and show every case; may be repeated
    #[arg(long, value_name = "NAME")]
    contestant: Vec<String>,
    /// Stop each submission at its first failure; the rest is SKIPPED and earns nothing
    #[arg(long)]
    fail_fast: bool,
    /// Grade share I of N, counted from 1, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let folder = |given: &Option<PathBuf>, name: &str| {
        let usual = files::child(&arguments.dir, name).unwrap_or_else(|| arguments.dir.join(name));
        given.clone().unwrap_or_else(|| usual.strip_prefix(".").unwrap_or(&usual).to_owned())
    };
    let (problems, submissions) =
        (folder(&arguments.problems, "problems"), folder(&arguments.submissions, "submissions"));
    ensure!(arguments.submissions.is_none() || submissions.exists(), "{} does not exist", submissions.display());
    let locations = discover(&problems)?;
    let baseline = arguments.checks.baseline()?;
    let mut inputs = vec![problems.clone(), submissions.clone()];
    inputs.extend(files::child(&arguments.dir, "mazejudge.toml"));
    let coverage = Coverage {
        is_shard: arguments.shard.is_some(),
        omits_contestants: !arguments.contestant.is_empty(),
        omits_problems: !arguments.problem.is_empty(),
    };
    let run = Run { inputs, baseline: arguments.checks.baseline_path(), coverage };
    let publisher = arguments.reports.prepare(&run, settings)?;
    let private = locations
        .iter()
        .map(|location| location.path.clone())
        .chain([problems, submissions.clone()])
        .chain(files::children(&submissions)?);
    let mut judge = settings.judge(&arguments.dir, private)?;
    judge.stops_early = arguments.fail_fast;
    judge.keeps_sources = arguments.reports.html.is_some() || arguments.shard.is_some();
    let batch = Batch {
        locations: &locations,
        submissions: &submissions,
        problems: &arguments.problem,
        contestants: &arguments.contestant,
        share: arguments.shard,
    };
    let report = grade(&judge, &batch)?;
    drop(judge);
    let is_in_shard = |old: &Graded| {
        arguments.shard.is_none()
            || report.results.iter().any(|new| (&new.contestant, &new.problem) == (&old.contestant, &old.problem))
    };
    let was_asked_for =
        |old: &Graded| batch.wants_problem(&old.problem) && batch.wants_contestant(&old.contestant) && is_in_shard(old);
    let changes = baseline.map(|baseline| Changes::between(&baseline, &report, was_asked_for));
    Ok(publisher.publish(arguments.checks.outcome(report, changes, !arguments.contestant.is_empty())))
}
