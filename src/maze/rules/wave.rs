//! Breadth-first search, a whole front at a time, for moves that all cost the same.
//!
//! Whether a neighbour is new is too random for a processor to guess, so the loop has no branch
//! on it. That makes it several times as fast as a queue.

use std::mem::{replace, swap};

use super::terrain::Place;

/// The most of a budget that a wave can count.
pub const MOST_USED: u32 = 126;
/// Set on a place whose entry uses up one of the budget.
const TOLL: u8 = 128;
/// Room is made for every move of this many places at a time.
const BATCH: usize = 4096;

/// A place that the wave has reached, and how much of the budget that took.
#[derive(Clone, Copy, Default)]
pub struct Reached {
    pub place: Place,
    pub used: u32,
}

/// What a place asks of those who enter: to have used less than a bar, perhaps after a toll.
#[derive(Clone, Copy)]
pub struct Gate(u8);

impl Gate {
    pub const SHUT: Gate = Gate(0);

    pub fn open(budget: u32, takes_toll: bool) -> Gate {
        Gate((budget + 1) as u8 | if takes_toll { TOLL } else { 0 })
    }

    /// Whether one is let in, and what one has then used. That becomes the new bar.
    #[inline(always)]
    fn enter_having_used(&mut self, used: u32) -> (bool, u32) {
        let (bar, toll) = (u32::from(self.0 & !TOLL), self.0 & TOLL);
        let used = used + u32::from(toll != 0);
        self.0 = toll | used.min(bar) as u8;
        (used < bar, used)
    }
}

pub struct Wave {
    /// By place.
    gates: Vec<Gate>,
    has_budget: bool,
    /// Only the first `count` are the front. The rest is room to write in.
    front: Vec<Reached>,
    count: usize,
    next: Vec<Reached>,
}

impl Wave {
    /// Without a budget, no gate and no move may take a toll.
    pub fn new(
        mut gates: Vec<Gate>,
        has_budget: bool,
        sources: impl Iterator<Item = Place>,
    ) -> Wave {
        let front: Vec<Reached> = sources.map(|place| Reached { place, used: 0 }).collect();
        for source in &front {
            gates[source.place as usize] = Gate::SHUT;
        }
        Wave {
            gates,
            has_budget,
            count: front.len(),
            front,
            next: Vec::new(),
        }
    }

    pub fn front(&self) -> &[Reached] {
        &self.front[..self.count]
    }

    pub fn retain(&mut self, goes_on: impl Fn(&Reached) -> bool) {
        if !self.front().iter().all(&goes_on) {
            self.front.truncate(self.count);
            self.front.retain(goes_on);
            self.count = self.front.len();
        }
    }

    /// `moves` gives where each of the `move_count` moves from a place lands, and its toll.
    #[inline(always)]
    pub fn advance<Moves>(&mut self, move_count: usize, moves: impl Fn(Place) -> Moves)
    where
        Moves: Iterator<Item = (Place, u32)>,
    {
        if self.has_budget {
            self.advance_with(move_count, moves, Gate::enter_having_used);
        } else {
            self.advance_with(move_count, moves, |gate, _| {
                (replace(gate, Gate::SHUT).0 != 0, 0)
            });
        }
    }

    #[inline(always)]
    fn advance_with<Moves>(
        &mut self,
        move_count: usize,
        moves: impl Fn(Place) -> Moves,
        enter: impl Fn(&mut Gate, u32) -> (bool, u32),
    ) where
        Moves: Iterator<Item = (Place, u32)>,
    {
        let (gates, mut count) = (&mut self.gates[..], 0);
        for batch in self.front[..self.count].chunks(BATCH) {
            let room = count + batch.len() * move_count;
            if self.next.len() < room {
                self.next.resize(room, Reached::default());
            }
            let next = &mut self.next[..];
            for from in batch {
                for (place, toll) in moves(from.place) {
                    let (is_let_in, used) = enter(&mut gates[place as usize], from.used + toll);
                    next[count] = Reached { place, used };
                    count += usize::from(is_let_in);
                }
            }
        }
        swap(&mut self.front, &mut self.next);
        self.count = count;
    }

    /// As [`Wave::advance`], for moves of fixed lengths and no toll.
    pub fn spread(&mut self, offsets: &[i32]) {
        let landing = |from: Place| move |offset: &i32| (from.wrapping_add_signed(*offset), 0);
        // The usual four moves are worth a loop that is unrolled.
        match <&[i32; 4]>::try_from(offsets) {
            Ok(&four) => self.advance(4, |from| four.each_ref().map(landing(from)).into_iter()),
            Err(_) => self.advance(offsets.len(), |from| offsets.iter().map(landing(from))),
        }
    }
}
