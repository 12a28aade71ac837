//! Seeded inputs of each kind and size.

use super::dice::Dice;
use super::fit::{BUDGET, admit};
use super::furnish::Furnisher;
use super::shapes;
use crate::maze::board::{Cell, Dir, Grid, MAX_CELLS, Maze, PlainMaze, Point, Role};
use crate::maze::io::Cases;
use crate::maze::rules::Rules;
use crate::maze::solve::{Solution, Solved, largest_region};
use crate::maze::spec::{Method, Promise, Spec};

const DEFAULT_SIZE: usize = 50;
/// Each attempt at a maze with a path has fewer walls than the last.
const ATTEMPTS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// No walls
    Open,
    /// Scattered walls, with a path
    Random,
    /// Exactly one path between any two cells
    Perfect,
    /// A perfect maze with some walls knocked out
    Loops,
    /// One long winding corridor
    Corridor,
    /// The goal cannot be reached
    NoPath,
    /// The start is the goal
    SameEnds,
    /// The start is a wall, if `promises` allow it
    WalledStart,
    /// The goal is a wall, if `promises` allow it
    WalledGoal,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn walled_end(self) -> Option<Role> {
        match self {
            Kind::WalledStart => Some(Role::Start),
            Kind::WalledGoal => Some(Role::Goal),
            _ => None,
        }
    }
}

/// Rows and columns.
pub type Size = (usize, usize);

