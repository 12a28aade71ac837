//! The rules on one maze: where a walk may start, where each move leads, and when it is done.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use super::ends::End;
use super::hazard;
use super::moves::Stride;
use super::rule_set::{Amount, RuleSet};
use super::terrain::{Ground, Place, Terrain};
use super::wave::{Gate, MOST_USED, Wave};
use crate::maze::board::{Cell, Maze, Point, Role};

/// Cells, times what one can hold or have used up on each.
pub const MAX_STATES: u64 = 200_000_000;
const MAX_STATE_BITS: u32 = 22;

/// Where a walk is, what it holds and has used up, and what it has cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub place: Place,
    /// Keys, heading and budgets, each in a few bits.
    pub state: u32,
    pub cost: u64,
}

/// Why a move cannot be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Edge,
    Wall,
    /// With its key's place among the keys.
    Door(usize),
    /// With the moment at which it got there.
    Hazard(u32),
    NoBreaksLeft,
    NoExtraLeft,
    NoTurnsLeft,
    TooCostly,
    /// A jump from a cell whose number is 0.
    Stuck,
}

/// A count that is kept in some bits of the state.
#[derive(Clone, Copy)]
struct Counter {
    shift: u32,
    mask: u32,
    most: u32,
}

impl Counter {
    /// `None` where the count would go past its most.
    fn add_one(self, state: u32) -> Option<u32> {
        (self.get(state) < self.most).then(|| state + (1 << self.shift))
    }

    fn get(self, state: u32) -> u32 {
        state >> self.shift & self.mask
    }
}

/// Hands out the bits of the state.
struct Layout {
    bits: u32,
    states: u64,
}

impl Layout {
    fn counter(&mut self, most: u32) -> Counter {
        let width = u32::BITS - most.leading_zeros();
        let counter = Counter {
            shift: self.bits.min(31),
            mask: ((1u64 << width) - 1) as u32,
            most,
        };
        self.bits += width;
        self.states = self.states.saturating_mul(u64::from(most) + 1);
        counter
    }
}

/// A move, in the terrain's terms.
#[derive(Clone, Copy)]
struct Way {
    offset: i32,
    /// The same in layers, rows and columns.
    axes: [i64; 3],
    cost: u32,
    is_extra: bool,
    /// The number of the first move with its offset, plus one.
    heading: u32,
}

impl Way {
    /// An extra move has a length of its own.
    fn times(&self, stride: u32) -> i64 {
        if self.is_extra { 1 } else { stride.into() }
    }
}

