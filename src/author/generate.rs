//! Adding cases to a problem.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::maze_inputs::MazeInputs;
use super::maze_set::{Wishes, choose_mazes};
use super::validator::{Validator, generated_input};
use crate::cache::Key;
use crate::files;
use crate::grade::{AnswerSource, JuryProgram, PreparedProblem};
use crate::maze::Spec;
use crate::problem::{Problem, Reference, place_new_cases};

const DEFAULT_GENERATOR_COUNT: usize = 10;

#[derive(Default)]
pub struct GenOptions {
    pub seed: u64,
    pub wishes: Wishes,
}

struct Made {
    kind: &'static str,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

pub struct AddedCase {
    pub input: PathBuf,
    /// It stays out of the file's name, which students see.
    pub kind: &'static str,
}

/// A seed that nobody can guess, since it gives away the secret cases.
pub fn random_seed() -> u64 {
    fastrand::u64(..)
}

/// No file is ever overwritten.
pub fn generate(prepared: &PreparedProblem, options: &GenOptions) -> Result<Vec<AddedCase>> {
    let problem = prepared.problem;
    ensure!(
        !problem.is_package,
        "{} is a package in another format, which has its own way to generate cases",
        problem.name
    );
    let made = match (&problem.jury.generator, &problem.maze_input) {
        (Some(generator), _) if !options.wishes.names_a_shape() => from_program(
            prepared,
            &JuryProgram::new(prepared.judge, problem, "generator", generator),
            options,
        )?,
        (_, Some(spec)) => from_mazes(prepared, spec, options)?,
        (Some(_), None) => anyhow::bail!("--kind and --size are for problems with a [maze] table"),
        (None, None) => anyhow::bail!(
            "{} has neither a [maze] table nor a `generator` in problem.toml",
            problem.name
        ),
    };
    let places = place_new_cases(problem, made.len())?;
    let mut added = Vec::new();
    for (place, new) in places.into_iter().zip(made) {
        files::create(&place.input, new.input)?;
        if let Some(answer) = new.answer {
            files::create(&place.answer, answer)?;
        }
        added.push(AddedCase {
            input: place.input,
            kind: new.kind,
        });
    }
    Ok(added)
}

fn stores_answers(problem: &Problem) -> bool {
    let keeps_answer_files = match problem.reference {
        Reference::Solution => true,
        Reference::MazeSolver(_) => problem.cases.iter().any(|case| case.answer.is_some()),
    };
    keeps_answer_files && problem.judging.interactor().is_none()
}

fn from_program(
    prepared: &PreparedProblem,
    generator: &JuryProgram,
    options: &GenOptions,
) -> Result<Vec<Made>> {
    let count = options.wishes.count.unwrap_or(DEFAULT_GENERATOR_COUNT);
    let validators = Validator::all(prepared);
    let mut seen = prepared
        .cases
        .iter()
        .map(|case| Ok(Key::of_bytes(&case.input()?)))
        .collect::<Result<FxHashSet<Key>>>()?;
    let mut made = Vec::new();
    let mut seeds = fastrand::Rng::with_seed(options.seed);
    for _ in 0..count * 20 + prepared.cases.len() {
        if made.len() == count {
            break;
        }
        let seed = seeds.u32(..1 << 31).into();
        let size = (100 * (made.len() + 1)).div_ceil(count);
        let input = generated_input(prepared, generator, &validators, seed, size)?;
        if seen.insert(Key::of_bytes(&input)) {
            made.push(Made {
                kind: "generated",
                input,
                answer: None,
            });
        }
    }
    ensure!(
        made.len() == count,
        "{} keeps repeating inputs; it should take its seed from its first argument",
        generator.label
    );
    if stores_answers(prepared.problem) {
        let (source, case) = (AnswerSource::new(prepared)?, prepared.problem.blank_case());
        made.par_iter_mut().try_for_each(|new| {
            new.answer = Some(source.answer(&case, &new.input, "a generated input")?);
            anyhow::Ok(())
        })?;
    }
    Ok(made)
}

fn from_mazes(prepared: &PreparedProblem, spec: &Spec, options: &GenOptions) -> Result<Vec<Made>> {
    let inputs = MazeInputs::new(prepared, spec);
    let stores_answers = stores_answers(prepared.problem);
    let chosen = choose_mazes(prepared, &inputs, options.seed, options.wishes)?;
    let made = chosen.into_iter().map(|new| Made {
        kind: new.kind,
        input: inputs.text(&new.solved.mazes),
        answer: new.answer.filter(|_| stores_answers),
    });
    Ok(made.collect())
}
