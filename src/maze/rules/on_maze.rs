//! The rules laid over one maze: its terrain, its states, and where a walk may start and end.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use super::ends::End;
use super::hazard;
use super::moves::Stride;
use super::rule_set::{Amount, RuleSet};
use super::state::{Counter, Layout, Position};
use super::terrain::{Ground, Place, Terrain};
use crate::maze::board::{Cell, Maze, Point, Role};

/// Cells, times what one can hold or have used up on each.
pub const MAX_STATES: u64 = 200_000_000;
const MAX_STATE_BITS: u32 = 22;

/// A move, in the terrain's terms.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) offset: i32,
    /// The same in layers, rows and columns.
    pub(super) axes: [i64; 3],
    pub(super) cost: u32,
    pub(super) is_extra: bool,
    /// The number of the first move with its offset, plus one.
    pub(super) heading: u32,
}

impl Way {
    /// An extra move has a length of its own.
    pub(super) fn times(&self, stride: u32) -> i64 {
        if self.is_extra { 1 } else { stride.into() }
    }
}

pub struct Rules<'a> {
    pub set: &'a RuleSet,
    pub maze: &'a Maze,
    pub(super) terrain: Terrain,
    pub(super) ways: Vec<Way>,
    /// How far each move goes, in places.
    pub offsets: Vec<i32>,
    /// That of the last move, or 0 before the first.
    pub(super) heading: Option<Counter>,
    pub(super) breaks: Option<Counter>,
    pub(super) extras: Option<Counter>,
    pub(super) turns: Option<Counter>,
    pub(super) state_bits: u32,
    /// The most moves that a walk may have. It is too few to use up a budget that is not counted.
    pub longest_walk: u64,
    pub(super) turn_cost: u32,
    pub(super) portal_cost: u32,
    /// Negative if not even standing still is allowed.
    pub(super) max_cost: i64,
    pub(super) wanted_keys: u32,
    /// Empty without a hazard.
    pub(super) deadlines: Vec<u32>,
}

impl<'a> Rules<'a> {
    /// Fails at once if there are too many states to search.
    pub fn new(set: &'a RuleSet, maze: &'a Maze) -> Result<Self> {
        let cost = |amount: Amount| {
            u32::try_from(amount.in_maze(maze)).context("a cost is negative, or over 4 billion")
        };
        let terrain = Terrain::new(set, maze)?;
        // Keys take the lowest bits.
        let mut layout = Layout {
            bits: u32::BITS - terrain.keys.leading_zeros(),
            states: 1 << terrain.keys.count_ones(),
        };
        let heading = set
            .has_headings()
            .then(|| layout.counter(set.moves.len() as u32));
        // No best walk uses anything more often than it has states to be in, so more is no limit.
        let ample = (maze.grid.area() as u64).saturating_mul(layout.states);
        let mut least_uncounted = u64::MAX;
        let mut budget = |limit: Option<Amount>| {
            let most = limit?.in_maze(maze).max(0) as u64;
            if most >= ample {
                least_uncounted = least_uncounted.min(most);
            }
            (most < ample).then(|| layout.counter(most.min(u32::MAX.into()) as u32))
        };
        let (breaks, extras, turns) = (
            budget(set.max_breaks),
            budget(set.max_extra),
            budget(set.max_turns),
        );
        let states = layout.states.saturating_mul(maze.grid.area() as u64);
        ensure!(
            states <= MAX_STATES && layout.bits <= MAX_STATE_BITS,
            "its {} cells, with {} combinations of keys, heading and budgets on each, are past the limit of {MAX_STATES} states",
            maze.grid.area(),
            layout.states
        );
        let mut ways = Vec::new();
        for (one, amount) in set.moves.iter().zip(&set.move_costs) {
            ways.push(Way {
                offset: terrain.frame.offset(one.offset()) as i32,
                axes: one.offset(),
                cost: cost(*amount)?,
                is_extra: one.is_extra,
                heading: 1 + set
                    .moves
                    .iter()
                    .take_while(|other| other.offset() != one.offset())
                    .count() as u32,
            });
        }
        Ok(Rules {
            set,
            maze,
            offsets: ways.iter().map(|way| way.offset).collect(),
            ways,
            heading,
            breaks,
            extras,
            turns,
            state_bits: layout.bits,
            longest_walk: least_uncounted.min((maze.grid.area() as u64) << layout.bits),
            turn_cost: cost(set.turn_cost)?,
            portal_cost: set
                .portals
                .as_ref()
                .map_or(Ok(0), |portals| cost(portals.cost))?,
            max_cost: set.max_cost.map_or(i64::MAX, |most| most.in_maze(maze)),
            wanted_keys: if set.collect { terrain.keys } else { 0 },
            deadlines: set
                .hazard
                .map(|hazard| hazard::deadlines(hazard, set, maze, &terrain))
                .unwrap_or_default(),
            terrain,
        })
    }

    /// One more than the largest place.
    pub fn place_count(&self) -> usize {
        self.terrain.ground.len()
    }

    /// One more than the largest state.
    pub fn state_count(&self) -> usize {
        1 << self.state_bits
    }

