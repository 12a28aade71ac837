//! Putting on a maze what its rules know: ends, costs, keys, portals, a hazard and named numbers.

use rustc_hash::FxHashSet;

use super::dice::Dice;
use crate::maze::board::{Cell, Dir, Maze, PlainMaze, Point, Role};
use crate::maze::io::{Field, List};
use crate::maze::rules::{CellCost, End};
use crate::maze::solve::shortest_path;
use crate::maze::spec::{Method, Promise, Spec};

pub struct Furnisher<'a> {
    spec: &'a Spec,
    dice: &'a mut Dice,
    maze: &'a mut Maze,
    /// The cells that hold something already.
    taken: FxHashSet<Point>,
}

impl<'a> Furnisher<'a> {
    pub fn new(spec: &'a Spec, dice: &'a mut Dice, maze: &'a mut Maze) -> Self {
        let taken = Role::ALL
            .iter()
            .flat_map(|role| maze.points(*role))
            .copied()
            .collect();
        Furnisher {
            spec,
            dice,
            maze,
            taken,
        }
    }

    /// Any cell within the border.
    fn any_point(&mut self) -> Point {
        let (border, rows) = (self.spec.border(), self.maze.rows());
        let row =
            self.dice.below(self.maze.layers) * rows + border + self.dice.below(rows - 2 * border);
        (
            row as i64,
            (border + self.dice.below(self.maze.grid.cols - 2 * border)) as i64,
        )
    }

    /// Takes a cell that holds nothing, an open one if that is soon found, and opens it.
    fn take_free_point(&mut self) -> Option<Point> {
        let point = (0..40).find_map(|attempt| {
            let point = self.any_point();
            (!self.taken.contains(&point) && (attempt >= 20 || self.maze.grid.is_open(point)))
                .then_some(point)
        })?;
        self.take(point);
        Some(point)
    }

    fn take(&mut self, point: Point) {
        self.taken.insert(point);
        if !self.maze.grid.is_open(point) {
            self.maze.set(point, Cell::BLANK, true);
        }
    }

    fn add_points(&mut self, role: Role, count: usize) {
        for _ in 0..count {
            if let Some(point) = self.take_free_point() {
                self.maze.points_mut(role).push(point);
            }
        }
    }

    /// `corner` is used in place of a cell by chance.
    pub fn place_end(&mut self, role: Role, corner: Option<Point>) {
        let rules = &self.spec.rules;
        let (end, may_repeat) = if role == Role::Start {
            (rules.start, rules.several_starts)
        } else {
            (rules.goal, rules.several_goals)
        };
        let point = match end {
            End::Absent | End::Zone(_) => return,
            End::At { .. } => end
                .fixed(self.maze)
                .filter(|point| self.maze.grid.contains(*point)),
            End::Marker(_) | End::InInput => corner
                .or_else(|| self.take_free_point())
                .or_else(|| Some(self.any_point())),
        };
        if let Some(point) = point {
            self.take(point);
            self.maze.points_mut(role).push(point);
        }
        let has_a_list = end.marker().is_some() || self.spec.input.has(Field::List(List::Of(role)));
        if may_repeat && has_a_list && self.is_used(role) {
            let most = if self.spec.method.has_goal() {
                4
            } else {
                self.maze.grid.area() / 8 + 2
            };
            let count = self.dice.below(most).min(self.dice.below(most));
            self.add_points(role, count);
        }
    }

    fn is_used(&self, role: Role) -> bool {
        let method = self.spec.method;
        method == Method::Solution
            || if role == Role::Start {
                method.has_start()
            } else {
                method.has_goal()
            }
    }

    /// All but the ends, which must be in place.
    pub fn furnish(&mut self) {
        self.add_hazards();
        if self.spec.input.has(Field::List(List::Of(Role::Query))) {
            for _ in 0..1 + self.dice.below(self.maze.grid.area().min(1000)) {
                let point = self.any_point();
                self.maze.points_mut(Role::Query).push(point);
            }
        }
        // Small numbers are the likelier to matter.
        for number in &self.spec.input.numbers {
            let highest = self.dice.within(&number.range);
            let highest = if self.dice.percent(60) {
                highest.min(number.range.start() + 3)
            } else {
                highest
            };
            self.maze
                .numbers
                .push(self.dice.within(&(*number.range.start()..=highest)));
        }
        if self.spec.input.keeps_cells {
            self.paint_ground();
            self.add_keys();
            self.add_portals();
        }
    }

    fn add_hazards(&mut self) {
        if self.spec.input.has(Field::One(Role::Hazard)) {
            self.add_points(Role::Hazard, 1);
        } else if self.spec.rules.hazard.is_some() {
            let count = if self.dice.percent(10) {
                0
            } else {
                1 + self
                    .dice
                    .below(3)
                    .min(self.dice.below(3 + self.maze.grid.area() / 2000))
            };
            self.add_points(Role::Hazard, count);
        }
    }

