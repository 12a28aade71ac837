//! Choosing the solver for what is asked.

use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::backtrack::{Marks, explore, first_path, list_paths};
use super::count::{FULL_BUDGET, TOO_OPEN, count_paths};
use super::print::Printer;
use super::regions::{Filler, filled_from_the_starts, grid_where};
use super::route::usable_part;
use super::search::{Search, Visits};
use super::shortest::shortest_path;
use super::solution::{Path, Regions, Solution};
use super::ways::count_ways;
use crate::maze::board::Maze;
use crate::maze::io::Slot;
use crate::maze::rules::Rules;
use crate::maze::spec::{Method, Spec};

const MAX_LISTED_PATHS: u32 = 2_000_000;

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

    /// The text of a right answer.
    pub fn answer(&self, spec: &Spec) -> String {
        let mut out = String::new();
        for (index, (maze, solution)) in self.iter().enumerate() {
            Printer::new(spec, maze, index).print(&mut out, solution);
        }
        out
    }
}

pub fn solve(spec: &Spec, mazes: Vec<Maze>) -> Result<Solved> {
    let solve = |maze: &Maze| {
        let solution = solve_one(spec, maze, FULL_BUDGET, Visits::Pruned);
        solution.with_context(|| {
            format!(
                "the {} x {} maze cannot be solved",
                maze.rows(),
                maze.grid.cols
            )
        })
    };
    Ok(Solved {
        solutions: mazes.iter().map(solve).collect::<Result<_>>()?,
        mazes,
    })
}

/// `budget` bounds the work of counting and listing simple paths.
pub fn solve_one(spec: &Spec, maze: &Maze, budget: u64, visits: Visits) -> Result<Solution> {
    if spec.method == Method::Solution {
        return Ok(Solution::Unknown);
    }
    if matches!(spec.method, Method::Bfs | Method::Any)
        && let Some((plain, dirs)) = spec.rules.as_plain(maze)
    {
        let mut ways = [0; 8];
        dirs.iter()
            .zip(0..)
            .for_each(|(dir, way)| ways[*dir as usize] = way);
        let moves = shortest_path(&plain, &dirs)
            .map(|path| path.into_iter().map(|dir| ways[dir as usize]).collect());
        return Ok(Solution::of_paths(moves.map(|moves| Path {
            start: plain.start,
            moves,
        })));
    }
    let rules = &Rules::new(&spec.rules, maze)?;
    let draws = spec.output.has(Slot::Grid);
    Ok(match spec.method {
        Method::Bfs | Method::Any => least_cost(spec, rules, visits)?,
        Method::Dfs => Solution::of_paths(first_path(rules)),
        Method::All => {
            let mut paths = all_paths(rules, budget)?;
            if spec.rules.has_lookalike_moves() && !spec.output.has(Slot::Moves) {
                let mut seen = FxHashSet::default();
                paths.retain(|path| seen.insert(Vec::from_iter(path.places(rules))));
            }
            Solution::of_paths(paths)
        }
        Method::Count => {
            Solution::Count(count_simple_paths(rules, spec.modulo, budget)?.to_string())
        }
        Method::CountShortest => {
            Solution::Count(count_shortest_paths(rules, spec.modulo)?.to_string())
        }
        Method::Farthest | Method::Spread => {
            farthest(rules, visits, spec.method == Method::Spread)?
        }
        Method::Distances => {
            let by_place = Search::new(rules, rules.starts(), visits).distances()?;
            Solution::Distances(rules.places().map(|place| by_place[place]).collect())
        }
        Method::Flood => Solution::Regions(flood(rules, visits, draws)?),
        Method::Regions => Solution::Regions(Filler::new(rules).into_regions(rules, draws)),
        Method::Enclosed => {
            Solution::Regions(filled_from_the_starts(rules).into_regions(rules, draws))
        }
        Method::Solution => Solution::Unknown,
    })
}

