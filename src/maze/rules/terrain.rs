//! A maze laid out for walking: a byte a cell, with a margin so that no move needs a bounds test.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::ends::{End, Zone};
use super::moves::{Move, Stride};
use super::rule_set::{CellCost, RuleSet};
use crate::maze::board::{Cell, Maze, Point, Role};

/// A place in the terrain.
pub type Place = u32;

const MOST_PLACES: usize = 1 << 30;
/// Each can be jumped to from all the others.
const MOST_OPTIONAL_TWINS: usize = 2000;

/// The kind of a cell in three bits, a key's number in four, and whether it is a goal.
#[derive(Clone, Copy, PartialEq)]
pub struct Ground(u8);

impl Ground {
    pub const OUTSIDE: Ground = Ground(0);
    pub const OPEN: Ground = Ground(1);
    pub const WALL: Ground = Ground(2);
    pub const BREAKABLE: Ground = Ground(3);
    pub const KEY: Ground = Ground(4);
    pub const DOOR: Ground = Ground(5);
    pub const PORTAL: Ground = Ground(6);
    const GOAL: u8 = 128;

    fn numbered(self, key: usize) -> Ground {
        Ground(self.0 | (key as u8) << 3)
    }

    /// What `of` gives for each ground, to be looked up by [`Ground::index`].
    pub fn table<T>(of: impl Fn(Ground) -> T) -> [T; 256] {
        std::array::from_fn(|index| Ground(index as u8)).map(of)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn kind(self) -> Ground {
        Ground(self.0 & 7)
    }

    pub fn key(self) -> usize {
        usize::from(self.0 >> 3 & 15)
    }

    pub fn is_goal(self) -> bool {
        self.0 & Ground::GOAL != 0
    }

    pub fn is_wall_or_outside(self) -> bool {
        matches!(
            self.kind(),
            Ground::OUTSIDE | Ground::WALL | Ground::BREAKABLE
        )
    }
}

/// How points and places correspond.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Layers, rows and columns: of the maze, and of the margin on each side.
    size: [i64; 3],
    margin: [i64; 3],
    row_length: i64,
    layer_length: i64,
}

impl Frame {
    fn new(maze: &Maze, moves: &[Move]) -> Frame {
        let size = [maze.layers, maze.rows(), maze.grid.cols].map(|length| length as i64);
        let longest = |axis: usize| {
            moves
                .iter()
                .map(|one| one.offset()[axis].abs())
                .max()
                .unwrap_or(0)
        };
        let margin = [longest(0), longest(1).max(1), longest(2).max(1)];
        let row_length = size[2] + 2 * margin[2];
        Frame {
            size,
            margin,
            row_length,
            layer_length: (size[1] + 2 * margin[1]) * row_length,
        }
    }

    pub fn length(&self) -> usize {
        ((self.size[0] + 2 * self.margin[0]) * self.layer_length) as usize
    }

    pub fn offset(&self, [layers, rows, cols]: [i64; 3]) -> i64 {
        layers * self.layer_length + rows * self.row_length + cols
    }

    pub fn place(&self, (row, col): Point) -> Place {
        (self.offset(self.margin) + self.offset([row / self.size[1], row % self.size[1], col]))
            as Place
    }

    /// The layer, row and column.
    pub fn position(&self, place: Place) -> [i64; 3] {
        let (layer_length, row_length) = (self.layer_length as u32, self.row_length as u32);
        let (layer, rest) = (i64::from(place / layer_length), place % layer_length);
        [
            layer - self.margin[0],
            i64::from(rest / row_length) - self.margin[1],
            i64::from(rest % row_length) - self.margin[2],
        ]
    }

    pub fn point(&self, place: Place) -> Point {
        let [layer, row, col] = self.position(place);
        (layer * self.size[1] + row, col)
    }

    /// `None` if that is outside the maze.
    #[inline(always)]
    pub fn jump(&self, from: [i64; 3], offset: [i64; 3], times: i64) -> Option<Place> {
        let to = [0, 1, 2].map(|axis| from[axis] + times * offset[axis]);
        let is_within = |axis: usize| (to[axis] as u64) < self.size[axis] as u64;
        let is_inside = is_within(0) & is_within(1) & is_within(2);
        is_inside.then_some((self.offset(self.margin) + self.offset(to)) as Place)
    }

    /// The place of the first cell of each row, in the maze's order.
    pub fn row_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.size[0] * self.size[1]).map(|row| self.place((row, 0)) as usize)
    }
}

pub struct Terrain {
    pub frame: Frame,
    pub ground: Vec<Ground>,
    /// What entering each place costs. Empty if nothing does.
    pub costs: Vec<u32>,
    /// How many times as long a move from each place is. Empty unless cells say that.
    pub strides: Vec<u32>,
    /// The keys that the maze holds, a bit each.
    pub keys: u32,
    /// The places of each kind of portal.
    pub portals: FxHashMap<Cell, Vec<Place>>,
}

