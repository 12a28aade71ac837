//! A case's input, answer and solved mazes, each made once and only if needed.

mod pinned;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use super::Judge;
use crate::cache::Key;
use crate::check::{self, Ruling};
use crate::files;
use crate::maze::{self, Solved, Spec};
use crate::memo::Memo;
use crate::outcome::Verdict;
use crate::problem::{Case, Problem, Spacing};
use crate::text::{Guess, decode, decode_borrowed};
use pinned::Pin;

/// A reference answer that took longer than this is worth a file in the cache.
const SLOW: Duration = Duration::from_millis(5);

pub struct PreparedCase<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    pub case: &'a Case,
    input: CaseFile,
    answer: CaseFile,
    extra_files: Pin,
    reference: Memo<Reference>,
    key: Memo<Key>,
    guess: OnceLock<Guess>,
}

#[derive(Default)]
struct CaseFile {
    /// Its text, if there is room for it. Otherwise it is read each time.
    held: OnceLock<Vec<u8>>,
    pin: Pin,
}

impl CaseFile {
    fn given(text: Vec<u8>) -> CaseFile {
        CaseFile {
            held: text.into(),
            pin: Pin::default(),
        }
    }
}

struct Reference {
    solved: Solved,
    text: String,
}

impl<'a> PreparedCase<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, case: &'a Case) -> Self {
        let (input, answer, extra_files, reference, key, guess) = Default::default();
        PreparedCase {
            judge,
            problem,
            case,
            input,
            answer,
            extra_files,
            reference,
            key,
            guess,
        }
    }

    /// A case that is in no file.
    pub fn given(
        judge: &'a Judge,
        problem: &'a Problem,
        case: &'a Case,
        input: Vec<u8>,
        answer: Vec<u8>,
    ) -> Self {
        PreparedCase {
            input: CaseFile::given(input),
            answer: CaseFile::given(answer),
            ..PreparedCase::new(judge, problem, case)
        }
    }

    /// A saved file as it is compared, and the encoding if that had to be guessed.
    pub fn normalised(&self, bytes: Vec<u8>) -> (Vec<u8>, Option<Guess>) {
        if self.case.rules.compare.spacing == Spacing::Exact {
            return (bytes, None);
        }
        let mut decoded = decode(bytes, self.judge.encoding);
        if !decoded.text.is_empty() && !decoded.text.ends_with('\n') {
            decoded.text.reserve_exact(1);
            decoded.text.push('\n');
        }
        (decoded.text.into_bytes(), decoded.guess)
    }

    fn load<'s>(&'s self, file: &'s CaseFile, path: Option<&Path>) -> Result<Cow<'s, [u8]>> {
        if let Some(text) = file.held.get() {
            return Ok(text.into());
        }
        let Some(path) = path else {
            return Ok(Cow::Borrowed(&[]));
        };
        let (bytes, guess) = self.normalised(file.pin.read(path)?);
        if let Some(guess) = guess {
            self.guess.get_or_init(|| guess);
        }
        let has_room = self
            .judge
            .room
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| {
                room.checked_sub(bytes.len() as u64)
            })
            .is_ok();
        Ok(if has_room {
            file.held.get_or_init(|| bytes).into()
        } else {
            bytes.into()
        })
    }

    pub fn input(&self) -> Result<Cow<'_, [u8]>> {
        self.load(&self.input, Some(&self.case.input))
    }

    fn stored_answer(&self) -> Result<Cow<'_, [u8]>> {
        self.load(&self.answer, self.case.answer.as_deref())
    }

    /// The reference's answer for a maze problem, else the stored one.
    pub fn answer(&self) -> Result<Cow<'_, [u8]>> {
        self.ensure_sound()?;
        self.reference()?.map_or_else(
            || self.stored_answer(),
            |reference| Ok(reference.text.as_bytes().into()),
        )
    }

    pub fn solved(&self) -> Result<Option<(&Spec, &Solved)>> {
        Ok(self
            .problem
            .maze
            .as_ref()
            .zip(self.reference()?.map(|reference| &reference.solved)))
    }

    /// Fails if nobody can be judged on this case.
    pub fn ensure_sound(&self) -> Result<()> {
        let has_answer = self.case.answer.is_some()
            || self.answer.held.get().is_some()
            || !self.problem.needs_answers();
        ensure!(
            has_answer,
            "{} has no answer file (.ans or .out)",
            self.case.input.display()
        );
        self.reference().map(drop)
    }

    fn reference(&self) -> Result<Option<&Reference>> {
        let Some(spec) = &self.problem.maze else {
            return Ok(None);
        };
        let solve = || {
            let reference = self.solve(spec)?;
            if let Some(path) = self.case.answer.as_ref().filter(|_| {
                self.problem.jury.checkers.is_empty() && self.problem.jury.interactor.is_none()
            }) {
                let ruling = check::check(
                    reference.text.as_bytes(),
                    &self.stored_answer()?,
                    &self.case.rules.compare,
                    Some((spec, &reference.solved)),
                );
                ensure!(
                    ruling.verdict == Verdict::Ac,
                    "{}: the reference rejects this stored answer: {}",
                    path.display(),
                    ruling.message
                );
            }
            Ok(reference)
        };
        self.reference.get_or_try(solve).map(Some)
    }

    fn solve(&self, spec: &Spec) -> Result<Reference> {
        let (input, name) = (self.input()?, self.case.input.display());
        let text = match self.case.rules.compare.spacing {
            Spacing::Exact => decode_borrowed(&input, self.judge.encoding).0,
            _ => Cow::Borrowed(str::from_utf8(&input)?),
        };
        let mazes = maze::read(spec, &text).map_err(|error| anyhow!("{name}:{error}"))?;
        let (cache, key) = (
            &self.judge.runner.cache,
            Key::of(&("reference", spec, Key::of_bytes(&input))),
        );
        let solved = match cache.get(key) {
            Some(solutions) => Solved { mazes, solutions },
            None => {
                let began = Instant::now();
                let solved = spec.solve(mazes).with_context(|| name.to_string())?;
                if began.elapsed() > SLOW {
                    cache.put(key, &solved.solutions);
                }
                solved
            }
        };
        Ok(Reference {
            text: spec.answer(&solved),
            solved,
        })
    }

    /// The files to place beside the program.
    pub fn extra_files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let Some(folder) = &self.case.files else {
            return Ok(Vec::new());
        };
        let read = |path: &PathBuf| Ok((files::relative(path, folder), files::read(path)?));
        let found: Vec<(String, Vec<u8>)> = files::files_below(folder)?
            .iter()
            .map(read)
            .collect::<Result<_>>()?;
        let digests: Vec<_> = found
            .iter()
            .map(|(name, content)| (name, Key::of_bytes(content)))
            .collect();
        self.extra_files.hold(folder, Key::of(&digests))?;
        Ok(found)
    }

    /// Fails if the input or the answer is no longer what was read of it.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.input.pin.ensure_unchanged(&self.case.input)?;
        self.case
            .answer
            .as_ref()
            .map_or(Ok(()), |path| self.answer.pin.ensure_unchanged(path))
    }

    /// Stands for all of the case that can change a verdict.
    pub fn key(&self) -> Result<Key> {
        let key = || {
            let (input, answer) = (
                Key::of_bytes(&self.input()?),
                Key::of_bytes(&self.answer()?),
            );
            anyhow::Ok(Key::of(&(
                input,
                answer,
                self.extra_files()?,
                &self.case.rules,
            )))
        };
        self.key.get_or_try(key).copied()
    }

    /// By the problem's own comparison, without any checker.
    pub fn compare(&self, output: &[u8]) -> Result<Ruling> {
        Ok(check::check(
            &self.answer()?,
            output,
            &self.case.rules.compare,
            self.solved()?,
        ))
    }

    /// Only known once the files have been read.
    pub fn guess(&self) -> Option<Guess> {
        self.guess.get().copied()
    }
}