    /// Whether the state is one budget and nothing else, so that a lower state is a better one.
    pub fn is_state_one_budget(&self) -> bool {
        let budgets = [self.breaks, self.extras].iter().flatten().count();
        budgets == 1 && self.heading.is_none() && self.terrain.keys == 0
    }

    pub fn point(&self, place: Place) -> Point {
        self.terrain.frame.point(place)
    }

    pub fn place(&self, point: Point) -> Place {
        self.terrain.frame.place(point)
    }

    /// The places of the maze's cells, row by row.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.terrain
            .frame
            .row_starts()
            .flat_map(|first| first..first + self.maze.grid.cols)
    }

    pub fn is_open(&self, place: usize) -> bool {
        !self.terrain.ground[place].is_wall_or_outside()
    }

    /// For each place, whether it is open.
    pub fn openness(&self) -> Vec<bool> {
        self.terrain
            .ground
            .iter()
            .map(|ground| !ground.is_wall_or_outside())
            .collect()
    }

    /// False once a walk has stepped off the grid.
    pub fn is_inside(&self, position: Position) -> bool {
        self.terrain.ground[position.place as usize].kind() != Ground::OUTSIDE
    }

    /// With a solid wall on every cell that is not `usable`, which goes row by row.
    pub fn confined_to(mut self, usable: &[bool]) -> Self {
        let closed: Vec<usize> = self
            .places()
            .zip(usable)
            .filter(|(_, is_usable)| !**is_usable)
            .map(|(place, _)| place)
            .collect();
        closed
            .into_iter()
            .for_each(|place| self.terrain.ground[place] = Ground::WALL);
        self
    }

    /// The first cell that a move tries to enter, for saying what is in its way.
    pub fn aim(&self, from: Position, way: usize) -> Point {
        let ((row, col), one) = (self.point(from.place), &self.set.moves[way]);
        let times = if self.is_inside(from) {
            self.times(from.place, way).max(0)
        } else {
            1
        };
        (
            row + times * (one.layers * self.maze.rows() as i64 + one.rows),
            col + times * one.cols,
        )
    }

    /// How many times a move from this place is repeated in one jump.
    pub(super) fn times(&self, from: Place, way: usize) -> i64 {
        let stride = self.terrain.strides.get(from as usize);
        self.ways[way].times(stride.copied().unwrap_or(1))
    }

    /// No move costs more, unless it rolls over cells that cost.
    pub fn dearest_move(&self) -> u64 {
        let dearest_cell = self.terrain.costs.iter().max().copied().unwrap_or(0);
        let dearest_way = self.ways.iter().map(|way| way.cost).max().unwrap_or(0);
        let cells = if self.set.stride == Stride::Roll {
            self.maze.grid.rows.max(self.maze.grid.cols) as u64
        } else {
            1
        };
        cells * u64::from(dearest_cell)
            + u64::from(dearest_way)
            + u64::from(self.turn_cost)
            + u64::from(self.portal_cost)
    }

    pub fn starts(&self) -> Vec<Position> {
        let mut points = self.set.start.points(self.maze, Role::Start);
        // A list may name a cell twice, and its paths would be counted twice.
        if self.set.start == End::InInput {
            let mut seen = FxHashSet::default();
            points.retain(|point| seen.insert(*point));
        }
        points
            .into_iter()
            .filter_map(|point| self.start_at(point))
            .collect()
    }

    /// `None` if a walk cannot begin on that cell.
    pub fn start_at(&self, point: Point) -> Option<Position> {
        let place = self.place(point);
        let ground = self.terrain.ground[place as usize];
        let cost = if self.set.start_costs {
            self.cell_cost(place)
        } else {
            0
        };
        let state = if ground.kind() == Ground::KEY {
            1 << ground.key()
        } else {
            0
        };
        let is_in_time = self.deadline_passed(place, 0).is_none() && cost as i64 <= self.max_cost;
        (!ground.is_wall_or_outside() && is_in_time).then_some(Position { place, state, cost })
    }

    pub fn is_on_a_goal(&self, position: Position) -> bool {
        self.terrain.ground[position.place as usize].is_goal()
    }

    #[inline]
    pub fn is_goal(&self, position: Position) -> bool {
        self.is_on_a_goal(position) && position.state & self.wanted_keys == self.wanted_keys
    }

    /// A key that a goal needs and the walk does not hold.
    pub fn missing_key(&self, position: Position) -> Option<Cell> {
        let missing = self.wanted_keys & !position.state;
        (missing != 0).then(|| self.set.keys[missing.trailing_zeros() as usize])
    }

    #[inline(always)]
    pub(super) fn cell_cost(&self, place: Place) -> u64 {
        self.terrain
            .costs
            .get(place as usize)
            .copied()
            .unwrap_or(0)
            .into()
    }

    /// The moment at which the hazard got there, if that is too soon.
    #[inline(always)]
    pub(super) fn deadline_passed(&self, place: Place, time: u64) -> Option<u32> {
        let reached = self.deadlines.get(place as usize)?.checked_sub(1)?;
        (time >= u64::from(reached)).then_some(reached)
    }
}