pub struct Generator<'a> {
    spec: &'a Spec,
    dice: Dice,
    /// There is only one room of the largest size, so further mazes without a path must differ.
    has_made_a_room: bool,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        Generator {
            spec,
            dice: Dice::new(seed),
            has_made_a_room: false,
        }
    }

    pub fn largest(&self) -> usize {
        let promises = &self.spec.promises;
        let room = if self.spec.has_layers() {
            400
        } else {
            MAX_CELLS.isqrt() as usize
        };
        promises
            .max_size
            .unwrap_or(DEFAULT_SIZE)
            .max(promises.min_size)
            .min(room)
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
        let mut length = || 1 + self.dice.below(side).max(self.dice.below(side));
        let size = (length(), length());
        let kind = self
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
            for more in [self.small(0), self.small(0)].into_iter().flatten() {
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
                self.dice.pick(&[0, 0, 1, 5]).unwrap_or(0)
            };
            maze.numbers[place] = (cost + slack - plus).clamp(*range.start(), *range.end());
        }
        admit(spec, maze, budget)
    }

    fn draft(&mut self, kind: Kind, size: Size, attempt: usize) -> Option<Maze> {
        let mut maze = self.walls(kind, size, attempt)?;
        self.place_ends(&mut maze, kind, attempt)?;
        self.shape_regions(&mut maze, kind, attempt);
        if kind == Kind::NoPath {
            self.wall_off(&mut maze, attempt);
        } else if attempt >= self.attempts_without_digging() {
            self.dig(&mut maze);
        }
        Furnisher::new(self.spec, &mut self.dice, &mut maze).furnish();
        if let Some(role) = kind.walled_end() {
            maze.set(*maze.points(role).first()?, Cell::BLANK, false);
        }
        Some(maze)
    }

    fn walls(&mut self, kind: Kind, (rows, cols): Size, attempt: usize) -> Option<Maze> {
        let (spec, border) = (self.spec, self.spec.border());
        let [rows, cols] = [rows, cols].map(|side| side.max(spec.promises.min_size));
        let (rows, cols) = if spec.is_square() {
            (rows.min(cols), rows.min(cols))
        } else {
            (rows, cols)
        };
        if rows.min(cols) <= 2 * border {
            return None;
        }
        let side = rows.min(cols).min(self.largest());
        let layers = if spec.has_layers() {
            1 + self.dice.below(side).max(self.dice.below(side))
        } else {
            1
        };
        let wall_percent = self.wall_percent(kind, attempt);
        let patterns: Vec<Grid> = (0..layers)
            .map(|_| self.pattern(kind, rows - 2 * border, cols - 2 * border, wall_percent))
            .collect();
        let grid = match &patterns[..] {
            [only] if border == 0 => only.clone(),
            _ => Grid::from_fn(layers * rows, cols, |(row, col)| {
                patterns[row as usize / rows]
                    .is_open((row % rows as i64 - border as i64, col - border as i64))
            }),
        };
        Some(Maze::new(grid, layers))
    }

    fn wall_percent(&mut self, kind: Kind, attempt: usize) -> usize {
        let rules = &self.spec.rules;
        let passes_walls = rules.max_breaks.is_some()
            || rules
                .moves
                .iter()
                .any(|one| !one.is_straight() && one.layers == 0);
        let usual = match self.spec.method {
            Method::Regions | Method::Enclosed | Method::Solution => {
                return 25 + self.dice.below(45);
            }
            Method::Flood => 25 + self.dice.below(30),
            _ if passes_walls || self.spec.has_layers() => 35 + self.dice.below(30),
            _ => 20 + self.dice.below(20),
        };
        if kind == Kind::NoPath {
            usual + attempt
        } else {
            usual * (ATTEMPTS - attempt) / ATTEMPTS
        }
    }

    fn pattern(&mut self, kind: Kind, rows: usize, cols: usize, wall_percent: usize) -> Grid {
        // An open room makes a search without marks slow, but other rules find a way past one ring of walls.
        let is_a_room = kind == Kind::NoPath
            && self.spec.rules.plain_dirs().is_some()
            && self.spec.method.has_goal()
            && rows.min(cols) + 2 * self.spec.border() >= self.largest()
            && !self.has_made_a_room;
        self.has_made_a_room |= is_a_room;
        match kind {
            _ if is_a_room || kind == Kind::Open || !self.spec.input.can_hold_walls() => {
                Grid::open(rows, cols)
            }
            Kind::Perfect => shapes::carved(&mut self.dice, rows, cols, 0),
            Kind::Loops => shapes::carved(&mut self.dice, rows, cols, 15),
            Kind::Corridor => shapes::corridor(rows, cols),
            _ => shapes::scattered(&mut self.dice, rows, cols, wall_percent),
        }
    }

    fn place_ends(&mut self, maze: &mut Maze, kind: Kind, attempt: usize) -> Option<()> {
        let border = self.spec.border() as i64;
        let is_far_apart = attempt == 0
            && matches!(kind, Kind::Open | Kind::NoPath | Kind::Corridor)
            && !matches!(self.spec.rules.goal, crate::maze::rules::End::Zone(_));
        let last = (
            maze.grid.rows as i64 - 1 - border,
            maze.grid.cols as i64 - 1 - border,
        );
        Furnisher::new(self.spec, &mut self.dice, maze)
            .place_end(Role::Start, is_far_apart.then_some((border, border)));
        let goal = if kind == Kind::SameEnds {
            Some(*maze.points(Role::Start).first()?)
        } else {
            is_far_apart.then_some(last)
        };
        Furnisher::new(self.spec, &mut self.dice, maze).place_end(Role::Goal, goal);
        (kind != Kind::SameEnds || maze.points(Role::Goal).first() == goal.as_ref()).then_some(())
    }

    /// Walls up all regions but one, where a promise or an answer depends on there being one.
    fn shape_regions(&mut self, maze: &mut Maze, kind: Kind, attempt: usize) {
        let (spec, promises) = (self.spec, &self.spec.promises);
        let needs_all_reached = (spec.method == Method::Spread && kind != Kind::NoPath)
            || (spec.method == Method::Distances && promises.has(Promise::Path));
        if !(promises.has(Promise::Connected)
            || promises.has(Promise::OneRegion)
            || (needs_all_reached && attempt > 0))
        {
            return;
        }
        let bare = Maze {
            numbers: vec![0; spec.input.numbers.len()],
            ..maze.clone()
        };
        let Ok(rules) = Rules::new(&spec.rules, &bare) else {
            return;
        };
        maze.grid = largest_region(&rules, spec.method == Method::Enclosed);
        let kept: Vec<Point> = maze
            .grid
            .points()
            .filter(|point| maze.grid.is_open(*point))
            .collect();
        for role in [Role::Start, Role::Goal] {
            let is_fixed = if role == Role::Start {
                spec.rules.start
            } else {
                spec.rules.goal
            }
            .fixed(maze)
            .is_some();
            for index in 0..maze.points(role).len() {
                if !is_fixed
                    && !maze.grid.is_open(maze.points(role)[index])
                    && let Some(point) = self.dice.pick(&kept)
                {
                    maze.points_mut(role)[index] = point;
                }
            }
            maze.points_mut(role).sort_unstable();
            maze.points_mut(role).dedup();
        }
    }

    /// Rules that get past walls are given the chance to be needed.
    fn attempts_without_digging(&self) -> usize {
        let rules = &self.spec.rules;
        let has_other_ways = rules.max_breaks.is_some()
            || rules.portals.is_some()
            || rules.moves.iter().any(|one| one.dir().is_none());
        if has_other_ways { 6 } else { 0 }
    }

    fn dig(&mut self, maze: &mut Maze) {
        let (Some(&start), Some(&goal)) = (
            maze.points(Role::Start).first(),
            maze.points(Role::Goal).first(),
        ) else {
            return;
        };
        if maze.open_ends() && (self.spec.border() == 0 || maze.layers == 1) {
            let mut plain = PlainMaze {
                grid: maze.grid.clone(),
                start,
                goal,
            };
            shapes::connect(&mut self.dice, &mut plain);
            maze.grid = plain.grid;
        }
    }

    fn wall_off(&mut self, maze: &mut Maze, attempt: usize) {
        if !self.spec.input.can_hold_walls() || attempt % 2 == 1 {
            return;
        }
        let dirs = self.spec.rules.plain_dirs().unwrap_or(Dir::STRAIGHT.into());
        for goal in maze.points(Role::Goal).to_vec() {
            for next in dirs.iter().map(|dir| dir.step(goal)) {
                let is_an_end = maze.points(Role::Start).contains(&next)
                    || maze.points(Role::Goal).contains(&next);
                if maze.grid.contains(next) && !is_an_end {
                    maze.grid.set(next, false);
                }
            }
        }
    }
}
