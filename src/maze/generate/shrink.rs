//! Simpler versions of an input, for finding the smallest that a program fails.

use super::fit::{BUDGET, admit};
use crate::maze::board::{Cell, Grid, Maze, Point, Role};
use crate::maze::spec::Spec;

/// Inputs with fewer mazes, fewer cells, or less on them, boldest first. All keep the promises.
pub fn simpler<'a>(spec: &'a Spec, mazes: &'a [Maze]) -> impl Iterator<Item = Vec<Maze>> + 'a {
    let droppable = if mazes.len() > 1 { mazes.len() } else { 0 };
    let fewer = (0..droppable).map(|dropped| [&mazes[..dropped], &mazes[dropped + 1..]].concat());
    let changed = mazes.iter().enumerate().flat_map(move |(index, maze)| {
        let versions = cuts(spec, maze)
            .chain(fewer_points(maze))
            .chain(clearings(spec, maze))
            .chain(lower_numbers(spec, maze));
        let admitted = versions
            .filter_map(|version| admit(spec, version, BUDGET))
            .filter(move |(version, _)| version != maze);
        admitted
            .map(move |(version, _)| [&mazes[..index], &[version], &mazes[index + 1..]].concat())
    });
    fewer.chain(changed)
}

/// A run of layers, rows or columns to remove.
#[derive(Clone, Copy, Default)]
struct Band {
    first: i64,
    length: i64,
}

impl Band {
    fn all(size: usize, border: usize) -> impl Iterator<Item = Band> + Clone {
        let (inner, border) = (size as i64 - 2 * border as i64, border as i64);
        let lengths = std::iter::successors(Some(inner / 2), |length| {
            Some(if *length == 3 { 2 } else { length / 2 })
        });
        lengths
            .take_while(|&length| length > 0)
            .flat_map(move |length| {
                (0..=inner - length)
                    .step_by((length as usize / 2).max(1))
                    .map(move |first| Band {
                        first: first + border,
                        length,
                    })
            })
    }

    fn holds(self, index: i64) -> bool {
        (self.first..self.first + self.length).contains(&index)
    }

    fn before_cut(self, index: i64) -> i64 {
        if index < self.first {
            index
        } else {
            index + self.length
        }
    }

    fn after_cut(self, index: i64, size: i64) -> i64 {
        (if index < self.first {
            index
        } else {
            (index - self.length).max(self.first)
        })
        .min(size - 1)
    }
}

/// Of layers, rows and columns.
type Cut = [Band; 3];

fn cuts<'a>(spec: &'a Spec, maze: &'a Maze) -> impl Iterator<Item = Maze> + 'a {
    let none = Band::default();
    let (rows, cols) = (
        Band::all(maze.rows(), spec.border()),
        Band::all(maze.grid.cols, spec.border()),
    );
    let mut all: Vec<Cut> = Band::all(maze.layers, 0)
        .map(|layers| [layers, none, none])
        .collect();
    if spec.is_square() {
        all.extend(rows.flat_map(|row| {
            cols.clone()
                .filter(move |col| col.length == row.length)
                .map(move |col| [none, row, col])
        }));
    } else {
        all.extend(
            rows.map(|row| [none, row, none])
                .chain(cols.map(|col| [none, none, col])),
        );
    }
    all.sort_by_key(|cut| std::cmp::Reverse(cut.map(|band| band.length).into_iter().max()));
    all.into_iter().map(|cut| apply(spec, maze, cut))
}

