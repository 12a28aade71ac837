//! A whole class on a set of problems.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::shard::{self, Shard};
use super::{PreparedProblem, Judge};
use crate::intake::{
    Class, Course, GradedProblem, Layout, Plan, ProblemNames, Student, Submission, Work,
};
use crate::outcome::{Finding, SubmissionResult, Report, Severity};
use crate::problem::{Location, Problem};
use crate::text::nearest;

pub struct Batch<'a> {
    pub locations: &'a [Location],
    pub submissions: &'a Path,
    pub layout: Option<Layout>,
    /// Only these, unless there are none.
    pub problems: &'a [String],
    pub contestants: &'a [String],
}

struct Job<'a> {
    /// Its place in the results.
    place: usize,
    student: &'a Student,
    problem: usize,
    submission: Submission,
}

impl Batch<'_> {
    pub fn wants_problem(&self, name: &str) -> bool {
        let long_name = self
            .locations
            .iter()
            .find(|location| location.name == name)
            .map(|location| location.long_name.as_str());
        self.problems.is_empty()
            || self.problems.iter().any(|wanted| {
                is_called(name, wanted) || long_name.is_some_and(|long| is_called(long, wanted))
            })
    }

    pub fn wants_contestant(&self, name: &str) -> bool {
        self.contestants.is_empty()
            || self
                .contestants
                .iter()
                .any(|wanted| is_called(name, wanted))
    }
}

/// `Student One (101)` also answers to `student one` and to `101`.
fn is_called(name: &str, wanted: &str) -> bool {
    let (plain, id) = name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once(" ("))
        .unwrap_or((name, name));
    [name, plain, id]
        .iter()
        .any(|known| known.to_lowercase() == wanted.trim_end_matches('/').to_lowercase())
}

fn ensure_known(kind: &str, wanted: &[String], known: &[&str]) -> Result<()> {
    for wanted in wanted {
        let hint =
            nearest(wanted, known.iter().copied()).map(|name| format!("; the nearest is `{name}`"));
        ensure!(
            known.iter().any(|name| is_called(name, wanted)),
            "there is no {kind} `{wanted}`{}",
            hint.unwrap_or_default()
        );
    }
    Ok(())
}

/// The problems that are to be graded, and what each student handed in for them. Nothing is run.
pub fn plan(judge: &Judge, batch: &Batch) -> Result<(Vec<Problem>, Plan)> {
    ensure_known(
        "problem",
        batch.problems,
        &batch
            .locations
            .iter()
            .flat_map(|location| [&*location.name, &location.long_name])
            .collect::<Vec<_>>(),
    )?;
    let places: Vec<usize> = (0..batch.locations.len())
        .filter(|&place| batch.wants_problem(&batch.locations[place].name))
        .collect();
    let problems: Vec<Problem> = places
        .par_iter()
        .map(|&place| Problem::load(&batch.locations[place], judge.encoding))
        .collect();
    let course = Course {
        names: ProblemNames::new(batch.locations),
        graded: places
            .iter()
            .zip(&problems)
            .map(|(&place, problem)| GradedProblem::new(place, problem))
            .collect(),
        languages: &judge.runner.languages,
        encoding: judge.encoding,
    };
    let class = Class::read(batch.submissions, batch.layout, &course)?;
    ensure_known("contestant", batch.contestants, &class.names())?;
    let plan = class.plan(&course, |name| batch.wants_contestant(name))?;
    drop(course);
    Ok((problems, plan))
}

pub fn grade(
    judge: &Judge,
    problems: &[Problem],
    mut plan: Plan,
    share: Option<Shard>,
) -> Result<Report> {
    let mut report = Report {
        layout: Some(plan.layout.name()),
        ungraded: plan.strays,
        findings: plan
            .warnings
            .iter()
            .map(|warning| Finding::new(Severity::Warning, "", warning))
            .collect(),
        shard: share
            .map(|share| shard::describe(judge, share, problems, &plan.students))
            .transpose()?,
        ..Report::new()
    };
    let mut jobs = Vec::new();
    for planned in &mut plan.students {
        planned.student.files = Vec::new();
        report.ungraded.append(&mut planned.ungraded);
        for (problem, submission) in planned.submissions.drain(..).enumerate() {
            jobs.push(Job {
                place: jobs.len(),
                student: &planned.student,
                problem,
                submission,
            });
        }
    }
    if let Some(share) = share {
        // Dealt like cards, with like work together, so that every shard gets its part of each kind.
        jobs.sort_by_key(|job| {
            (
                matches!(job.submission.work, Work::Nothing),
                job.problem,
                program(job).map(|source| source.language.name.clone()),
            )
        });
        jobs = jobs
            .into_iter()
            .skip(share.index - 1)
            .step_by(share.count)
            .collect();
    }

    let mut arenas: Vec<PreparedProblem> = problems
        .iter()
        .map(|problem| PreparedProblem::new(judge, problem))
        .collect();
    judge.progress.plan(
        jobs.iter()
            .map(|job| problems[job.problem].cases.len() as u64)
            .sum(),
    );
    arenas
        .par_iter_mut()
        .for_each(|prepared| prepared.check_cases(Severity::Blocked));
    // Each language is tried out once; do that side by side, not with workers queueing for it.
    let used: std::collections::BTreeMap<_, _> = jobs
        .iter()
        .filter_map(program)
        .map(|source| (&source.language.name, &source.language))
        .collect();
    used.into_par_iter()
        .for_each(|(_, language)| drop(judge.runner.toolchain(language)));
    for (index, prepared) in arenas.iter_mut().enumerate() {
        if jobs
            .iter()
            .any(|job| job.problem == index && program(job).is_some())
        {
            prepared.get_ready_for_programs();
        }
    }
    jobs.iter()
        .filter_map(program)
        .for_each(|source| judge.runner.announce(source));
    report.results = run(jobs, &arenas);
    for prepared in arenas {
        report.problems.push(prepared.summary());
        report.findings.extend(prepared.findings);
        report
            .findings
            .extend(prepared.problem.caveats.iter().cloned());
    }
    report.host = judge.host();
    Ok(report)
}

fn program<'a>(job: &'a Job) -> Option<&'a crate::program::Source> {
    if let Work::Program(source) = &job.submission.work {
        Some(source)
    } else {
        None
    }
}

/// Workers take whole submissions, longest first, and share out cases only when none is left.
fn run(mut jobs: Vec<Job>, arenas: &[PreparedProblem]) -> Vec<SubmissionResult> {
    jobs.sort_by_key(|job| {
        Reverse(program(job).map(|source| source.expected_cost(arenas[job.problem].cases.len())))
    });
    let assess = |job: Job| {
        let graded = arenas[job.problem]
            .assess(&job.student.name, &job.submission)
            .graded;
        (
            job.place,
            SubmissionResult {
                id: job.student.id.clone(),
                platform: job.student.platform,
                late: job.student.late,
                ..graded
            },
        )
    };
    let mut results: Vec<(usize, SubmissionResult)> = jobs.into_iter().par_bridge().map(assess).collect();
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, graded)| graded).collect()
}
