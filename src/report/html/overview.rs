//! What the scoreboard and the cases' pages are made from: every verdict, and no evidence.
//!
//! The folder keeps it, so that a run on part of the job can bring the whole report up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::files::natural_order;
use crate::marking::{find_copies, rank};
use crate::message::{Message, Topic};
use crate::outcome::{CaseResult, Report, SubmissionResult, Verdict};
use crate::report::Coverage;

#[derive(Serialize, Deserialize)]
pub struct Overview {
    /// Its cases have no messages or details. The message of a judge error is that of the result.
    pub report: Report,
    /// Whether it is about an author's solutions, and not about students.
    pub is_authors: bool,
    /// By problem. A result has all of these cases, or none.
    case_names: BTreeMap<String, Vec<Arc<str>>>,
}

/// The form in the folder, in which a case is only a verdict.
#[derive(Serialize, Deserialize)]
struct Stored {
    overview: Overview,
    /// By result.
    verdicts: Vec<Vec<Verdict>>,
}

/// The reason that `intake` gives to a file for a problem that the run leaves out.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum PassedOver {
    OtherProblem { problem: String },
}

impl Topic for PassedOver {}

impl Overview {
    pub fn of(run: &Report) -> Overview {
        let mut overview = Overview {
            report: Report {
                results: run.results.par_iter().map(without_evidence).collect(),
                problems: run.problems.clone(),
                ungraded: run.ungraded.clone(),
                copies: run.copies.clone(),
                absent: run.absent.clone(),
                findings: run.findings.clone(),
                host: run.host.clone(),
                ..Report::new()
            },
            is_authors: match run.results.first() {
                Some(result) => result.as_expected.is_some(),
                None => run.layout.is_none(),
            },
            case_names: BTreeMap::new(),
        };
        for problem in run.problems.iter().filter(|one| !one.all_cases.is_empty()) {
            let names = problem.all_cases.iter().map(|case| case.name[..].into());
            overview
                .case_names
                .insert(problem.name.clone(), names.collect());
        }
        for result in run.results.iter().filter(|one| !one.cases.is_empty()) {
            let names = || result.cases.iter().map(|case| case.name.clone()).collect();
            let problem = &result.problem;
            overview
                .case_names
                .entry(problem.clone())
                .or_insert_with(names);
        }
        overview
    }

    pub fn cases_of(&self, problem: &str) -> &[Arc<str>] {
        self.case_names.get(problem).map_or(&[], Vec::as_slice)
    }

    pub fn into_stored(mut self) -> Result<Vec<u8>> {
        let take_verdicts = |result: &mut SubmissionResult| {
            let cases = std::mem::take(&mut result.cases);
            cases.iter().map(|case| case.verdict).collect()
        };
        let verdicts = self.report.results.iter_mut().map(take_verdicts).collect();
        Ok(serde_json::to_vec(&Stored {
            overview: self,
            verdicts,
        })?)
    }

    pub fn from_stored(bytes: &[u8]) -> Option<Overview> {
        let Stored {
            mut overview,
            verdicts,
        } = serde_json::from_slice(bytes).ok()?;
        for (result, verdicts) in overview.report.results.iter_mut().zip(verdicts) {
            let names = overview.case_names.get(&result.problem).into_iter();
            let cases = names.flatten().zip(verdicts);
            result.cases = cases.map(|(name, one)| bare_case(name, one)).collect();
        }
        Some(overview)
    }

    /// Adds all that an earlier run says of the part of the job that this run left out.
    pub fn complete_from(&mut self, mut earlier: Overview, coverage: Coverage) {
        if earlier.is_authors != self.is_authors {
            return;
        }
        let mut results = self.report.results.iter().chain(&earlier.report.results);
        let is_ranked = results.any(|result| result.place.is_some());
        self.keep_results_left_out(&mut earlier.report, coverage);
        self.adopt_remarks(&earlier.report, coverage);
        self.forget_files_graded_in(&earlier.report);
        let of_totals: FxHashMap<_, _> = (self.report.results.iter())
            .map(|one| (one.contestant.clone(), one.total_adjustment.clone()))
            .collect();
        for result in &mut earlier.report.results {
            self.adopt_result(result, &earlier.case_names);
            if let Some(latest) = of_totals.get(&result.contestant) {
                result.total_adjustment = latest.clone();
            }
        }
        let report = &mut self.report;
        for problem in earlier.report.problems {
            let has_results = || {
                earlier
                    .report
                    .results
                    .iter()
                    .any(|one| one.problem == problem.name)
            };
            if report.problem(&problem.name).is_none() && has_results() {
                report.problems.push(problem);
            }
        }
        report.results.extend(earlier.report.results);
        report
            .problems
            .sort_by(|a, b| natural_order(&a.name, &b.name));
        report.results.par_sort_by(|a, b| {
            natural_order(&a.contestant, &b.contestant)
                .then_with(|| natural_order(&a.problem, &b.problem))
        });
        report.copies = find_copies(report);
        if is_ranked {
            rank(report);
        }
    }

