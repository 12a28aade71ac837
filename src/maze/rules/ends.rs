//! Where walks begin and end.

use serde::Serialize;

use crate::maze::board::{Cell, Maze, Point, Role};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum End {
    /// The exercise has none.
    Absent,
    Marker(Cell),
    /// Negative numbers count from the far side.
    At {
        layer: i64,
        row: i64,
        col: i64,
    },
    /// The input gives it, or a list of them.
    InInput,
    Zone(Zone),
}

/// Open cells that are ends because of where they lie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Zone {
    Border,
    /// A cell of the border that is not a start.
    Exit,
    /// One move off the grid.
    Outside,
    Anywhere,
    Top,
    Bottom,
    Left,
    Right,
}

impl Zone {
    pub const NAMED: [(&str, Zone); 8] = [
        ("border", Zone::Border),
        ("exit", Zone::Exit),
        ("outside", Zone::Outside),
        ("anywhere", Zone::Anywhere),
        ("top", Zone::Top),
        ("bottom", Zone::Bottom),
        ("left", Zone::Left),
        ("right", Zone::Right),
    ];

    fn holds(self, maze: &Maze, point: Point) -> bool {
        let (row, col) = (point.0 as usize % maze.rows(), point.1 as usize);
        match self {
            Zone::Border | Zone::Exit => maze.is_on_border(point),
            Zone::Outside => false,
            Zone::Anywhere => true,
            Zone::Top => row == 0,
            Zone::Bottom => row + 1 == maze.rows(),
            Zone::Left => col == 0,
            Zone::Right => col + 1 == maze.grid.cols,
        }
    }
}

impl End {
    /// On the first layer or, if the row counts from the far side, the last.
    pub const fn at(row: i64, col: i64) -> End {
        End::At {
            layer: if row < 0 { -1 } else { 0 },
            row,
            col,
        }
    }

    /// Where a fixed end lies. It is outside the grid if the maze is too small for it.
    pub fn fixed(self, maze: &Maze) -> Option<Point> {
        let End::At { layer, row, col } = self else {
            return None;
        };
        let wrap = |index: i64, size: usize| {
            if index < 0 {
                index + size as i64
            } else {
                index
            }
        };
        let (rows, row) = (maze.rows() as i64, wrap(row, maze.rows()));
        let first_row = if (0..rows).contains(&row) || maze.layers == 1 {
            wrap(layer, maze.layers).saturating_mul(rows)
        } else {
            i64::MIN / 2
        };
        Some((first_row.saturating_add(row), wrap(col, maze.grid.cols)))
    }

    pub fn marker(self) -> Option<Cell> {
        if let End::Marker(marker) = self {
            Some(marker)
        } else {
            None
        }
    }

    /// The cells of `maze` that are this end.
    pub fn points(self, maze: &Maze, role: Role) -> Vec<Point> {
        match self {
            End::Absent => Vec::new(),
            End::Zone(zone) => maze
                .grid
                .points()
                .filter(|&point| zone.holds(maze, point))
                .collect(),
            End::Marker(_) | End::At { .. } | End::InInput => maze.points(role).to_vec(),
        }
    }
}
