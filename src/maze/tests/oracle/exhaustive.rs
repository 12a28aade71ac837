//! Answers found by trying everything.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::board::Spot;
use super::walking::{Situation, Walk, World, shifted};

/// A maze with more beginnings of walks than this is passed over.
const MOST_WALKS: usize = 3000;

impl World {
    /// Improves costs until nothing changes.
    fn least_costs(&self, mut waiting: VecDeque<Walk>) -> BTreeMap<Situation, u64> {
        let mut least = BTreeMap::new();
        while let Some(walk) = waiting.pop_front() {
            if least.get(&walk.now).is_none_or(|known| walk.cost < *known) {
                least.insert(walk.now, walk.cost);
                waiting.extend(self.continuations(&walk));
            }
        }
        least
    }

    pub fn least_cost(&self) -> Option<u64> {
        let least = self.least_costs(self.beginnings().into());
        let done = least.into_iter().filter(|(now, _)| self.is_done(now));
        done.map(|(_, cost)| cost).min()
    }

    pub fn distances(&self) -> BTreeMap<Spot, u64> {
        let mut distances = BTreeMap::new();
        for (now, cost) in self.least_costs(self.beginnings().into()) {
            let known = distances.entry(now.at).or_insert(cost);
            *known = cost.min(*known);
        }
        distances
    }

    /// Where a walk can be, or roll over.
    pub fn touched(&self) -> BTreeSet<Spot> {
        let mut touched = BTreeSet::new();
        for (now, cost) in self.least_costs(self.beginnings().into()) {
            touched.insert(now.at);
            let walk = Walk {
                now,
                cost,
                moves: vec![],
                spots: vec![],
            };
            for (way, step) in self.exercise.steps.iter().enumerate() {
                if self.exercise.stride == "roll"
                    && let Some(end) = self.step(&walk, way)
                {
                    let line = (1..).map(|times| shifted(now.at, step.offset, times));
                    touched.extend(line.take_while(|spot| *spot != end.now.at));
                }
            }
        }
        touched
    }

    /// The sizes of the regions that no start reaches, smallest first.
    pub fn unreached_regions(&self) -> Vec<usize> {
        let reached = self.distances();
        let region_of = |spot| {
            let mut now = Situation::default();
            now.at = spot;
            let walk = Walk {
                now,
                cost: 0,
                moves: vec![],
                spots: vec![],
            };
            BTreeSet::from_iter(self.least_costs([walk].into()).keys().map(|now| now.at))
        };
        let others = self
            .spots()
            .filter(|spot| self.is_open(*spot) && !reached.contains_key(spot));
        let regions: BTreeSet<_> = others.map(region_of).collect();
        let mut sizes: Vec<usize> = regions.iter().map(BTreeSet::len).collect();
        sizes.sort_unstable();
        sizes
    }

    /// Each walk up to its first goal that is never in one situation twice, in the order of the moves.
    fn walks(&self, may_extend: impl Fn(&Walk) -> bool) -> Option<Vec<Walk>> {
        let beginnings = self.beginnings().into_iter().rev();
        let mut stack: Vec<(Walk, Vec<Situation>)> =
            beginnings.map(|walk| (walk, vec![])).collect();
        let mut found = Vec::new();
        for _ in 0..MOST_WALKS {
            let Some((walk, mut past)) = stack.pop() else {
                return Some(found);
            };
            if past.contains(&walk.now) || !may_extend(&walk) {
                continue;
            }
            if self.is_done(&walk.now) {
                found.push(walk);
                continue;
            }
            past.push(walk.now);
            let next = self.continuations(&walk).into_iter().rev();
            stack.extend(next.map(|next| (next, past.clone())));
        }
        None
    }

    pub fn simple_walks(&self) -> Option<Vec<Walk>> {
        self.walks(|_| true)
    }

    pub fn cheapest_walks(&self) -> Option<Vec<Walk>> {
        let Some(best) = self.least_cost() else {
            return Some(Vec::new());
        };
        let least = self.least_costs(self.beginnings().into());
        self.walks(|walk| walk.cost <= best && walk.cost == least[&walk.now])
    }
}
