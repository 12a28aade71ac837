//! Counting simple paths by frontier dynamic programming.
//!
//! Cells are settled one at a time. The frontier is the unsettled cells next to settled ones, and
//! a state says how the pieces of path drawn so far end in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Context, Result, ensure};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::route::usable_part;
use crate::maze::board::{Dir, Grid, PlainMaze};

/// A few seconds. Work is counted, not timed, so every machine refuses the same mazes.
pub const FULL_BUDGET: u64 = 200_000_000;
/// When the budget is spent, work whose end is in sight gets this many more.
const EXTENSION: u64 = 40;
/// Adding long numbers gets this many budgets in all. It only gets slower, so the pace tells early.
const FOR_LONG_NUMBERS: u64 = 2;
pub const TOO_OPEN: &str = "it is too wide and open for its simple paths to be counted";
pub const TOO_MANY: &str = "it has too many paths to count; `modulo` keeps the numbers small";
const MAX_STATES: usize = 500_000;
const SLOTS: usize = 25;

/// Five bits for each frontier slot: one of the three values below, or `MATE` plus the slot in
/// which this cell's piece of path has its other end.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct State(u128);

const UNUSED: u8 = 0;
const FULL: u8 = 1;
/// The piece's other end is the start or the goal.
const ANCHORED: u8 = 2;
const MATE: u8 = 3;

enum Joined {
    Pieces(State),
    WholePath,
    Impossible,
}

impl State {
    fn get(self, slot: u8) -> u8 {
        (self.0 >> (slot * 5)) as u8 & 31
    }

    fn with(self, slot: u8, value: u8) -> State {
        State(self.0 & !(31 << (slot * 5)) | u128::from(value) << (slot * 5))
    }

    /// Draws the edge between two frontier cells.
    fn join(self, a: u8, b: u8) -> Joined {
        let far_end = |slot| {
            if self.get(slot) == UNUSED {
                MATE + slot
            } else {
                self.get(slot)
            }
        };
        let (end_a, end_b) = (far_end(a), far_end(b));
        if end_a == FULL || end_b == FULL || end_a == MATE + b {
            return Joined::Impossible;
        }
        let mut next = self.with(a, FULL).with(b, FULL);
        if end_a == ANCHORED && end_b == ANCHORED {
            let no_loose_ends = (0..SLOTS as u8).all(|slot| next.get(slot) <= FULL);
            return if no_loose_ends {
                Joined::WholePath
            } else {
                Joined::Impossible
            };
        }
        for (end, other) in [(end_a, end_b), (end_b, end_a)] {
            if end >= MATE {
                next = next.with(end - MATE, other);
            }
        }
        Joined::Pieces(next)
    }
}

/// States with their counts, as big integers of `limbs` words each, laid end to end.
#[derive(Default)]
struct Layer {
    places: FxHashMap<State, u32>,
    states: Vec<State>,
    counts: Vec<u64>,
    limbs: usize,
    /// Below 2^32, so that each count stays in one word.
    modulo: Option<u64>,
}

impl Layer {
    fn reset(&mut self, limbs: usize) {
        self.places.clear();
        self.states.clear();
        self.counts.clear();
        self.limbs = limbs;
    }

    fn add(&mut self, state: State, count: &[u64]) {
        let fresh = self.states.len();
        let place = *self.places.entry(state).or_insert(fresh as u32) as usize;
        if place == fresh {
            self.states.push(state);
            self.counts.extend_from_slice(count);
            self.counts.resize((fresh + 1) * self.limbs, 0);
            return;
        }
        let mut carry = false;
        for (index, limb) in self.counts[place * self.limbs..][..self.limbs]
            .iter_mut()
            .enumerate()
        {
            (*limb, carry) = limb.carrying_add(count.get(index).copied().unwrap_or(0), carry);
        }
        if let Some(modulo) = self.modulo {
            self.counts[place] %= modulo;
        }
    }

