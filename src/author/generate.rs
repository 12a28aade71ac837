//! Adding cases to a problem.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::answers::AnswerSource;
use super::inputs::{Validator, generated_input};
use crate::cache::Key;
use crate::files;
use crate::grade::{JuryProgram, PreparedProblem};
use crate::maze::generate::{Generator, Kind, Size};
use crate::maze::mistakes::coverage;
use crate::maze::{self, Solved, Spec};
use crate::problem::{Reference, place_new_cases};
use crate::text::plural;

const DEFAULT_GENERATOR_COUNT: usize = 10;

#[derive(Default)]
pub struct GenOptions {
    pub seed: u64,
    pub count: Option<usize>,
    pub kind: Option<Kind>,
    pub size: Option<Size>,
}

struct Made {
    /// It stays out of the file's name, which students see.
    kind: &'static str,
    input: Vec<u8>,
}

/// Returns the new inputs' paths and kinds. No file is ever overwritten.
pub fn generate(
    prepared: &PreparedProblem,
    options: &GenOptions,
) -> Result<Vec<(PathBuf, &'static str)>> {
    let problem = prepared.problem;
    ensure!(
        !problem.is_package,
        "{} is a package in another format, which has its own way to generate cases",
        problem.name
    );
    let made = match (&problem.jury.generator, &problem.maze_input) {
        (Some(generator), _) if options.kind.is_none() && options.size.is_none() => from_program(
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
    let keeps_answer_files = match problem.reference {
        Reference::Solution => true,
        Reference::MazeSolver(_) => problem.cases.iter().any(|case| case.answer.is_some()),
    };
    let stores_answers = keeps_answer_files && problem.judging.interactor().is_none();
    let answers: Vec<Vec<u8>> = if stores_answers {
        let source = AnswerSource::new(prepared)?;
        let case = problem.blank_case();
        made.par_iter()
            .map(|new| source.answer(&case, &new.input, "a generated input"))
            .collect::<Result<_>>()?
    } else {
        Vec::new()
    };
    let places = place_new_cases(problem, made.len())?;
    let mut paths = Vec::new();
    for (index, (place, Made { kind, input })) in places.into_iter().zip(&made).enumerate() {
        files::create(&place.input, input)?;
        if let Some(answer) = answers.get(index) {
            files::create(&place.answer, answer)?;
        }
        paths.push((place.input, *kind));
    }
    Ok(paths)
}

fn from_program(
    prepared: &PreparedProblem,
    generator: &JuryProgram,
    options: &GenOptions,
) -> Result<Vec<Made>> {
    let count = options.count.unwrap_or(DEFAULT_GENERATOR_COUNT);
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
            });
        }
    }
    ensure!(
        made.len() == count,
        "{} keeps repeating inputs; it should take its seed from its first argument",
        generator.label
    );
    Ok(made)
}

/// The text whose style new inputs copy.
pub(super) fn example_input(prepared: &PreparedProblem) -> String {
    let telling = |case: &&crate::grade::PreparedCase| {
        case.solved()
            .ok()
            .flatten()
            .map_or(0, |solved| solved.area().min(30))
    };
    let example = prepared
        .cases
        .iter()
        .rev()
        .max_by_key(telling)
        .and_then(|case| case.input().ok());
    example
        .map(|input| String::from_utf8_lossy(&input).into_owned())
        .unwrap_or_default()
}

/// New inputs, none the same as another or as an old one.
struct Fresh<'a> {
    old: Vec<&'a Solved>,
    new: Vec<(&'static str, Solved)>,
    seen: FxHashSet<Vec<maze::Maze>>,
}

impl Fresh<'_> {
    fn add(&mut self, label: &'static str, input: Option<Solved>) {
        if let Some(input) = input
            && self.seen.insert(input.mazes.clone())
        {
            self.new.push((label, input));
        }
    }

    fn close_gaps(&mut self, spec: &Spec) {
        let all: Vec<&Solved> = self
            .old
            .iter()
            .copied()
            .chain(self.new.iter().map(|(_, input)| input))
            .collect();
        coverage::closing_inputs(spec, &all)
            .into_iter()
            .for_each(|input| self.add("tricky", Some(input)));
    }
}

fn from_mazes(prepared: &PreparedProblem, spec: &Spec, options: &GenOptions) -> Result<Vec<Made>> {
    let old = prepared
        .cases
        .par_iter()
        .filter_map(|case| case.solved().transpose())
        .collect::<Result<Vec<_>>>()?;
    let mut fresh = Fresh {
        seen: old.iter().map(|solved| solved.mazes.clone()).collect(),
        old,
        new: Vec::new(),
    };
    let mut generator = Generator::new(spec, options.seed);
    let is_custom = options.kind.is_some() || options.size.is_some();
    if let Some(size) = options.size {
        spec.check_size(size.0, size.1)?;
    }
    let count = options.count.or(is_custom.then_some(1));
    if !is_custom {
        // With a count there may be no room for everything, and catching mistakes matters most.
        if count.is_some() {
            fresh.close_gaps(spec);
        }
        let mut shapes = generator.rounded_set();
        if let Some(room) = count
            .map(|count| count.saturating_sub(fresh.new.len()))
            .filter(|room| *room < shapes.len())
        {
            shapes = (1..=room)
                .map(|part| shapes[part * shapes.len() / room - 1])
                .collect();
        }
        shapes
            .into_iter()
            .for_each(|(kind, size)| fresh.add(kind.name(), generator.input(kind, size)));
        if count.is_none() {
            fresh.close_gaps(spec);
        }
    }
    let count = count.unwrap_or(fresh.new.len());
    let mut tries = 0..count * 20 + fresh.old.len() + 20;
    while fresh.new.len() < count && tries.next().is_some() {
        let (any_kind, any_size) = generator.any_shape(usize::MAX);
        let kind = options
            .kind
            .unwrap_or(if is_custom { Kind::Random } else { any_kind });
        let input = match options.size {
            Some(size) => Some(generator.exactly(kind, size).with_context(|| {
                format!(
                    "this problem's format cannot hold a {} maze of that size",
                    kind.name()
                )
            })?),
            None => generator.input(
                kind,
                if is_custom && fresh.new.is_empty() {
                    (generator.largest(), generator.largest())
                } else {
                    any_size
                },
            ),
        };
        fresh.add(kind.name(), input);
    }
    ensure!(
        fresh.new.len() >= count,
        "only {} of that kind and size could be made that the problem does not have",
        plural(fresh.new.len(), "case")
    );
    let style = spec.style_of(&example_input(prepared));
    Ok(fresh
        .new
        .par_iter()
        .take(count)
        .map(|(label, solved)| Made {
            kind: label,
            input: spec.write(&solved.mazes, &style).into_bytes(),
        })
        .collect())
}
