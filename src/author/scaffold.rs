//! New problems, from the catalogue.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::catalogue::{Contents, Exercise, Template};
use super::generate::{GenOptions, generate};
use crate::files;
use crate::grade::{Judge, PreparedProblem};
use crate::maze::generate::{Generator, Kind, Size};
use crate::maze::{Settings, Solved, Spec};
use crate::problem::{LoadedProblem, Location};

/// The sample is public, so it may as well be the same for everyone.
const SAMPLE_SEED: u64 = 0;
const SAMPLE_SIZE: Size = (5, 6);
const SAMPLE_CANDIDATES: usize = 30;
/// In bytes.
const LONGEST_SAMPLE_ANSWER: usize = 200;

pub struct Scaffolded {
    pub cases: usize,
    pub has_solution: bool,
}

pub fn scaffold(
    judge: &Judge,
    folder: &Path,
    template: &Template,
    seed: u64,
) -> Result<Scaffolded> {
    let is_free = !folder.exists()
        || std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{} already exists; nothing was changed",
        folder.display()
    );
    match template.contents() {
        Contents::Described(exercise) => write_exercise(folder, exercise)?,
        Contents::Folder(contents) => contents
            .iter()
            .try_for_each(|(name, text)| files::create(&folder.join(name), text))?,
    }
    let problem = LoadedProblem::load(&Location::at(folder), crate::text::UTF_8).problem?;
    let options = GenOptions {
        seed,
        ..GenOptions::default()
    };
    let generated = generate(&PreparedProblem::new(judge, &problem), &options)?;
    Ok(Scaffolded {
        cases: problem.cases.len() + generated.len(),
        has_solution: !problem.solutions.is_empty(),
    })
}

fn write_exercise(folder: &Path, exercise: &Exercise) -> Result<()> {
    let settings: Settings = toml::from_str(&exercise.maze)?;
    let spec =
        Spec::try_from(&settings).map_err(|error| anyhow!("{}: {}", error.key, error.cause))?;
    if let Some(layout) = &exercise.layout {
        spec.read(layout)
            .map_err(|error| anyhow!("the template's layout is not an input: {error}"))?;
    }
    let sample = sample(&spec)?;
    let style = spec.style_of(exercise.layout.as_deref().unwrap_or_default());
    let input = spec.write(&sample.mazes, &style);
    // A drawing is spaced as the text that it was read from.
    let read_back = spec.read(&input).map_err(|error| anyhow!("{error}"))?;
    let answer = crate::maze::solve(&spec, read_back)?.answer(&spec);
    files::create(&folder.join("problem.toml"), exercise.settings())?;
    files::create(
        &folder.join("statement.md"),
        exercise.statement(&input, &answer),
    )?;
    files::create(&folder.join("cases/sample.in"), input)
}

/// Of some small inputs, the one whose answer shows the most and still fits in a statement.
fn sample(spec: &Spec) -> Result<Solved> {
    let mut generator = Generator::new(spec, SAMPLE_SEED);
    let largest = generator.largest();
    let size = (SAMPLE_SIZE.0.min(largest), SAMPLE_SIZE.1.min(largest));
    (0..SAMPLE_CANDIDATES)
        .filter_map(|_| generator.input(Kind::Random, size))
        .max_by_key(|input| {
            let answer = input.answer(spec);
            let has_a_path = !input.solutions[0].lacks_a_path();
            let fits = answer.len() <= LONGEST_SAMPLE_ANSWER;
            let has_two_layers = input.mazes[0].layers == 2;
            (has_a_path, fits, has_two_layers, answer.len(), answer)
        })
        .context("no sample could be generated")
}
