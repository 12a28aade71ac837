//! Quicker ways to search, for rules that are simple enough.

use super::moves::Stride;
use super::on_maze::{Rules, Way};
use super::state::Position;
use super::terrain::{Ground, Place};
use super::wave::{Gate, MOST_USED, Wave};

impl Rules<'_> {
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
}