fn apply(spec: &Spec, maze: &Maze, [layer_band, row_band, col_band]: Cut) -> Maze {
    let old_rows = maze.rows() as i64;
    let (layers, rows, cols) = (
        maze.layers as i64 - layer_band.length,
        old_rows - row_band.length,
        maze.grid.cols as i64 - col_band.length,
    );
    let source = |(row, col): Point| {
        (
            layer_band.before_cut(row / rows) * old_rows + row_band.before_cut(row % rows),
            col_band.before_cut(col),
        )
    };
    let moved = |(row, col): Point| {
        (
            layer_band.after_cut(row / old_rows, layers) * rows
                + row_band.after_cut(row % old_rows, rows),
            col_band.after_cut(col, cols),
        )
    };
    let is_cut = |(row, col): Point| {
        layer_band.holds(row / old_rows) || row_band.holds(row % old_rows) || col_band.holds(col)
    };
    let mut cut = maze.clone();
    cut.layers = layers as usize;
    cut.grid = Grid::from_fn((layers * rows) as usize, cols as usize, |point| {
        maze.grid.is_open(source(point))
    });
    if !maze.cells.is_empty() {
        cut.cells = cut
            .grid
            .points()
            .map(|point| maze.cell(source(point)))
            .collect();
    }
    for role in Role::ALL {
        let points = maze.points(role);
        // The last of its kind moves aside, since the maze may need it.
        let kept = points
            .iter()
            .filter(|point| !is_cut(**point) || points.len() == 1);
        *cut.points_mut(role) = kept.map(|point| moved(*point)).collect();
    }
    for (end, role) in [
        (spec.rules.start, Role::Start),
        (spec.rules.goal, Role::Goal),
    ] {
        if let Some(point) = end.fixed(&cut) {
            *cut.points_mut(role) = Vec::from_iter(cut.grid.contains(point).then_some(point));
        }
        let was_open = maze
            .points(role)
            .iter()
            .all(|point| maze.grid.is_open(*point));
        for point in cut.points(role).to_vec() {
            if was_open && !cut.grid.is_open(point) {
                cut.set(point, Cell::BLANK, true);
            }
        }
    }
    cut
}

/// Each half, each quarter and so on, down to single items.
fn runs<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let lengths = std::iter::successors(Some(items.len()), |length| Some(length / 2))
        .take_while(|&length| length > 0);
    lengths
        .flat_map(|length| items.chunks(length).map(<[T]>::to_vec))
        .collect()
}

fn fewer_points(maze: &Maze) -> impl Iterator<Item = Maze> + '_ {
    Role::ALL.into_iter().flat_map(move |role| {
        let mut dropped_runs = runs(maze.points(role));
        dropped_runs.retain(|run| run.len() < maze.points(role).len() || role == Role::Hazard);
        dropped_runs.into_iter().map(move |run| {
            let dropped: rustc_hash::FxHashSet<Point> = run.into_iter().collect();
            let mut version = maze.clone();
            version
                .points_mut(role)
                .retain(|point| !dropped.contains(point));
            version
        })
    })
}

/// Fewer walls and things leave room for the next cut. A portal goes together with its twins.
fn clearings<'a>(spec: &'a Spec, maze: &'a Maze) -> impl Iterator<Item = Maze> + 'a {
    let alphabet = &spec.input.alphabet;
    let plainest = alphabet.open.first().copied().or(alphabet
        .values
        .as_ref()
        .map(|values| Cell::of_number(*values.start())));
    let is_plain = move |point| {
        maze.grid.is_open(point) && [Some(Cell::BLANK), plainest].contains(&Some(maze.cell(point)))
    };
    let is_fixed = |point| spec.border() > 0 && maze.is_on_border(point);
    let points: Vec<Point> = maze
        .grid
        .points()
        .filter(|point| !is_plain(*point) && !is_fixed(*point))
        .collect();
    runs(&points).into_iter().map(move |run| {
        let mut cleared = maze.clone();
        for point in run {
            let cell = maze.cell(point);
            if spec
                .rules
                .portals
                .as_ref()
                .is_some_and(|portals| portals.cells.contains(&cell))
            {
                cleared
                    .cells
                    .iter_mut()
                    .filter(|twin| **twin == cell)
                    .for_each(|twin| *twin = Cell::BLANK);
            }
            cleared.set(point, Cell::BLANK, true);
        }
        cleared
    })
}

fn lower_numbers<'a>(spec: &'a Spec, maze: &'a Maze) -> impl Iterator<Item = Maze> + 'a {
    spec.input
        .numbers
        .iter()
        .enumerate()
        .flat_map(move |(place, number)| {
            let (lowest, now) = (*number.range.start(), maze.numbers[place]);
            let lower = [lowest, lowest.midpoint(now), now - 1]
                .into_iter()
                .filter(move |value| (lowest..now).contains(value));
            lower.map(move |value| {
                let mut version = maze.clone();
                version.numbers[place] = value;
                version
            })
        })
}
