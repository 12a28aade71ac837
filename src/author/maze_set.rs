//! Choosing the mazes that `gen` adds: varied, catching known mistakes, and with no answer too common.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::maze_inputs::MazeInputs;
use super::tally::{AnswerDigest, Tally, digest};
use crate::cache::Key;
use crate::grade::PreparedProblem;
use crate::maze::generate::{Generator, Kind, Size};
use crate::maze::mistakes::coverage;
use crate::maze::{Maze, Solved};
use crate::text::plural;

/// The kind of a maze that was chosen to catch a mistake.
const TRICKY: &str = "tricky";
/// Mazes tried in a row for one with a rarer answer, before answers are taken not to vary more.
const PATIENCE: usize = 150;
/// The longest side of a maze that is there only for its rarer answer.
const MAKEWEIGHT_SIDE: usize = 30;
/// The most cases that are added to outweigh a common answer.
const MAX_MAKEWEIGHTS: usize = 60;

/// What the user asked for. Without any of it, the set is a rounded one.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub count: Option<usize>,
    pub kind: Option<Kind>,
    pub size: Option<Size>,
}

impl Wishes {
    pub fn names_a_shape(&self) -> bool {
        self.kind.is_some() || self.size.is_some()
    }
}

pub struct NewMaze {
    pub kind: &'static str,
    pub solved: Solved,
    /// `None` in an interactive problem without a built-in solver.
    pub answer: Option<Vec<u8>>,
    answer_digest: Option<AnswerDigest>,
}

pub fn choose_mazes(
    prepared: &PreparedProblem,
    inputs: &MazeInputs,
    seed: u64,
    wishes: Wishes,
) -> Result<Vec<NewMaze>> {
    if let Some((rows, cols)) = wishes.size {
        inputs.spec.check_size(rows, cols)?;
    }
    let mut set = MazeSet::new(prepared, inputs, seed, wishes)?;
    match wishes.count {
        count if wishes.names_a_shape() => set.fill_up_to(count.unwrap_or(1))?,
        Some(count) => {
            // There may be no room for everything, and catching mistakes matters most.
            set.close_gaps()?;
            set.new.truncate(count);
            set.add_rounded_set(count - set.new.len())?;
            set.fill_up_to(count)?;
        }
        None => set.add_rounded_set(usize::MAX)?,
    }
    // Mazes of one kind may well have one answer.
    if wishes.kind.is_none() {
        set.replace_common_answers()?;
    }
    if wishes.count.is_none() && !wishes.names_a_shape() {
        set.close_gaps()?;
        set.outweigh_common_answers()?;
    }
    if let (true, Some(objection)) = (set.new.is_empty(), inputs.first_objection()) {
        bail!("no maze could be made that the validator takes; one {objection}");
    }
    Ok(set.new)
}

struct MazeSet<'a, 'p> {
    inputs: &'a MazeInputs<'p>,
    wishes: Wishes,
    generator: Generator<'a>,
    old: Vec<&'a Solved>,
    old_answers: Vec<AnswerDigest>,
    new: Vec<NewMaze>,
    /// Every input that is a case already, or was tried.
    seen: FxHashSet<Key>,
}

impl<'a, 'p> MazeSet<'a, 'p> {
    fn new(
        prepared: &'a PreparedProblem,
        inputs: &'a MazeInputs<'p>,
        seed: u64,
        wishes: Wishes,
    ) -> Result<Self> {
        let solved = prepared
            .cases
            .par_iter()
            .filter_map(|data| Some(data.solved().transpose()?.map(|solved| (data, solved))));
        let mut old = solved.collect::<Result<Vec<_>>>()?;
        let seen = old.iter().map(|(_, old)| key(inputs, &old.mazes)).collect();
        // A group earns its points alone, so its own cases must be strong enough.
        old.retain(|(data, _)| data.case.is_in_all(inputs.groups));
        let answers = old.iter().filter_map(|(data, _)| data.answer().ok());
        Ok(MazeSet {
            inputs,
            wishes,
            generator: Generator::new(inputs.spec, seed),
            seen,
            old: old.iter().map(|(_, solved)| *solved).collect(),
            old_answers: answers.map(|answer| digest(&answer)).collect(),
            new: Vec::new(),
        })
    }

    /// `None` if the input is not new, or not allowed.
    fn admit(&mut self, kind: &'static str, solved: Solved) -> Result<Option<NewMaze>> {
        let (inputs, spec) = (self.inputs, self.inputs.spec);
        if !self.seen.insert(key(inputs, &solved.mazes)) || !inputs.allows(&solved.mazes)? {
            return Ok(None);
        }
        let answer = if spec.has_reference() {
            Some(solved.answer(spec).into_bytes())
        } else {
            inputs.authors_answer(&solved.mazes)?
        };
        let answer_digest = answer.as_deref().map(digest);
        Ok(Some(NewMaze {
            kind,
            solved,
            answer,
            answer_digest,
        }))
    }

    fn make(&mut self, kind: Kind, size: Size) -> Result<Option<NewMaze>> {
        let made = match self.wishes.size {
            Some(size) => self.generator.exactly(kind, size),
            None => self.generator.input(kind, size),
        };
        made.map_or(Ok(None), |solved| self.admit(kind.name(), solved))
    }

