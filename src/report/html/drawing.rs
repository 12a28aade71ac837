//! A picture of a maze as SVG path data, one unit a cell.

use crate::picture::{ARROWS, Picture};

pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub walls: String,
    pub theirs: String,
    pub right: String,
    /// (letter, column, row) of start and goal.
    pub ends: Vec<(char, i64, i64)>,
    pub fault: Option<(usize, usize)>,
    /// (place, number) for the rulers.
    pub rows: Vec<(i64, i64)>,
    pub columns: Vec<(i64, i64)>,
}

fn cells(rows: &[String]) -> impl Iterator<Item = (char, i64, i64)> {
    rows.iter()
        .zip(0..)
        .flat_map(|(row, y)| row.chars().zip(0..).map(move |(cell, x)| (cell, x, y)))
}

fn strokes(rows: &[String]) -> String {
    let stroke = |(cell, x, y)| {
        ARROWS
            .iter()
            .find(|(arrow, ..)| *arrow == cell)
            .map(|(_, down, across)| format!("M{x} {y}l{across} {down}"))
    };
    cells(rows).filter_map(stroke).collect()
}

impl Drawing {
    pub fn new(picture: &Picture) -> Drawing {
        let (width, height) = (
            picture.maze.first().map_or(0, String::len),
            picture.maze.len(),
        );
        let ruler = |first: i64, length: usize| {
            (0..length as i64)
                .zip(first..)
                .step_by(if first + length as i64 > 99 { 3 } else { 1 })
                .collect()
        };
        Drawing {
            width,
            height,
            walls: cells(&picture.maze)
                .filter(|(cell, ..)| *cell == '#')
                .map(|(_, x, y)| format!("M{x} {y}h1v1h-1z"))
                .collect(),
            theirs: strokes(&picture.theirs),
            right: strokes(&picture.right),
            ends: cells(&picture.maze)
                .filter(|(cell, ..)| matches!(cell, 'S' | 'G'))
                .collect(),
            fault: picture.fault.map(|(row, col)| (col, row)),
            rows: ruler(picture.top, height),
            columns: ruler(picture.left, width),
        }
    }
}
