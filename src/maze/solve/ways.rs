//! Counting paths where no walk can return: on one-way moves, or along shortest paths only.

use anyhow::{Result, ensure};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::count::TOO_MANY;
use super::labels::Labels;
use crate::maze::rules::{Position, Rules};

/// A few seconds of adding, in 64-bit words. Work is counted, so every machine refuses the same mazes.
const MOST_WORK: u64 = 3_000_000_000;
const WORK_OF_A_MOVE: u64 = 40;

/// The paths from a start to a goal through positions for which `is_allowed` holds.
pub fn count_ways(
    rules: &Rules,
    modulo: Option<u64>,
    mut is_allowed: impl FnMut(Position) -> bool,
) -> Result<BigUint> {
    let mut starts = rules.starts();
    starts.retain(|start| is_allowed(*start));
    let mut unsettled = arrivals(rules, &starts, &mut is_allowed);
    // A position is settled once every way into it has been added up.
    let mut ways = FxHashMap::<[u32; 2], BigUint>::default();
    let mut ready = std::collections::VecDeque::new();
    let mut arrive = |at: Position,
                      count: &BigUint,
                      ways: &mut FxHashMap<_, BigUint>,
                      ready: &mut std::collections::VecDeque<Position>| {
        *ways.entry([at.place, at.state]).or_default() += count;
        *unsettled.at(at) -= 1;
        if *unsettled.at(at) == 0 {
            ready.push_back(at);
        }
    };
    for start in starts {
        arrive(start, &BigUint::from(1u8), &mut ways, &mut ready);
    }
    let (mut total, mut work) = (BigUint::ZERO, 0);
    while let Some(at) = ready.pop_front() {
        let mut count = ways.remove(&[at.place, at.state]).unwrap_or_default();
        if let Some(modulo) = modulo {
            count %= modulo;
        }
        if rules.is_goal(at) {
            total += count;
            continue;
        }
        rules.for_each_next(at, |next, _| {
            if is_allowed(next) {
                arrive(next, &count, &mut ways, &mut ready);
                work += WORK_OF_A_MOVE + count.bits() / 64;
            }
        });
        ensure!(work <= MOST_WORK, TOO_MANY);
    }
    Ok(modulo.map_or(total.clone(), |modulo| total % modulo))
}

/// For each position, how many moves lead to it. Starting there counts as one.
fn arrivals(
    rules: &Rules,
    starts: &[Position],
    is_allowed: &mut impl FnMut(Position) -> bool,
) -> Labels {
    let (mut arrivals, mut waiting) = (Labels::new(rules), starts.to_vec());
    while let Some(at) = waiting.pop() {
        *arrivals.at(at) += 1;
        if *arrivals.at(at) == 1 && !rules.is_goal(at) {
            rules.for_each_next(at, |next, _| {
                waiting.extend(is_allowed(next).then_some(next))
            });
        }
    }
    arrivals
}