    /// A validator may hold sizes to less than the settings say, so refused mazes get smaller.
    fn make_allowed(&mut self, kind: Kind, mut size: Size) -> Result<Option<NewMaze>> {
        loop {
            let made = self.make(kind, size)?;
            if made.is_some() || self.inputs.first_objection().is_none() || size == (1, 1) {
                return Ok(made);
            }
            size = ((size.0 * 3 / 4).max(1), (size.1 * 3 / 4).max(1));
        }
    }

    /// Takes shapes evenly from the whole set if there is `room` only for some.
    fn add_rounded_set(&mut self, room: usize) -> Result<()> {
        let shapes = self.generator.rounded_set();
        let room = room.min(shapes.len());
        for part in 1..=room {
            let (kind, size) = shapes[part * shapes.len() / room - 1];
            let made = self.make_allowed(kind, size)?;
            self.new.extend(made);
        }
        Ok(())
    }

    fn fill_up_to(&mut self, count: usize) -> Result<()> {
        let (wishes, largest) = (self.wishes, self.generator.largest());
        let mut tries = 0..count * 20 + self.seen.len() + 20;
        while self.new.len() < count && tries.next().is_some() {
            let (any_kind, any_size) = self.generator.any_shape(usize::MAX);
            let made = match (wishes.kind, wishes.size) {
                (kind, Some(size)) => self.make(kind.unwrap_or(Kind::Random), size)?,
                (Some(kind), None) if self.new.is_empty() => {
                    self.make_allowed(kind, (largest, largest))?
                }
                (kind, None) => self.make_allowed(kind.unwrap_or(any_kind), any_size)?,
            };
            self.new.extend(made);
        }
        let cause = match self.inputs.first_objection() {
            Some(objection) => format!("one {objection}"),
            None => "the problem's format and promises may rule them out".to_owned(),
        };
        ensure!(
            self.new.len() >= count,
            "only {} of that kind and size could be made that the problem does not have; {cause}",
            plural(self.new.len(), "case")
        );
        Ok(())
    }

    fn close_gaps(&mut self) -> Result<()> {
        let new = self.new.iter().map(|new| &new.solved);
        let all: Vec<&Solved> = self.old.iter().copied().chain(new).collect();
        let is_allowed = |mazes: &[Maze]| self.inputs.allows(mazes);
        for solved in coverage::closing_inputs(self.inputs.spec, &all, &is_allowed)? {
            let made = self.admit(TRICKY, solved)?;
            self.new.extend(made);
        }
        Ok(())
    }

    /// An answer that is too common among the new cases, or else among all.
    fn too_common(&self) -> Option<(AnswerDigest, Tally)> {
        let new = || self.new.iter().filter_map(|new| new.answer_digest);
        let tallies: [Tally; 2] = [
            new().collect(),
            new().chain(self.old_answers.iter().copied()).collect(),
        ];
        tallies
            .into_iter()
            .find_map(|tally| Some((tally.too_common(self.inputs.spec)?, tally)))
    }

    /// A maze whose answer, counted once more, is still rarer than `common`.
    fn makeweight(&mut self, common: &AnswerDigest, tally: &Tally) -> Result<Option<NewMaze>> {
        let is_rarer = |answer| tally.count(&answer) + 1 < tally.count(common);
        for _ in 0..PATIENCE {
            let (kind, size) = self.generator.any_shape(MAKEWEIGHT_SIDE);
            if let Some(made) = self.make(kind, size)?
                && made.answer_digest.is_some_and(is_rarer)
            {
                return Ok(Some(made));
            }
        }
        Ok(None)
    }

    /// Of the new cases with this answer, the smallest of the most frequent kind.
    fn most_dispensable(&self, answer: AnswerDigest) -> Option<usize> {
        let mut by_kind = BTreeMap::<&str, Vec<usize>>::new();
        for (index, new) in self.new.iter().enumerate() {
            if new.answer_digest == Some(answer) && new.kind != TRICKY {
                by_kind.entry(new.kind).or_default().push(index);
            }
        }
        let of_one_kind = by_kind.into_values().max_by_key(Vec::len)?;
        of_one_kind
            .into_iter()
            .min_by_key(|index| self.new[*index].solved.area())
    }

    fn replace_common_answers(&mut self) -> Result<()> {
        for _ in 0..self.new.len() {
            let Some((common, tally)) = self.too_common() else {
                break;
            };
            let Some(index) = self.most_dispensable(common) else {
                break;
            };
            let Some(made) = self.makeweight(&common, &tally)? else {
                break;
            };
            self.new[index] = made;
        }
        Ok(())
    }

    fn outweigh_common_answers(&mut self) -> Result<()> {
        for _ in 0..MAX_MAKEWEIGHTS {
            let Some((common, tally)) = self.too_common() else {
                break;
            };
            let Some(made) = self.makeweight(&common, &tally)? else {
                break;
            };
            self.new.push(made);
        }
        Ok(())
    }
}

fn key(inputs: &MazeInputs, mazes: &[Maze]) -> Key {
    Key::of_bytes(&inputs.text(mazes))
}
