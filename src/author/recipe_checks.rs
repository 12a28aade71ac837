//! Whether a fresh clone would get the same cases from the recipes.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use crate::cache::Key;
use crate::grade::{JuryProgram, PreparedCase, PreparedProblem};
use crate::message::Remark;
use crate::problem::Maker;

/// Runs each generator once more, on the line that gave it most room for chance.
pub fn unsteady_generators(prepared: &PreparedProblem) -> Vec<Remark> {
    let mut longest = BTreeMap::<&Path, (usize, &PreparedCase)>::new();
    for data in &prepared.cases {
        if let Some(recipe) = &data.case.recipe
            && let Maker::Program(path) = &recipe.maker
            && let Ok(input) = data.input()
            && longest
                .get(&**path)
                .is_none_or(|(length, _)| input.len() > *length)
        {
            longest.insert(path, (input.len(), data));
        }
    }
    longest
        .into_par_iter()
        .filter_map(|(path, (_, data))| unsteady(prepared, path, data))
        .collect()
}

fn unsteady(prepared: &PreparedProblem, path: &Path, data: &PreparedCase) -> Option<Remark> {
    let recipe = data.case.recipe.as_ref()?;
    let generator = JuryProgram::new(prepared.judge, prepared.problem, "generator", path);
    let (arguments, input) = (recipe.line.arguments(recipe.seed), data.input().ok()?);
    let cache = &prepared.judge.runner.cache;
    let key = Key::of(&(
        "steady",
        generator.key().ok()?,
        &arguments,
        Key::of_bytes(&input),
    ));
    if cache.contains(key) {
        return None;
    }
    let again = generator.output(arguments);
    if again.is_ok_and(|again| data.normalised(again).0 == *input) {
        cache.put(key, &());
        return None;
    }
    Some(Remark::UnsteadyGenerator {
        input: data.case.origin(),
    })
}
