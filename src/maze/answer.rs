//! The reference: from a maze to its solution.

use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::backtrack::{Marks, explore};
use super::count::{FULL_BUDGET, count_paths};
use super::grid::{Dir, Maze};
use super::route::usable_part;
use super::search::{first_path, flood, regions};
use super::shortest::shortest_path;
use super::spec::{Method, Spec};

const MAX_LISTED_PATHS: u32 = 2_000_000;
const MAX_LISTED_MOVES: usize = 100_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solution {
    NoPath,
    /// One path, or with `all` every path. Never empty.
    Paths(Vec<Vec<Dir>>),
    /// In decimal.
    Count(String),
}

impl Solution {
    pub fn paths(&self) -> &[Vec<Dir>] {
        if let Solution::Paths(paths) = self {
            paths
        } else {
            &[]
        }
    }

    pub(super) fn from_paths(paths: impl IntoIterator<Item = Vec<Dir>>) -> Solution {
        let paths = Vec::from_iter(paths);
        if paths.is_empty() {
            Solution::NoPath
        } else {
            Solution::Paths(paths)
        }
    }
}

/// The mazes of one input, each with its solution.
#[derive(Clone, Debug)]
pub struct Solved {
    pub mazes: Vec<Maze>,
    pub solutions: Vec<Solution>,
}

impl Solved {
    pub fn area(&self) -> usize {
        self.mazes.iter().map(|maze| maze.grid.area()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Maze, &Solution)> {
        self.mazes.iter().zip(&self.solutions)
    }
}

impl Spec {
    pub fn solve(&self, mazes: Vec<Maze>) -> Result<Solved> {
        self.solve_within(mazes, FULL_BUDGET)
    }

    pub(super) fn solve_within(&self, mazes: Vec<Maze>, budget: u64) -> Result<Solved> {
        let solutions = mazes
            .iter()
            .map(|maze| self.solve_one(maze, &self.dirs, budget))
            .collect::<Result<_>>()?;
        Ok(Solved { mazes, solutions })
    }

    pub(super) fn solve_one(&self, maze: &Maze, dirs: &[Dir], budget: u64) -> Result<Solution> {
        let too_open = || {
            format!(
                "the {} x {} maze is too wide and open for its simple paths to be counted",
                maze.grid.rows, maze.grid.cols
            )
        };
        Ok(match self.method {
            Method::Bfs => Solution::from_paths(shortest_path(maze, dirs)),
            Method::Dfs => Solution::from_paths(first_path(maze, dirs)),
            Method::Regions => Solution::Count(regions(&maze.grid, dirs).to_string()),
            Method::Flood => Solution::Count(flood(&maze.grid, maze.start, dirs).to_string()),
            Method::Count => Solution::Count(
                count_paths(maze, dirs, budget)
                    .with_context(too_open)?
                    .to_string(),
            ),
            Method::All => {
                let count = count_paths(maze, dirs, budget / 4).with_context(too_open)?;
                ensure!(
                    count <= MAX_LISTED_PATHS.into(),
                    "the maze has more than {MAX_LISTED_PATHS} simple paths, too many to list"
                );
                let listed = usable_part(maze, dirs).map_or(Some(Vec::new()), |usable| {
                    list_paths(&usable, dirs, Marks::Cleared, budget * 4)
                });
                Solution::from_paths(listed.with_context(|| {
                    format!("the maze's {count} simple paths take too long to list")
                })?)
            }
        })
    }

    pub fn answer(&self, solved: &Solved) -> String {
        let mut out = String::new();
        for (maze, solution) in solved.iter() {
            self.format.print(&mut out, maze.start, solution);
        }
        out
    }
}

/// `None` if there is too much to list.
pub(super) fn list_paths(
    maze: &Maze,
    dirs: &[Dir],
    marks: Marks,
    budget: u64,
) -> Option<Vec<Vec<Dir>>> {
    let (mut paths, mut moves) = (Vec::new(), 0);
    let finished = explore(maze, dirs, marks, budget, |path| {
        paths.push(path.to_vec());
        moves += path.len();
        if moves > MAX_LISTED_MOVES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    (finished && moves <= MAX_LISTED_MOVES).then_some(paths)
}