    /// Gives every cell its symbol, where that is a choice.
    fn paint_ground(&mut self) {
        let (spec, alphabet) = (self.spec, &self.spec.input.alphabet);
        let costly: Vec<Cell> = match &spec.rules.cell_cost {
            CellCost::Listed(costs) => costs
                .iter()
                .map(|(cell, _)| *cell)
                .filter(|cell| self.is_only_ground(*cell))
                .collect(),
            _ => Vec::new(),
        };
        let costly_percent = 15 + self.dice.below(50);
        let values = alphabet
            .values
            .as_ref()
            .map(|values| self.values_for_this_maze(values));
        let mut cells = Vec::with_capacity(self.maze.grid.area());
        for point in self.maze.grid.points() {
            let cell = if !self.maze.grid.is_open(point) {
                let breaks = !alphabet.breakable.is_empty()
                    && (alphabet.wall.is_empty() || self.dice.percent(60));
                self.dice.pick(if breaks {
                    &alphabet.breakable
                } else if spec.cells_differ {
                    &alphabet.wall
                } else {
                    &[]
                })
            } else if let Some(values) = &values
                && (alphabet.open.is_empty() || self.dice.percent(costly_percent))
            {
                let value = Cell::of_number(self.dice.within(values) as i32);
                (alphabet.meaning(value) == Some(crate::maze::io::Meaning::Open)).then_some(value)
            } else if !costly.is_empty()
                && !self.taken.contains(&point)
                && (alphabet.open.is_empty() || self.dice.percent(costly_percent))
            {
                self.dice.pick(&costly)
            } else {
                self.dice.pick(if spec.cells_differ {
                    &alphabet.open
                } else {
                    &[]
                })
            };
            cells.push(cell.unwrap_or(Cell::BLANK));
        }
        self.maze.cells = cells;
    }

    fn is_only_ground(&self, cell: Cell) -> bool {
        let rules = &self.spec.rules;
        let is_a_thing = rules.keys.contains(&cell)
            || rules.doors.contains(&cell)
            || rules
                .portals
                .iter()
                .any(|portals| portals.cells.contains(&cell));
        !is_a_thing
            && self.spec.input.alphabet.meaning(cell) == Some(crate::maze::io::Meaning::Open)
    }

    /// A jump longer than the maze goes nowhere.
    fn values_for_this_maze(
        &mut self,
        values: &std::ops::RangeInclusive<i32>,
    ) -> std::ops::RangeInclusive<i64> {
        let (low, mut high) = (i64::from(*values.start()), i64::from(*values.end()));
        if self.spec.rules.stride == crate::maze::rules::Stride::Value {
            high = high
                .min(
                    2 + self
                        .dice
                        .below(self.maze.rows().max(self.maze.grid.cols) / 2 + 1)
                        as i64,
                )
                .max(low);
        }
        low..=high
    }

    fn put(&mut self, cell: Cell) {
        if let Some(point) = self.take_free_point() {
            self.maze.set(point, cell, true);
        }
    }

    fn add_keys(&mut self) {
        let rules = &self.spec.rules;
        if rules.keys.is_empty() {
            return;
        }
        let is_paired = self.spec.promises.has(Promise::PairedKeys);
        let kinds = 1 + self
            .dice
            .below(rules.keys.len().min(self.maze.grid.area() / 6));
        let skipped = if is_paired {
            0
        } else {
            self.dice.below(rules.keys.len() - kinds + 1)
        };
        let route = self.route();
        for kind in skipped..skipped + kinds {
            let doors = if is_paired { 1 } else { 1 + self.dice.below(3) };
            for &door in std::iter::repeat_n(rules.doors.get(kind), doors).flatten() {
                // A door matters most where one would walk anyway.
                match self
                    .dice
                    .pick(&route)
                    .filter(|point| !self.taken.contains(point))
                {
                    Some(point) if self.dice.percent(70) => {
                        self.take(point);
                        self.maze.set(point, door, true);
                    }
                    _ => self.put(door),
                }
            }
            let keys = if is_paired {
                1
            } else {
                self.dice.pick(&[0, 1, 1, 1, 1, 1, 1, 2]).unwrap_or(1)
            };
            (0..keys).for_each(|_| self.put(rules.keys[kind]));
        }
    }

    /// The cells of a shortest way from a start to a goal, by the walls alone.
    fn route(&self) -> Vec<Point> {
        let (Some(&start), Some(&goal)) = (
            self.maze.points(Role::Start).first(),
            self.maze.points(Role::Goal).first(),
        ) else {
            return Vec::new();
        };
        let moves = shortest_path(
            &PlainMaze {
                grid: self.maze.grid.clone(),
                start,
                goal,
            },
            &Dir::STRAIGHT,
        )
        .unwrap_or_default();
        let step = |at: &mut Point, dir: Dir| {
            *at = dir.step(*at);
            Some(*at)
        };
        moves.into_iter().scan(start, step).collect()
    }

    fn add_portals(&mut self) {
        let Some(portals) = &self.spec.rules.portals else {
            return;
        };
        let kinds = 1 + self
            .dice
            .below(portals.cells.len().min(self.maze.grid.area() / 10));
        let skipped = self.dice.below(portals.cells.len() - kinds + 1);
        for &cell in &portals.cells[skipped..skipped + kinds] {
            let count = if portals.is_optional {
                2 + self.dice.below(2)
            } else {
                2
            };
            let ends: Option<Vec<Point>> = (0..count).map(|_| self.take_free_point()).collect();
            ends.into_iter()
                .flatten()
                .for_each(|point| self.maze.set(point, cell, true));
        }
    }
}
