use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::checks::Checks;
use super::marking::Marking;
use super::report_flags::Reports;
use super::reports::Run;
use super::settings::Settings;
use super::status::Status;
use super::{console, dry_run};
use crate::explain::counterexamples_for;
use crate::files;
use crate::grade::{Batch, Shard, grade, plan};
use crate::intake::Layout;
use crate::marking::{Adjustments, Gradable, Worth};
use crate::message::Remark;
use crate::outcome::{Finding, SubmissionResult};
use crate::problem::{Discovery, LoadedProblem, Location, contest_in, discover};
use crate::report::Coverage;
use crate::report::audience::Reveal;
use crate::report::baseline::Changes;

#[derive(clap::Args)]
#[command(next_help_heading = "What to grade")]
pub struct Arguments {
    /// The workspace, which holds problems/ and submissions/
    #[arg(
        default_value = ".",
        hide_default_value = true,
        help_heading = "Arguments"
    )]
    pub dir: PathBuf,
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
    /// Grade only this student, and show every case; may be repeated
    #[arg(long, visible_alias = "student", value_name = "NAME")]
    contestant: Vec<String>,
    /// Stop each submission at its first failure; the rest is SKIPPED and earns nothing
    #[arg(long)]
    fail_fast: bool,
    /// Grade share I of N, counted from 1, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    marking: Marking,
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
    let is_lemonlime =
        files::child(&arguments.dir, "problems").is_none() && contest_in(&arguments.dir).is_some();
    let problems = folder(
        &arguments.problems,
        if is_lemonlime { "data" } else { "problems" },
    );
    let submissions = folder(
        &arguments.submissions,
        if is_lemonlime {
            "source"
        } else {
            "submissions"
        },
    );
    ensure!(
        arguments.submissions.is_none() || submissions.exists(),
        "{} does not exist",
        submissions.display()
    );
    let Discovery {
        locations,
        mut warnings,
    } = discover(&problems)?;
    let baseline = arguments.checks.baseline()?;
    let mut inputs = vec![problems.clone(), submissions.clone()];
    inputs.extend(files::child(&arguments.dir, "mazejudge.toml"));
    inputs.extend(arguments.marking.adjustments.clone());
    let adjustments = arguments.marking.read_adjustments(settings)?;
    let pins = adjustments
        .as_ref()
        .map(Adjustments::pins)
        .unwrap_or_default();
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
    judge.keeps_sources = arguments.reports.wants_sources() || arguments.shard.is_some();
    // A shard cannot know which reports `merge` will be asked for.
    judge.explains = arguments.reports.wants_explanations() || arguments.shard.is_some();
    judge.reveals_cases = arguments.reports.reveal == Reveal::Cases;
    let batch = Batch {
        locations: &locations,
        submissions: &submissions,
        layout: arguments.layout,
        pins: &pins,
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
    // The sheet may be left over from another of the workspace's problems.
    let open_row = adjustments
        .as_ref()
        .and_then(Adjustments::row_without_problem);
    if let Some(origin) = open_row.filter(|_| problems.len() < locations.len()) {
        let problems = problems
            .iter()
            .map(|problem| problem.name.clone())
            .collect();
        warnings.push(Remark::AdjustmentNamesNoProblem { origin, problems });
    }
    let everyone: Vec<&str> = plan.everyone.iter().map(String::as_str).collect();
    let adjustments = adjustments
        .map(|adjustments| adjustments.resolve(&everyone, &gradable(&locations, &problems)))
        .transpose()?;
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
    publisher.add_standing_to(&mut report);
    arguments.marking.apply(adjustments.as_ref(), &mut report)?;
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

fn gradable<'a>(locations: &'a [Location], graded: &[LoadedProblem]) -> Vec<Gradable<'a>> {
    let gradable = |location: &'a Location| {
        let loaded = graded.iter().find(|loaded| loaded.name == location.name);
        Gradable {
            name: &location.name,
            graded: loaded.map(|loaded| Worth {
                maximum: loaded.max_score(),
            }),
        }
    };
    locations.iter().map(gradable).collect()
}
