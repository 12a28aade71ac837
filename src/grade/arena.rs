//! A problem made ready for judging.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::diagnose::MistakeFinder;
use super::{PreparedCase, TestedProgram, Judge, CaseRecord, JuryProgram};
use crate::cache::{Journal, Key};
use crate::check::{CheckerCall, Ruling};
use crate::files;
use crate::maze::mistakes::fingerprint;
use crate::memo::Memo;
use crate::outcome::{Finding, Listing, ProblemSummary, Sample, Severity, Verdict};
use crate::problem::{Convention, Problem, ShownFile, Solution, TimeLimit};
use crate::program::Source;
use crate::text::head;

/// What the author's solutions get while a time limit is derived from them.
const MEASURING_LIMIT: f64 = 60.0;
/// DOMjudge's default, for when there is nothing to derive from.
const LAST_RESORT_LIMIT: f64 = 10.0;
const JURY_LIMIT: f64 = 10.0;
/// Of each text of a public case.
const SHOWN_BYTES: usize = 64 << 10;

/// The files that a validator left for its next pass.
pub type Feedback = Vec<(String, Vec<u8>)>;

pub struct PreparedProblem<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub cases: Vec<PreparedCase<'a>>,
    pub(super) case_names: Vec<Arc<str>>,
    /// In seconds; `None` if it must be derived and has not been.
    pub time_limit: Option<f64>,
    pub checkers: Vec<JuryProgram<'a>>,
    pub interactor: Option<JuryProgram<'a>>,
    pub grader: Option<JuryProgram<'a>>,
    pub(super) diagnoser: MistakeFinder,
    checked_answers: Option<Journal<'a>>,
    rules: Memo<Key>,
    pub findings: Vec<Finding>,
}

