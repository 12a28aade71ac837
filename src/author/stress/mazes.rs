//! Hunting with the built-in mazes, which can be shrunk cell by cell.

use anyhow::{Result, bail};

use super::search::{Reach, Search, StressResult, Tried};
use crate::author::maze_inputs::MazeInputs;
use crate::maze::generate::{Generator, simpler};
use crate::maze::mistakes::coverage;
use crate::maze::{Maze, Spec};

const SMALL_SIDE: usize = 16;
/// The attempt from which the mazes that catch known mistakes are tried.
const TRICKY_FROM: usize = 150;
/// After a large maze has failed, this many small ones are tried before it is shrunk.
const SMALL_TRIES: usize = 250;

pub fn hunt(search: &Search, mut spec: Spec) -> Result<StressResult> {
    let options = search.options;
    if let Some(side) = options.size {
        spec.check_size(side, side)?;
        spec.promises.max_size = Some(side);
    }
    let inputs = MazeInputs::new(search.prepared, &spec).in_groups(&options.groups);
    let test = |mazes: &Vec<Maze>| {
        let (Some(largest), true) = (largest(mazes), inputs.allows(mazes)?) else {
            return Ok(None);
        };
        Ok(Some(Tried {
            reach: Reach::Maze {
                area: largest.grid.area(),
                rows: largest.rows(),
                cols: largest.grid.cols,
            },
            failure: search.failure_on(&inputs.text(mazes), None)?,
        }))
    };
    let mut candidates = candidates(&inputs, options.seed, options.count)?;
    let first = candidates.by_ref().take(options.count);
    let (mut result, mut failing) = search.first_failing(first, search.deadline(), test)?;
    if let (0, Some(objection)) = (result.tried, inputs.first_objection()) {
        bail!("no maze could be made that the validator takes; one {objection}");
    }

    let until = search.deadline();
    if failing.as_ref().is_some_and(|mazes| !is_small(mazes)) {
        let small = candidates.take(SMALL_TRIES).filter(|mazes| is_small(mazes));
        let half_time = until - options.time / 2;
        if let (smaller, Some(mazes)) = search.first_failing(small, half_time, test)? {
            (result.failure, failing) = (smaller.failure, Some(mazes));
        }
    }
    while let Some(mazes) = failing {
        let (smaller, next) = search.first_failing(simpler(&spec, &mazes), until, test)?;
        result.failure = smaller.failure.or(result.failure);
        failing = next;
    }
    Ok(result)
}

fn largest(mazes: &[Maze]) -> Option<&Maze> {
    mazes.iter().max_by_key(|maze| maze.grid.area())
}

fn is_small(mazes: &[Maze]) -> bool {
    largest(mazes).is_none_or(|maze| maze.grid.area() <= SMALL_SIDE * SMALL_SIDE)
}

/// Mostly small mazes, which grow slowly. The edge cases and the largest come in among them from
/// the start.
fn candidates<'a>(
    inputs: &'a MazeInputs,
    seed: u64,
    count: usize,
) -> Result<impl Iterator<Item = Vec<Maze>> + 'a> {
    let mut generator = Generator::new(inputs.spec, seed);
    let mut rounded = generator.rounded_set().into_iter();
    let is_allowed = |mazes: &[Maze]| inputs.allows(mazes);
    let mut tricky = coverage::closing_inputs(inputs.spec, &[], &is_allowed)?.into_iter();
    Ok((0..count * 20 + SMALL_TRIES).filter_map(move |attempt| {
        if attempt >= TRICKY_FROM
            && let Some(input) = tricky.next()
        {
            return Some(input.mazes);
        }
        let listed = match attempt % 8 {
            3 => rounded.next_back(),
            7 => rounded.next(),
            _ => None,
        };
        let longest_side = if attempt % 10 == 9 { 200 } else { SMALL_SIDE };
        let (kind, size) =
            listed.unwrap_or_else(|| generator.any_shape((3 + attempt / 12).min(longest_side)));
        Some(generator.input(kind, size)?.mazes)
    }))
}
