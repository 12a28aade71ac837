//! What solving a maze gives.

use serde::{Deserialize, Serialize};

use crate::maze::board::{Grid, Point};
use crate::maze::rules::{Position, Rules};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Path {
    pub start: Point,
    /// Places in the list of the rules' moves.
    pub moves: Vec<u8>,
}

impl Path {
    /// The start, and where each move lands, for as long as the moves keep the rules.
    pub fn positions<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Position> + 'a {
        let mut moves = self.moves.iter();
        let start = if rules.maze.grid.contains(self.start) {
            rules.start_at(self.start)
        } else {
            None
        };
        std::iter::successors(start, move |at| {
            let way = *moves.next()?;
            rules
                .is_inside(*at)
                .then(|| rules.step(*at, way.into()).ok())?
        })
    }

    pub fn places<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = u32> + 'a {
        self.positions(rules).map(|position| position.place)
    }

    pub fn cost(&self, rules: &Rules) -> u64 {
        self.positions(rules).last().map_or(0, |end| end.cost)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solution {
    NoPath,
    /// One path, or with `all` every path. Never empty.
    Paths(Vec<Path>),
    /// Where no path is printed.
    Cost(u64),
    /// In decimal.
    Count(String),
    /// For each cell, its least cost plus one, or 0 if it cannot be reached.
    Distances(Vec<u32>),
    Regions(Regions),
    /// Only the author's own program knows.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regions {
    /// Smallest first.
    pub sizes: Vec<u32>,
    /// Their cells, where the answer draws them.
    pub cells: Option<Grid>,
}

impl Solution {
    pub fn paths(&self) -> &[Path] {
        if let Solution::Paths(paths) = self {
            paths
        } else {
            &[]
        }
    }

    pub fn of_paths(paths: impl IntoIterator<Item = Path>) -> Solution {
        let paths = Vec::from_iter(paths);
        if paths.is_empty() {
            Solution::NoPath
        } else {
            Solution::Paths(paths)
        }
    }

    /// Whether it says that the goal cannot be reached.
    pub fn lacks_a_path(&self) -> bool {
        matches!(self, Solution::NoPath) || matches!(self, Solution::Count(count) if count == "0")
    }
}
