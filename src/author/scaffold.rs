//! New problems, from the common exercises.

use std::path::Path;

use anyhow::{Result, ensure};

use super::generate::{GenOptions, generate};
use crate::files;
use crate::grade::{Judge, PreparedProblem};
use crate::problem::{LoadedProblem, Location};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Template {
    /// The shortest path that comes first in the order D, L, R, U
    Shortest,
    /// Any shortest path from A to B
    AnyPath,
    /// The first depth-first path, as coordinates
    Dfs,
    /// The fewest steps between two given cells
    Rescue,
    /// The number of simple paths
    Count,
    /// Every simple path
    AllPaths,
    /// The number of connected rooms
    Rooms,
}

const FILES: [&str; 4] = [
    "problem.toml",
    "statement.md",
    "cases/sample.in",
    "submissions/accepted/solution.c",
];

/// The bundled problems serve as templates too.
macro_rules! contents {
    ($folder:literal) => {
        [
            include_str!(concat!($folder, "/problem.toml")),
            include_str!(concat!($folder, "/statement.md")),
            include_str!(concat!($folder, "/cases/sample.in")),
            include_str!(concat!($folder, "/submissions/accepted/solution.c")),
        ]
    };
}

/// Returns the number of cases.
pub fn scaffold(judge: &Judge, folder: &Path, template: Template) -> Result<usize> {
    let is_free = !folder.exists()
        || std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{} already exists; nothing was changed",
        folder.display()
    );
    let contents = match template {
        Template::Shortest => contents!("../../problems/maze-shortest"),
        Template::AnyPath => contents!("../../problems/maze-any"),
        Template::Dfs => contents!("../../problems/maze-dfs"),
        Template::Rescue => contents!("../../problems/maze-rescue"),
        Template::Count => contents!("../../problems/maze-count"),
        Template::AllPaths => contents!("templates/all-paths"),
        Template::Rooms => contents!("templates/rooms"),
    };
    FILES
        .iter()
        .zip(contents)
        .try_for_each(|(name, content)| files::create(&folder.join(name), content))?;
    let problem = LoadedProblem::load(&Location::at(folder), crate::text::UTF_8).problem?;
    Ok(problem.cases.len()
        + generate(
            &PreparedProblem::new(judge, &problem),
            &GenOptions::default(),
        )?
        .len())
}
