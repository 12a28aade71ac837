//! Making the cases that `generate` lists. Each input and answer is cached by all that it depends on.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_bytes::{ByteBuf, Bytes};

use super::case::PreparedCase;
use super::jury::JuryProgram;
use super::prepared::PreparedProblem;
use super::reference::AnswerSource;
use super::store::{Store, Stored};
use crate::cache::Key;
use crate::maze::generate::{Generator, Kind, Size};
use crate::memo::Memo;
use crate::problem::{Maker, Recipe};

/// A case that cannot be made keeps the reason, and fails when it is read.
pub fn make_cases(prepared: &PreparedProblem) {
    if prepared
        .problem
        .cases
        .iter()
        .any(|case| case.recipe.is_some())
    {
        CaseMaker::new(prepared).make_all();
    }
}

struct CaseMaker<'a> {
    prepared: &'a PreparedProblem<'a>,
    generators: BTreeMap<&'a Path, JuryProgram<'a>>,
    /// The input whose style the built-in mazes copy.
    example: Memo<String>,
    store: Store,
}

impl<'a> CaseMaker<'a> {
    fn new(prepared: &'a PreparedProblem<'a>) -> Self {
        let PreparedProblem { judge, problem, .. } = prepared;
        let mut generators = BTreeMap::new();
        for recipe in problem.cases.iter().flat_map(|case| &case.recipe) {
            if let Maker::Program(path) = &recipe.maker {
                generators
                    .entry(path.as_path())
                    .or_insert_with(|| JuryProgram::new(judge, problem, "generator", path));
            }
        }
        CaseMaker {
            prepared,
            generators,
            example: Memo::default(),
            store: Store::default(),
        }
    }

    fn make_all(&self) {
        let make_inputs = || {
            self.for_each_recipe(|data, recipe| {
                let input = self.input(data, recipe);
                data.set_input(input.map_err(|cause| recipe.fault(cause)));
            })
        };
        // Running a program fixes what `prepared` knows of all its answers, which are not there yet.
        let PreparedProblem { judge, problem, .. } = self.prepared;
        let unfinished = PreparedProblem::without_recipes(judge, problem);
        let find_source = || {
            problem
                .generates_answers()
                .then(|| AnswerSource::new(&unfinished))
        };
        let ((), Some(source)) = rayon::join(make_inputs, find_source) else {
            return;
        };
        self.for_each_recipe(|data, recipe| {
            data.set_answer(match &source {
                Ok(source) => self
                    .answer(source, data)
                    .map_err(|cause| recipe.fault(cause)),
                Err(cause) => Err(recipe.fault(cause)),
            })
        });
    }

    fn for_each_recipe(&self, work: impl Fn(&PreparedCase, &Recipe) + Sync) {
        let cases = self.prepared.cases.par_iter().with_max_len(1);
        cases.for_each(|data| {
            data.case
                .recipe
                .iter()
                .for_each(|recipe| work(data, recipe))
        });
    }

    fn input(&self, data: &PreparedCase, recipe: &Recipe) -> Result<Stored> {
        let made = match &recipe.maker {
            Maker::Program(path) => {
                let generator = &self.generators[path.as_path()];
                let arguments = recipe.line.arguments(recipe.seed);
                let key = Key::of(&("generated input", generator.key()?, &arguments));
                self.cached(key, || generator.output(arguments))?
            }
            Maker::Maze { kind, size } => self.maze(data, *kind, *size, recipe.seed)?,
        };
        self.keep(data, made)
    }

    fn maze(
        &self,
        data: &PreparedCase,
        kind: Kind,
        size: Option<Size>,
        seed: u32,
    ) -> Result<Vec<u8>> {
        let spec = self.prepared.problem.mazes_in(&data.case.groups);
        let spec = spec.context("there is no [maze] table")?;
        let example = self
            .example
            .get_or_try(|| Ok(self.prepared.example_input()))?;
        let key = Key::of(&("generated maze", &spec, example, kind.name(), size, seed));
        self.cached(key, || {
            let mut generator = Generator::new(&spec, seed.into());
            let largest = generator.largest();
            let made = match size {
                Some((rows, cols)) => {
                    spec.check_size(rows, cols)?;
                    generator.exactly(kind, (rows, cols))
                }
                None => generator.input(kind, (largest, largest)),
            };
            let made =
                made.context("no maze of that kind and size keeps the format and the promises")?;
            Ok(spec
                .write(&made.mazes, &spec.style_of(example))
                .into_bytes())
        })
    }

    fn answer(&self, source: &AnswerSource, data: &PreparedCase) -> Result<Stored> {
        let input = data.input()?;
        let key = Key::of(&(
            "generated answer",
            source.key(),
            Key::of_bytes(&input),
            &self.prepared.problem.io_files,
        ));
        let answer = self.cached(key, || source.answer(data.case, &input, "its input"))?;
        self.keep(data, answer)
    }

    fn cached(&self, key: Key, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let cache = &self.prepared.judge.runner.cache;
        if let Some(known) = cache.get::<ByteBuf>(key) {
            return Ok(known.into_vec());
        }
        let made = make()?;
        cache.put(key, &Bytes::new(&made));
        Ok(made)
    }

    fn keep(&self, data: &PreparedCase, content: Vec<u8>) -> Result<Stored> {
        let (content, _) = data.normalised(content);
        self.store.keep(self.prepared.judge, content)
    }
}
