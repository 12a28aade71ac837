//! One program on one case: from the cache if it has been there before, else by running it.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::prepared::Feedback;
use super::verdict::{Allowance, end_of, mention_refusal};
use super::{PreparedProblem, PreparedCase, CaseRecord};
use crate::cache::{Journal, Key};
use crate::check::{NEXT_PASS, Ruling};
use crate::memo::Memo;
use crate::outcome::Verdict;
use crate::program::{Built, Invocation, Measured, Program, Source};
use crate::sandbox::{Role, Stop, host};

/// A program that is being judged on a problem.
pub struct TestedProgram<'a> {
    pub(super) prepared: &'a PreparedProblem<'a>,
    source: &'a Source,
    /// In seconds, with the language's factor.
    time_limit: f64,
    journal: Journal<'a>,
    rules: Key,
    built: Memo<Built>,
}

/// A run, before its output is judged.
pub struct Attempt {
    pub measured: Measured,
    pub outcome: Outcome,
}

pub enum Outcome {
    Output(Vec<u8>),
    Ruled(Ruling, Feedback),
}

impl<'a> TestedProgram<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>, source: &'a Source, time_limit: f64) -> Result<Self> {
        let runner = &prepared.judge.runner;
        let program = runner.toolchain(&source.language)?.build_key(source);
        let time_limit = (time_limit * source.language.time_factor * 1e6).round() / 1e6;
        Ok(TestedProgram {
            prepared,
            source,
            time_limit,
            journal: runner.cache.journal(Key::of(&("runs", program))),
            rules: Key::of(&(prepared.key()?, host::tight_limits())),
            built: Memo::default(),
        })
    }

    pub fn built(&self) -> Result<&Built> {
        let judge = self.prepared.judge;
        let build = || {
            let built = judge.sharing(|| judge.runner.build(self.source))?;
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

    fn record_key(&self, data: &PreparedCase) -> Result<Key> {
        Ok(Key::of(&(self.rules, data.key()?)))
    }

    /// A run that finished is good for any time limit that it would have met.
    pub(super) fn recall(&self, data: &PreparedCase) -> Option<CaseRecord> {
        let (key, limit) = (
            self.record_key(data).ok()?,
            Duration::from_secs_f64(self.time_limit),
        );
        let in_time = |known: &CaseRecord| {
            Duration::from_micros(known.cpu_us) <= limit
                && Duration::from_millis(known.idle_ms.into()) <= Allowance::idle(limit)
        };
        self.journal
            .get(key)
            .filter(in_time)
            .or_else(|| self.journal.get(Key::of(&(key, self.time_limit))))
    }

    /// Runs it, and keeps the judgement unless it could come out otherwise next time.
    pub(super) fn run_and_record(&self, data: &PreparedCase) -> CaseRecord {
        let record = || {
            let key = self.record_key(data)?;
            let (judgement, is_certain) = self.run(data)?;
            data.ensure_unchanged()?;
            if is_certain {
                self.journal.append(
                    if judgement.ruling.verdict == Verdict::Tle {
                        Key::of(&(key, self.time_limit))
                    } else {
                        key
                    },
                    &judgement,
                );
            }
            anyhow::Ok(judgement)
        };
        record().unwrap_or_else(CaseRecord::judge_error)
    }

    /// Returns the judgement, and whether it is beyond doubt.
    pub fn run(&self, data: &PreparedCase) -> Result<(CaseRecord, bool)> {
        let allowance = self.allowance(data.answer()?.len());
        let (mut input, mut feedback) = (data.input()?, Feedback::new());
        let (mut most, mut is_certain) = (CaseRecord::default(), true);
        for pass in 0.. {
            let Attempt { measured, outcome } = self.attempt(data, &input, &feedback, allowance)?;
            is_certain &=
                !allowance.is_doubtful(&measured) && measured.usage.stop != Some(Stop::Idle);
            let mut judgement;
            (judgement, feedback) = match outcome {
                Outcome::Output(output) => {
                    self.prepared
                        .judge_output(data, &output, Some((&input, &feedback)))?
                }
                Outcome::Ruled(ruling, feedback) => (CaseRecord::of(ruling), feedback),
            };
            let usage = &measured.usage;
            if judgement.ruling.verdict != Verdict::Ac
                && let Some(refusal) = measured.refusal
            {
                mention_refusal(&mut judgement.ruling.message, refusal);
            }
            if judgement.ruling.verdict != Verdict::Ac && !usage.stderr.trim().is_empty() {
                judgement.ruling.detail.get_or_insert_default().stderr =
                    end_of(&usage.stderr, 1500);
            }
            most = CaseRecord {
                cpu_us: most.cpu_us.max(usage.cpu.as_micros() as u64),
                wall_ms: most.wall_ms.max(usage.wall.as_millis() as u32),
                idle_ms: most.idle_ms.max(usage.idle.as_millis() as u32),
                memory_kib: most.memory_kib.max((measured.memory >> 10) as u32),
                run_id: self.prepared.judge.run_id,
                ..judgement
            };
            let Some(next) = feedback.iter().position(|(name, _)| name == NEXT_PASS) else {
                break;
            };
            ensure!(
                most.ruling.verdict == Verdict::Ac,
                "the output validator asked for another pass after rejecting this one"
            );
            ensure!(
                pass < self.prepared.problem.jury.extra_passes,
                "the output validator asked for more passes than the problem allows"
            );
            input = feedback.remove(next).1.into();
        }
        Ok((most, is_certain))
    }

    /// What it prints for `input`, or how it failed.
    pub fn output_for(&self, data: &PreparedCase) -> Result<Result<Vec<u8>, Ruling>> {
        Ok(
            match self
                .attempt(data, &data.input()?, &Feedback::new(), self.allowance(0))?
                .outcome
            {
                Outcome::Output(output) => Ok(output),
                Outcome::Ruled(ruling, _) => Err(ruling),
            },
        )
    }

    fn allowance(&self, answer_bytes: usize) -> Allowance {
        let running = &self.prepared.problem.running;
        Allowance {
            time: Duration::from_secs_f64(self.time_limit),
            memory: running.memory_mib << 20,
            output: (running.output_mib << 20).max(2 * answer_bytes as u64),
        }
    }

    /// A run that only just failed gets a second one with the machine to itself.
    fn attempt(
        &self,
        data: &PreparedCase,
        input: &[u8],
        feedback: &Feedback,
        allowance: Allowance,
    ) -> Result<Attempt> {
        let Built::Ready(program) = self.built()? else {
            anyhow::bail!("it does not compile")
        };
        let (judge, running, extra_files) = (
            self.prepared.judge,
            &self.prepared.problem.running,
            data.extra_files()?,
        );
        let mut files: Vec<(&str, &[u8])> = extra_files
            .iter()
            .map(|(name, content)| (name.as_str(), content.as_slice()))
            .collect();
        files.extend(running.input_file.as_deref().map(|name| (name, input)));
        let invocation = Invocation {
            role: Role::Contestant,
            limits: allowance.limits(),
            arguments: data.case.rules.arguments.clone(),
            files,
        };
        let interactor = self
            .prepared
            .interactor
            .as_ref()
            .map(|interactor| interactor.program())
            .transpose()?;
        let once = || match interactor {
            Some(interactor) => self.interact(
                (program, &invocation),
                interactor,
                data,
                (input, feedback),
                allowance,
            ),
            None => self.run_batch(program, &invocation, input, allowance),
        };
        let first = judge.sharing(once)?;
        if allowance.is_doubtful(&first.measured) {
            judge.alone(once)
        } else {
            Ok(first)
        }
    }

    fn run_batch(
        &self,
        program: &Program,
        invocation: &Invocation,
        input: &[u8],
        allowance: Allowance,
    ) -> Result<Attempt> {
        let running = &self.prepared.problem.running;
        let finished = self.prepared.judge.runner.run(
            program,
            invocation,
            if running.input_file.is_some() {
                &[]
            } else {
                input
            },
        )?;
        let mut measured = finished.measured;
        let output = match &running.output_file {
            Some(name) => finished.cell.take(name).ok_or_else(|| {
                Ruling::new(Verdict::Wa, format!("it did not write the file {name}"))
            }),
            None => Ok(finished.stdout),
        };
        if output
            .as_ref()
            .is_ok_and(|output| output.len() as u64 > allowance.output)
        {
            measured.usage.stop = Some(Stop::Output);
        }
        let outcome = allowance
            .failure(&measured)
            .map_or(output, Err)
            .map_or_else(
                |ruling| Outcome::Ruled(ruling, Feedback::new()),
                Outcome::Output,
            );
        Ok(Attempt { measured, outcome })
    }
}
