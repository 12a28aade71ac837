//! Searching for an input that a program fails, and making it small.

mod generators;
mod mazes;
mod search;

use anyhow::{Result, ensure};

pub use search::{Failure, NamedSource, Reach, StressOptions, StressResult};

use crate::grade::PreparedProblem;
use search::Search;

/// With a `rival`, the two programs are compared and the accepted solution is not asked.
pub fn stress(
    prepared: &PreparedProblem,
    program: &NamedSource,
    rival: Option<&NamedSource>,
    options: &StressOptions,
) -> Result<StressResult> {
    let problem = prepared.problem;
    let has_recipes = problem.cases.iter().any(|case| case.recipe.is_some());
    ensure!(
        problem.jury.generator.is_some() || problem.maze_input.is_some() || has_recipes,
        "{} has no [maze] table, `generator` or `generate` in problem.toml",
        problem.name
    );
    let search = Search::new(prepared, program, rival, options)?;
    match problem.mazes_in(&options.groups) {
        Some(spec) if problem.jury.generator.is_none() => mazes::hunt(&search, spec),
        _ => generators::hunt(&search),
    }
}