fn least_cost(spec: &Spec, rules: &Rules, visits: Visits) -> Result<Solution> {
    // Pruning could lose the first of several best paths.
    let visits = if visits == Visits::Pruned && spec.is_ordered && spec.prints_path() {
        Visits::Exact
    } else {
        visits
    };
    let mut search = Search::new(rules, rules.starts(), visits);
    let found = if spec.prints_path() {
        search
            .least_cost()?
            .map(|cost| Solution::of_paths(search.into_path(cost)))
    } else {
        search.into_least_cost()?.map(Solution::Cost)
    };
    Ok(found.unwrap_or(Solution::NoPath))
}

fn farthest(rules: &Rules, visits: Visits, must_reach_all: bool) -> Result<Solution> {
    let distances = Search::new(rules, rules.starts(), visits).distances()?;
    if must_reach_all
        && rules
            .openness()
            .into_iter()
            .zip(&distances)
            .any(|(is_open, distance)| is_open && *distance == 0)
    {
        return Ok(Solution::NoPath);
    }
    Ok(match distances.into_iter().max() {
        Some(0) | None if !must_reach_all => Solution::NoPath,
        farthest => Solution::Cost(farthest.unwrap_or(0).saturating_sub(1).into()),
    })
}

fn flood(rules: &Rules, visits: Visits, keeps_cells: bool) -> Result<Regions> {
    let of_reached = |is_reached: &dyn Fn(usize) -> bool| Regions {
        sizes: vec![rules.places().filter(|place| is_reached(*place)).count() as u32],
        cells: keeps_cells.then(|| grid_where(rules, is_reached)),
    };
    if rules.set.is_walls_only() {
        let filler = filled_from_the_starts(rules);
        return Ok(of_reached(&|place| {
            rules.is_open(place) && !filler.is_unseen(place)
        }));
    }
    let is_touched = Search::new(rules, rules.starts(), visits).touched()?;
    Ok(of_reached(&|place| is_touched[place]))
}

fn count_shortest_paths(rules: &Rules, modulo: Option<u64>) -> Result<BigUint> {
    let mut search = Search::new(rules, rules.starts(), Visits::Exact);
    match search.least_cost()? {
        Some(cost) => count_ways(rules, modulo, |position| {
            position.cost <= cost && search.is_best(position)
        }),
        None => Ok(BigUint::ZERO),
    }
}

fn count_simple_paths(rules: &Rules, modulo: Option<u64>, budget: u64) -> Result<BigUint> {
    if rules.set.is_one_way() {
        return count_ways(rules, modulo, |_| true);
    }
    let count = match rules.set.as_plain(rules.maze) {
        Some((plain, dirs)) => count_paths(&plain, &dirs, modulo, budget)?,
        None => {
            let mut count = 0u64;
            let finished = explore(rules, Marks::Cleared, budget * 2, |_| {
                count += 1;
                ControlFlow::Continue(())
            });
            ensure!(finished, TOO_OPEN);
            count.into()
        }
    };
    Ok(modulo.map_or(count.clone(), |modulo| count % modulo))
}

fn all_paths(rules: &Rules, budget: u64) -> Result<Vec<Path>> {
    let count = count_simple_paths(rules, None, budget / 4)?;
    ensure!(
        count <= MAX_LISTED_PATHS.into(),
        "it has more than {MAX_LISTED_PATHS} simple paths, too many to list"
    );
    if count == BigUint::ZERO {
        return Ok(Vec::new());
    }
    // Dead ends and side rooms would take most of the time.
    let mut maze = rules.maze.clone();
    if let Some(usable) = rules
        .set
        .as_plain(&maze)
        .and_then(|(plain, dirs)| usable_part(&plain, &dirs))
    {
        maze.grid = usable.grid;
    }
    let listed = list_paths(&Rules::new(rules.set, &maze)?, Marks::Cleared, budget * 4);
    listed.with_context(|| format!("its {count} simple paths take too long to list"))
}
