//! A whole class on a set of problems.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::shard::{self, Share};
use super::{Arena, Judge};
use crate::outcome::{Finding, Graded, Report, Severity};
use crate::problem::{Location, Problem};
use crate::submission::{self, Class, Contestant, ProblemNames, Submission, Work};
use crate::text::{nearest, some_of};

pub struct Batch<'a> {
    pub locations: &'a [Location],
    pub submissions: &'a Path,
    /// Only these, unless there are none.
    pub problems: &'a [String],
    pub contestants: &'a [String],
    pub share: Option<Share>,
}

struct Job<'a> {
    /// Its place in the results.
    place: usize,
    contestant: &'a Contestant,
    problem: usize,
    submission: Submission,
}

impl Batch<'_> {
    pub fn wants_problem(&self, name: &str) -> bool {
        let long_name =
            self.locations.iter().find(|location| location.name == name).map(|location| location.long_name.as_str());
        self.problems.is_empty()
            || self
                .problems
                .iter()
                .any(|wanted| is_called(name, wanted) || long_name.is_some_and(|long| is_called(long, wanted)))
    }

    pub fn wants_contestant(&self, name: &str) -> bool {
        self.contestants.is_empty() || self.contestants.iter().any(|wanted| is_called(name, wanted))
    }
}

/// `Student One (101)` also answers to `student one` and to `101`.
fn is_called(name: &str, wanted: &str) -> bool {
    let (plain, id) = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).unwrap_or((name, name));
    [name, plain, id].iter().any(|known| known.to_lowercase() == wanted.trim_end_matches('/').to_lowercase())
}

fn ensure_known(kind: &str, wanted: &[String], known: &[&str]) -> Result<()> {
    for wanted in wanted {
        let hint = nearest(wanted, known.iter().copied()).map(|name| format!("; the nearest is `{name}`"));
        ensure!(
            known.iter().any(|name| is_called(name, wanted)),
            "there is no {kind} `{wanted}`{}",
            hint.unwrap_or_default()
        );
    }
    Ok(())
}

pub fn grade(judge: &Judge, batch: &Batch) -> Result<Report> {
    ensure_known(
        "problem",
        batch.problems,
        &batch.locations.iter().flat_map(|location| [&*location.name, &location.long_name]).collect::<Vec<_>>(),
    )?;
    let places: Vec<usize> =
        (0..batch.locations.len()).filter(|&place| batch.wants_problem(&batch.locations[place].name)).collect();
    let problems: Vec<Problem> =
        places.par_iter().map(|&place| Problem::load(&batch.locations[place], judge.encoding)).collect();
    let (names, languages) = (ProblemNames::new(batch.locations), &judge.runner.languages);
    let Class { mut contestants, strays, has_garbled_names } =
        submission::collect(batch.submissions, &names, languages, judge.encoding)?;
    ensure_known(
        "contestant",
        batch.contestants,
        &contestants.iter().map(|contestant| &*contestant.name).collect::<Vec<_>>(),
    )?;
    contestants.retain(|contestant| batch.wants_contestant(&contestant.name));

    let mut report = Report { ungraded: strays, ..Report::new() };
    if contestants.is_empty() {
        report.findings.push(Finding::new(
            Severity::Warning,
            "",
            format!("there are no submissions in {}", batch.submissions.display()),
        ));
    }
    if has_garbled_names {
        report.findings.push(Finding::new(
            Severity::Warning,
            "",
            "some names in a zip are not UTF-8; if they look garbled, give --encoding",
        ));
    }
    report.shard = batch.share.map(|share| shard::describe(judge, share, &problems, &contestants)).transpose()?;
    let graded: Vec<(usize, &Problem)> = places.iter().copied().zip(&problems).collect();
    let assigned = submission::assign(&contestants, &graded, &names, languages, judge.encoding);
    contestants.iter_mut().for_each(|contestant| contestant.entries = Vec::new());
    let mut jobs = Vec::new();
    for (contestant, (submissions, ungraded)) in contestants.iter().zip(assigned) {
        for (problem, mut submission) in submissions.into_iter().enumerate() {
            if matches!(submission.work, Work::Nothing) && !ungraded.is_empty() {
                submission.notes.push(format!(
                    "not graded: {}",
                    some_of(
                        &ungraded.iter().map(|file| format!("{} ({})", file.file, file.reason)).collect::<Vec<_>>()
                    )
                ));
            }
            jobs.push(Job { place: jobs.len(), contestant, problem, submission });
        }
        report.ungraded.extend(ungraded);
    }
    if let Some(share) = batch.share {
        // Dealt like cards, with like work together, so that every shard gets its part of each kind.
        jobs.sort_by_key(|job| {
            (
                matches!(job.submission.work, Work::Nothing),
                job.problem,
                program(job).map(|source| source.language.name.clone()),
            )
        });
        jobs = jobs.into_iter().skip(share.index - 1).step_by(share.count).collect();
    }

    let mut arenas: Vec<Arena> = problems.iter().map(|problem| Arena::new(judge, problem)).collect();
    judge.progress.plan(jobs.iter().map(|job| problems[job.problem].cases.len() as u64).sum());
    arenas.par_iter_mut().for_each(|arena| arena.check_cases(Severity::Blocked));
    // Each language is tried out once; do that side by side, not with workers queueing for it.
    let used: std::collections::BTreeMap<_, _> =
        jobs.iter().filter_map(program).map(|source| (&source.language.name, &source.language)).collect();
    used.into_par_iter().for_each(|(_, language)| drop(judge.runner.toolchain(language)));
    for (index, arena) in arenas.iter_mut().enumerate() {
        if jobs.iter().any(|job| job.problem == index && program(job).is_some()) {
            arena.get_ready_for_programs();
        }
    }
    jobs.iter().filter_map(program).for_each(|source| judge.runner.announce(source));
    report.results = run(jobs, &arenas);
    for arena in arenas {
        report.problems.push(arena.summary());
        report.findings.extend(arena.findings);
        report.findings.extend(arena.problem.caveats.iter().cloned());
    }
    report.host = judge.host();
    Ok(report)
}

fn program<'a>(job: &'a Job) -> Option<&'a crate::program::Source> {
    if let Work::Program(source) = &job.submission.work { Some(source) } else { None }
}

/// Workers take whole submissions, longest first, and share out cases only when none is left.
fn run(mut jobs: Vec<Job>, arenas: &[Arena]) -> Vec<Graded> {
    jobs.sort_by_key(|job| Reverse(program(job).map(|source| source.expected_cost(arenas[job.problem].cases.len()))));
    let assess = |job: Job| {
        let graded = arenas[job.problem].assess(&job.contestant.name, &job.submission).graded;
        (
            job.place,
            Graded {
                id: job.contestant.id.clone(),
                platform: job.contestant.platform,
                late: job.contestant.late,
                ..graded
            },
        )
    };
    let mut results: Vec<(usize, Graded)> = jobs.into_iter().par_bridge().map(assess).collect();
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, graded)| graded).collect()
}
