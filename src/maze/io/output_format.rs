//! How a problem prints its answers.

use std::fmt::Write;

use serde::Serialize;

use super::cursor::Cursor;
use super::template::{Piece, Slot};
use crate::maze::board::{Cell, Maze, Point};

#[derive(Clone, Debug, Serialize)]
pub struct OutputFormat {
    /// With `all`, the lines that describe a path repeat, between a header and a footer.
    pub header: Vec<Piece>,
    pub body: Vec<Piece>,
    pub footer: Vec<Piece>,
    pub no_path: Vec<Piece>,
    pub point: Vec<Piece>,
    /// Between the cells of a path, the sizes of regions, and moves that are words.
    pub join: String,
    /// The number of the first layer, row and column.
    pub base: i64,
    pub marking: Marking,
    /// What a table of distances has for a wall, if not the same as for no path.
    pub wall_distance: Option<String>,
    pub slip: Slip,
}

/// How `{grid}` shows the cells of a path or a region.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Marking {
    pub cell: Cell,
    pub covers_start: bool,
    pub covers_goal: bool,
}

/// Ways of printing a right solution wrongly. Only a mistake has any.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Slip {
    /// Added to every length.
    pub miscount: i64,
    pub is_reversed: bool,
}

impl OutputFormat {
    pub fn has(&self, slot: Slot) -> bool {
        self.body.iter().any(|piece| piece.uses(slot))
    }

    /// A cell as messages name it.
    pub fn name(&self, maze: &Maze, point: Point) -> String {
        let [layer, row, col] = self.coordinates(maze, point);
        if maze.layers > 1 {
            format!("({layer},{row},{col})")
        } else {
            format!("({row},{col})")
        }
    }

    fn coordinates(&self, maze: &Maze, (row, col): Point) -> [i64; 3] {
        let rows = maze.rows() as i64;
        let layer = row.div_euclid(rows).clamp(0, maze.layers as i64 - 1);
        [layer, row - layer * rows, col].map(|index| index + self.base)
    }

    pub fn print_point(&self, out: &mut String, maze: &Maze, point: Point) {
        let coordinates = self.coordinates(maze, point);
        for piece in &self.point {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Number(number) => {
                    write!(out, "{}", coordinates[axis(number.slot)] + number.plus)
                        .expect("a string grows")
                }
                Piece::Slot(_) => {}
            }
        }
    }

    /// Moves the cursor on only if a whole point is there, after `separator`.
    pub fn read_point(&self, cursor: &mut Cursor, maze: &Maze, separator: &str) -> Option<Point> {
        let (mut ahead, mut position) = (*cursor, [0; 3]);
        ahead.literal(separator).then_some(())?;
        for piece in &self.point {
            match piece {
                Piece::Text(text) => ahead.literal(text).then_some(())?,
                Piece::Number(number) => {
                    position[axis(number.slot)] = ahead.number()? - self.base - number.plus
                }
                Piece::Slot(_) => {}
            }
        }
        let [layer, row, col] = position;
        // Rows are counted through the layers, so one that is out of range would name another cell.
        if maze.layers > 1 && !(0..maze.rows() as i64).contains(&row) {
            return None;
        }
        *cursor = ahead;
        Some((
            layer.clamp(-1, maze.layers as i64) * maze.rows() as i64 + row,
            col,
        ))
    }
}

fn axis(slot: Slot) -> usize {
    match slot {
        Slot::Layer => 0,
        Slot::Row => 1,
        _ => 2,
    }
}