    /// Words enough for any sum of these counts that one step can form.
    fn limbs_needed(&self) -> usize {
        self.limbs
            + usize::from(
                self.counts
                    .chunks(self.limbs)
                    .any(|count| count[self.limbs - 1] >> 32 != 0),
            )
    }
}

/// The number of simple paths, or one with the same remainder. Fails if `budget` is not enough.
pub fn count_paths(
    maze: &PlainMaze,
    dirs: &[Dir],
    modulo: Option<u64>,
    mut budget: u64,
) -> Result<BigUint> {
    let Some(maze) = usable_part(maze, dirs) else {
        return Ok(BigUint::ZERO);
    };
    let [start, goal] = [maze.start, maze.goal].map(|end| maze.grid.index(end));
    if start == goal {
        return Ok(1u8.into());
    }
    let mut frontier = Frontier::new(&maze.grid, dirs);
    let [mut layer, mut next] = [(); 2].map(|_| Layer {
        modulo,
        ..Layer::default()
    });
    layer.reset(1);
    layer.add(State::default(), &[1]);
    let mut total = BigUint::ZERO;
    let order = best_order(&maze, dirs).context(TOO_OPEN)?;
    let (mut extension, mut for_long_numbers) = (budget * EXTENSION, budget * FOR_LONG_NUMBERS);
    for (done, &cell) in order.iter().enumerate() {
        let step = frontier.settle(cell).context(TOO_OPEN)?;
        let ends = step
            .entered
            .iter()
            .filter(|(cell, _)| [start, goal].contains(cell));
        let anchors = ends.fold(State::default(), |state, &(_, slot)| {
            state.with(slot, ANCHORED)
        });
        let additions = layer.states.len() * (1 + step.onward.len().pow(2) / 4);
        let cost = additions * (32 + layer.limbs) / 32;
        let (cells_left, long_cost) = (
            (order.len() - done) as u64,
            (additions * (layer.limbs / 32)) as u64,
        );
        ensure!(cells_left * long_cost <= for_long_numbers, TOO_MANY);
        for_long_numbers -= long_cost;
        // Counts grow longer as it goes, so leave room for four times the present pace.
        if budget < cost as u64 && cells_left * cost as u64 * 4 <= extension {
            budget += std::mem::take(&mut extension);
        }
        ensure!(
            cost as u64 <= budget && layer.states.len() <= MAX_STATES,
            TOO_OPEN
        );
        budget -= cost as u64;
        next.reset(layer.limbs_needed());
        for (state, count) in layer.states.iter().zip(layer.counts.chunks(layer.limbs)) {
            let state = State(state.0 | anchors.0);
            let mut keep = |joined| match joined {
                Joined::Pieces(state) => next.add(state.with(step.slot, UNUSED), count),
                Joined::WholePath => {
                    total += BigUint::new(
                        count
                            .iter()
                            .flat_map(|&limb| [limb as u32, (limb >> 32) as u32])
                            .collect(),
                    )
                }
                Joined::Impossible => {}
            };
            let here = state.get(step.slot);
            if here <= FULL {
                keep(Joined::Pieces(state));
            }
            for (index, &first) in step.onward.iter().enumerate() {
                match state.join(step.slot, first) {
                    Joined::Pieces(half) if here == UNUSED => step.onward[index + 1..]
                        .iter()
                        .for_each(|&second| keep(half.join(step.slot, second))),
                    joined => keep(joined),
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(total)
}

/// Gives each frontier cell a slot for as long as it is in the frontier.
struct Frontier<'a> {
    unsettled: Grid,
    dirs: &'a [Dir],
    slots: [Option<usize>; SLOTS],
}

struct Step {
    slot: u8,
    /// The slots of the cell's unsettled neighbours.
    onward: Vec<u8>,
    entered: Vec<(usize, u8)>,
}

impl<'a> Frontier<'a> {
    fn new(grid: &Grid, dirs: &'a [Dir]) -> Self {
        Frontier {
            unsettled: grid.clone(),
            dirs,
            slots: [None; SLOTS],
        }
    }

    /// `None` if the frontier outgrows its slots.
    fn settle(&mut self, cell: usize) -> Option<Step> {
        let mut entered = Vec::new();
        let mut slot_of = |cell| {
            if let Some(slot) = self.slots.iter().position(|&held| held == Some(cell)) {
                return Some(slot as u8);
            }
            let slot = self.slots.iter().position(Option::is_none)?;
            self.slots[slot] = Some(cell);
            entered.push((cell, slot as u8));
            Some(slot as u8)
        };
        let slot = slot_of(cell)?;
        let onward = neighbours(&self.unsettled, cell, self.dirs)
            .map(slot_of)
            .collect::<Option<_>>()?;
        self.unsettled.take(cell);
        self.slots[usize::from(slot)] = None;
        Some(Step {
            slot,
            onward,
            entered,
        })
    }
}

fn neighbours(grid: &Grid, cell: usize, dirs: &[Dir]) -> impl Iterator<Item = usize> {
    dirs.iter()
        .map(move |&dir| grid.neighbour(cell, dir))
        .filter(|&next| grid.bit(next))
}

/// The order of cells that keeps the frontier narrowest: by rows, by columns or along the corridors.
fn best_order(maze: &PlainMaze, dirs: &[Dir]) -> Option<Vec<usize>> {
    let grid = &maze.grid;
    let by_rows = || grid.open_cells();
    let by_columns = || {
        (0..grid.cols as i64)
            .flat_map(|col| (0..grid.rows as i64).map(move |row| grid.index((row, col))))
            .filter(|&cell| grid.bit(cell))
    };
    let by_corridors = || along_corridors(maze, dirs).into_iter();
    let cost = |order: &mut dyn Iterator<Item = usize>| {
        let mut frontier = Frontier::new(grid, dirs);
        let states = order.map(|cell| {
            frontier
                .settle(cell)
                .map(|_| 3f64.powi(frontier.slots.iter().flatten().count() as i32))
        });
        states.sum::<Option<f64>>().unwrap_or(f64::INFINITY)
    };
    // A slanting frontier has more states than a straight one of the same length.
    let (rows, columns, corridors) = (
        cost(&mut by_rows()),
        cost(&mut by_columns()),
        20.0 * cost(&mut by_corridors()),
    );
    match rows.min(columns).min(corridors) {
        f64::INFINITY => None,
        least if least == rows => Some(by_rows().collect()),
        least if least == columns => Some(by_columns().collect()),
        _ => Some(by_corridors().collect()),
    }
}

/// From the start, always settles the frontier cell that brings in the fewest new ones. Stops
/// early, with an order that `Frontier` refuses, once that is too wide.
fn along_corridors(maze: &PlainMaze, dirs: &[Dir]) -> Vec<usize> {
    let start = maze.grid.index(maze.start);
    let (mut unsettled, mut outside) = (maze.grid.clone(), maze.grid.clone());
    outside.take(start);
    let (mut order, mut width) = (Vec::new(), 1);
    let mut waiting = BinaryHeap::from([Reverse((0, 0, start))]);
    while let Some(Reverse((_, _, cell))) = waiting.pop().filter(|_| width <= SLOTS) {
        if !unsettled.take(cell) {
            continue;
        }
        order.push(cell);
        let entering: Vec<usize> = neighbours(&outside, cell, dirs).collect();
        width = width + entering.len() - 1;
        entering
            .iter()
            .for_each(|&next| outside.set_bit(next, false));
        for changed in entering
            .iter()
            .flat_map(|&next| neighbours(&unsettled, next, dirs).chain([next]))
        {
            if !outside.bit(changed) {
                waiting.push(Reverse((
                    neighbours(&outside, changed, dirs).count(),
                    order.len(),
                    changed,
                )));
            }
        }
    }
    order
}
