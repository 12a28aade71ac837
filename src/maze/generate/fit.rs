//! Whether a maze that was made or changed is one that the problem could have.

use rustc_hash::FxHashSet;

use crate::maze::board::{Cell, Maze, Role};
use crate::maze::io::{Field, Style, symbols};
use crate::maze::rules::End;
use crate::maze::solve::{Solution, Visits, check_promises, solve_one};
use crate::maze::spec::Spec;

/// Keeps generated `count` and `all` cases quick to solve.
pub const BUDGET: u64 = 2_000_000;

/// The maze as it would be read back from its text, with its solution. `None` if the format cannot
/// hold it, it breaks a promise, or it takes more than `budget` to solve.
pub fn admit(spec: &Spec, mut maze: Maze, budget: u64) -> Option<(Maze, Solution)> {
    if !has_its_ends(spec, &maze) || !markers_can_be_written(spec, &maze) {
        return None;
    }
    settle_cells(spec, &mut maze);
    let solution = solve_one(spec, &maze, budget, Visits::Pruned).ok()?;
    check_promises(spec, &maze, &solution).ok()?;
    Some((maze, solution))
}

fn has_its_ends(spec: &Spec, maze: &Maze) -> bool {
    let has_end =
        |end, role| matches!(end, End::Absent | End::Zone(_)) || !maze.points(role).is_empty();
    let has_hazard =
        !spec.input.has(Field::One(Role::Hazard)) || !maze.points(Role::Hazard).is_empty();
    has_end(spec.rules.start, Role::Start) && has_end(spec.rules.goal, Role::Goal) && has_hazard
}

/// A cell holds one marker at most, and a marker is never a wall.
fn markers_can_be_written(spec: &Spec, maze: &Maze) -> bool {
    let mut marked = FxHashSet::default();
    let with_markers = Role::ALL
        .into_iter()
        .filter(|role| spec.input.alphabet.marker(*role).is_some());
    with_markers
        .flat_map(|role| maze.points(role))
        .all(|point| maze.grid.is_open(*point) && marked.insert(point))
}

/// Makes explicit what reading would: markers come in the order of the grid, have no cell under
/// them, and every other cell has its symbol.
fn settle_cells(spec: &Spec, maze: &mut Maze) {
    let alphabet = &spec.input.alphabet;
    if spec.rules.start.marker().is_some() && spec.rules.start == spec.rules.goal {
        let mut ends = [maze.points(Role::Start), maze.points(Role::Goal)].concat();
        ends.sort_unstable();
        *maze.points_mut(Role::Goal) = ends.split_off(1);
        *maze.points_mut(Role::Start) = ends;
    }
    // Which of several plain cells is written is the style's choice, unless the rules could tell.
    if spec.input.keeps_cells && (alphabet.open.len() <= 1 || spec.cells_differ) {
        let style = Style {
            wall: None,
            ..Style::usual(&spec.input)
        };
        for (point, symbol) in maze.grid.points().zip(symbols(&spec.input, maze, &style)) {
            if maze.grid.is_open(point) {
                maze.set(point, symbol, true);
            }
        }
    }
    for role in Role::ALL
        .into_iter()
        .filter(|role| alphabet.marker(*role).is_some())
    {
        maze.points_mut(role).sort_unstable();
        maze.points(role)
            .to_vec()
            .into_iter()
            .for_each(|point| maze.set(point, Cell::BLANK, true));
    }
}
