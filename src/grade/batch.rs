//! A whole class on a set of problems.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::judge::Judge;
use super::prepared::PreparedProblem;
use super::shard::{self, Shard};
use super::submission::{grade_submission, leave_ungraded};
use super::summary::summary;
use super::time_limit::settle_timing;
use super::timing::Timing;
use crate::intake::{
    Class, Course, GradedProblem, Layout, Pin, Plan, ProblemNames, Student, StudentPlan,
    Submission, Work, is_called,
};
use crate::message::Remark;
use crate::outcome::{Finding, ProblemSummary, Report, Severity, SubmissionResult};
use crate::problem::{LoadedProblem, Location};
use crate::program::Source;
use crate::text::nearest;

pub struct Batch<'a> {
    pub locations: &'a [Location],
    pub submissions: &'a Path,
    pub layout: Option<Layout>,
    /// The files that a teacher has chosen.
    pub pins: &'a [Pin],
    /// Only these, unless there are none.
    pub problems: &'a [String],
    pub contestants: &'a [String],
}

/// Adds to a program's result what helps its author, and changes no verdict or score.
pub trait Explainer: Sync {
    fn explain(&self, source: &Source, timing: Timing, result: &mut SubmissionResult)
    -> Result<()>;
}

/// Makes the explainer of one problem.
pub type ExplainerOf = for<'a> fn(&'a PreparedProblem<'a>) -> Box<dyn Explainer + 'a>;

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
pub fn plan(judge: &Judge, batch: &Batch) -> Result<(Vec<LoadedProblem>, Plan)> {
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
    let problems: Vec<LoadedProblem> = places
        .par_iter()
        .map(|&place| LoadedProblem::load(&batch.locations[place], judge.encoding))
        .collect();
    let course = Course {
        names: ProblemNames::new(batch.locations),
        graded: places
            .iter()
            .zip(&problems)
            .map(|(&place, problem)| {
                GradedProblem::new(place, problem, &judge.runner.languages, judge.encoding)
            })
            .collect(),
        languages: &judge.runner.languages,
        encoding: judge.encoding,
    };
    let class = Class::read(batch.submissions, batch.layout, &course)?;
    ensure_known("contestant", batch.contestants, &class.names())?;
    let plan = class.plan(&course, batch.pins, |name| batch.wants_contestant(name))?;
    drop(course);
    Ok((problems, plan))
}

pub fn grade(
    judge: &Judge,
    problems: &[LoadedProblem],
    mut plan: Plan,
    shard: Option<Shard>,
    explainer_of: ExplainerOf,
) -> Result<Report> {
    let mut report = Report {
        layout: Some(plan.layout.name()),
        ungraded: plan.strays,
        findings: plan
            .warnings
            .into_iter()
            .map(Finding::warning_of_run)
            .collect(),
        ..Report::new()
    };
    if let Some(shard) = shard {
        report.shard = Some(shard::describe(judge, shard, problems, &plan.students)?);
    }
    for planned in &mut plan.students {
        report.ungraded.append(&mut planned.ungraded);
    }
    let mut jobs = jobs_of(&mut plan.students);
    if let Some(shard) = shard {
        jobs = dealt_to(shard, jobs);
    }
    let case_count = |job: &Job| problems[job.problem].cases().len() as u64;
    judge.progress.plan(jobs.iter().map(case_count).sum());

    let mut problems: Vec<BatchProblem> = problems
        .par_iter()
        .map(|loaded| BatchProblem::new(judge, loaded))
        .collect();
    try_out_languages(judge, &jobs);
    for (index, problem) in problems.iter_mut().enumerate() {
        let has_programs = jobs
            .iter()
            .any(|job| job.problem == index && job.source().is_some());
        if has_programs && let Some(prepared) = &problem.prepared {
            problem.timing = settle_timing(prepared, &mut problem.findings);
        }
    }
    for source in jobs.iter().filter_map(Job::source) {
        judge.runner.announce(source);
    }
    report.results = run(jobs, &problems, judge.explains.then_some(explainer_of));
    for problem in problems {
        report.findings.extend(problem.unexplained());
        report.problems.push(problem.summary());
        report.findings.extend(problem.findings);
        report
            .findings
            .extend_from_slice(&problem.loaded.findings.caveats);
    }
    report.host = judge.host();
    Ok(report)
}

