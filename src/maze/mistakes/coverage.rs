//! Which known mistakes a set of cases lets through, and inputs that catch them.

use anyhow::Result;
use rayon::prelude::*;

use super::table::variations;
use super::variation::{Variation, is_quick_to_vary};
use crate::maze::board::Maze;
use crate::maze::generate::{Generator, simpler};
use crate::maze::judge::judge;
use crate::maze::solve::{Solved, solve};
use crate::maze::spec::Spec;
use crate::text::tokens;

/// Mazes tried before a variation is taken to be harmless in this problem.
const TRIES: usize = 4000;
/// Asking runs the problem's validator, so the search gives up after this many refusals.
const REFUSALS: usize = 150;

/// Whether the problem could have an input, beyond what its settings say.
pub type IsAllowed<'a> = &'a dyn Fn(&[Maze]) -> Result<bool>;

fn catches(spec: &Spec, solved: &Solved, variation: &Variation) -> bool {
    let Some(output) = variation.output(solved) else {
        return false;
    };
    let answer = solved.answer(spec);
    if output == answer {
        return false;
    }
    match judge(spec, solved, output.as_bytes()) {
        Ok(expected) => {
            !tokens(&expected.unwrap_or(answer.into_bytes())).eq(tokens(output.as_bytes()))
        }
        Err(_) => true,
    }
}

/// A small input that catches mistakes which the cases let through.
pub struct Gap {
    pub input: Solved,
    pub caught: Vec<Variation>,
}

/// The search has a seed of its own, so `gen` closes exactly the gaps that `verify` reports.
pub fn gaps(spec: &Spec, cases: &[&Solved], is_allowed: IsAllowed) -> Result<Vec<Gap>> {
    let mut cases = cases.to_vec();
    cases.retain(|case| is_quick_to_vary(case));
    cases.sort_by_key(|case| case.area());
    let passes_all = |variation: &Variation| {
        variation.is_essential && !cases.iter().any(|case| catches(spec, case, variation))
    };
    let uncaught: Vec<Variation> = variations(spec)
        .into_par_iter()
        .filter(passes_all)
        .collect();
    catch(spec, uncaught, is_allowed)
}

/// For each known mistake an input that shows it, as small as it gets. This does not use rayon.
pub fn telling_inputs(spec: &Spec) -> Result<Vec<Vec<Maze>>> {
    let mut essential = variations(spec);
    essential.retain(|variation| variation.is_essential);
    let shrink = |Gap { mut input, caught }| {
        let still_catches = |mazes| {
            solve(spec, mazes)
                .ok()
                .filter(|smaller| catches(spec, smaller, &caught[0]))
        };
        loop {
            let smaller = simpler(spec, &input.mazes).find_map(still_catches);
            match smaller {
                Some(smaller) => input = smaller,
                None => return input.mazes,
            }
        }
    };
    let mut inputs = Vec::new();
    // One at a time, since an input that was shrunk for one mistake may no longer show another.
    for mistake in essential.chunk_by(|a, b| a.mistake == b.mistake) {
        inputs.extend(
            catch(spec, mistake.to_vec(), &|_| Ok(true))?
                .into_iter()
                .map(shrink),
        );
    }
    Ok(inputs)
}

fn catch(spec: &Spec, mut uncaught: Vec<Variation>, is_allowed: IsAllowed) -> Result<Vec<Gap>> {
    let mut generator = Generator::new(spec, 0);
    let mut gaps = Vec::new();
    let mut refusals = 0;
    for attempt in 0..TRIES {
        if uncaught.is_empty() || refusals == REFUSALS {
            break;
        }
        let Some(input) = generator.small(attempt) else {
            continue;
        };
        let is_caught = |variation: &Variation| catches(spec, &input, variation);
        if !uncaught.iter().any(is_caught) {
            continue;
        }
        if !is_allowed(&input.mazes)? {
            refusals += 1;
            continue;
        }
        let caught = uncaught
            .extract_if(.., |variation| is_caught(variation))
            .collect();
        gaps.push(Gap { input, caught });
    }
    Ok(gaps)
}

/// Few inputs that together close all the gaps, chosen greedily.
pub fn closing_inputs(
    spec: &Spec,
    cases: &[&Solved],
    is_allowed: IsAllowed,
) -> Result<Vec<Solved>> {
    let (mut candidates, caught): (Vec<Solved>, Vec<Vec<Variation>>) =
        gaps(spec, cases, is_allowed)?
            .into_iter()
            .map(|gap| (gap.input, gap.caught))
            .unzip();
    let (uncaught, mut generator) = (caught.concat(), Generator::new(spec, 1));
    if candidates.len() > 1 {
        candidates.extend((0..TRIES / 4).filter_map(|attempt| generator.small(attempt)));
    }
    let caught_by = |input: &Solved| {
        (0..uncaught.len())
            .filter(|&index| catches(spec, input, &uncaught[index]))
            .collect()
    };
    let mut candidates: Vec<(Vec<usize>, Solved)> = candidates
        .into_par_iter()
        .map(|input| (caught_by(&input), input))
        .collect();
    let mut chosen = Vec::new();
    while let Some(best) = (0..candidates.len())
        .rev()
        .max_by_key(|&index| candidates[index].0.len())
    {
        let (closed, input) = candidates.remove(best);
        if !is_allowed(&input.mazes)? {
            continue;
        }
        chosen.push(input);
        candidates
            .iter_mut()
            .for_each(|(caught, _)| caught.retain(|variation| !closed.contains(variation)));
        candidates.retain(|(caught, _)| !caught.is_empty());
    }
    Ok(chosen)
}
