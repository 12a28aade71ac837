//! A picture of a maze as SVG path data, one unit a cell.

use std::collections::BTreeSet;

use crate::picture::{ARROWS, LEAP, Picture};

pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub walls: String,
    pub theirs: String,
    pub right: String,
    /// The cells that say more than open or wall.
    pub labels: Vec<Label>,
    pub fault: Option<(usize, usize)>,
    /// (place, number) for the rulers.
    pub rows: Vec<(i64, i64)>,
    pub columns: Vec<(i64, i64)>,
}

pub struct Label {
    pub text: String,
    pub x: i64,
    pub y: i64,
    /// An end, or a wall that must show against the dark.
    pub is_circled: bool,
}

fn cells(rows: &[String]) -> impl Iterator<Item = (char, i64, i64)> {
    rows.iter()
        .zip(0..)
        .flat_map(|(row, y)| row.chars().zip(0..).map(move |(cell, x)| (cell, x, y)))
}

fn strokes(rows: &[String]) -> String {
    let stroke = |(cell, x, y)| {
        if cell == LEAP {
            return Some(format!("M{x} {y}m0-.25a.25.25 0 1 0 .01 0"));
        }
        ARROWS
            .iter()
            .find(|(arrow, ..)| *arrow == cell)
            .map(|(_, down, across)| format!("M{x} {y}l{across} {down}"))
    };
    cells(rows).filter_map(stroke).collect()
}

/// Plain floor and walls need no label. Numbers and things that the legend names do.
fn labels(picture: &Picture) -> Vec<Label> {
    let symbol = |(plain, x, y): (char, i64, i64)| picture.symbol(y as usize, x as usize, plain);
    let kinds = |plain: char| {
        let of_kind = cells(&picture.maze).filter(|(cell, ..)| *cell == plain);
        of_kind.map(symbol).collect::<BTreeSet<String>>().len()
    };
    let (floor_varies, walls_vary) = (kinds('.') > 1, kinds('#') > 1);
    let label = |cell @ (plain, x, y)| {
        let text = symbol(cell);
        let is_telling = match plain {
            '.' => floor_varies && text != ".",
            '#' => walls_vary && text != "#",
            _ => true,
        };
        is_telling.then_some(Label {
            text,
            x,
            y,
            is_circled: plain != '.',
        })
    };
    cells(&picture.maze).filter_map(label).collect()
}

impl Drawing {
    pub fn new(picture: &Picture) -> Drawing {
        let (width, height) = (picture.width(), picture.maze.len());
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
            labels: labels(picture),
            fault: picture.fault.map(|(row, col)| (col, row)),
            rows: ruler(picture.top, height),
            columns: ruler(picture.left, width),
        }
    }
}