pub struct Rules<'a> {
    pub set: &'a RuleSet,
    pub maze: &'a Maze,
    terrain: Terrain,
    ways: Vec<Way>,
    /// How far each move goes, in places.
    pub offsets: Vec<i32>,
    /// That of the last move, or 0 before the first.
    heading: Option<Counter>,
    breaks: Option<Counter>,
    extras: Option<Counter>,
    turns: Option<Counter>,
    state_bits: u32,
    /// The most moves that a walk may have. It is too few to use up a budget that is not counted.
    pub longest_walk: u64,
    turn_cost: u32,
    portal_cost: u32,
    /// Negative if not even standing still is allowed.
    max_cost: i64,
    wanted_keys: u32,
    /// Empty without a hazard.
    deadlines: Vec<u32>,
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
    fn times(&self, from: Place, way: usize) -> i64 {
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

    /// What every move costs, if that is the same and a [`Wave`] can hold all the state.
    pub fn even_cost(&self) -> Option<u64> {
        let cost = self.ways.first()?.cost;
        let is_even = cost > 0
            && self.ways.iter().all(|way| way.cost == cost)
            && self.terrain.costs.is_empty()
            && self.terrain.portals.is_empty()
            && self.set.stride != Stride::Roll;
        let fits = self.state_bits == 0 && self.heading.is_none()
            || self.is_state_one_budget() && self.budget() <= MOST_USED;
        (is_even && fits).then_some(cost.into())
    }

    fn budget(&self) -> u32 {
        [self.breaks, self.extras]
            .into_iter()
            .flatten()
            .map(|counter| counter.most)
            .max()
            .unwrap_or(0)
    }

    /// For rules with an [`Rules::even_cost`]. The wave knows nothing of time: see [`Rules::in_time`].
    pub fn wave(&self, starts: &[Position]) -> Wave {
        let budget = self.budget();
        let gates: [Gate; 256] = Ground::table(|ground| match ground.kind() {
            Ground::OPEN => Gate::open(budget, false),
            Ground::BREAKABLE => Gate::open(budget, self.breaks.is_some()),
            Ground::OUTSIDE if ground.is_goal() => Gate::open(budget, false),
            _ => Gate::SHUT,
        });
        let by_place = self
            .terrain
            .ground
            .iter()
            .map(|ground| gates[ground.index()]);
        Wave::new(
            by_place.collect(),
            self.breaks.or(self.extras).is_some(),
            starts.iter().map(|start| start.place),
        )
    }

    pub fn advance(&self, wave: &mut Wave) {
        let toll = |way: &Way| u32::from(way.is_extra && self.extras.is_some());
        let (ways, frame) = (&self.ways[..], self.terrain.frame);
        if self.set.stride == Stride::Value {
            wave.advance(ways.len(), |from| {
                let (position, stride) =
                    (frame.position(from), self.terrain.strides[from as usize]);
                ways.iter().map(move |way| {
                    let landing = frame.jump(position, way.axes, way.times(stride));
                    // A move that cannot be made stays where the wave has been.
                    (landing.unwrap_or(from), toll(way))
                })
            });
        } else if self.extras.is_some() {
            wave.advance(ways.len(), |from| {
                ways.iter()
                    .map(move |way| (from.wrapping_add_signed(way.offset), toll(way)))
            });
        } else {
            wave.spread(&self.offsets);
        }
    }

    /// Whether a move ends one offset away, holding nothing, at no less than its own cost.
    pub fn are_moves_direct(&self) -> bool {
        self.state_bits == 0
            && self.ways.len() <= 64
            && self.set.stride == Stride::One
            && self.terrain.portals.is_empty()
    }

    /// A bit for each direct move that does not hit a wall, and whose place and least cost
    /// `is_promising`. Most are not, and this is far quicker than making them.
    #[inline(always)]
    pub fn promising_ways(&self, from: Position, is_promising: impl Fn(Place, u64) -> bool) -> u64 {
        let mut ways = 0;
        for way in self.ways.iter().rev() {
            let place = from.place.wrapping_add_signed(way.offset);
            let is_solid = self.terrain.ground[place as usize] == Ground::WALL;
            ways = ways << 1
                | u64::from(!is_solid & is_promising(place, from.cost + u64::from(way.cost)));
        }
        ways
    }

    /// Calls `visit` with each position that one move leads to, and the move's number if it has one.
    #[inline(always)]
    pub fn for_each_next(&self, from: Position, mut visit: impl FnMut(Position, Option<usize>)) {
        for way in 0..self.ways.len() {
            if let Ok(next) = self.step(from, way) {
                visit(next, Some(way));
            }
        }
        if self.terrain.ground[from.place as usize].kind() == Ground::PORTAL {
            self.jumps(from)
                .into_iter()
                .for_each(|next| visit(next, None));
        }
    }

    #[cold]
    fn jumps(&self, from: Position) -> Vec<Position> {
        if !self
            .set
            .portals
            .as_ref()
            .is_some_and(|portals| portals.is_optional)
        {
            return Vec::new();
        }
        let landings = self.twins(from.place).map(|place| Position {
            place,
            cost: from.cost + u64::from(self.portal_cost),
            ..from
        });
        landings
            .filter_map(|landing| self.in_time(landing).ok())
            .collect()
    }

    fn twins(&self, portal: Place) -> impl Iterator<Item = Place> {
        let all = &self.terrain.portals[&self.maze.cell(self.point(portal))];
        all.iter().copied().filter(move |twin| *twin != portal)
    }

    /// Makes the move with this number. `from` must be inside the maze.
    #[inline(always)]
    pub fn step(&self, from: Position, way: usize) -> Result<Position, Obstacle> {
        let Way {
            offset,
            cost,
            is_extra,
            heading: new_heading,
            ..
        } = self.ways[way];
        let mut moving = Position {
            cost: from.cost + u64::from(cost),
            ..from
        };
        if is_extra && let Some(extras) = self.extras {
            moving.state = extras.add_one(moving.state).ok_or(Obstacle::NoExtraLeft)?;
        }
        if let Some(heading) = self.heading {
            moving = self.turn(moving, heading, new_heading)?;
        }
        let landed = match self.set.stride {
            Stride::One => self.enter(moving, from.place.wrapping_add_signed(offset))?,
            Stride::Value => self.enter(moving, self.landing_of_jump(from.place, way)?)?,
            Stride::Roll => self.roll(moving, offset)?,
        };
        self.in_time(landed)
    }

    #[inline(always)]
    fn turn(
        &self,
        mut position: Position,
        heading: Counter,
        new: u32,
    ) -> Result<Position, Obstacle> {
        let old = heading.get(position.state);
        if old != 0 && old != new {
            position.cost += u64::from(self.turn_cost);
            if let Some(turns) = self.turns {
                position.state = turns.add_one(position.state).ok_or(Obstacle::NoTurnsLeft)?;
            }
        }
        position.state ^= (old ^ new) << heading.shift;
        Ok(position)
    }

    fn landing_of_jump(&self, from: Place, way: usize) -> Result<Place, Obstacle> {
        match self.times(from, way) {
            ..=0 => Err(Obstacle::Stuck),
            times => self
                .terrain
                .frame
                .jump(
                    self.terrain.frame.position(from),
                    self.ways[way].axes,
                    times,
                )
                .ok_or(Obstacle::Edge),
        }
    }

    fn roll(&self, from: Position, offset: i32) -> Result<Position, Obstacle> {
        let mut rolling = self.enter(from, from.place.wrapping_add_signed(offset))?;
        while self.terrain.ground[rolling.place as usize].kind() != Ground::OUTSIDE
            && let Ok(next) = self.enter(rolling, rolling.place.wrapping_add_signed(offset))
        {
            rolling = next;
        }
        Ok(rolling)
    }

    #[inline(always)]
    fn enter(&self, mut position: Position, place: Place) -> Result<Position, Obstacle> {
        let ground = self.terrain.ground[place as usize];
        position.place = place;
        match ground.kind() {
            Ground::OPEN => {}
            Ground::WALL => return Err(Obstacle::Wall),
            Ground::OUTSIDE if self.is_goal(position) => {}
            Ground::OUTSIDE => return Err(Obstacle::Edge),
            Ground::BREAKABLE => {
                if let Some(breaks) = self.breaks {
                    position.state = breaks
                        .add_one(position.state)
                        .ok_or(Obstacle::NoBreaksLeft)?;
                }
            }
            Ground::KEY => position.state |= 1 << ground.key(),
            Ground::DOOR if position.state & self.terrain.keys & 1 << ground.key() != 0 => {}
            Ground::DOOR => return Err(Obstacle::Door(ground.key())),
            _ => return self.through_portal(position),
        }
        position.cost += self.cell_cost(place);
        Ok(position)
    }

    #[cold]
    fn through_portal(&self, mut position: Position) -> Result<Position, Obstacle> {
        position.cost += self.cell_cost(position.place);
        let is_forced = self
            .set
            .portals
            .as_ref()
            .is_some_and(|portals| !portals.is_optional);
        if is_forced && let Some(twin) = self.twins(position.place).next() {
            position = Position {
                place: twin,
                cost: self.in_time(position)?.cost + u64::from(self.portal_cost),
                ..position
            };
        }
        Ok(position)
    }

    #[inline(always)]
    fn cell_cost(&self, place: Place) -> u64 {
        self.terrain
            .costs
            .get(place as usize)
            .copied()
            .unwrap_or(0)
            .into()
    }

    /// The moment at which the hazard got there, if that is too soon.
    #[inline(always)]
    fn deadline_passed(&self, place: Place, time: u64) -> Option<u32> {
        let reached = self.deadlines.get(place as usize)?.checked_sub(1)?;
        (time >= u64::from(reached)).then_some(reached)
    }

    #[inline(always)]
    pub fn in_time(&self, position: Position) -> Result<Position, Obstacle> {
        if position.cost as i64 > self.max_cost {
            return Err(Obstacle::TooCostly);
        }
        self.deadline_passed(position.place, position.cost)
            .map_or(Ok(position), |moment| Err(Obstacle::Hazard(moment)))
    }
}
