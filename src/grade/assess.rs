//! One submission on all the cases of its problem.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use rayon::prelude::*;

use super::{PreparedProblem, PreparedCase, TestedProgram, CaseRecord, score};
use crate::check::Ruling;
use crate::intake::{Content, Submission, Work};
use crate::outcome::{CaseResult, SubmissionResult, Listing, Verdict};
use crate::problem::Scored;
use crate::program::{Built, Source};
use crate::text::{Guess, head};

const MAX_ANSWER_BYTES: u64 = 1 << 30;
/// How many failed secret cases keep their pictures and diffs. All keep their messages.
const DETAILED_FAILURES: usize = 5;
const SHOWN_SOURCE_BYTES: usize = 128 << 10;

pub struct Assessment {
    pub graded: SubmissionResult,
    /// The verdict by the problem's own rules for groups.
    pub overall: Verdict,
    pub scores: Vec<Scored>,
}

impl PreparedProblem<'_> {
    pub fn assess(&self, contestant: &str, submission: &Submission) -> Assessment {
        let mut graded = SubmissionResult {
            contestant: contestant.to_owned(),
            problem: self.problem.name.clone(),
            max_score: self.problem.max_score,
            is_unbounded: self.problem.is_unbounded,
            file: submission.file.clone(),
            ..SubmissionResult::default()
        };
        let mut notes = Vec::new();
        let mut guesses = Vec::new();
        let judged = match &submission.work {
            Work::Nothing => Err((Verdict::Missing, String::new())),
            Work::Settled(verdict, cause) => Err((*verdict, cause.clone())),
            Work::Answers(answers) => Ok(self.judge_answers(answers, &mut guesses)),
            Work::Program(source) => {
                let named = source.origins.iter().zip(&source.files);
                guesses.extend(named.filter_map(|(name, file)| Some((name.clone(), file.guess?))));
                self.judge_source(source, &mut graded)
            }
        };
        let (overall, scores) = match judged {
            Ok(judged) => self.tally(judged, &mut graded, &mut notes),
            Err((verdict, cause)) => {
                self.judge.progress.advance(self.cases.len() as u64);
                graded.verdict = verdict;
                graded.cases = self
                    .case_names
                    .iter()
                    .map(|name| CaseResult {
                        name: name.clone(),
                        verdict,
                        message: if verdict == Verdict::Je {
                            cause.clone()
                        } else {
                            String::new()
                        },
                        ..CaseResult::default()
                    })
                    .collect();
                notes.extend(Some(cause).filter(|cause| !cause.is_empty()));
                (verdict, vec![(verdict, 0.0); self.cases.len()])
            }
        };
        let review = submission
            .review
            .as_ref()
            .filter(|review| review.applies_to(&graded));
        graded.review = review.map(|review| review.cause.clone());
        notes.extend(self.weigh_guesses(guesses, &mut graded));
        graded.message = [notes, submission.notes.clone()].concat().join("\n");
        Assessment {
            graded,
            overall,
            scores,
        }
    }

    /// A guessed encoding is worth a word only if the submission failed. If it was a toss-up and
    /// could have caused a wrong answer, a person must look.
    fn weigh_guesses(
        &self,
        mut guesses: Vec<(String, Guess)>,
        graded: &mut SubmissionResult,
    ) -> Option<String> {
        let mut may_matter = false;
        for (data, result) in self.cases.iter().zip(&graded.cases) {
            if result.verdict == Verdict::Wa {
                guesses.extend(
                    data.guess()
                        .map(|guess| (format!("the problem's case {}", result.name), guess)),
                );
                may_matter |=
                    !guesses.is_empty() && data.answer().is_ok_and(|answer| !answer.is_ascii());
            }
        }
        if may_matter
            && let Some((file, guess)) = guesses.iter().find(|(_, guess)| guess.is_toss_up)
        {
            graded.review.get_or_insert(guess.note(file));
            return None;
        }
        let (file, guess) = guesses.first()?;
        graded.failures().next().map(|_| guess.note(file))
    }

    /// An `Err` is the verdict of every case, with its cause.
    fn judge_source(
        &self,
        source: &Source,
        graded: &mut SubmissionResult,
    ) -> Result<Vec<CaseRecord>, (Verdict, String)> {
        graded.language = Some(source.language.name.clone());
        if self.judge.keeps_sources {
            let listings = source.origins.iter().zip(&source.files);
            graded.sources = listings
                .map(|(name, file)| Listing {
                    name: name.clone(),
                    text: head(file.text.as_bytes(), SHOWN_SOURCE_BYTES),
                })
                .collect();
        }
        let judge_error = |error| (Verdict::Je, format!("{error:#}"));
        let contender = TestedProgram::new(
            self,
            source,
            self.time_limit.expect("the prepared is ready for programs"),
        )
        .map_err(judge_error)?;
        let judged = self
            .judge_program(&contender, |_| true)
            .map_err(judge_error)?;
        graded.compile_log = contender.compile_log();
        judged.map_err(|log| (Verdict::Ce, first_error(&log)))
    }

    /// The inner `Err` is the compiler's log.
    pub(super) fn judge_program(
        &self,
        contender: &TestedProgram,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Result<Vec<CaseRecord>, String>> {
        let known = self.cases.iter().enumerate().map(|(index, data)| {
            if is_wanted(index) {
                contender.recall(data)
            } else {
                Some(CaseRecord::default())
            }
        });
        let known: Vec<Option<CaseRecord>> = known.collect();
        // Compile before the cases are shared out, so that no second worker waits for the compiler.
        if known.iter().any(Option::is_none)
            && let Built::Failed { log } = contender.built()?
        {
            return Ok(Err(log.clone()));
        }
        Ok(Ok(self.judge_cases(known, 1, |_, data| {
            contender.run_and_record(data)
        })))
    }

    fn judge_answers(
        &self,
        answers: &[Option<Content>],
        guesses: &mut Vec<(String, Guess)>,
    ) -> Vec<CaseRecord> {
        let guessed: Vec<OnceLock<Guess>> = vec![OnceLock::new(); answers.len()];
        let judge_one = |index: usize, data: &PreparedCase| {
            data.ensure_sound()?;
            let Some(content) = &answers[index] else {
                return Ok(CaseRecord::of(Ruling::new(Verdict::Missing, "")));
            };
            if self.interactor.is_some() || self.problem.jury.extra_passes > 0 {
                return Ok(CaseRecord::of(Ruling::new(
                    Verdict::Wa,
                    "this problem needs a program, not answer files",
                )));
            }
            let Some(bytes) = content.read(MAX_ANSWER_BYTES)? else {
                return Ok(CaseRecord::of(Ruling::new(
                    Verdict::Ole,
                    "the file is past the limit of 1 GiB",
                )));
            };
            let (output, guess) = data.normalised(bytes);
            if let Some(guess) = guess {
                guessed[index].get_or_init(|| guess);
            }
            self.judge_answer(data, &output)
        };
        let judged = self.judge_cases(vec![None; answers.len()], 64, |index, data| {
            judge_one(index, data).unwrap_or_else(CaseRecord::judge_error)
        });
        for ((guess, judgement), name) in guessed.iter().zip(&judged).zip(&self.case_names) {
            if judgement.ruling.verdict == Verdict::Wa {
                guesses.extend(
                    guess
                        .get()
                        .map(|guess| (format!("the answer to case {name}"), *guess)),
                );
            }
        }
        judged
    }

    /// Judges the cases that are not `known`, in parallel. Which ones end up skipped is worked out
    /// afterwards in case order, so it does not depend on which thread finished first.
    fn judge_cases(
        &self,
        known: Vec<Option<CaseRecord>>,
        batch: usize,
        judge_one: impl Fn(usize, &PreparedCase) -> CaseRecord + Sync,
    ) -> Vec<CaseRecord> {
        let count = self.cases.len();
        let blocked: Vec<AtomicBool> = (0..count).map(|_| false.into()).collect();
        let block_after = |index: usize| {
            let rest = self.judge.stops_early.then_some(index + 1..count);
            for range in self.cases[index].case.blocks.iter().cloned().chain(rest) {
                blocked[range]
                    .iter()
                    .for_each(|later| later.store(true, Ordering::Relaxed));
            }
        };
        let has_failed = |judgement: &CaseRecord| {
            !matches!(
                judgement.ruling.verdict,
                Verdict::Ac | Verdict::Je | Verdict::Skipped
            )
        };
        known
            .iter()
            .enumerate()
            .filter(|(_, known)| known.as_ref().is_some_and(has_failed))
            .for_each(|(index, _)| block_after(index));
        let judge_unless_blocked = |(index, known): (usize, Option<CaseRecord>)| {
            let judgement = known
                .or_else(|| {
                    (!blocked[index].load(Ordering::Relaxed))
                        .then(|| judge_one(index, &self.cases[index]))
                })
                .unwrap_or_default();
            if has_failed(&judgement) {
                block_after(index);
            }
            self.judge.progress.advance(1);
            judgement
        };
        let mut judged: Vec<CaseRecord> = known
            .into_par_iter()
            .enumerate()
            .with_max_len(batch)
            .map(judge_unless_blocked)
            .collect();
        for index in 0..count {
            if blocked[index].load(Ordering::Relaxed) {
                judged[index] = CaseRecord::default();
                // What a skipped case blocks is skipped too, if anything of it is not yet.
                if self.cases[index].case.blocks.iter().any(|range| {
                    blocked[range.clone()]
                        .last()
                        .is_some_and(|last| !last.load(Ordering::Relaxed))
                }) {
                    block_after(index);
                }
            }
        }
        judged
    }

    fn tally(
        &self,
        mut judged: Vec<CaseRecord>,
        graded: &mut SubmissionResult,
        notes: &mut Vec<String>,
    ) -> (Verdict, Vec<Scored>) {
        let mut scores = Vec::new();
        for (judgement, data) in judged.iter_mut().zip(&self.cases) {
            let score = score::of_case(data.case, &judgement.ruling).unwrap_or_else(|error| {
                *judgement = CaseRecord::judge_error(error);
                0.0
            });
            scores.push((judgement.ruling.verdict, score));
        }
        let mistake = self.diagnoser.diagnose(&self.cases, &judged);
        (graded.mistake, graded.advice) = mistake
            .map(|mistake| (mistake.name.to_owned(), mistake.advice.to_owned()))
            .unzip();
        let mut detailed = 0;
        let results = judged
            .into_iter()
            .zip(&self.cases)
            .zip(&self.case_names)
            .map(|((judgement, data), name)| {
                let Ruling {
                    verdict,
                    message,
                    detail,
                    ..
                } = judgement.ruling;
                detailed += usize::from(detail.is_some() && verdict != Verdict::Ac);
                CaseResult {
                    name: name.clone(),
                    verdict,
                    cpu_ms: ((judgement.cpu_us + 500) / 1000) as u32,
                    wall_ms: judgement.wall_ms,
                    memory_kib: judgement.memory_kib,
                    cached: ![0, self.judge.run_id].contains(&judgement.run_id),
                    message,
                    detail: detail.filter(|_| {
                        (verdict != Verdict::Ac && detailed <= DETAILED_FAILURES)
                            || data.case.rules.is_public
                    }),
                }
            });
        graded.cases = Vec::with_capacity(self.cases.len());
        graded.cases.extend(results);
        let first_failure = graded.failures().next().map(|case| case.verdict);
        let (overall, score) = self
            .score(&self.problem.scoring, &scores)
            .unwrap_or_else(|error| {
                notes.push(format!("{error:#}"));
                graded.verdict = Verdict::Je;
                (Verdict::Je, 0.0)
            });
        if graded.verdict != Verdict::Je {
            graded.verdict = first_failure.unwrap_or(Verdict::Ac);
        }
        graded.score = score;
        (overall, scores)
    }
}

/// The line of a compiler's log that says most.
fn first_error(log: &str) -> String {
    let line = log
        .lines()
        .find(|line| line.to_lowercase().contains("error") || line.contains("undefined reference"))
        .or(log.lines().find(|line| !line.starts_with('#')));
    head(line.unwrap_or("it does not compile").trim().as_bytes(), 300)
}
