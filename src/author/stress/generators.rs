//! Hunting with the author's `generator`, or else with the lines of `generate` and fresh seeds.
//! Nothing is known of an input's shape, so shrinking is asking for more and trying the shorter.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};

use super::search::{Reach, Search, StressResult, Tried};
use crate::author::validator::{LARGEST_SIZE, Validator, first_objection};
use crate::files;
use crate::grade::JuryProgram;
use crate::problem::{Case, Line, Maker, Problem, SEEDS};

const CALLS_TO_SHRINK: usize = 100;

struct Call<'a> {
    program: &'a Path,
    line: Line,
    seed: u32,
    /// `None` for a line of `generate`.
    size: Option<usize>,
    groups: &'a [String],
}

/// Makes calls, each with a seed of its own.
struct Caller<'a> {
    problem: &'a Problem,
    groups: &'a [String],
    /// The cases whose lines are used.
    models: Vec<&'a Case>,
    seeds: fastrand::Rng,
}

impl<'a> Caller<'a> {
    fn call(&mut self, attempt: usize, size: usize) -> Option<Call<'a>> {
        let seed = self.seeds.u32(..SEEDS);
        if let Some(program) = &self.problem.jury.generator {
            return Some(Call {
                program,
                line: Line::of_generator(files::relative(program, &self.problem.folder), size),
                seed,
                size: Some(size),
                groups: self.groups,
            });
        }
        let model = self.models[attempt % self.models.len()];
        let recipe = model.recipe.as_ref()?;
        Some(Call {
            program: program_of(model)?,
            line: recipe.line.clone(),
            seed,
            size: None,
            groups: &model.groups,
        })
    }
}

fn program_of(case: &Case) -> Option<&Path> {
    match &case.recipe.as_ref()?.maker {
        Maker::Program(path) => Some(path),
        Maker::Maze { .. } => None,
    }
}

/// Half of the sizes are small, a quarter middling and a quarter large, with the largest early.
fn size_of(attempt: usize, largest: usize) -> usize {
    let round = attempt / 4;
    let percent = match attempt % 4 {
        1 => 100 - round * 37 % 50,
        3 => 10 + round * 17 % 41,
        _ => return (1 + round % 20).min(largest),
    };
    (percent * largest).div_ceil(100)
}

pub fn hunt(search: &Search) -> Result<StressResult> {
    let (prepared, options) = (search.prepared, search.options);
    let problem = prepared.problem;
    let mut models: Vec<&Case> = problem.cases.iter().collect();
    models.retain(|case| program_of(case).is_some() && case.is_in_all(&options.groups));
    if problem.jury.generator.is_none() {
        ensure!(
            !models.is_empty(),
            "that group has no line in `generate` to try"
        );
        ensure!(
            options.size.is_none(),
            "--size needs a `generator` or a [maze] table"
        );
    }
    let paths = models.iter().filter_map(|case| program_of(case));
    let mut generators = BTreeMap::new();
    for path in paths.chain(problem.jury.generator.as_deref()) {
        let load = || JuryProgram::new(prepared.judge, problem, "generator", path);
        generators.entry(path).or_insert_with(load);
    }
    let validators = Validator::all(prepared);
    let refusal = OnceLock::new();
    let test = |call: &Call, shorter_than: usize| {
        let input = generators[call.program].output(call.line.arguments(call.seed))?;
        if input.len() >= shorter_than {
            return Ok(None);
        }
        let line = call.line.pinned_to(call.seed);
        let case = problem.blank_case_in(call.groups);
        if let Some(objection) = first_objection(&validators, &case, &input)? {
            let cause = format!("`{line}` made an input that {objection}");
            // `generator` is not told the group, so some of its sizes may be past the group's.
            ensure!(call.size.is_some() && !call.groups.is_empty(), cause);
            refusal.get_or_init(|| cause);
            return Ok(None);
        }
        Ok(Some(Tried {
            reach: call.size.map_or(Reach::Bytes(input.len()), Reach::Size),
            failure: search.failure_on(&input, Some(line))?,
        }))
    };

    let mut caller = Caller {
        problem,
        groups: &options.groups,
        models,
        seeds: fastrand::Rng::with_seed(options.seed),
    };
    let largest = options.size.unwrap_or(LARGEST_SIZE);
    let calls =
        (0..options.count).filter_map(|attempt| caller.call(attempt, size_of(attempt, largest)));
    let (mut result, mut failing) =
        search.first_failing(calls, search.deadline(), |call| test(call, usize::MAX))?;
    if let (0, Some(cause)) = (result.tried, refusal.get()) {
        bail!("{cause}");
    }

    let until = search.deadline();
    // Workers may have drawn seeds past the failure, and their number differs between machines.
    while let (Some(call), Some(failure)) = (failing, &result.failure) {
        caller.seeds = fastrand::Rng::with_seed(call.seed.into());
        let (size, length) = (call.size.unwrap_or(1), failure.attempt.input.len());
        let calls = (0..CALLS_TO_SHRINK)
            .filter_map(|attempt| caller.call(attempt, 1 + attempt * size / CALLS_TO_SHRINK));
        let (smaller, next) = search.first_failing(calls, until, |call| test(call, length))?;
        result.failure = smaller.failure.or(result.failure);
        failing = next;
    }
    Ok(result)
}

#[test]
fn sizes_keep_to_their_range_and_reach_its_end_at_once() {
    for largest in [1, 7, 100] {
        assert_eq!(size_of(1, largest), largest);
        assert!((0..1000).all(|attempt| (1..=largest).contains(&size_of(attempt, largest))));
    }
}
