//! A problem made ready for judging: its cases and the author's programs, each made once.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::case::PreparedCase;
use super::judge::Judge;
use super::jury::JuryProgram;
use super::mistakes::MistakeFinder;
use crate::cache::{Journal, Key};
use crate::check::Vocabulary;
use crate::memo::Memo;
use crate::message::Remark;
use crate::outcome::{Finding, Severity};
use crate::problem::{AuthorSolution, Judging, Problem};
use crate::program::Source;

/// An input of this many cells shows a style as well as any larger one.
const TELLING_AREA: usize = 30;

pub struct PreparedProblem<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub cases: Vec<PreparedCase<'a>>,
    pub judging: Judging<JuryProgram<'a>>,
    pub(super) grader: Option<JuryProgram<'a>>,
    /// Shared by all results.
    pub(super) case_names: Vec<Arc<str>>,
    pub(super) mistakes: Option<MistakeFinder<'a>>,
    /// What checkers said of answer files. Comparing is as quick as remembering.
    pub(super) checked_answers: Option<Journal<'a>>,
    vocabulary: Memo<Vocabulary>,
    key: Memo<Key>,
}

impl<'a> PreparedProblem<'a> {
    /// For work that reads no generated case. [`PreparedProblem::new`] makes those too.
    pub fn without_recipes(judge: &'a Judge, problem: &'a Problem) -> Self {
        let program = |role: &str, path: &PathBuf| JuryProgram::new(judge, problem, role, path);
        let checked_answers = match problem.judging {
            Judging::Checkers(_) => Some(
                judge
                    .runner
                    .cache
                    .journal(Key::of(&("answers", &problem.name))),
            ),
            _ => None,
        };
        PreparedProblem {
            judge,
            problem,
            cases: problem
                .cases
                .iter()
                .map(|case| PreparedCase::new(judge, problem, case))
                .collect(),
            judging: problem.judging.map(program),
            grader: problem
                .jury
                .grader
                .as_ref()
                .map(|path| program("grader", path)),
            case_names: problem
                .cases
                .iter()
                .map(|case| case.name.as_str().into())
                .collect(),
            mistakes: MistakeFinder::new(problem),
            checked_answers,
            vocabulary: Memo::default(),
            key: Memo::default(),
        }
    }

    /// Solves every case, and reports at `severity` those on which nobody can be judged.
    pub fn unsound_cases(&self, severity: Severity) -> Vec<Finding> {
        let finding = |remark| Finding::new(severity, &self.problem.name, remark);
        if self.cases.is_empty() {
            return vec![finding(Remark::NoCases {
                folder: self.problem.folder.clone(),
            })];
        }
        let mut findings: Vec<Finding> = self
            .cases
            .par_iter()
            .with_max_len(1)
            .filter_map(|case| case.ensure_sound().err())
            .map(|fault| finding(Remark::error(&fault)))
            .collect();
        findings.dedup();
        findings
    }

    /// The cases that are files, as against those that recipes make.
    pub fn stored_cases(&self) -> impl DoubleEndedIterator<Item = &PreparedCase<'a>> {
        self.cases.iter().filter(|data| data.case.recipe.is_none())
    }

    /// The text whose style new mazes copy.
    pub fn example_input(&self) -> String {
        // A maze of one column does not show how cells are parted, nor one of one layer how those are.
        let telling = |case: &&PreparedCase| {
            let solved = case.solved().ok()??;
            let first = solved.mazes.first()?;
            Some((
                first.grid.cols > 1,
                first.layers > 1,
                solved.area().min(TELLING_AREA),
            ))
        };
        let example = self.stored_cases().rev().max_by_key(telling);
        example
            .and_then(|case| case.input().ok())
            .map(|input| String::from_utf8_lossy(&input).into_owned())
            .unwrap_or_default()
    }

    /// One of the author's solutions, as a submission is built. Fails if it cannot run here.
    pub fn source_of(&self, solution: &AuthorSolution) -> Result<Source> {
        let Judge {
            runner, encoding, ..
        } = self.judge;
        let sources = &self.problem.sources;
        let source = sources.load_solution(solution, &runner.languages, encoding)?;
        runner.toolchain(&source.language)?;
        Ok(source)
    }

    /// The accepted solutions that run here, in name order. The first gives the answers.
    pub fn accepted_sources(&self) -> impl Iterator<Item = (&'a str, Source)> {
        let solutions = self.problem.solutions.iter();
        solutions
            .filter(|solution| solution.is_accepted())
            .filter_map(|solution| Some((solution.name.as_str(), self.source_of(solution).ok()?)))
    }

    /// The author's programs that take part in judging.
    pub fn jury(&self) -> impl Iterator<Item = &JuryProgram<'a>> {
        self.judging.programs().chain(&self.grader)
    }

    pub fn jury_time(&self) -> Duration {
        self.problem.jury.time()
    }

    /// The words of all answers, if the problem allows prompts.
    pub(super) fn vocabulary(&self) -> Result<Option<&Vocabulary>> {
        let collect = || {
            let answers = self.cases.iter().filter_map(|case| case.answer().ok());
            Ok(Vocabulary::of(answers))
        };
        let is_needed = self.problem.rules.compare.allows_prompts;
        is_needed
            .then(|| self.vocabulary.get_or_try(collect))
            .transpose()
    }

    /// Stands for all of the problem, apart from its cases, that can change a verdict.
    pub(super) fn key(&self) -> Result<Key> {
        let Problem {
            io_files,
            maze_input,
            reference,
            jury,
            ..
        } = self.problem;
        let key = || {
            let programs: Vec<Key> = self
                .judging
                .programs()
                .map(JuryProgram::key)
                .collect::<Result<_>>()?;
            let roles = self.judging.map(|_, _| ());
            let calls = (jury.convention, jury.extra_passes, jury.time_limit);
            Ok(Key::of(&(
                io_files,
                maze_input,
                reference,
                roles,
                programs,
                calls,
                self.vocabulary()?,
            )))
        };
        self.key.get_or_try(key).copied()
    }
}