impl Terrain {
    pub fn new(rules: &RuleSet, maze: &Maze) -> Result<Terrain> {
        let frame = Frame::new(maze, &rules.moves);
        ensure!(
            frame.length() <= MOST_PLACES,
            "the maze is too long and thin for moves of this length"
        );
        let outside = if rules.goal == End::Zone(Zone::Outside) {
            Ground(Ground::GOAL)
        } else {
            Ground::OUTSIDE
        };
        let mut terrain = Terrain {
            frame,
            ground: vec![outside; frame.length()],
            costs: Vec::new(),
            strides: Vec::new(),
            keys: 0,
            portals: FxHashMap::default(),
        };
        terrain.lay_walls(rules, maze);
        if !rules.keys.is_empty() || rules.portals.is_some() || !rules.breakable.is_empty() {
            terrain.lay_things(rules, maze);
            terrain.check_portals(rules)?;
        }
        if rules.cell_cost != CellCost::Free {
            terrain.lay_costs(&rules.cell_cost, maze)?;
        }
        if rules.stride == Stride::Value {
            terrain.lay_strides(maze);
        }
        terrain.mark_goals(rules, maze);
        Ok(terrain)
    }

    fn lay_walls(&mut self, rules: &RuleSet, maze: &Maze) {
        let all_break = rules.max_breaks.is_some() && rules.breakable.is_empty();
        let wall = if all_break {
            Ground::BREAKABLE
        } else {
            Ground::WALL
        };
        for (row, first) in self.frame.row_starts().enumerate() {
            let first_bit = maze.grid.index((row as i64, 0));
            for (run, cells) in self.ground[first..first + maze.grid.cols]
                .chunks_mut(64)
                .enumerate()
            {
                let bits = maze.grid.run(first_bit + 64 * run);
                for (bit, ground) in cells.iter_mut().enumerate() {
                    *ground = if bits >> bit & 1 == 1 {
                        Ground::OPEN
                    } else {
                        wall
                    };
                }
            }
        }
    }

    fn lay_things(&mut self, rules: &RuleSet, maze: &Maze) {
        let mut things = FxHashMap::default();
        things.extend(
            rules
                .breakable
                .iter()
                .map(|cell| (*cell, Ground::BREAKABLE)),
        );
        things.extend(
            rules
                .keys
                .iter()
                .enumerate()
                .map(|(key, cell)| (*cell, Ground::KEY.numbered(key))),
        );
        things.extend(
            rules
                .doors
                .iter()
                .enumerate()
                .map(|(key, cell)| (*cell, Ground::DOOR.numbered(key))),
        );
        things.extend(
            rules
                .portals
                .iter()
                .flat_map(|portals| &portals.cells)
                .map(|cell| (*cell, Ground::PORTAL)),
        );
        for (cells, first) in maze
            .cells
            .chunks(maze.grid.cols)
            .zip(self.frame.row_starts())
        {
            for (place, cell) in (first..).zip(cells) {
                let Some(&thing) = things.get(cell) else {
                    continue;
                };
                self.ground[place] = thing;
                match thing.kind() {
                    Ground::KEY => self.keys |= 1 << thing.key(),
                    Ground::PORTAL => self.portals.entry(*cell).or_default().push(place as Place),
                    _ => {}
                }
            }
        }
    }

    fn check_portals(&self, rules: &RuleSet) -> Result<()> {
        let is_optional = rules
            .portals
            .as_ref()
            .is_some_and(|portals| portals.is_optional);
        let most = if is_optional { MOST_OPTIONAL_TWINS } else { 2 };
        for (cell, places) in &self.portals {
            ensure!(
                places.len() <= most,
                "the portal {cell} is on {} cells, and may be on at most {most}",
                places.len()
            );
        }
        Ok(())
    }

    fn lay_costs(&mut self, cost: &CellCost, maze: &Maze) -> Result<()> {
        self.costs = vec![0; self.ground.len()];
        let mut is_in_range = true;
        for (row, first) in self.frame.row_starts().enumerate() {
            for (col, known) in self.costs[first..first + maze.grid.cols]
                .iter_mut()
                .enumerate()
            {
                let cell = maze.cell((row as i64, col as i64));
                let amount = match cost {
                    CellCost::Free => 0,
                    CellCost::Each(amount) => amount.in_maze(maze),
                    // Only a wall can have a negative number, and breaking it earns nothing.
                    CellCost::Value if self.ground[first + col] != Ground::WALL => {
                        cell.number().unwrap_or(0).max(0).into()
                    }
                    CellCost::Value => 0,
                    CellCost::Listed(costs) => costs
                        .iter()
                        .find(|(listed, _)| *listed == cell)
                        .map_or(0, |(_, amount)| amount.in_maze(maze)),
                };
                is_in_range &= u32::try_from(amount).is_ok();
                *known = amount as u32;
            }
        }
        ensure!(is_in_range, "a cell's cost is negative, or over 4 billion");
        Ok(())
    }

    /// A marker has no number, and counts as 1.
    fn lay_strides(&mut self, maze: &Maze) {
        self.strides = vec![1; self.ground.len()];
        for (cells, first) in maze
            .cells
            .chunks(maze.grid.cols)
            .zip(self.frame.row_starts())
        {
            for (stride, cell) in self.strides[first..].iter_mut().zip(cells) {
                *stride = cell.number().map_or(1, |number| number.max(0) as u32);
            }
        }
    }

    fn mark_goals(&mut self, rules: &RuleSet, maze: &Maze) {
        for goal in rules.goal.points(maze, Role::Goal) {
            self.ground[self.frame.place(goal) as usize].0 |= Ground::GOAL;
        }
        if rules.goal == End::Zone(Zone::Exit) {
            for start in rules.start.points(maze, Role::Start) {
                self.ground[self.frame.place(start) as usize].0 &= !Ground::GOAL;
            }
        }
    }
}
