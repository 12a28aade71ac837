//! Which results get a counterexample, and what all the programs of one problem share.

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::generated::GeneratorHunter;
use super::hunt::{Failure, Hunt};
use super::mazes::MazeHunter;
use crate::author::{Trial, Validator};
use crate::cache::Key;
use crate::grade::{Explainer, PreparedProblem, TestedProgram, Timing};
use crate::maze::Solved;
use crate::memo::Memo;
use crate::message::{Message, Topic};
use crate::outcome::{CaseResult, Counterexample, SubmissionResult, Verdict};
use crate::program::Source;
use crate::text::{head, token_digest};

const SHOWN_BYTES: usize = 4000;
const FAULTS: [Verdict; 5] = [
    Verdict::Wa,
    Verdict::Rte,
    Verdict::Mle,
    Verdict::Ole,
    Verdict::Tle,
];

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum Advice {
    StateNotReset,
    SlowOnMaze {
        rows: usize,
        cols: usize,
        kind: &'static str,
    },
}

impl Topic for Advice {}

enum Hunter<'a> {
    Mazes(Box<MazeHunter<'a>>),
    Generator(Box<GeneratorHunter<'a>>),
}

struct Counterexamples<'a> {
    prepared: &'a PreparedProblem<'a>,
    /// Made when the first program fails.
    hunter: Memo<Option<Hunter<'a>>>,
    secrets: Memo<FxHashSet<blake3::Hash>>,
}

pub fn counterexamples_for<'a>(prepared: &'a PreparedProblem<'a>) -> Box<dyn Explainer + 'a> {
    Box::new(Counterexamples {
        prepared,
        hunter: Memo::default(),
        secrets: Memo::default(),
    })
}

impl Explainer for Counterexamples<'_> {
    fn explain(
        &self,
        source: &Source,
        timing: Timing,
        result: &mut SubmissionResult,
    ) -> Result<()> {
        let verdicts: BTreeSet<Verdict> = result.failures().map(|case| case.verdict).collect();
        if verdicts.is_empty() || !verdicts.iter().all(|verdict| FAULTS.contains(verdict)) {
            return Ok(());
        }
        let Some(hunter) = self.hunter.get_or_try(|| Ok(self.make_hunter()))? else {
            return Ok(());
        };
        let is_only_slow = verdicts.iter().all(|verdict| *verdict == Verdict::Tle);
        // A case that is failed only for its size cannot be made small.
        let to_shrink = self.smallest_failed(&result.cases, |verdict| verdict != Verdict::Tle);
        let program = TestedProgram::new(self.prepared, Cow::Borrowed(source), timing)?;
        let secrets = self.secrets.get_or_try(|| self.secret_digests())?;
        let is_secret = |input: &[u8]| secrets.contains(&token_digest(input));
        let found: Option<Failure> = program.recall_or(self.key(hunter, &result.cases)?, || {
            let mut hunt = Hunt::new(
                Trial::new(self.prepared, &program),
                Vec::from_iter(verdicts),
            );
            match hunter {
                Hunter::Mazes(hunter) => hunter.hunt(&mut hunt, to_shrink, &is_secret),
                Hunter::Generator(hunter) => hunter.hunt(&mut hunt, &is_secret),
            }
        })?;
        match found {
            Some(failure) => add(failure, result),
            None if is_only_slow => self.say_where_it_is_slow(result),
            None => {}
        }
        Ok(())
    }
}

impl<'a> Counterexamples<'a> {
    /// An interactor's input is what the program must find out, so it is no example.
    fn make_hunter(&self) -> Option<Hunter<'a>> {
        let (prepared, problem) = (self.prepared, self.prepared.problem);
        if problem.judging.interactor().is_some() || problem.jury.extra_passes > 0 {
            return None;
        }
        match (&problem.jury.generator, &problem.maze_input) {
            (Some(generator), _) => Some(Hunter::Generator(
                GeneratorHunter::new(prepared, generator).into(),
            )),
            (None, Some(spec)) => Some(Hunter::Mazes(MazeHunter::new(prepared, spec).into())),
            (None, None) => None,
        }
    }

    fn secret_digests(&self) -> Result<FxHashSet<blake3::Hash>> {
        let secret = self
            .prepared
            .cases
            .iter()
            .filter(|case| !case.case.rules.is_public);
        secret
            .map(|case| Ok(token_digest(&case.input()?)))
            .collect()
    }

    /// Stands for all that the search depends on, but for the program and the problem's judging.
    fn key(&self, hunter: &Hunter, results: &[CaseResult]) -> Result<Key> {
        let mut parts = Vec::new();
        for (case, result) in self.prepared.cases.iter().zip(results) {
            parts.push(Key::of(&(case.key()?, result.verdict)));
        }
        for validator in Validator::all(self.prepared) {
            parts.push(validator.program.key()?);
        }
        if let Hunter::Generator(hunter) = hunter {
            parts.push(hunter.generator.key()?);
        }
        Ok(Key::of(&("counterexample", parts)))
    }

    fn smallest_failed(
        &self,
        results: &[CaseResult],
        counts: impl Fn(Verdict) -> bool,
    ) -> Option<&'a Solved> {
        let cases = self.prepared.cases.iter().zip(results);
        cases
            .filter(|(_, result)| FAULTS.contains(&result.verdict) && counts(result.verdict))
            .filter_map(|(case, _)| case.solved().ok()?)
            .min_by_key(|solved| solved.area())
    }

    fn say_where_it_is_slow(&self, result: &mut SubmissionResult) {
        let slowest = self.smallest_failed(&result.cases, |_| true);
        let largest =
            slowest.and_then(|solved| solved.iter().max_by_key(|(maze, _)| maze.grid.area()));
        let Some((maze, _)) = largest else {
            return;
        };
        let open = maze
            .grid
            .points()
            .filter(|point| maze.grid.is_open(*point))
            .count();
        let kind = if open * 10 >= maze.grid.area() * 9 {
            "open"
        } else {
            "walled"
        };
        result.slowness = Some(
            Advice::SlowOnMaze {
                rows: maze.rows(),
                cols: maze.grid.cols,
                kind,
            }
            .into(),
        );
    }
}

fn add(failure: Failure, result: &mut SubmissionResult) {
    if failure.needs_an_earlier_maze && result.mistake.is_none() {
        result.mistake = Some("state-not-reset".to_owned());
        result.advice = Some(Advice::StateNotReset.into());
    }
    let attempt = failure.attempt;
    let detail = attempt
        .ruling
        .detail
        .map(|detail| *detail)
        .unwrap_or_default();
    result.counterexample = Some(Box::new(Counterexample {
        input: head(&attempt.input, SHOWN_BYTES),
        expected: head(&attempt.answer, SHOWN_BYTES),
        output: detail.output.unwrap_or_default(),
        verdict: attempt.ruling.verdict,
        message: detail
            .team_message
            .map_or(attempt.ruling.message, Message::verbatim),
        picture: detail.picture,
    }));
}

#[test]
fn all_advice_has_words() {
    crate::message::assert_has_words::<Advice>();
}
