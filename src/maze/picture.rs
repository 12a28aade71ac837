//! Drawing the part of a maze around a fault.

use super::grid::{Dir, Maze, Point, points};
use super::spec::Spec;
use crate::outcome::Picture;

const WINDOW: i64 = 21;

pub fn draw(
    spec: &Spec,
    maze: &Maze,
    theirs: &[Dir],
    right: &[Dir],
    fault: Option<Point>,
) -> Picture {
    let grid = &maze.grid;
    let (rows, cols) = (grid.rows as i64, grid.cols as i64);
    // A fault beyond the edge is marked on the last cell inside.
    let fault = fault.map(|(row, col)| (row.clamp(0, rows - 1), col.clamp(0, cols - 1)));
    let centre = fault.unwrap_or(maze.start);
    let (height, width) = (rows.min(WINDOW), cols.min(WINDOW));
    let (top, left) = (
        (centre.0 - height / 2).clamp(0, rows - height),
        (centre.1 - width / 2).clamp(0, cols - width),
    );
    let symbol = |point| match point {
        _ if !grid.is_open(point) => '#',
        _ if point == maze.goal && spec.has_goal() => 'G',
        _ if point == maze.start && spec.has_start() => 'S',
        _ => '.',
    };
    let plain: Vec<Vec<char>> = (top..top + height)
        .map(|row| (left..left + width).map(|col| symbol((row, col))).collect())
        .collect();
    let with = |path: &[Dir]| {
        let mut cells = plain.clone();
        let arrows = points(maze.start, path).zip(path.iter().map(|dir| dir.arrow()));
        for ((row, col), mark) in arrows {
            if (top..top + height).contains(&row) && (left..left + width).contains(&col) {
                cells[(row - top) as usize][(col - left) as usize] = mark;
            }
        }
        cells.into_iter().map(String::from_iter).collect()
    };
    let base = spec.format.base;
    Picture {
        top: top + base,
        left: left + base,
        maze: with(&[]),
        theirs: with(theirs),
        right: with(right),
        fault: fault.map(|(row, col)| ((row - top) as usize, (col - left) as usize)),
    }
}
