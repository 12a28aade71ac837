//! Where a walk is, and how what it holds is packed into a number.

use super::terrain::Place;

/// Where a walk is, what it holds and has used up, and what it has cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub place: Place,
    /// Keys, heading and budgets, each in a few bits.
    pub state: u32,
    pub cost: u64,
}

/// A count that is kept in some bits of the state.
#[derive(Clone, Copy)]
pub struct Counter {
    pub shift: u32,
    pub mask: u32,
    pub most: u32,
}

impl Counter {
    /// `None` where the count would go past its most.
    pub fn add_one(self, state: u32) -> Option<u32> {
        (self.get(state) < self.most).then(|| state + (1 << self.shift))
    }

    pub fn get(self, state: u32) -> u32 {
        state >> self.shift & self.mask
    }
}

/// Hands out the bits of the state.
pub struct Layout {
    pub bits: u32,
    pub states: u64,
}

impl Layout {
    pub fn counter(&mut self, most: u32) -> Counter {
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
