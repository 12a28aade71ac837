//! One attempt at a maze of some kind and size, which may yet break a promise.

use super::dice::Dice;
use super::furnish::Furnisher;
use super::kind::{Kind, Size};
use super::shapes;
use crate::maze::board::{Cell, Dir, Grid, MAX_CELLS, Maze, PlainMaze, Point, Role};
use crate::maze::rules::{End, Rules, Zone};
use crate::maze::solve::largest_region;
use crate::maze::spec::{Method, Promise, Spec};

const DEFAULT_SIZE: usize = 50;
/// Each attempt at a maze with a path has fewer walls than the last.
pub const ATTEMPTS: usize = 24;

pub struct Drafter<'a> {
    spec: &'a Spec,
    pub dice: Dice,
    /// There is only one room of the largest size, so further mazes without a path must differ.
    has_made_a_room: bool,
}

impl<'a> Drafter<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        Drafter {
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

    pub fn draft(&mut self, kind: Kind, size: Size, attempt: usize) -> Option<Maze> {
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
            && !matches!(self.spec.rules.goal, End::Zone(_));
        let last = (
            maze.grid.rows as i64 - 1 - border,
            maze.grid.cols as i64 - 1 - border,
        );
        // Most cells of a small maze are on its border, where leaving it is no exercise.
        let is_central = matches!(
            self.spec.rules.goal,
            End::Zone(Zone::Border | Zone::Outside)
        ) && self.dice.percent(75);
        let middle = (maze.rows() as i64 / 2, maze.grid.cols as i64 / 2);
        let start = is_far_apart
            .then_some((border, border))
            .or(is_central.then_some(middle));
        Furnisher::new(self.spec, &mut self.dice, maze).place_end(Role::Start, start);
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