struct BatchProblem<'a> {
    loaded: &'a LoadedProblem,
    /// `None` if it cannot be read.
    prepared: Option<PreparedProblem<'a>>,
    timing: Timing,
    findings: Vec<Finding>,
    /// Why a search for a counterexample failed, if one did.
    search_error: OnceLock<String>,
}

impl<'a> BatchProblem<'a> {
    fn new(judge: &'a Judge, loaded: &'a LoadedProblem) -> Self {
        let prepared = loaded
            .problem
            .as_ref()
            .ok()
            .map(|problem| PreparedProblem::new(judge, problem));
        let findings = match &prepared {
            Some(prepared) => prepared.unsound_cases(Severity::Blocked),
            None => Vec::from_iter(loaded.failure()),
        };
        BatchProblem {
            loaded,
            prepared,
            timing: Timing::Stated,
            findings,
            search_error: OnceLock::new(),
        }
    }

    fn grade(&self, job: &Job, explainer: Option<&dyn Explainer>) -> SubmissionResult {
        let mut result = match &self.prepared {
            Some(prepared) => grade_submission(prepared, self.timing, &job.submission),
            None => leave_ungraded(self.loaded, &job.submission),
        };
        if let Some((explainer, source)) = explainer.zip(job.source())
            && let Err(error) = explainer.explain(source, self.timing, &mut result)
        {
            self.search_error.get_or_init(|| format!("{error:#}"));
        }
        SubmissionResult {
            contestant: job.student.name.clone(),
            id: job.student.id.clone(),
            platform: job.student.platform,
            upload: job.student.upload,
            late: job.student.late,
            // Only `verify` reports it.
            overall: None,
            ..result
        }
    }

    fn unexplained(&self) -> Option<Finding> {
        let cause = self.search_error.get()?.clone();
        Some(Finding::new(
            Severity::Warning,
            &self.loaded.name,
            Remark::NoCounterexamples { cause },
        ))
    }

    fn summary(&self) -> ProblemSummary {
        match &self.prepared {
            Some(prepared) => summary(prepared, self.timing),
            None => self.loaded.bare_summary(),
        }
    }
}

impl Job<'_> {
    fn source(&self) -> Option<&Source> {
        match &self.submission.work {
            Work::Program(source) => Some(source),
            _ => None,
        }
    }
}

/// Moves the submissions out of the plans, so that each is freed once it is graded.
fn jobs_of(students: &mut [StudentPlan]) -> Vec<Job<'_>> {
    let mut jobs = Vec::new();
    for planned in students {
        planned.student.files = Vec::new();
        for (problem, submission) in planned.submissions.drain(..).enumerate() {
            jobs.push(Job {
                place: jobs.len(),
                student: &planned.student,
                problem,
                submission,
            });
        }
    }
    jobs
}

/// Dealt like cards, with like work together, so that every shard gets its part of each kind.
fn dealt_to(shard: Shard, mut jobs: Vec<Job>) -> Vec<Job> {
    jobs.sort_by_key(|job| {
        let is_empty = matches!(job.submission.work, Work::Nothing);
        let language = job.source().map(|source| source.language.name.clone());
        (is_empty, job.problem, language)
    });
    jobs.into_iter()
        .skip(shard.index - 1)
        .step_by(shard.count)
        .collect()
}

/// Each language is tried out once; do that side by side, not with workers queueing for it.
fn try_out_languages(judge: &Judge, jobs: &[Job]) {
    let used: BTreeMap<_, _> = jobs
        .iter()
        .filter_map(Job::source)
        .map(|source| (&source.language.name, &source.language))
        .collect();
    used.into_par_iter()
        .for_each(|(_, language)| drop(judge.runner.toolchain(language)));
}

/// Workers take whole submissions, longest first, and share out cases only when none is left.
fn run(
    mut jobs: Vec<Job>,
    problems: &[BatchProblem],
    explainer_of: Option<ExplainerOf>,
) -> Vec<SubmissionResult> {
    let explainers: Vec<_> = problems
        .iter()
        .map(|problem| Some(explainer_of?(problem.prepared.as_ref()?)))
        .collect();
    jobs.sort_by_key(|job| {
        let case_count = problems[job.problem].loaded.cases().len();
        Reverse(job.source().map(|source| source.expected_cost(case_count)))
    });
    let mut results: Vec<(usize, SubmissionResult)> = jobs
        .into_iter()
        .par_bridge()
        .map(|job| {
            (
                job.place,
                problems[job.problem].grade(&job, explainers[job.problem].as_deref()),
            )
        })
        .collect();
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}
