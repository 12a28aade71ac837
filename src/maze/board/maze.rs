//! One maze of an input.

use serde::Serialize;

use super::cell::Cell;
use super::grid::{Grid, Point};

/// What a cell can be marked or listed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Role {
    Start,
    Goal,
    Hazard,
    /// Means something only to the author's own solution.
    Query,
}

impl Role {
    pub const ALL: [Role; 4] = [Role::Start, Role::Goal, Role::Hazard, Role::Query];

    pub fn name(self) -> &'static str {
        match self {
            Role::Start => "start",
            Role::Goal => "goal",
            Role::Hazard => "hazard",
            Role::Query => "query",
        }
    }
}

/// How the input writes an open cell and a wall, where that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PlainCells {
    pub open: Option<Cell>,
    pub wall: Option<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    /// Which cells are not walls. Layers lie one below the other, and rows are counted through them.
    pub grid: Grid,
    pub layers: usize,
    /// Row by row. Empty where the rules tell only open cells from walls.
    pub cells: Vec<Cell>,
    /// The problem's named numbers, in their order.
    pub numbers: Vec<i64>,
    /// Whether its cells were written with spaces between them, as a redrawn grid must be too.
    pub is_spaced: bool,
    pub plain_cells: PlainCells,
    pub marked: [Vec<Point>; Role::ALL.len()],
}

impl Maze {
    pub fn new(grid: Grid, layers: usize) -> Maze {
        Maze {
            grid,
            layers,
            cells: Vec::new(),
            numbers: Vec::new(),
            is_spaced: false,
            plain_cells: PlainCells::default(),
            marked: Default::default(),
        }
    }

    /// The rows of one layer.
    pub fn rows(&self) -> usize {
        self.grid.rows / self.layers
    }

    pub fn points(&self, role: Role) -> &[Point] {
        &self.marked[role as usize]
    }

    pub fn points_mut(&mut self, role: Role) -> &mut Vec<Point> {
        &mut self.marked[role as usize]
    }

    /// Its place among `cells`.
    pub fn index(&self, (row, col): Point) -> usize {
        row as usize * self.grid.cols + col as usize
    }

    pub fn cell(&self, point: Point) -> Cell {
        self.cells
            .get(self.index(point))
            .copied()
            .unwrap_or(Cell::BLANK)
    }

    pub fn set(&mut self, point: Point, cell: Cell, is_open: bool) {
        self.grid.set(point, is_open);
        let index = self.index(point);
        if let Some(known) = self.cells.get_mut(index) {
            *known = cell;
        }
    }

    pub fn open_ends(&self) -> bool {
        self.points(Role::Start)
            .iter()
            .chain(self.points(Role::Goal))
            .all(|point| self.grid.is_open(*point))
    }

    /// Whether a cell is on the edge of its layer.
    pub fn is_on_border(&self, (row, col): Point) -> bool {
        let row = row as usize % self.rows();
        row == 0 || row + 1 == self.rows() || col == 0 || col as usize + 1 == self.grid.cols
    }
}
