//! One program on its cases: from the cache if it has been there before, else by running it.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::case::PreparedCase;
use super::causes::signs::Signs;
use super::details::keep_output;
use super::interact::interact;
use super::output::{Pass, judge_output};
use super::pace::Pace;
use super::prepared::PreparedProblem;
use super::record::{CaseRecord, Cost};
use super::run::{Launch, Run, RunEnd, run_batch};
use super::schedule::Schedule;
use super::timing::Timing;
use super::verdict::{Allowance, add_evidence};
use crate::cache::{Journal, Key};
use crate::check::NEXT_PASS;
use crate::memo::Memo;
use crate::outcome::Verdict;
use crate::program::{Built, Invocation, Program, Runner, Source};
use crate::sandbox::{Role, Stop, host};

/// A student's program or one of the author's solutions, on one problem.
pub struct TestedProgram<'a> {
    prepared: &'a PreparedProblem<'a>,
    source: Cow<'a, Source>,
    timing: Timing,
    journal: Journal<'a>,
    build_key: Key,
    rules: Key,
    built: Memo<Built>,
    pace: Pace,
}

pub enum Tested {
    /// By case.
    Ran(Vec<CaseRecord>),
    DoesNotCompile,
}

impl<'a> TestedProgram<'a> {
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        source: Cow<'a, Source>,
        timing: Timing,
    ) -> Result<Self> {
        let runner = &prepared.judge.runner;
        let program = build_key(runner, &source)?;
        Ok(TestedProgram {
            prepared,
            source,
            timing,
            journal: runner.cache.journal(Key::of(&("runs", program))),
            build_key: program,
            rules: Key::of(&(prepared.key()?, host::tight_limits())),
            built: Memo::default(),
            pace: Pace::default(),
        })
    }

    pub fn built(&self) -> Result<&Built> {
        let judge = self.prepared.judge;
        let build = || {
            let built = judge.sharing(|| judge.runner.build(&self.source))?;
            if let Built::Ready(program) = &built
                && self.known_log().is_none()
            {
                self.journal.append(Key::of(&"log"), &program.log);
            }
            Ok(built)
        };
        self.built.get_or_try(build)
    }

    /// The compiler's log, if the program is known to compile. Spares loading it when nothing has to run.
    fn known_log(&self) -> Option<String> {
        self.journal.get(Key::of(&"log"))
    }

    pub(super) fn compile_log(&self) -> String {
        match self.built.get() {
            Some(Built::Ready(Program { log, .. }) | Built::Failed { log }) => log.clone(),
            _ => self.known_log().unwrap_or_default(),
        }
    }

    /// The cases that are not wanted count as skipped.
    pub(super) fn run_cases(&self, is_wanted: impl Fn(usize) -> bool) -> Result<Tested> {
        let cases = &self.prepared.cases;
        let recall = |index: usize| {
            if is_wanted(index) {
                self.recall(&cases[index])
            } else {
                Some(CaseRecord::default())
            }
        };
        let known: Vec<Option<CaseRecord>> = (0..cases.len()).map(recall).collect();
        for (case, record) in cases.iter().zip(&known) {
            if let Some(record) = record
                .as_ref()
                .filter(|record| record.ruling.verdict != Verdict::Tle)
            {
                let limit = Duration::from_secs_f64(self.time_limit(case));
                self.pace
                    .note_end(Duration::from_micros(record.cost.cpu_us), limit);
            }
        }
        // Compile before the cases are shared out, so that no second worker waits for the compiler.
        if known.iter().any(Option::is_none) && matches!(self.built()?, Built::Failed { .. }) {
            return Ok(Tested::DoesNotCompile);
        }
        let judge_one = |index: usize| {
            self.run_and_record(&cases[index])
                .unwrap_or_else(CaseRecord::judge_error)
        };
        Ok(Tested::Ran(
            Schedule::of(self.prepared).judge(known, 1, judge_one),
        ))
    }

    /// What `work` finds out about this program, from the cache if `key` has been asked before.
    pub fn recall_or<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let seconds = self.timing.known_seconds(self.prepared.problem.limits.time);
        let key = Key::of(&(self.rules, seconds, self.source.language.time_factor, key));
        if let Some(known) = self.journal.get(key) {
            return Ok(known);
        }
        let found = work()?;
        self.journal.append(key, &found);
        Ok(found)
    }

    /// In seconds, with the language's factor.
    fn time_limit(&self, case: &PreparedCase) -> f64 {
        let seconds = self.timing.seconds(case.case.limits.time);
        (seconds * self.source.language.time_factor * 1e6).round() / 1e6
    }

    fn record_key(&self, case: &PreparedCase) -> Result<Key> {
        Ok(Key::of(&(self.rules, case.key()?)))
    }

    /// A run that finished is good for any time limit that it would have met.
    fn recall(&self, case: &PreparedCase) -> Option<CaseRecord> {
        let key = self.record_key(case).ok()?;
        let seconds = self.time_limit(case);
        let limit = Duration::from_secs_f64(seconds);
        let was_in_time = |known: &CaseRecord| {
            Duration::from_micros(known.cost.cpu_us) <= limit
                && Duration::from_millis(known.cost.idle_ms.into()) <= Allowance::idle(limit)
        };
        self.journal
            .get(key)
            .filter(was_in_time)
            .or_else(|| self.journal.get(Key::of(&(key, seconds))))
    }

    fn run_and_record(&self, case: &PreparedCase) -> Result<CaseRecord> {
        let mut key = self.record_key(case)?;
        let record = self.run_case(case)?;
        case.ensure_unchanged()?;
        if record.ruling.verdict == Verdict::Tle {
            key = Key::of(&(key, self.time_limit(case)));
        }
        if !record.is_doubtful {
            self.journal.append(key, &record);
        }
        Ok(record)
    }

    /// Runs it and judges its output, once for each pass.
    pub fn run_case(&self, case: &PreparedCase) -> Result<CaseRecord> {
        let allowance = self.allowance(case, case.answer()?.len());
        let mut pass = Pass::default();
        let mut cost = Cost::default();
        let mut is_doubtful = false;
        for _ in 0..=self.prepared.problem.jury.extra_passes {
            let Run {
                measured,
                end,
                unjudged_output: mut printed,
                feedback,
            } = self.run_with_retry(case, &pass, allowance)?;
            cost = cost.with_pass(&measured);
            self.pace.note(&measured.usage, allowance.time);
            is_doubtful |=
                allowance.is_doubtful(&measured) || measured.usage.stop == Some(Stop::Idle);
            let mut record = match end {
                RunEnd::Output(output) => {
                    let record =
                        judge_output(self.prepared, case, &output, Some(&self.source), &mut pass)?;
                    printed = self
                        .prepared
                        .judging
                        .interactor()
                        .is_none()
                        .then_some(output);
                    record
                }
                RunEnd::Ruled(mut ruling) => {
                    if let Some(output) = &printed {
                        keep_output(&mut ruling, case, output);
                    }
                    pass.feedback = feedback;
                    CaseRecord::of(ruling)
                }
            };
            if let Some(recording) = &self.prepared.judge.recording {
                recording.keep(printed.as_deref(), &measured);
            }
            add_evidence(&mut record.ruling, &measured);
            let verdict = record.ruling.verdict;
            record.signs = Signs::of(&self.source, case, &measured, verdict, printed.as_deref());
            let Some(next) = pass.feedback.iter().position(|(name, _)| name == NEXT_PASS) else {
                let run_id = self.prepared.judge.run_id;
                return Ok(CaseRecord {
                    cost,
                    run_id,
                    is_doubtful,
                    ..record
                });
            };
            ensure!(
                record.ruling.verdict == Verdict::Ac,
                "the output validator asked for another pass after rejecting this one"
            );
            pass.input = Some(pass.feedback.remove(next).1);
        }
        bail!("the output validator asked for more passes than the problem allows")
    }

    /// What it prints for the case's input, or how it failed. The output is not judged.
    pub fn output_for(&self, case: &PreparedCase) -> Result<RunEnd> {
        Ok(self
            .run_with_retry(case, &Pass::default(), self.allowance(case, 0))?
            .end)
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// The standard error of a run that is set up to report a crash. Nothing is judged.
    pub(super) fn rerun_for_report(&self, case: &PreparedCase) -> Result<String> {
        let source = Cow::Owned(self.source.for_rerun());
        let program = TestedProgram::new(self.prepared, source, self.timing)?;
        if matches!(program.built()?, Built::Failed { .. }) {
            return Ok(String::new());
        }
        let usual = self.allowance(case, case.answer()?.len());
        // Sanitizers need time and memory of their own.
        let allowance = Allowance {
            time: usual.time * 3 + Duration::from_secs(2),
            memory: usual.memory * 2 + (512 << 20),
            is_endless: false,
            ..usual
        };
        let run = program.run_with_retry(case, &Pass::default(), allowance)?;
        Ok(run.measured.usage.stderr)
    }

    fn allowance(&self, case: &PreparedCase, answer_bytes: usize) -> Allowance {
        let limits = &case.case.limits;
        Allowance {
            time: Duration::from_secs_f64(self.time_limit(case)),
            memory: limits.memory_mib << 20,
            output: (limits.output_mib << 20).max(2 * answer_bytes as u64),
            is_endless: self.pace.is_endless() && !self.is_the_authors(),
        }
    }

    /// `verify` says by how much the author's solutions miss the limit, so they keep the whole margin.
    fn is_the_authors(&self) -> bool {
        let runner = &self.prepared.judge.runner;
        let is_same = |solution| {
            let source = self.prepared.source_of(solution);
            source.is_ok_and(|source| {
                build_key(runner, &source).is_ok_and(|key| key == self.build_key)
            })
        };
        self.prepared.problem.solutions.iter().any(is_same)
    }

    /// A run that only just failed gets a second one with the machine to itself.
    fn run_with_retry(
        &self,
        case: &PreparedCase,
        pass: &Pass,
        allowance: Allowance,
    ) -> Result<Run> {
        let PreparedProblem {
            judge,
            problem,
            judging,
            ..
        } = self.prepared;
        let Built::Ready(program) = self.built()? else {
            bail!("it does not compile")
        };
        if let Some(interactor) = judging.interactor() {
            // Building shares the machine, so it cannot wait until the machine is held.
            interactor.program()?;
        }
        let input = pass.input(case)?;
        let extra_files = case.extra_files()?;
        let mut files: Vec<(&str, &[u8])> = extra_files
            .iter()
            .map(|(name, content)| (name.as_str(), content.as_slice()))
            .collect();
        if let Some(name) = &problem.io_files.input {
            files.push((name, &input));
        }
        let invocation = Invocation {
            role: Role::Contestant,
            limits: allowance.limits(),
            arguments: case.case.rules.arguments.clone(),
            files,
        };
        let launch = Launch {
            program,
            invocation: &invocation,
        };
        let run = || match judging.interactor() {
            Some(interactor) => interact(self.prepared, interactor, launch, case, pass, allowance),
            None => run_batch(&judge.runner, launch, &input, &problem.io_files, allowance),
        };
        let first = judge.sharing(run)?;
        if allowance.is_doubtful(&first.measured) {
            judge.alone(run)
        } else {
            Ok(first)
        }
    }
}

fn build_key(runner: &Runner, source: &Source) -> Result<Key> {
    Ok(runner.toolchain(&source.language)?.build_key(source))
}
