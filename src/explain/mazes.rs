//! Counterexamples that are mazes.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::hunt::{Failure, Hunt};
use crate::author::MazeInputs;
use crate::grade::PreparedProblem;
use crate::maze::generate::{Generator, simpler};
use crate::maze::mistakes::coverage;
use crate::maze::{Maze, Solved, Spec};
use crate::memo::Memo;
use crate::outcome::Verdict;
use crate::text::{token_digest, tokens};

/// Fixed, so that every run and host gives the same example.
const SEED: u64 = 15;
const RANDOM_INPUTS: usize = 24;
/// A secret case that has been shrunk to this many cells, or to half, is no longer that case.
const SMALL_AREA: usize = 30;
const LARGEST_TO_SHRINK: usize = 10_000;

pub struct MazeHunter<'a> {
    inputs: MazeInputs<'a>,
    /// Tried on every program, smallest first.
    candidates: Memo<Vec<Vec<Maze>>>,
}

struct Found {
    mazes: Vec<Maze>,
    failure: Failure,
}

fn area(mazes: &[Maze]) -> usize {
    mazes.iter().map(|maze| maze.grid.area()).sum()
}

impl<'a> MazeHunter<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>, spec: &'a Spec) -> Self {
        MazeHunter {
            inputs: MazeInputs::new(prepared, spec),
            candidates: Memo::default(),
        }
    }

    /// `failed` is the smallest case that the program failed, which is shrunk if nothing else fails.
    pub fn hunt(
        &self,
        hunt: &mut Hunt,
        failed: Option<&Solved>,
        is_secret: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Option<Failure>> {
        let mut search = Search {
            inputs: &self.inputs,
            hunt,
            is_secret,
            tried: FxHashSet::default(),
        };
        let candidates = self.candidates.get_or_try(|| self.make_candidates())?;
        let found = match (search.first_failing(candidates.iter().cloned())?, failed) {
            (Some(found), _) => Some(search.shrink(found)?),
            (None, Some(failed)) => search.shrink_a_secret(failed)?,
            (None, None) => None,
        };
        let Some(mut found) = found else {
            return Ok(None);
        };
        found.failure.needs_an_earlier_maze = search.needs_an_earlier_maze(&found)?;
        Ok(Some(found.failure))
    }

    /// The mazes that catch known mistakes, and some by chance for the unknown.
    fn make_candidates(&self) -> Result<Vec<Vec<Maze>>> {
        let spec = self.inputs.spec;
        let mut candidates = coverage::telling_inputs(spec)?;
        let mut generator = Generator::new(spec, SEED);
        for attempt in 0..RANDOM_INPUTS {
            let (kind, size) = generator.any_shape(3 + attempt / 4);
            candidates.extend(generator.input(kind, size).map(|input| input.mazes));
        }
        candidates.sort_by_key(|mazes| area(mazes));
        Ok(candidates)
    }
}

struct Search<'s, 'a, 'h> {
    inputs: &'s MazeInputs<'a>,
    hunt: &'s mut Hunt<'h>,
    is_secret: &'s dyn Fn(&[u8]) -> bool,
    tried: FxHashSet<blake3::Hash>,
}

impl Search<'_, '_, '_> {
    fn first_failing(
        &mut self,
        candidates: impl Iterator<Item = Vec<Maze>>,
    ) -> Result<Option<Found>> {
        for mazes in candidates {
            if self.hunt.is_over() {
                break;
            }
            let input = self.inputs.text(&mazes);
            if !self.tried.insert(token_digest(&input))
                || (self.is_secret)(&input)
                || !self.inputs.allows(&mazes)?
            {
                continue;
            }
            if let Some(failure) = self
                .hunt
                .attempt(input, self.inputs.authors_answer(&mazes)?)?
            {
                return Ok(Some(Found { mazes, failure }));
            }
        }
        Ok(None)
    }

    fn shrink(&mut self, mut found: Found) -> Result<Found> {
        self.hunt.verdicts = vec![found.failure.attempt.ruling.verdict];
        loop {
            let smaller = self.first_failing(simpler(self.inputs.spec, &found.mazes))?;
            match smaller {
                Some(smaller) => found = smaller,
                None => return Ok(found),
            }
        }
    }

    fn shrink_a_secret(&mut self, failed: &Solved) -> Result<Option<Found>> {
        if failed.area() > LARGEST_TO_SHRINK {
            return Ok(None);
        }
        let Some(first) = self.first_failing(simpler(self.inputs.spec, &failed.mazes))? else {
            return Ok(None);
        };
        let found = self.shrink(first)?;
        let gives_nothing_away = area(&found.mazes) <= SMALL_AREA.max(failed.area() / 2);
        Ok(gives_nothing_away.then_some(found))
    }

    /// Answers that are only run together, cut short or numbered alike are another fault.
    fn needs_an_earlier_maze(&mut self, found: &Found) -> Result<bool> {
        let ruling = &found.failure.attempt.ruling;
        let output = ruling
            .detail
            .as_ref()
            .and_then(|detail| detail.output.as_ref());
        let (Some(output), Verdict::Wa, 2..) = (output, ruling.verdict, found.mazes.len()) else {
            return Ok(false);
        };
        let mut one_by_one = Vec::new();
        for maze in found.mazes.chunks(1) {
            let alone = self
                .hunt
                .run(self.inputs.text(maze), self.inputs.authors_answer(maze)?)?;
            if alone.ruling.verdict != Verdict::Ac {
                return Ok(false);
            }
            one_by_one.extend(tokens(&alone.answer).flatten());
        }
        let words: Vec<&[u8]> = tokens(output.as_bytes()).collect();
        Ok(words.len() >= found.mazes.len() && !one_by_one.starts_with(&words.concat()))
    }
}
