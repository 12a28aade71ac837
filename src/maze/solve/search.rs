//! The one least-cost search, over cells and what a walk holds on them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Result, ensure};

use super::labels::Labels;
use super::solution::Path;
use crate::maze::rules::{Position, Reached, Rules, Stride};

/// With moves up to this cost, a ring of lists does the work of a heap.
const MOST_BUCKETS: u64 = 1 << 12;
/// A label holds a cost plus one.
const MOST_COST: u64 = u32::MAX as u64 - 1;
const TOO_COSTLY: &str = "a path costs over 4 billion";

/// Which positions count as the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visits {
    /// Every best path is kept.
    Exact,
    /// Some best path is kept: a cell is passed over if it was reached as cheaply with more budget left.
    Pruned,
    /// A mistake: a cell is visited once, whatever is held.
    ByCell,
}

pub struct Search<'a> {
    rules: &'a Rules<'a>,
    starts: Vec<Position>,
    /// The least cost so far, plus one.
    labels: Labels,
    visits: Visits,
    /// Whether `labels` are wanted afterwards. A wave does not need them itself.
    keeps_labels: bool,
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a Rules, starts: Vec<Position>, visits: Visits) -> Self {
        Search {
            rules,
            starts,
            labels: if visits == Visits::ByCell {
                Labels::by_place(rules)
            } else {
                Labels::new(rules)
            },
            visits,
            keeps_labels: true,
        }
    }

    /// The least cost of a goal.
    pub fn least_cost(&mut self) -> Result<Option<u64>> {
        self.run(true)
    }

    /// As [`Search::least_cost`], where no path will be asked for.
    pub fn into_least_cost(mut self) -> Result<Option<u64>> {
        self.keeps_labels = false;
        self.run(true)
    }

    /// For each place, its least cost plus one, or 0 if it cannot be reached.
    pub fn distances(mut self) -> Result<Vec<u32>> {
        self.run(false)?;
        Ok(self.labels.least_by_place())
    }

    /// For each place, whether a walk can stop on it or roll over it.
    pub fn touched(mut self) -> Result<Vec<bool>> {
        self.run(false)?;
        let rules = self.rules;
        let mut is_touched = vec![false; rules.place_count()];
        for at in self.labels.positions() {
            is_touched[at.place as usize] = true;
            if rules.set.stride == Stride::Roll {
                rules
                    .rolled_over(at)
                    .for_each(|place| is_touched[place as usize] = true);
            }
        }
        Ok(is_touched)
    }

    fn run(&mut self, stops_at_a_goal: bool) -> Result<Option<u64>> {
        let tells_states_apart = self.visits != Visits::Pruned && self.rules.state_count() > 1;
        let are_starts_bare = self
            .starts
            .iter()
            .all(|start| start.state == 0 && start.cost == 0);
        if let Some(move_cost) = self.rules.even_cost()
            && are_starts_bare
            && !tells_states_apart
        {
            return self.run_as_a_wave(move_cost, stops_at_a_goal);
        }
        let lowest = self
            .starts
            .iter()
            .map(|start| start.cost)
            .min()
            .unwrap_or(0);
        match self.rules.dearest_move() {
            dearest if dearest < MOST_BUCKETS => {
                self.run_with(Buckets::new(dearest, lowest), stops_at_a_goal)
            }
            _ => self.run_with(BinaryHeap::new(), stops_at_a_goal),
        }
    }

    fn run_as_a_wave(&mut self, move_cost: u64, stops_at_a_goal: bool) -> Result<Option<u64>> {
        let rules = self.rules;
        let mut wave = rules.wave(&self.starts);
        let mut cost = 0;
        while !wave.front().is_empty() {
            ensure!(cost < MOST_COST, TOO_COSTLY);
            let position = |reached: &Reached| Position {
                place: reached.place,
                state: reached.used,
                cost,
            };
            wave.retain(|reached| rules.in_time(position(reached)).is_ok());
            let mut front = wave.front().iter().map(position);
            if self.keeps_labels {
                front
                    .clone()
                    .for_each(|at| *self.labels.at(at) = cost as u32 + 1);
            }
            if stops_at_a_goal && front.any(|at| rules.is_goal(at)) {
                return Ok(Some(cost));
            }
            rules.advance(&mut wave);
            cost += move_cost;
        }
        Ok(None)
    }

    fn run_with(
        &mut self,
        mut frontier: impl Frontier,
        stops_at_a_goal: bool,
    ) -> Result<Option<u64>> {
        let Search {
            rules,
            starts,
            labels,
            ..
        } = self;
        let prunes = self.visits == Visits::Pruned && rules.is_state_one_budget();
        // By place, the least budget that has been used there, plus one.
        let least_used = &mut vec![0; if prunes { rules.place_count() } else { 0 }];
        let are_moves_direct = rules.are_moves_direct();
        let is_outdone = |least_used: &[u32], at: Position| {
            least_used
                .get(at.place as usize)
                .is_some_and(|used| used.wrapping_sub(1) <= at.state)
        };
        for &start in &*starts {
            offer(labels, &mut frontier, start);
        }
        while let Some(at) = frontier.pop() {
            ensure!(at.cost < MOST_COST, TOO_COSTLY);
            if u64::from(*labels.at(at)) != at.cost + 1 || is_outdone(least_used, at) {
                continue;
            }
            if stops_at_a_goal && rules.is_goal(at) {
                return Ok(Some(at.cost));
            }
            if let Some(used) = least_used.get_mut(at.place as usize) {
                *used = at.state + 1;
            }
            if are_moves_direct {
                offer_direct_moves(rules, labels, &mut frontier, at);
                continue;
            }
            rules.for_each_next(at, |next, _| {
                if !is_outdone(least_used, next) {
                    offer(labels, &mut frontier, next);
                }
            });
        }
        Ok(None)
    }

    /// Whether no cheaper way to this position was found.
    pub fn is_best(&mut self, position: Position) -> bool {
        u64::from(*self.labels.at(position)) == position.cost + 1
    }

    /// After `least_cost` has given `cost`: the path of that cost which comes first in the order
    /// of the moves. `None` if it needs a jump that has no move's name.
    pub fn into_path(mut self, cost: u64) -> Option<Path> {
        for start in std::mem::take(&mut self.starts) {
            if self.is_best(start)
                && let Some(moves) = self.descend(start, cost)
            {
                return Some(Path {
                    start: self.rules.point(start.place),
                    moves,
                });
            }
        }
        None
    }

    /// Depth-first along moves that keep the cost least. A position is tried only once.
    fn descend(&mut self, start: Position, cost: u64) -> Option<Vec<u8>> {
        let (mut stack, mut moves, mut way) = (vec![start], Vec::new(), 0);
        *self.labels.at(start) = 0;
        while let Some(&at) = stack.last() {
            if at.cost == cost && self.rules.is_goal(at) {
                return Some(moves);
            }
            if way == self.rules.set.moves.len() || !self.rules.is_inside(at) {
                stack.pop();
                way = moves.pop().map_or(0, |tried| usize::from(tried) + 1);
                continue;
            }
            match self.rules.step(at, way) {
                Ok(next) if next.cost <= cost && self.is_best(next) => {
                    *self.labels.at(next) = 0;
                    stack.push(next);
                    moves.push(way as u8);
                    way = 0;
                }
                _ => way += 1,
            }
        }
        None
    }
}

