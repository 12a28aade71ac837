//! Cells, directions and the bit grid that every solver works on.

use serde::{Deserialize, Serialize};

use crate::outcome::ARROWS;

pub const MAX_CELLS: u64 = 100_000_000;

/// (row, column) from 0. Signed, because contestants' paths leave the grid.
pub type Point = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

    pub fn from_letter(letter: u8) -> Option<Dir> {
        b"DLRU"
            .iter()
            .position(|&known| known == letter)
            .map(|index| Dir::ALL[index])
    }

    pub fn arrow(self) -> char {
        ARROWS[self as usize].0
    }

    pub fn step(self, (row, col): Point) -> Point {
        let (_, rows, cols) = ARROWS[self as usize];
        (row + rows, col + cols)
    }

    pub fn between(from: Point, to: Point) -> Option<Dir> {
        Dir::ALL.into_iter().find(|dir| dir.step(from) == to)
    }

    pub fn opposite(self) -> Dir {
        [
            Dir::U,
            Dir::R,
            Dir::L,
            Dir::D,
            Dir::UR,
            Dir::UL,
            Dir::DR,
            Dir::DL,
        ][self as usize]
    }

    pub fn transposed(self) -> Dir {
        [
            Dir::R,
            Dir::U,
            Dir::D,
            Dir::L,
            Dir::UR,
            Dir::DR,
            Dir::UL,
            Dir::DL,
        ][self as usize]
    }
}

pub fn spell(dirs: &[Dir]) -> String {
    dirs.iter().map(|dir| dir.name()).collect()
}

/// Every cell of a path, both ends included.
pub fn points(start: Point, path: &[Dir]) -> impl Iterator<Item = Point> {
    let rest = path.iter().scan(start, |at, dir| {
        *at = dir.step(*at);
        Some(*at)
    });
    std::iter::once(start).chain(rest)
}

/// One bit a cell, set where it is open. A border of walls spares the solvers any bounds test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub(super) words: Vec<u64>,
}

impl Grid {
    pub fn walled(rows: usize, cols: usize) -> Grid {
        Grid {
            rows,
            cols,
            words: vec![0; ((rows + 2) * (cols + 1) + 1) / 64 + 2],
        }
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

    /// Whether a cell is in the grid and not on its edge.
    pub fn is_inner(&self, (row, col): Point) -> bool {
        self.contains((row - 1, col - 1)) && self.contains((row + 1, col + 1))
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

    pub fn point(&self, index: usize) -> Point {
        (
            ((index - 1) / (self.cols + 1)) as i64 - 1,
            ((index - 1) % (self.cols + 1)) as i64,
        )
    }

    /// One more than the largest index, the border included.
    pub fn span(&self) -> usize {
        self.words.len() * 64
    }

    pub fn offset(&self, dir: Dir) -> isize {
        let (rows, cols) = dir.step((0, 0));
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    pub grid: Grid,
    pub start: Point,
    pub goal: Point,
}

impl Maze {
    /// The indices of start and goal, unless one is a wall.
    pub fn open_ends(&self) -> Option<(usize, usize)> {
        let both_open = self.grid.is_open(self.start) && self.grid.is_open(self.goal);
        both_open.then(|| (self.grid.index(self.start), self.grid.index(self.goal)))
    }
}
