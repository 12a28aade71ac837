//! Regions: the cells that moves join.

use super::solution::Regions;
use crate::maze::board::Grid;
use crate::maze::rules::Rules;

/// Open cells that no fill has reached yet. Only walls may bar the rules' moves.
pub struct Filler {
    is_unseen: Vec<bool>,
    offsets: Vec<i32>,
    waiting: Vec<u32>,
}

impl Filler {
    pub fn new(rules: &Rules) -> Filler {
        Filler {
            is_unseen: rules.openness(),
            offsets: rules.offsets.clone(),
            waiting: Vec::new(),
        }
    }

    /// Takes every unseen cell that can be reached from `from`, and counts them.
    pub fn fill(&mut self, from: u32) -> u32 {
        let mut count = 0;
        if std::mem::take(&mut self.is_unseen[from as usize]) {
            self.waiting.push(from);
        }
        while let Some(place) = self.waiting.pop() {
            count += 1;
            for offset in &self.offsets {
                let next = place.wrapping_add_signed(*offset);
                if self.is_unseen[next as usize] {
                    self.is_unseen[next as usize] = false;
                    self.waiting.push(next);
                }
            }
        }
        count
    }

    pub fn is_unseen(&self, place: usize) -> bool {
        self.is_unseen[place]
    }

    /// The regions of the cells that are left.
    pub fn into_regions(mut self, rules: &Rules, keeps_cells: bool) -> Regions {
        let cells = keeps_cells.then(|| grid_where(rules, |place| self.is_unseen[place]));
        let mut sizes = Vec::new();
        for place in 0..self.is_unseen.len() {
            if self.is_unseen[place] {
                sizes.push(self.fill(place as u32));
            }
        }
        sizes.sort_unstable();
        Regions { sizes, cells }
    }
}

pub fn grid_where(rules: &Rules, holds: impl Fn(usize) -> bool) -> Grid {
    let mut places = rules.places();
    Grid::from_fn(rules.maze.grid.rows, rules.maze.grid.cols, |_| {
        places.next().is_some_and(&holds)
    })
}

pub fn regions_of(rules: &Rules) -> Regions {
    Filler::new(rules).into_regions(rules, false)
}

pub fn filled_from_the_starts(rules: &Rules) -> Filler {
    let mut filler = Filler::new(rules);
    for start in rules.starts() {
        filler.fill(start.place);
    }
    filler
}

/// The maze's open cells, less every region but the largest. With `keeps_reached`, what the starts
/// reach is kept and does not compete.
pub fn largest_region(rules: &Rules, keeps_reached: bool) -> Grid {
    let fresh = || {
        if keeps_reached {
            filled_from_the_starts(rules)
        } else {
            Filler::new(rules)
        }
    };
    let mut measuring = fresh();
    let largest = rules
        .places()
        .max_by_key(|place| measuring.fill(*place as u32));
    let mut left_over = fresh();
    left_over.fill(largest.unwrap_or(0) as u32);
    grid_where(rules, |place| {
        rules.is_open(place) && !left_over.is_unseen(place)
    })
}
