//! A case's input, answer and solved mazes, each made once and only if needed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::judge::Judge;
use super::large_answers::{LargeAnswer, StoredAnswer};
use super::pinned::Pin;
use super::store::Stored;
use crate::cache::Key;
use crate::check::{self, Ruling};
use crate::files;
use crate::intake::Content;
use crate::maze::{self, Solved, Spec};
use crate::memo::Memo;
use crate::outcome::Verdict;
use crate::problem::{Case, Judging, Problem, Reference, Spacing};
use crate::text::{Diagnostic, Guess, decode, decode_borrowed};

/// A reference answer that took longer than this is worth a file in the cache.
const SLOW: Duration = Duration::from_millis(5);

pub struct PreparedCase<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    pub case: &'a Case,
    input: CaseFile,
    answer: CaseFile,
    large_answer: LargeAnswer,
    extra_files: Pin,
    solver_answer: Memo<SolverAnswer>,
    key: Memo<Key>,
    guess: OnceLock<Guess>,
    /// Why nobody may be judged on it.
    withdrawal: OnceLock<Diagnostic>,
}

#[derive(Default)]
struct CaseFile {
    /// Its text, if there is room for it. Otherwise it is read each time.
    held: OnceLock<Vec<u8>>,
    pin: Pin,
    /// What a recipe made, in place of a file.
    made: OnceLock<Result<Stored, Diagnostic>>,
}

impl CaseFile {
    fn given(text: Vec<u8>) -> CaseFile {
        CaseFile {
            held: text.into(),
            ..CaseFile::default()
        }
    }
}

struct SolverAnswer {
    solved: Solved,
    text: String,
}

impl<'a> PreparedCase<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, case: &'a Case) -> Self {
        PreparedCase {
            judge,
            problem,
            case,
            input: CaseFile::default(),
            answer: CaseFile::default(),
            large_answer: LargeAnswer::default(),
            extra_files: Pin::default(),
            solver_answer: Memo::default(),
            key: Memo::default(),
            guess: OnceLock::new(),
            withdrawal: OnceLock::new(),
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

    pub(super) fn set_input(&self, made: Result<Stored, Diagnostic>) {
        self.input.made.get_or_init(|| made);
    }

    pub(super) fn set_answer(&self, made: Result<Stored, Diagnostic>) {
        self.answer.made.get_or_init(|| made);
    }

    pub(super) fn withdraw(&self, cause: Diagnostic) {
        self.withdrawal.get_or_init(|| cause);
    }

    fn ensure_not_withdrawn(&self) -> Result<()> {
        self.withdrawal
            .get()
            .map_or(Ok(()), |cause| Err(cause.clone().into()))
    }

    fn load<'s>(&'s self, file: &'s CaseFile, path: Option<&Path>) -> Result<Cow<'s, [u8]>> {
        if let Some(text) = file.held.get() {
            return Ok(text.into());
        }
        if let Some(made) = file.made.get() {
            return made.as_ref().map_err(Diagnostic::clone)?.read();
        }
        let Some(path) = path else {
            return Ok(Cow::Borrowed(&[]));
        };
        let (bytes, guess) = self.normalised(file.pin.read(path)?);
        if let Some(guess) = guess {
            self.guess.get_or_init(|| guess);
        }
        let has_room = self.judge.reserve_room(bytes.len());
        Ok(if has_room {
            file.held.get_or_init(|| bytes).into()
        } else {
            bytes.into()
        })
    }

    pub fn input(&self) -> Result<Cow<'_, [u8]>> {
        self.ensure_not_withdrawn()?;
        self.load(&self.input, Some(&self.case.input))
    }

