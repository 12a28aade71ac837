use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::reports::{Checks, Reports, Run};
use super::settings::Settings;
use super::status::Status;
use super::{console, dry_run};
use crate::explain::counterexamples_for;
use crate::files;
use crate::grade::{Batch, Shard, grade, plan};
use crate::intake::Layout;
use crate::outcome::{Finding, SubmissionResult};
use crate::problem::{Discovery, discover};
use crate::report::Coverage;
use crate::report::audience::Reveal;
use crate::report::baseline::Changes;

#[derive(clap::Args)]
pub struct Arguments {
    /// The workspace, which holds problems/ and submissions/
    #[arg(default_value = ".", hide_default_value = true)]
    dir: PathBuf,
    /// The problems, if not in DIR/problems
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
    /// The submissions, if not in DIR/submissions; a course platform's download works as it is
    #[arg(long, value_name = "DIR|ARCHIVE")]
    submissions: Option<PathBuf>,
    /// How the submissions are named [default: detected]
    #[arg(long, value_name = "NAME")]
    layout: Option<Layout>,
    /// Show which files would be graded for whom, and why; run nothing and write nothing
    #[arg(long)]
    dry_run: bool,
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
    shard: Option<Shard>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let folder = |given: &Option<PathBuf>, name: &str| {
        let usual = files::child(&arguments.dir, name).unwrap_or_else(|| arguments.dir.join(name));
        given
            .clone()
            .unwrap_or_else(|| usual.strip_prefix(".").unwrap_or(&usual).to_owned())
    };
    let problems = folder(&arguments.problems, "problems");
    let submissions = folder(&arguments.submissions, "submissions");
    ensure!(
        arguments.submissions.is_none() || submissions.exists(),
        "{} does not exist",
        submissions.display()
    );
    let Discovery {
        locations,
        warnings,
    } = discover(&problems)?;
    let baseline = arguments.checks.baseline()?;
    let mut inputs = vec![problems.clone(), submissions.clone()];
    inputs.extend(files::child(&arguments.dir, "mazejudge.toml"));
    let coverage = Coverage {
        is_shard: arguments.shard.is_some(),
        omits_contestants: !arguments.contestant.is_empty(),
        omits_problems: !arguments.problem.is_empty(),
    };
    let run = Run {
        inputs,
        baseline: arguments.checks.baseline_path(),
        coverage,
    };
    let publisher = arguments.reports.prepare(&run, settings)?;
    let private = locations
        .iter()
        .map(|location| location.path.clone())
        .chain([problems, submissions.clone()])
        .chain(files::children(&submissions)?);
    let mut judge = settings.judge(&arguments.dir, private)?;
    judge.stops_early = arguments.fail_fast;
    judge.keeps_sources = arguments.reports.html.is_some() || arguments.shard.is_some();
    // A shard cannot know which reports `merge` will be asked for.
    judge.explains = arguments.reports.wants_explanations() || arguments.shard.is_some();
    judge.reveals_cases = arguments.reports.reveal == Reveal::Cases;
    let batch = Batch {
        locations: &locations,
        submissions: &submissions,
        layout: arguments.layout,
        pins: &[],
        problems: &arguments.problem,
        contestants: &arguments.contestant,
    };
    let (problems, plan) = plan(&judge, &batch)?;
    publisher.check_class(
        &plan
            .students
            .iter()
            .map(|planned| planned.student.name.as_str())
            .collect::<Vec<_>>(),
    )?;
    if arguments.dry_run {
        console::say(&dry_run::render(&plan, &problems, &warnings))?;
        return Ok(Status::Done);
    }
    let mut report = grade(
        &judge,
        &problems,
        plan,
        arguments.shard,
        counterexamples_for,
    )?;
    report
        .findings
        .extend(warnings.into_iter().map(Finding::warning_of_run));
    drop(judge);
    let is_in_shard = |old: &SubmissionResult| {
        arguments.shard.is_none()
            || report
                .results
                .iter()
                .any(|new| (&new.contestant, &new.problem) == (&old.contestant, &old.problem))
    };
    let was_asked_for = |old: &SubmissionResult| {
        batch.wants_problem(&old.problem)
            && batch.wants_contestant(&old.contestant)
            && is_in_shard(old)
    };
    let changes = baseline.map(|baseline| Changes::between(&baseline, &report, was_asked_for));
    Ok(publisher.publish(arguments.checks.conclude(
        report,
        changes,
        !arguments.contestant.is_empty(),
    )))
}
