//! Breadth-first search.

use super::tiles;
use crate::maze::board::{Dir, Grid, PlainMaze};

/// The shortest path that comes first when moves are ranked as in `order`.
pub fn shortest_path(maze: &PlainMaze, order: &[Dir]) -> Option<Vec<Dir>> {
    let (start, goal) = maze.open_ends()?;
    if order.len() == Dir::STRAIGHT.len() && tiles::suit(&maze.grid) {
        return tiles::shortest_path(maze, order);
    }
    let mut trail = Trail::new(maze);
    let moves: Vec<(Dir, isize)> = order
        .iter()
        .map(|&dir| (dir, maze.grid.offset(dir)))
        .collect();
    match moves[..] {
        // A fixed count lets the compiler unroll the loop over the moves.
        [a, b, c, d] => search(&mut trail, start, goal, [a, b, c, d]),
        _ => search(&mut trail, start, goal, &moves[..]),
    }
    trail.back_from_goal(maze)
}

fn search(trail: &mut Trail, start: usize, goal: usize, moves: impl AsRef<[(Dir, isize)]>) {
    let (moves, mut level, mut next) = (moves.as_ref(), vec![start], Vec::new());
    while !level.is_empty() && trail.is_unseen(goal) {
        if let [cell] = level[..] {
            // A lone corridor may well be straight, and then its branches are predicted.
            for &(dir, offset) in moves {
                let neighbour = cell.wrapping_add_signed(offset);
                if trail.enter(neighbour, dir) {
                    next.push(neighbour);
                }
            }
        } else {
            // Several turn at random, so the way on is computed instead.
            for &cell in &level {
                let is_way = |&(_, offset): &(Dir, isize)| {
                    u32::from(trail.is_unseen(cell.wrapping_add_signed(offset)))
                };
                let mut ways = moves
                    .iter()
                    .rev()
                    .fold(0, |ways, way| ways << 1 | is_way(way));
                while ways != 0 {
                    let (dir, offset) = moves[ways.trailing_zeros() as usize];
                    trail.mark(cell.wrapping_add_signed(offset), dir);
                    next.push(cell.wrapping_add_signed(offset));
                    ways &= ways - 1;
                }
            }
        }
        level.clear();
        std::mem::swap(&mut level, &mut next);
    }
}

/// The cells that a search has entered, and by which moves.
struct Trail {
    unseen: Grid,
    /// Half a byte a cell.
    moves: Vec<u8>,
}

impl Trail {
    /// The start must be open, and counts as entered.
    fn new(maze: &PlainMaze) -> Trail {
        let mut unseen = maze.grid.clone();
        unseen.set(maze.start, false);
        Trail {
            moves: vec![0; unseen.span() / 2],
            unseen,
        }
    }

    fn is_unseen(&self, cell: usize) -> bool {
        self.unseen.bit(cell)
    }

    /// False if the cell is a wall or was entered before.
    fn enter(&mut self, cell: usize, dir: Dir) -> bool {
        let is_new = self.is_unseen(cell);
        if is_new {
            self.mark(cell, dir);
        }
        is_new
    }

    fn mark(&mut self, cell: usize, dir: Dir) {
        self.unseen.take(cell);
        self.moves[cell / 2] |= (dir as u8) << (cell % 2 * 4);
    }

    fn entered_by(&self, cell: usize) -> usize {
        usize::from(self.moves[cell / 2] >> (cell % 2 * 4) & 7)
    }

    fn back_from_goal(&self, maze: &PlainMaze) -> Option<Vec<Dir>> {
        let (start, mut at) = maze
            .open_ends()
            .filter(|(_, goal)| !self.is_unseen(*goal))?;
        let (offsets, mut path) = (
            Dir::ALL.map(|dir| maze.grid.offset(dir) as usize),
            Vec::new(),
        );
        while at != start {
            // In a straight run the next cell is known before this one has been read.
            let dir = self.entered_by(at);
            while at != start && self.entered_by(at) == dir {
                path.push(Dir::ALL[dir]);
                at = at.wrapping_sub(offsets[dir]);
            }
        }
        path.reverse();
        Some(path)
    }
}
