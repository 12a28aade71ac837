//! Seeded inputs of each kind and size.

use super::draft::{ATTEMPTS, Drafter};
use super::fit::{BUDGET, admit};
use super::kind::{Kind, Size};
use crate::maze::board::Maze;
use crate::maze::io::Cases;
use crate::maze::solve::{Solution, Solved};
use crate::maze::spec::{Method, Promise, Spec};

/// The attempt by which small mazes have grown to a side of about 12.
const MIDDLING_ATTEMPT: usize = 280;

pub struct Generator<'a> {
    spec: &'a Spec,
    drafter: Drafter<'a>,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        Generator {
            spec,
            drafter: Drafter::new(spec, seed),
        }
    }

    pub fn largest(&self) -> usize {
        self.drafter.largest()
    }

    /// Edge cases first, then each kind at growing sizes.
    pub fn rounded_set(&self) -> Vec<(Kind, Size)> {
        use Kind::*;
        let large = self.largest();
        let (small, medium) = (large.min(7), large.min(15).max(large / 3));
        let edges = [
            (Open, (1, 1)),
            (Open, (1, small)),
            (Open, (small, 1)),
            (NoPath, (1, small)),
        ];
        let squares =
            [NoPath, SameEnds, WalledStart, WalledGoal].map(|kind| (kind, (small, small)));
        let bodies = [
            (Random, (small.div_ceil(2), small)),
            (Random, (small, small.div_ceil(2))),
            (Loops, (small, small)),
            (Perfect, (medium, medium)),
            (Loops, (medium, large)),
            (Random, (large, medium)),
        ];
        let largest =
            [Random, Perfect, Loops, Corridor, Open, NoPath].map(|kind| (kind, (large, large)));
        [&edges[..], &squares, &bodies, &largest].concat()
    }

    /// Any kind, at any size up to `side`.
    pub fn any_shape(&mut self, side: usize) -> (Kind, Size) {
        use Kind::*;
        const MIX: [Kind; 18] = [
            Random,
            Random,
            Random,
            Random,
            Random,
            Random,
            Random,
            Loops,
            Loops,
            Loops,
            Loops,
            Perfect,
            Corridor,
            Open,
            NoPath,
            SameEnds,
            WalledStart,
            WalledGoal,
        ];
        let side = side.clamp(1, self.largest());
        let mut length = || {
            1 + self
                .drafter
                .dice
                .below(side)
                .max(self.drafter.dice.below(side))
        };
        let size = (length(), length());
        let kind = self
            .drafter
            .dice
            .pick(&MIX)
            .filter(|kind| self.allows(*kind))
            .unwrap_or(Random);
        (kind, size)
    }

    /// Whether the problem's promises leave room for this kind.
    fn allows(&self, kind: Kind) -> bool {
        let is_promised = |promise| self.spec.promises.has(promise);
        match kind {
            Kind::NoPath => !is_promised(Promise::Path),
            Kind::SameEnds => self.spec.method.has_goal() && !is_promised(Promise::DistinctEnds),
            Kind::WalledStart if is_promised(Promise::OpenStart) => false,
            Kind::WalledStart | Kind::WalledGoal => {
                !is_promised(Promise::Path)
                    && !is_promised(Promise::OpenEnds)
                    && self.spec.input.can_hold_walls()
            }
            _ => true,
        }
    }

    /// One maze for hunting mistakes. They grow slowly as attempts go by.
    pub fn small(&mut self, attempt: usize) -> Option<Solved> {
        let limit = if self.spec.method.backtracks() { 4 } else { 19 };
        let (kind, size) = self.any_shape((5 + attempt / 40).min(limit) + 2 * self.spec.border());
        let (maze, solution) = self.maze(kind, size, BUDGET)?;
        Some(Solved {
            mazes: vec![maze],
            solutions: vec![solution],
        })
    }

    /// A whole input of exactly this kind and size, or `None` if the problem has no such.
    pub fn exactly(&mut self, kind: Kind, size: Size) -> Option<Solved> {
        self.input_within(kind, size, crate::maze::solve::FULL_BUDGET)
    }

    /// Where a file takes several mazes, small ones follow the first: they catch state that is never reset.
    fn input_within(&mut self, kind: Kind, size: Size, budget: u64) -> Option<Solved> {
        let (maze, solution) = self.maze(kind, size, budget)?;
        let mut input = Solved {
            mazes: vec![maze],
            solutions: vec![solution],
        };
        if self.spec.input.cases != Cases::One {
            for more in [self.small(0), self.small(MIDDLING_ATTEMPT)]
                .into_iter()
                .flatten()
            {
                input.mazes.extend(more.mazes);
                input.solutions.extend(more.solutions);
            }
        }
        Some(input)
    }

    /// As [`Self::exactly`], but smaller where there would be too many paths to count or list.
    pub fn input(&mut self, kind: Kind, mut size: Size) -> Option<Solved> {
        let spec = self.spec;
        if !spec.method.backtracks() || spec.rules.is_one_way() && spec.method == Method::Count {
            return self.input_within(kind, size, BUDGET);
        }
        // Without a stated size, contestants are taken to backtrack.
        let is_for_backtracking = spec.promises.max_size.is_none();
        let is_modest = |solution: &Solution| match solution {
            Solution::Count(count) => !is_for_backtracking || count.len() <= 4,
            other => other.paths().len() <= 1000,
        };
        loop {
            let has_an_open_room = is_for_backtracking
                && !matches!(
                    kind,
                    Kind::Open | Kind::Perfect | Kind::Loops | Kind::Corridor
                )
                && size.0 * size.1 > 36;
            match if has_an_open_room {
                None
            } else {
                self.input_within(kind, size, BUDGET)
            } {
                Some(input) if input.solutions.iter().all(is_modest) => return Some(input),
                input if size.0.max(size.1) <= spec.promises.min_size => {
                    return input.or_else(|| self.input_within(kind, size, BUDGET));
                }
                _ => size = ((size.0 * 3 / 4).max(1), (size.1 * 3 / 4).max(1)),
            }
        }
    }

    /// Tries until a maze keeps the promises and has a path or not, as its kind asks.
    fn maze(&mut self, kind: Kind, size: Size, budget: u64) -> Option<(Maze, Solution)> {
        if !self.allows(kind) {
            return None;
        }
        let can_lack_a_path = self.spec.method.has_goal() || self.spec.method == Method::Spread;
        let wants_no_path = kind == Kind::NoPath || kind.walled_end().is_some();
        // Counting is slow, and where it fails it would fail again.
        let attempts = if self.spec.method.backtracks() && size.0 * size.1 > 36 {
            2
        } else {
            ATTEMPTS
        };
        let mut second_best = None;
        for attempt in 0..attempts {
            let Some(found) = self
                .drafter
                .draft(kind, size, attempt)
                .and_then(|maze| self.with_a_tight_limit(maze, wants_no_path, budget))
            else {
                continue;
            };
            if !can_lack_a_path || found.1.lacks_a_path() == wants_no_path {
                return Some(found);
            }
            second_best = Some(found);
        }
        if wants_no_path { None } else { second_best }
    }

    /// A limit on the cost that the input gives is set where it only just decides the answer.
    fn with_a_tight_limit(
        &mut self,
        mut maze: Maze,
        wants_no_path: bool,
        budget: u64,
    ) -> Option<(Maze, Solution)> {
        let spec = self.spec;
        let Some((place, plus)) = spec
            .rules
            .max_cost
            .and_then(|limit| Some((limit.named?, limit.plus)))
        else {
            return admit(spec, maze, budget);
        };
        let range = &spec.input.numbers[place].range;
        let mut unlimited = Spec {
            method: Method::Bfs,
            ..spec.clone()
        };
        (unlimited.rules.max_cost, unlimited.output.body) = (None, Vec::new());
        unlimited.promises.listed.clear();
        let cost = match admit(&unlimited, maze.clone(), budget) {
            Some((_, Solution::Cost(cost))) => Some(cost as i64),
            Some((_, Solution::Paths(paths))) => Some(paths[0].moves.len() as i64),
            _ => None,
        };
        if let Some(cost) = cost {
            let slack = if wants_no_path {
                -1
            } else {
                self.drafter.dice.pick(&[0, 0, 1, 5]).unwrap_or(0)
            };
            maze.numbers[place] = (cost + slack - plus).clamp(*range.start(), *range.end());
        }
        admit(spec, maze, budget)
    }
}