impl<'a> PreparedProblem<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        let jury = &problem.jury;
        PreparedProblem {
            judge,
            problem,
            cases: problem
                .cases
                .iter()
                .map(|case| PreparedCase::new(judge, problem, case))
                .collect(),
            case_names: problem
                .cases
                .iter()
                .map(|case| case.name.as_str().into())
                .collect(),
            time_limit: if let TimeLimit::Seconds(seconds) = problem.time_limit {
                Some(seconds)
            } else {
                None
            },
            checkers: jury
                .checkers
                .iter()
                .map(|path| JuryProgram::new(judge, problem, "checker", path))
                .collect(),
            interactor: jury
                .interactor
                .as_ref()
                .map(|path| JuryProgram::new(judge, problem, "interactor", path)),
            grader: jury
                .grader
                .as_ref()
                .map(|path| JuryProgram::new(judge, problem, "grader", path)),
            diagnoser: MistakeFinder::new(problem),
            checked_answers: (!jury.checkers.is_empty()).then(|| {
                judge
                    .runner
                    .cache
                    .journal(Key::of(&("answers", &problem.name)))
            }),
            rules: Memo::default(),
            findings: Vec::new(),
        }
    }

    /// Solves every case, and notes at `severity` those on which nobody can be judged.
    pub fn check_cases(&mut self, severity: Severity) {
        let name = &self.problem.name;
        match &self.problem.broken {
            Some(cause) => self
                .findings
                .push(Finding::new(Severity::Blocked, name, cause)),
            None if self.cases.is_empty() => self.findings.push(Finding::new(
                severity,
                name,
                format!(
                    "{} has no cases (such as 1.in with 1.ans)",
                    self.problem.folder.display()
                ),
            )),
            None => {}
        }
        let faults = self
            .cases
            .par_iter()
            .with_max_len(1)
            .filter_map(|case| case.ensure_sound().err());
        self.findings
            .par_extend(faults.map(|fault| Finding::new(severity, name, format!("{fault:#}"))));
    }

    /// Does what all programs will need, before any of them is timed.
    pub fn get_ready_for_programs(&mut self) {
        self.cases.par_iter().for_each(|case| drop(case.key()));
        let TimeLimit::Derived { factor, resolution } = self.problem.time_limit else {
            return;
        };
        let judge = self.judge;
        let timed = self
            .problem
            .solutions
            .iter()
            .filter(|solution| !solution.timed.is_empty());
        let timed =
            timed.filter_map(|solution| Some((self.source_of(solution).ok()?, &solution.timed)));
        let timed: Vec<_> = timed
            .inspect(|(source, _)| judge.runner.announce(source))
            .collect();
        let slowest = timed
            .par_iter()
            .with_max_len(1)
            .filter_map(|(source, cases)| {
                let contender = TestedProgram::new(self, source, MEASURING_LIMIT).ok()?;
                judge.progress.plan(self.cases.len() as u64);
                let judged = self
                    .judge_program(&contender, |case| cases.contains(&case))
                    .ok()?
                    .ok()?;
                let finished = judged.iter().filter(|judgement| {
                    !matches!(
                        judgement.ruling.verdict,
                        Verdict::Tle | Verdict::Je | Verdict::Skipped
                    )
                });
                finished
                    .map(|judgement| (judgement.cpu_us as f64 / source.language.time_factor) as u64)
                    .max()
            });
        let derived = slowest.max().map(|slowest| {
            ((slowest as f64 / 1e6 * factor / resolution).ceil().max(1.0) * resolution * 1e3)
                .round()
                / 1e3
        });
        if derived.is_none() {
            let message = format!(
                "there is no time limit, and no accepted solution runs here to derive one from; {LAST_RESORT_LIMIT} s is used"
            );
            self.findings
                .push(Finding::new(Severity::Warning, &self.problem.name, message));
        }
        self.time_limit = derived.or(Some(LAST_RESORT_LIMIT));
    }

    /// One of the author's solutions, with the package's included files. Fails if it cannot run here.
    pub fn source_of(&self, solution: &Solution) -> Result<Source> {
        let (runner, sources, encoding) = (
            &self.judge.runner,
            &self.problem.sources,
            self.judge.encoding,
        );
        let source = sources.load_solution(solution, &runner.languages, encoding)?;
        runner.toolchain(&source.language)?;
        sources.complete(source, &runner.languages, encoding)
    }

    /// The author's programs that take part in judging.
    pub fn jury(&self) -> impl Iterator<Item = &JuryProgram<'a>> {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .chain(&self.grader)
    }

    pub fn jury_time(&self) -> Duration {
        Duration::from_secs_f64(self.problem.jury.time_limit.unwrap_or(JURY_LIMIT))
    }

    /// Stands for all of the problem, apart from its cases and time limit, that can change a verdict.
    pub(super) fn key(&self) -> Result<Key> {
        let (problem, jury) = (self.problem, &self.problem.jury);
        let keys = |programs: &[JuryProgram]| {
            programs
                .iter()
                .map(JuryProgram::key)
                .collect::<Result<Vec<_>>>()
        };
        let key = || {
            let programs = (keys(&self.checkers)?, keys(self.interactor.as_slice())?);
            anyhow::Ok(Key::of(&(
                &problem.running,
                &problem.maze,
                programs,
                jury.convention,
                jury.extra_passes,
                jury.time_limit,
            )))
        };
        self.rules.get_or_try(key).copied()
    }

    /// Judges an output that is complete. An ICPC validator's feedback files come with the judgement.
    pub fn judge_output(
        &self,
        data: &PreparedCase,
        output: &[u8],
        pass: Option<(&[u8], &Feedback)>,
    ) -> Result<(CaseRecord, Feedback)> {
        let (mut ruling, mut feedback) = (
            if self.checkers.is_empty() {
                data.compare(output)?
            } else {
                Ruling::accepted()
            },
            Vec::new(),
        );
        for checker in &self.checkers {
            let input = pass.map_or_else(|| data.input(), |(input, _)| Ok(input.into()))?;
            let hearing = CheckerCall {
                convention: self.problem.jury.convention,
                dialect: checker.dialect(),
                rules: &data.case.rules,
                input: &input,
                answer: &data.answer()?,
                output: Some(output),
                feedback: pass.map_or(&[], |(_, feedback)| feedback),
            };
            let stdin = if hearing.convention == Convention::Icpc {
                output
            } else {
                &[]
            };
            let finished = checker.run(&hearing.invocation(self.jury_time()), stdin)?;
            ruling = hearing
                .ruling(&finished.measured, &finished.cell)
                .map_err(|failure| anyhow!("{} {failure}", checker.label))?;
            if self.problem.jury.extra_passes > 0 {
                feedback = finished.cell.take_all("feedback");
            }
            if ruling.verdict != Verdict::Ac {
                break;
            }
        }
        if ruling.verdict != Verdict::Ac && data.case.rules.is_public {
            ruling.detail.get_or_insert_default().output = Some(head(output, SHOWN_BYTES));
        }
        let fingerprint = self
            .problem
            .maze
            .as_ref()
            .map(|spec| fingerprint(spec, output));
        Ok((
            CaseRecord {
                fingerprint,
                ..CaseRecord::of(ruling)
            },
            feedback,
        ))
    }

    /// Judges an answer file. Comparing is as quick as remembering, but a checker is worth sparing.
    pub(super) fn judge_answer(&self, data: &PreparedCase, output: &[u8]) -> Result<CaseRecord> {
        data.ensure_unchanged()?;
        let Some(journal) = &self.checked_answers else {
            return Ok(self.judge_output(data, output, None)?.0);
        };
        let key = Key::of(&(self.key()?, data.key()?, Key::of_bytes(output)));
        journal.get(key).map(Ok).unwrap_or_else(|| {
            let judgement = CaseRecord {
                run_id: self.judge.run_id,
                ..self.judge_output(data, output, None)?.0
            };
            journal.append(key, &judgement);
            Ok(judgement)
        })
    }

    pub fn summary(&self) -> ProblemSummary {
        let public = self.cases.iter().filter(|data| data.case.rules.is_public);
        let hints = self
            .problem
            .cases
            .iter()
            .filter_map(|case| Some((case.name.clone(), case.hint.clone()?)));
        ProblemSummary {
            name: self.problem.name.clone(),
            title: self.problem.title.clone(),
            time_limit: self.time_limit,
            memory_limit: self.problem.running.memory_mib,
            cases: self.cases.len(),
            samples: public.map(|data| self.sample(data)).collect(),
            hints: hints.collect(),
        }
    }

    fn sample(&self, data: &PreparedCase) -> Sample {
        let listing = |file: &ShownFile| Listing {
            name: file.title.to_owned(),
            text: shown(files::read(&file.path)),
        };
        let shown_instead = match &data.case.shown_instead {
            Some(files) => Some(files.iter().map(listing).collect()),
            // An interactor's files hold what the program is meant to find out.
            None if self.interactor.is_some() => Some(Vec::new()),
            None => None,
        };
        Sample {
            name: data.case.name.clone(),
            input: shown(data.input()),
            answer: shown(data.answer()),
            shown_instead,
        }
    }
}

fn shown(text: Result<impl AsRef<[u8]>>) -> String {
    text.map(|text| head(text.as_ref(), SHOWN_BYTES))
        .unwrap_or_default()
}
