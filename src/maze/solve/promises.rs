//! Whether a maze keeps what the statement guarantees.

use anyhow::{Result, ensure};

use super::regions::regions_of;
use super::solution::Solution;
use crate::maze::board::{Cell, Maze, Role};
use crate::maze::rules::Rules;
use crate::maze::spec::{Promise, Spec};

pub fn check_promises(spec: &Spec, maze: &Maze, solution: &Solution) -> Result<()> {
    let grid = &maze.grid;
    spec.check_size(maze.rows(), grid.cols)?;
    ensure!(
        spec.promises
            .max_size
            .is_none_or(|side| maze.layers <= side),
        "its {} layers are past the problem's `max_size`",
        maze.layers
    );
    ensure!(
        !spec.promises.border
            || grid
                .points()
                .all(|point| !maze.is_on_border(point) || !grid.is_open(point)),
        "its border is not all walls"
    );
    for (number, value) in spec.input.numbers.iter().zip(&maze.numbers) {
        ensure!(
            number.range.contains(value),
            "{} is {value}, and `numbers` promises {:?}",
            number.name,
            number.range
        );
    }
    for promise in &spec.promises.listed {
        if let Some(breach) = breach(*promise, spec, maze, solution)? {
            anyhow::bail!("{breach}, against promises = {}", spec.promises.names());
        }
    }
    Ok(())
}

fn breach(
    promise: Promise,
    spec: &Spec,
    maze: &Maze,
    solution: &Solution,
) -> Result<Option<&'static str>> {
    let is_open = |role| {
        maze.points(role)
            .iter()
            .all(|point| maze.grid.is_open(*point))
    };
    let (is_kept, breach) = match promise {
        Promise::Path => (has_path(spec, maze, solution), "it has no path"),
        Promise::OpenEnds => (
            is_open(Role::Start) && is_open(Role::Goal),
            "its start or goal is a wall",
        ),
        Promise::OpenStart => (is_open(Role::Start), "its start is a wall"),
        Promise::DistinctEnds => (
            !maze
                .points(Role::Goal)
                .iter()
                .any(|goal| maze.points(Role::Start).contains(goal)),
            "its start is its goal",
        ),
        Promise::Connected => (
            regions_of(&Rules::new(&spec.rules, maze)?).sizes.len() == 1,
            "its open cells are not all connected",
        ),
        Promise::OneRegion => (
            matches!(solution, Solution::Regions(regions) if regions.sizes.len() == 1),
            "it has not exactly one region",
        ),
        Promise::PairedKeys => (
            has_paired_keys(spec, maze),
            "its keys are not the first few, each once and with one door",
        ),
    };
    Ok((!is_kept).then_some(breach))
}

fn has_path(spec: &Spec, maze: &Maze, solution: &Solution) -> bool {
    match solution {
        // The author's solution has its own rules, so the promise is about walls alone.
        Solution::Unknown => spec
            .rules
            .as_plain(maze)
            .is_none_or(|(plain, dirs)| super::shortest::shortest_path(&plain, &dirs).is_some()),
        Solution::Distances(distances) => maze
            .grid
            .points()
            .zip(distances)
            .all(|(point, distance)| *distance != 0 || !maze.grid.is_open(point)),
        // With `modulo`, a count of 0 may be any multiple.
        other => {
            spec.modulo.is_none() && !other.lacks_a_path()
                || spec.modulo.is_some() && can_reach_a_goal(spec, maze)
        }
    }
}

fn can_reach_a_goal(spec: &Spec, maze: &Maze) -> bool {
    use super::search::{Search, Visits};
    let least_cost =
        |rules: Rules| Search::new(&rules, rules.starts(), Visits::Pruned).least_cost();
    Rules::new(&spec.rules, maze)
        .and_then(least_cost)
        .is_ok_and(|cost| cost.is_some())
}

fn has_paired_keys(spec: &Spec, maze: &Maze) -> bool {
    let counts = |kinds: &[Cell]| {
        kinds
            .iter()
            .map(|kind| maze.cells.iter().filter(|cell| *cell == kind).count())
            .collect::<Vec<_>>()
    };
    let (keys, doors) = (counts(&spec.rules.keys), counts(&spec.rules.doors));
    keys[0] == 1 && keys.is_sorted_by(|a, b| a >= b) && keys.starts_with(&doors)
}
