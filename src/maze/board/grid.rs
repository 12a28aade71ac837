//! Cells, directions and the bit grid that every solver works on.

use serde::{Deserialize, Serialize};

pub const MAX_CELLS: u64 = 100_000_000;

/// (row, column) from 0. Signed, because contestants' paths leave the grid.
pub type Point = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dir {
    D,
    L,
    R,
    U,
    DL,
    DR,
    UL,
    UR,
}

impl Dir {
    pub const ALL: [Dir; 8] = [
        Dir::D,
        Dir::L,
        Dir::R,
        Dir::U,
        Dir::DL,
        Dir::DR,
        Dir::UL,
        Dir::UR,
    ];
    pub const STRAIGHT: [Dir; 4] = [Dir::D, Dir::L, Dir::R, Dir::U];

    pub fn name(self) -> &'static str {
        ["D", "L", "R", "U", "DL", "DR", "UL", "UR"][self as usize]
    }

    /// How many rows and columns it moves.
    pub fn offset(self) -> Point {
        [
            (1, 0),
            (0, -1),
            (0, 1),
            (-1, 0),
            (1, -1),
            (1, 1),
            (-1, -1),
            (-1, 1),
        ][self as usize]
    }

    pub fn step(self, (row, col): Point) -> Point {
        let (rows, cols) = self.offset();
        (row + rows, col + cols)
    }
}

/// One bit a cell, set where it is open. A border of walls spares the solvers any bounds test.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub words: Vec<u64>,
}

impl Grid {
    pub fn walled(rows: usize, cols: usize) -> Grid {
        Grid {
            rows,
            cols,
            words: vec![0; ((rows + 2) * (cols + 1) + 1) / 64 + 2],
        }
    }

    pub fn open(rows: usize, cols: usize) -> Grid {
        let mut grid = Grid::walled(rows, cols);
        for row in 0..rows as i64 {
            for col in (0..cols).step_by(64) {
                grid.open_run(
                    grid.index((row, col as i64)),
                    u64::MAX >> (64 - (cols - col).min(64)),
                );
            }
        }
        grid
    }

    pub fn from_fn(rows: usize, cols: usize, mut is_open: impl FnMut(Point) -> bool) -> Grid {
        let mut grid = Grid::walled(rows, cols);
        for point in grid.points() {
            grid.set(point, is_open(point));
        }
        grid
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let cols = self.cols as i64;
        (0..self.rows as i64).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    pub fn area(&self) -> usize {
        self.rows * self.cols
    }

    pub fn contains(&self, (row, col): Point) -> bool {
        (0..self.rows as i64).contains(&row) && (0..self.cols as i64).contains(&col)
    }

    pub fn is_open(&self, point: Point) -> bool {
        self.contains(point) && self.bit(self.index(point))
    }

    pub fn set(&mut self, point: Point, open: bool) {
        self.set_bit(self.index(point), open);
    }

    pub fn index(&self, (row, col): Point) -> usize {
        (row + 1) as usize * (self.cols + 1) + (col + 1) as usize
    }

    /// One more than the largest index, the border included.
    pub fn span(&self) -> usize {
        self.words.len() * 64
    }

    pub fn offset(&self, dir: Dir) -> isize {
        let (rows, cols) = dir.offset();
        (rows * (self.cols as i64 + 1) + cols) as isize
    }

    pub fn neighbour(&self, index: usize, dir: Dir) -> usize {
        index.wrapping_add_signed(self.offset(dir))
    }

    pub fn bit(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn set_bit(&mut self, index: usize, open: bool) {
        let word = &mut self.words[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(open) << (index % 64);
    }

    /// Closes a cell and says whether it was open.
    pub fn take(&mut self, index: usize) -> bool {
        let was_open = self.bit(index);
        self.words[index / 64] &= !(1 << (index % 64));
        was_open
    }

    /// The 64 cells from `index` on.
    pub fn run(&self, index: usize) -> u64 {
        ((u128::from(self.words[index / 64 + 1]) << 64 | u128::from(self.words[index / 64]))
            >> (index % 64)) as u64
    }

    /// Opens up to 64 cells in a row, from `index`, where `mask` has a bit.
    pub fn open_run(&mut self, index: usize, mask: u64) {
        let spread = u128::from(mask) << (index % 64);
        self.words[index / 64] |= spread as u64;
        self.words[index / 64 + 1] |= (spread >> 64) as u64;
    }

    pub fn open_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.span()).filter(|&index| self.bit(index))
    }
}

/// Walls, one start and one goal: all that the fast solvers know.
#[derive(Clone, Debug)]
pub struct PlainMaze {
    pub grid: Grid,
    pub start: Point,
    pub goal: Point,
}

impl PlainMaze {
    /// The indices of start and goal, unless one is a wall.
    pub fn open_ends(&self) -> Option<(usize, usize)> {
        let both_open = self.grid.is_open(self.start) && self.grid.is_open(self.goal);
        both_open.then(|| (self.grid.index(self.start), self.grid.index(self.goal)))
    }
}
