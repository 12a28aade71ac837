//! A number for each position of a search.

use crate::maze::rules::{Position, Rules};

/// All are 0 to begin with. A state that is never reached takes no memory.
pub struct Labels {
    by_state: Vec<Vec<u32>>,
    place_count: usize,
    /// Of the state's bits, those that tell positions apart.
    state_mask: u32,
}

impl Labels {
    pub fn new(rules: &Rules) -> Labels {
        Labels {
            by_state: vec![Vec::new(); rules.state_count()],
            place_count: rules.place_count(),
            state_mask: u32::MAX,
        }
    }

    /// One label for each place, whatever the state.
    pub fn by_place(rules: &Rules) -> Labels {
        Labels {
            by_state: vec![Vec::new()],
            place_count: rules.place_count(),
            state_mask: 0,
        }
    }

    #[inline(always)]
    pub fn at(&mut self, position: Position) -> &mut u32 {
        &mut self.of_state(position.state)[position.place as usize]
    }

    /// By place.
    #[inline(always)]
    pub fn of_state(&mut self, state: u32) -> &mut [u32] {
        let labels = &mut self.by_state[(state & self.state_mask) as usize];
        if labels.is_empty() {
            fill(labels, self.place_count);
        }
        labels
    }

    /// Each position that has a label, which must be its cost plus one.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.by_state.iter().zip(0..).flat_map(|(labels, state)| {
            labels.iter().zip(0..).filter_map(move |(label, place)| {
                Some(Position {
                    place,
                    state,
                    cost: label.checked_sub(1)?.into(),
                })
            })
        })
    }

    /// For each place, the least label that is not 0 in any state.
    pub fn least_by_place(self) -> Vec<u32> {
        let merge = |mut least: Vec<u32>, other: Vec<u32>| {
            for (least, other) in least.iter_mut().zip(other) {
                *least = least
                    .wrapping_sub(1)
                    .min(other.wrapping_sub(1))
                    .wrapping_add(1);
            }
            least
        };
        let reached = self
            .by_state
            .into_iter()
            .filter(|labels| !labels.is_empty());
        reached
            .reduce(merge)
            .unwrap_or_else(|| vec![0; self.place_count])
    }
}

#[cold]
fn fill(labels: &mut Vec<u32>, length: usize) {
    *labels = vec![0; length];
}