    fn keep_results_left_out(&self, earlier: &mut Report, coverage: Coverage) {
        let run = &self.report;
        let contestants = FxHashSet::from_iter(run.contestant_names());
        let problems = FxHashSet::from_iter(run.problem_names());
        let graded: FxHashSet<_> = run.results.iter().map(SubmissionResult::key).collect();
        earlier.results.retain(|result| {
            (coverage.omits_contestants && !contestants.contains(&result.contestant[..]))
                || (coverage.omits_problems && !problems.contains(&result.problem[..]))
                || (coverage.is_shard && !graded.contains(&result.key()))
        });
    }

    /// Gives an earlier result today's cases. It has not been run on those that are new.
    fn adopt_result(
        &mut self,
        result: &mut SubmissionResult,
        earlier_names: &BTreeMap<String, Vec<Arc<str>>>,
    ) {
        let Some(earlier) = earlier_names.get(&result.problem) else {
            return;
        };
        let names = self.case_names.entry(result.problem.clone());
        let names = names.or_insert_with(|| earlier.clone());
        if names == earlier || result.cases.is_empty() {
            return;
        }
        let of_new_case = match result.verdict {
            Verdict::Missing | Verdict::Ce => result.verdict,
            _ => Verdict::Skipped,
        };
        // The score stays unknown, even if the case that made it so is gone.
        if result.has_judge_error() {
            result.verdict = Verdict::Je;
        }
        let cases = result.cases.drain(..);
        let known: FxHashMap<_, _> = cases.map(|case| (case.name, case.verdict)).collect();
        let case = |name| bare_case(name, known.get(name).copied().unwrap_or(of_new_case));
        result.cases = names.iter().map(case).collect();
    }

    /// This run passed over the files for other problems, but the report has their results.
    fn forget_files_graded_in(&mut self, earlier: &Report) {
        let graded: FxHashSet<_> = earlier.results.iter().map(SubmissionResult::key).collect();
        let reason_of = |problem: &str| {
            Message::from(PassedOver::OtherProblem {
                problem: problem.to_owned(),
            })
        };
        let problems = earlier.problem_names().into_iter();
        let reasons: Vec<_> = problems.map(|name| (name, reason_of(name))).collect();
        let ungraded = earlier.ungraded_by_contestant();
        self.report.ungraded.retain_mut(|file| {
            let has_result = reasons.iter().any(|(problem, reason)| {
                *reason == file.reason && graded.contains(&(&file.contestant[..], problem))
            });
            if !has_result {
                return true;
            }
            let mut known = ungraded.of(&file.contestant).iter();
            let known = known.find(|known| known.file == file.file);
            known
                .inspect(|known| file.reason = known.reason.clone())
                .is_some()
        });
    }

    fn adopt_remarks(&mut self, earlier: &Report, coverage: Coverage) {
        let run = &mut self.report;
        let graded: FxHashSet<&str> = run.results.iter().map(|one| &one.contestant[..]).collect();
        if coverage.omits_contestants || coverage.is_shard {
            let listed = run.ungraded.iter().map(|file| file.contestant.clone());
            let listed: FxHashSet<String> = listed.collect();
            let files = earlier.ungraded.iter().filter(|file| {
                !graded.contains(&file.contestant[..]) && !listed.contains(&file.contestant)
            });
            run.ungraded.extend(files.cloned());
        }
        if run.absent.is_empty() {
            let absent = earlier.absent.iter();
            let still_absent = absent.filter(|name| !graded.contains(name.as_str()));
            run.absent.extend(still_absent.cloned());
        }
        for finding in &earlier.findings {
            let is_left_out = !finding.problem.is_empty() && coverage.omits_problems;
            if is_left_out && run.problem(&finding.problem).is_none() {
                run.findings.push(finding.clone());
            }
        }
    }
}

impl SubmissionResult {
    /// No two results of a report share it.
    pub(super) fn key(&self) -> (&str, &str) {
        (&self.contestant, &self.problem)
    }
}

fn bare_case(name: &Arc<str>, verdict: Verdict) -> CaseResult {
    CaseResult {
        name: name.clone(),
        verdict,
        ..CaseResult::default()
    }
}

fn without_evidence(result: &SubmissionResult) -> SubmissionResult {
    let mut bare = result.clone();
    bare.sources = Vec::new();
    bare.compile_log = String::new();
    bare.counterexample = None;
    if let Some(case) = result.cases.iter().find(|case| case.verdict == Verdict::Je) {
        bare.message = case.message.clone();
    }
    for case in &mut bare.cases {
        *case = CaseResult {
            cpu_ms: case.cpu_ms,
            ..bare_case(&case.name, case.verdict)
        };
    }
    bare
}