    pub fn stored_answer(&self) -> Result<Cow<'_, [u8]>> {
        self.load(&self.answer, self.case.answer.as_deref())
    }

    /// From the problem's reference.
    pub fn answer(&self) -> Result<Cow<'_, [u8]>> {
        self.ensure_sound()?;
        match &self.problem.reference {
            Reference::Solution => self.stored_answer(),
            Reference::MazeSolver(spec) => Ok(self.solver_answer(spec)?.text.as_bytes().into()),
        }
    }

    /// Its mazes, in a problem that has them, with the built-in solver's solutions if it has any.
    pub fn solved(&self) -> Result<Option<&Solved>> {
        let Some(spec) = &self.problem.maze_input else {
            return Ok(None);
        };
        Ok(Some(&self.solver_answer(spec)?.solved))
    }

    /// Fails if nobody can be judged on this case.
    pub fn ensure_sound(&self) -> Result<()> {
        self.ensure_not_withdrawn()?;
        for file in [&self.input, &self.answer] {
            if let Some(Err(fault)) = file.made.get() {
                return Err(fault.clone().into());
            }
        }
        let has_answer = self.case.answer.is_some()
            || self.answer.held.get().is_some()
            || self.answer.made.get().is_some();
        ensure!(
            has_answer || !self.problem.judging.needs_answer_files(),
            "{} has no answer file (.ans or .out)",
            self.case.input.display()
        );
        match &self.problem.reference {
            Reference::Solution => Ok(()),
            Reference::MazeSolver(spec) => self.solver_answer(spec).map(drop),
        }
    }

    fn solver_answer(&self, spec: &Spec) -> Result<&SolverAnswer> {
        self.solver_answer.get_or_try(|| {
            let answer = self.solve(spec)?;
            if matches!(self.problem.judging, Judging::WalkMaze) {
                self.check_stored_answer(spec, &answer)?;
            }
            Ok(answer)
        })
    }

    fn check_stored_answer(&self, spec: &Spec, answer: &SolverAnswer) -> Result<()> {
        let Some(path) = &self.case.answer else {
            return Ok(());
        };
        let ruling = check::walk_maze(
            spec,
            &answer.solved,
            answer.text.as_bytes(),
            &self.stored_answer()?,
            &self.case.rules.compare,
        );
        ensure!(
            ruling.verdict == Verdict::Ac,
            "{}: the reference rejects this stored answer: {}",
            path.display(),
            ruling.message
        );
        Ok(())
    }

    fn solve(&self, spec: &Spec) -> Result<SolverAnswer> {
        let input = self.input()?;
        let name = self.case.origin();
        let text = match self.case.rules.compare.spacing {
            Spacing::Exact => decode_borrowed(&input, self.judge.encoding).0,
            _ => Cow::Borrowed(str::from_utf8(&input)?),
        };
        let mazes = check::read_mazes(spec, &text, &name)?;
        let cache = &self.judge.runner.cache;
        let key = Key::of(&("reference", spec, Key::of_bytes(&input)));
        let solved = match cache.get(key) {
            Some(solutions) => Solved { mazes, solutions },
            None => {
                let began = Instant::now();
                let solved = maze::solve(spec, mazes).with_context(|| name.clone())?;
                if began.elapsed() > SLOW {
                    cache.put(key, &solved.solutions);
                }
                solved
            }
        };
        Ok(SolverAnswer {
            text: solved.answer(spec),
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

    /// Stands for all of the case, but for its time limit, that can change a verdict.
    pub fn key(&self) -> Result<Key> {
        self.ensure_not_withdrawn()?;
        let key = || {
            let input = Key::of_bytes(&self.input()?);
            let answer = Key::of_bytes(&self.answer()?);
            anyhow::Ok(Key::of(&(
                input,
                answer,
                self.extra_files()?,
                &self.case.rules,
                self.case.limits.memory_mib,
                self.case.limits.output_mib,
            )))
        };
        self.key.get_or_try(key).copied()
    }

    /// By the problem's own comparison, without any checker.
    pub fn compare(&self, output: &[u8]) -> Result<Ruling> {
        let answer = self.answer()?;
        let rules = &self.case.rules.compare;
        Ok(match &self.problem.reference {
            Reference::Solution => self.with_a_picture(check::compare(&answer, output, rules)),
            Reference::MazeSolver(spec) => check::walk_maze(
                spec,
                &self.solver_answer(spec)?.solved,
                &answer,
                output,
                rules,
            ),
        })
    }

    /// Whether a large answer file is right, if that can be told without holding it.
    pub fn surely_accepts(&self, file: &Content, most_bytes: u64) -> bool {
        let rules = &self.case.rules.compare;
        let is_plain_text = matches!(self.problem.judging, Judging::Compare)
            && matches!(self.problem.reference, Reference::Solution)
            && !rules.allows_prompts;
        match &self.case.answer {
            Some(path) if is_plain_text && self.answer.made.get().is_none() => {
                let stored = StoredAnswer {
                    path,
                    pin: &self.answer.pin,
                    spacing: rules.spacing,
                };
                self.large_answer
                    .is_surely_matched(&stored, file, most_bytes)
            }
            _ => false,
        }
    }

    /// A maze that cannot be read has no picture, but the author's answer to it still holds.
    fn with_a_picture(&self, mut ruling: Ruling) -> Ruling {
        if let Some(spec) = &self.problem.maze_input
            && ruling.verdict == Verdict::Wa
            && let Ok(Some(solved)) = self.solved()
        {
            ruling.detail.get_or_insert_default().picture = maze::picture(spec, solved);
        }
        ruling
    }

    /// Only known once the files have been read.
    pub fn guess(&self) -> Option<Guess> {
        self.guess.get().copied()
    }
}
