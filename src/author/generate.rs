//! Adding cases to a problem.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::maze_checks::breach;
use super::maze_inputs::MazeInputs;
use super::maze_set::{Wishes, choose_mazes};
use super::validator::{LARGEST_SIZE, Validator, first_objection};
use crate::cache::Key;
use crate::files;
use crate::grade::{AnswerSource, JuryProgram, PreparedCase, PreparedProblem};
use crate::problem::{Case, Problem, Reference, SEEDS, place_new_cases};

const DEFAULT_GENERATOR_COUNT: usize = 10;

#[derive(Default)]
pub struct GenOptions {
    pub seed: u64,
    pub group: Option<String>,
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
    let group = problem.group_for_new_cases(options.group.as_deref())?;
    let groups = Vec::from_iter(group.map(|group| group.name.clone()));
    let made = match (&problem.jury.generator, problem.mazes_in(&groups)) {
        (Some(generator), spec) if spec.is_none() || !options.wishes.names_a_shape() => {
            let generator = JuryProgram::new(prepared.judge, problem, "generator", generator);
            from_program(prepared, &generator, &groups, options)?
        }
        (_, Some(spec)) => {
            let inputs = MazeInputs::new(prepared, &spec).in_groups(&groups);
            from_mazes(prepared, &inputs, options)?
        }
        (_, None) => anyhow::bail!(
            "{} has neither a [maze] table nor a `generator` in problem.toml",
            problem.name
        ),
    };
    let places = place_new_cases(problem, group, made.len())?;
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
    groups: &[String],
    options: &GenOptions,
) -> Result<Vec<Made>> {
    ensure!(
        options.wishes.kind.is_none(),
        "--kind is for problems with a [maze] table"
    );
    let mut largest = options.wishes.size.map_or(LARGEST_SIZE, |(size, _)| size);
    let case = prepared.problem.blank_case_in(groups);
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
        let seed = seeds.u32(..SEEDS);
        let size = (largest * (made.len() + 1)).div_ceil(count);
        let input = generator.output(vec![seed.to_string(), size.to_string()])?;
        let objection = match first_objection(&validators, &case, &input)? {
            None => past_max_size(prepared, &case, &input),
            objection => objection,
        };
        if let Some(objection) = objection {
            // The generator is not told the group, so its sizes come down until they fit.
            ensure!(
                !groups.is_empty() && size > 1,
                "{}, given `{seed} {size}`, made an input that {objection}",
                generator.label
            );
            largest = size * 3 / 4;
            continue;
        }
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
        let source = AnswerSource::new(prepared)?;
        made.par_iter_mut().try_for_each(|new| {
            new.answer = Some(source.answer(&case, &new.input, "a generated input")?);
            anyhow::Ok(())
        })?;
    }
    Ok(made)
}

/// What keeps a generator's maze out of the case's groups.
fn past_max_size(prepared: &PreparedProblem, case: &Case, input: &[u8]) -> Option<String> {
    let PreparedProblem { judge, problem, .. } = prepared;
    if case.groups.is_empty() {
        return None;
    }
    let data = PreparedCase::given(judge, problem, case, input.to_vec(), Vec::new());
    let fault = breach(problem, data.solved().ok()??, &case.groups)?;
    Some(format!("does not fit: {fault}"))
}

fn from_mazes(
    prepared: &PreparedProblem,
    inputs: &MazeInputs,
    options: &GenOptions,
) -> Result<Vec<Made>> {
    let stores_answers = stores_answers(prepared.problem);
    let chosen = choose_mazes(prepared, inputs, options.seed, options.wishes)?;
    let made = chosen.into_iter().map(|new| Made {
        kind: new.kind,
        input: inputs.text(&new.solved.mazes),
        answer: new.answer.filter(|_| stores_answers),
    });
    Ok(made.collect())
}
