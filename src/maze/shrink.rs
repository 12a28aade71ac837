//! Simpler versions of an input, for `stress` to try.

use super::grid::{Grid, Maze, Point};
use super::spec::Spec;

/// Inputs with fewer mazes, fewer cells or fewer walls, boldest first.
pub fn simpler<'a>(spec: &'a Spec, mazes: &'a [Maze]) -> impl Iterator<Item = Vec<Maze>> + 'a {
    let fewer = (0..mazes.len())
        .filter(|_| mazes.len() > 1)
        .map(|dropped| [&mazes[..dropped], &mazes[dropped + 1..]].concat());
    let changed = mazes.iter().enumerate().flat_map(move |(index, maze)| {
        let versions = cuts(spec, maze)
            .chain(openings(spec, maze))
            .filter_map(|version| spec.fit(version));
        versions.map(move |version| [&mazes[..index], &[version], &mazes[index + 1..]].concat())
    });
    fewer.chain(changed)
}

/// A run of rows or columns to remove.
#[derive(Clone, Copy, Default)]
struct Band {
    first: i64,
    length: i64,
}

impl Band {
    fn all(size: usize, border: i64) -> impl Iterator<Item = Band> + Clone {
        let inner = size as i64 - 2 * border;
        let lengths = std::iter::successors(Some(inner / 2), |length| {
            Some(if *length == 3 { 2 } else { length / 2 })
        })
        .take_while(|&length| length > 0);
        lengths.flat_map(move |length| {
            (0..=inner - length)
                .step_by((length as usize / 2).max(1))
                .map(move |first| Band {
                    first: first + border,
                    length,
                })
        })
    }

    fn before_cut(self, index: i64) -> i64 {
        if index < self.first {
            index
        } else {
            index + self.length
        }
    }

    fn after_cut(self, index: i64, size: usize) -> i64 {
        (if index < self.first {
            index
        } else {
            (index - self.length).max(self.first)
        })
        .min(size as i64 - 1)
    }
}

fn cuts<'a>(spec: &Spec, maze: &'a Maze) -> impl Iterator<Item = Maze> + 'a {
    let (rows, cols) = (
        Band::all(maze.grid.rows, spec.border() as i64),
        Band::all(maze.grid.cols, spec.border() as i64),
    );
    let mut bands: Vec<(Band, Band)> = if spec.is_square() {
        rows.flat_map(|row| {
            cols.clone()
                .filter(move |col| col.length == row.length)
                .map(move |col| (row, col))
        })
        .collect()
    } else {
        rows.map(|row| (row, Band::default()))
            .chain(cols.map(|col| (Band::default(), col)))
            .collect()
    };
    bands.sort_by_key(|(row, col)| -row.length.max(col.length));
    bands.into_iter().map(|(rows, cols)| {
        let (height, width) = (
            maze.grid.rows - rows.length as usize,
            maze.grid.cols - cols.length as usize,
        );
        let grid = Grid::from_fn(height, width, |(row, col)| {
            maze.grid
                .is_open((rows.before_cut(row), cols.before_cut(col)))
        });
        let moved = |(row, col): Point| (rows.after_cut(row, height), cols.after_cut(col, width));
        Maze {
            grid,
            start: moved(maze.start),
            goal: moved(maze.goal),
        }
    })
}

/// Fewer walls leave room for the next cut.
fn openings<'a>(spec: &Spec, maze: &'a Maze) -> impl Iterator<Item = Maze> + 'a {
    let (grid, has_border) = (&maze.grid, spec.border() > 0);
    let walls: Vec<Point> = grid
        .points()
        .filter(|&point| !grid.is_open(point) && (!has_border || grid.is_inner(point)))
        .collect();
    let lengths = std::iter::successors(Some(walls.len()), |length| Some(length / 2))
        .take_while(|&length| length > 0);
    let runs: Vec<Vec<Point>> = lengths
        .flat_map(|length| walls.chunks(length).map(<[Point]>::to_vec))
        .collect();
    runs.into_iter().map(|run| {
        let mut opened = maze.clone();
        run.into_iter().for_each(|wall| opened.grid.set(wall, true));
        opened
    })
}
