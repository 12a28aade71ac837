//! Where a move leads, or what is in its way.

use super::moves::Stride;
use super::on_maze::{Rules, Way};
use super::state::{Counter, Position};
use super::terrain::{Ground, Place};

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

impl Rules<'_> {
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

    /// The cells between this position and the end of each roll from it.
    pub fn rolled_over(&self, from: Position) -> impl Iterator<Item = Place> {
        let rolls = self.offsets.iter().enumerate();
        let rolls = rolls
            .filter_map(move |(way, offset)| Some((*offset, self.step(from, way).ok()?.place)));
        rolls.flat_map(move |(offset, stop)| {
            std::iter::successors(Some(from.place), move |place| {
                Some(place.wrapping_add_signed(offset))
            })
            .take_while(move |place| *place != stop)
        })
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
    pub fn in_time(&self, position: Position) -> Result<Position, Obstacle> {
        if position.cost as i64 > self.max_cost {
            return Err(Obstacle::TooCostly);
        }
        self.deadline_passed(position.place, position.cost)
            .map_or(Ok(position), |moment| Err(Obstacle::Hazard(moment)))
    }
}