#[inline(always)]
fn offer_direct_moves(
    rules: &Rules,
    labels: &mut Labels,
    frontier: &mut impl Frontier,
    at: Position,
) {
    let known = labels.of_state(at.state);
    let mut ways = rules.promising_ways(at, |place, cost| {
        cost < known[place as usize].wrapping_sub(1).into()
    });
    while ways != 0 {
        if let Ok(next) = rules.step(at, ways.trailing_zeros() as usize) {
            offer(labels, frontier, next);
        }
        ways &= ways - 1;
    }
}

#[inline(always)]
fn offer(labels: &mut Labels, frontier: &mut impl Frontier, position: Position) {
    let label = labels.at(position);
    let offered = u32::try_from(position.cost + 1).unwrap_or(u32::MAX);
    // A label of 0 wraps round to the largest.
    if offered - 1 < label.wrapping_sub(1) {
        *label = offered;
        frontier.push(position);
    }
}

/// Gives back positions cheapest first. None is pushed that is cheaper than the last one popped.
trait Frontier {
    fn push(&mut self, position: Position);
    fn pop(&mut self) -> Option<Position>;
}

impl Frontier for BinaryHeap<Reverse<(u64, u32, u32)>> {
    fn push(&mut self, Position { place, state, cost }: Position) {
        BinaryHeap::push(self, Reverse((cost, place, state)));
    }

    fn pop(&mut self) -> Option<Position> {
        BinaryHeap::pop(self).map(|Reverse((cost, place, state))| Position { place, state, cost })
    }
}

/// A queue for each cost from the current one to the dearest move beyond it.
struct Buckets {
    ring: Vec<Vec<[u32; 2]>>,
    cost: u64,
    /// How many of the current cost's have been popped.
    taken: usize,
    waiting: usize,
}

impl Buckets {
    fn new(dearest_move: u64, cost: u64) -> Buckets {
        Buckets {
            ring: vec![Vec::new(); (dearest_move + 1).next_power_of_two() as usize],
            cost,
            taken: 0,
            waiting: 0,
        }
    }

    fn bucket(&mut self, cost: u64) -> &mut Vec<[u32; 2]> {
        let index = cost as usize & (self.ring.len() - 1);
        &mut self.ring[index]
    }
}

impl Frontier for Buckets {
    #[inline(always)]
    fn push(&mut self, Position { place, state, cost }: Position) {
        self.bucket(cost).push([place, state]);
        self.waiting += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Position> {
        self.waiting = self.waiting.checked_sub(1)?;
        loop {
            let (cost, taken) = (self.cost, self.taken);
            if let Some(&[place, state]) = self.bucket(cost).get(taken) {
                self.taken += 1;
                return Some(Position { place, state, cost });
            }
            self.bucket(cost).clear();
            (self.cost, self.taken) = (cost + 1, 0);
        }
    }
}
