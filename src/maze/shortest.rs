//! Breadth-first search.

use super::grid::{Dir, Maze};
use super::tiles;

/// The shortest path that comes first when moves are ranked as in `order`.
pub fn shortest_path(maze: &Maze, order: &[Dir]) -> Option<Vec<Dir>> {
    let (start, goal) = maze.open_ends()?;
    if order.len() == Dir::STRAIGHT.len() && tiles::suit(&maze.grid) {
        return tiles::shortest_path(maze, order);
    }
    let mut trail = Trail::new(maze);
    let moves: Vec<(Dir, isize)> = order.iter().map(|&dir| (dir, maze.grid.offset(dir))).collect();
    match moves[..] {
        // A fixed count lets the compiler unroll the loop over the moves.
        [a, b, c, d] => search(&mut trail, start, goal, [a, b, c, d]),
        _ => search(&mut trail, start, goal, &moves[..]),
    }
    trail.back_from_goal(maze)
}

fn search(trail: &mut Trail, start: usize, goal: usize, moves: impl AsRef<[(Dir, isize)]>) {
    let (mut level, mut next) = (vec![start], Vec::new());
    while !level.is_empty() && trail.is_unseen(goal) {
        for &cell in &level {
            for &(dir, offset) in moves.as_ref() {
                let neighbour = cell.wrapping_add_signed(offset);
                if trail.enter(neighbour, dir) {
                    next.push(neighbour);
                }
            }
        }
        level.clear();
        std::mem::swap(&mut level, &mut next);
    }
}

/// A byte for each cell: a wall, unseen, or the move by which a search entered it.
pub struct Trail(Vec<u8>);

impl Trail {
    const UNSEEN: u8 = 1;
    const ENTERED: u8 = 8;

    /// The start must be open, and counts as entered.
    pub fn new(maze: &Maze) -> Trail {
        // Copies a byte eight times, keeps another bit of each copy, and moves that bit to the bottom.
        let spread = |bits: u8| {
            (((u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201) + 0x7f7f_7f7f_7f7f_7f7f) >> 7
                & 0x0101_0101_0101_0101
        };
        let mut cells = crate::memory::roomy(maze.grid.span());
        for word in &maze.grid.words {
            cells.extend_from_slice(word.to_le_bytes().map(|bits| spread(bits).to_le_bytes()).as_flattened());
        }
        cells[maze.grid.index(maze.start)] = Trail::ENTERED;
        Trail(cells)
    }

    pub fn is_unseen(&self, cell: usize) -> bool {
        self.0[cell] == Trail::UNSEEN
    }

    /// False if the cell is a wall or was entered before.
    pub fn enter(&mut self, cell: usize, dir: Dir) -> bool {
        let is_new = self.is_unseen(cell);
        if is_new {
            self.0[cell] = Trail::ENTERED + dir as u8;
        }
        is_new
    }

    pub fn back_from_goal(&self, maze: &Maze) -> Option<Vec<Dir>> {
        let (start, mut at) = maze.open_ends().filter(|(_, goal)| !self.is_unseen(*goal))?;
        let (offsets, mut path) = (Dir::ALL.map(|dir| maze.grid.offset(dir) as usize), Vec::new());
        while at != start {
            // In a straight run the next cell is known before this one has been read.
            let (mark, dir) = (self.0[at], usize::from(self.0[at] % 8));
            while at != start && self.0[at] == mark {
                path.push(Dir::ALL[dir]);
                at = at.wrapping_sub(offsets[dir]);
            }
        }
        path.reverse();
        Some(path)
    }
}
