//! Walking a contestant's path.

use rustc_hash::FxHashSet;

use super::grid::{Dir, Maze, Point};
use super::spec::{Method, Spec};
use crate::text::plural;

/// A path as far as it could be walked.
#[derive(Default)]
pub struct Walk {
    pub moves: Vec<Dir>,
    /// Where it went wrong, and how.
    pub fault: Option<(Point, String)>,
}

pub struct Walker<'a> {
    spec: &'a Spec,
    maze: &'a Maze,
    at: Point,
    visited: FxHashSet<(u32, u32)>,
    walk: Walk,
}

impl<'a> Walker<'a> {
    pub fn new(spec: &'a Spec, maze: &'a Maze, first: Point) -> Self {
        let mut walker = Walker {
            spec,
            maze,
            at: maze.start,
            visited: FxHashSet::default(),
            walk: Walk::default(),
        };
        let name = |point| spec.format.name(point);
        if first != maze.start {
            walker.stop(
                first,
                format!(
                    "the path begins at {}, but the start is {}",
                    name(first),
                    name(maze.start)
                ),
            );
        } else if !maze.grid.is_open(first) {
            walker.stop(first, format!("the start {} is a wall", name(first)));
        }
        walker
    }

    fn stop(&mut self, at: Point, why: String) {
        self.walk.fault.get_or_insert((at, why));
    }

    pub fn has_failed(&self) -> bool {
        self.walk.fault.is_some()
    }

    pub fn is_at_goal(&self) -> bool {
        self.at == self.maze.goal
    }

    pub fn step(&mut self, dir: Dir) {
        let (grid, next) = (&self.maze.grid, dir.step(self.at));
        self.walk.moves.push(dir);
        // A shortest path that returns to a cell is simply too long, and is told so.
        let simple = self.spec.method != Method::Bfs;
        if simple {
            self.visited.insert((self.at.0 as u32, self.at.1 as u32));
        }
        let fault = if !grid.contains(next) {
            Some("leaves the maze at")
        } else if !grid.is_open(next) {
            Some("walks into a wall at")
        } else {
            (simple && self.visited.contains(&(next.0 as u32, next.1 as u32)))
                .then_some("visits a cell again at")
        };
        match fault {
            Some(fault) => self.stop(
                next,
                format!(
                    "move {} ({}) {fault} {}",
                    self.walk.moves.len(),
                    dir.name(),
                    self.spec.format.name(next)
                ),
            ),
            None => self.at = next,
        }
    }

    pub fn step_to(&mut self, next: Point) {
        match Dir::between(self.at, next).filter(|dir| self.spec.dirs.contains(dir)) {
            Some(dir) => self.step(dir),
            None => {
                let [from, to] = [self.at, next].map(|point| self.spec.format.name(point));
                self.stop(
                    next,
                    format!(
                        "move {} jumps from {from} to {to}, which is not a neighbour",
                        self.walk.moves.len() + 1
                    ),
                );
            }
        }
    }

    pub fn finish(mut self) -> Walk {
        if !self.is_at_goal() {
            let [at, goal] = [self.at, self.maze.goal].map(|point| self.spec.format.name(point));
            self.stop(
                self.at,
                format!(
                    "the path ends at {at} after {}, but the goal is {goal}",
                    plural(self.walk.moves.len(), "step")
                ),
            );
        }
        self.walk
    }
}
