//! What each key means for one step.

use std::collections::BTreeMap;

use super::board::{Board, Spot};
use super::exercise::{Exercise, Step};

/// All that the rest of a walk can depend on, but for its cost. What has no limit is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation {
    pub at: Spot,
    keys: [bool; 2],
    heading: Option<Spot>,
    breaks: u64,
    extras: u64,
    turns: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Walk {
    pub now: Situation,
    pub cost: u64,
    /// Places among the exercise's steps. A jump between portals is not listed.
    pub moves: Vec<usize>,
    pub spots: Vec<Spot>,
}

pub struct World {
    pub exercise: std::rc::Rc<Exercise>,
    pub board: Board,
    starts: Vec<Spot>,
    burns_at: BTreeMap<Spot, u64>,
}

pub fn shifted(spot: Spot, offset: Spot, times: i64) -> Spot {
    [0, 1, 2].map(|axis| spot[axis] + times * offset[axis])
}

fn spend(used: &mut u64, limit: Option<u64>) -> Option<()> {
    *used += u64::from(limit.is_some());
    limit.is_none_or(|most| *used <= most).then_some(())
}

impl World {
    pub fn new(exercise: std::rc::Rc<Exercise>, board: Board) -> World {
        let mut world = World {
            exercise,
            board,
            starts: Vec::new(),
            burns_at: BTreeMap::new(),
        };
        let starts = match world.exercise.start {
            "listed" => world.board.listed_starts.clone(),
            "S" | "several" => world.spots_of('S').collect(),
            "corner" => vec![[0; 3]],
            zone => world
                .spots()
                .filter(|spot| world.is_in(zone, *spot))
                .collect(),
        };
        for start in starts {
            if !world.starts.contains(&start) {
                world.starts.push(start);
            }
        }
        world.burn();
        world
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.board.cells.keys().copied()
    }

    fn spots_of(&self, cell: char) -> impl Iterator<Item = Spot> {
        self.spots()
            .filter(move |spot| self.cell(*spot) == Some(cell))
    }

    pub fn cell(&self, spot: Spot) -> Option<char> {
        self.board.cells.get(&spot).copied()
    }

    pub fn is_open(&self, spot: Spot) -> bool {
        !matches!(self.cell(spot), None | Some('#' | '+'))
    }

    fn is_in(&self, zone: &str, spot: Spot) -> bool {
        let ([_, row, col], [_, rows, cols]) = (spot, self.board.size);
        match zone {
            "top" => row == 0,
            "bottom" => row == rows - 1,
            "right" => col == cols - 1,
            "border" => row == 0 || col == 0 || row == rows - 1 || col == cols - 1,
            "exit" => self.is_in("border", spot) && !self.starts.contains(&spot),
            _ => zone == "anywhere",
        }
    }

    fn is_goal_spot(&self, spot: Spot) -> bool {
        match self.exercise.goal {
            "outside" => self.cell(spot).is_none(),
            "listed" => self.board.listed_goals.contains(&spot),
            "G" | "several" => self.cell(spot) == Some('G'),
            "corner" => spot == self.board.size.map(|length| length - 1),
            zone => self.is_in(zone, spot),
        }
    }

    pub fn is_done(&self, now: &Situation) -> bool {
        let lacks = |(key, is_held)| self.spots_of(key).next().is_some() && is_held == &false;
        self.is_goal_spot(now.at)
            && !(self.exercise.collect && "ab".chars().zip(&now.keys).any(lacks))
    }

    /// Fire takes the four sides, and each ordinary move to a corner or the next layer.
    fn burn(&mut self) {
        let ordinary = self.exercise.steps.iter().filter(|step| !step.is_extra);
        let mut ways = vec![[0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
        let is_short = |offset: &Spot| matches!(offset.map(i64::abs), [0, 1, 1] | [1, 0, 0]);
        ways.extend(ordinary.map(|step| step.offset).filter(is_short));
        self.burns_at = self.spots_of('F').map(|spot| (spot, 0)).collect();
        for time in 1..=self.board.cells.len() as u64 {
            for spot in Vec::from_iter(self.burns_at.keys().copied()) {
                for next in ways.iter().map(|way| shifted(spot, *way, 1)) {
                    if self.is_open(next) && !(self.exercise.safe_goal && self.is_goal_spot(next)) {
                        self.burns_at.entry(next).or_insert(time);
                    }
                }
            }
        }
    }

    fn price(&self, spot: Spot) -> u64 {
        match (self.exercise.cell_cost, self.cell(spot)) {
            ("each", Some(_)) => 2,
            ("listed", Some('x')) => 3,
            ("value", Some(cell)) => cell.to_digit(10).unwrap_or(0).into(),
            _ => 0,
        }
    }

    fn survives(&self, spot: Spot, time: u64, cost: u64) -> bool {
        self.burns_at.get(&spot).is_none_or(|burns| time < *burns)
            && self.exercise.max_cost.is_none_or(|most| cost <= most)
    }

    fn stand_on(&self, walk: &mut Walk, spot: Spot) {
        walk.now.at = spot;
        if let Some(key) = self.cell(spot).and_then(|cell| "ab".find(cell)) {
            walk.now.keys[key] = true;
        }
    }

    pub fn beginnings(&self) -> Vec<Walk> {
        let begin = |&spot: &Spot| {
            let cost = if self.exercise.start_costs {
                self.price(spot)
            } else {
                0
            };
            let mut walk = Walk {
                now: Situation::default(),
                cost,
                moves: vec![],
                spots: vec![spot],
            };
            self.stand_on(&mut walk, spot);
            (self.is_open(spot) && self.survives(spot, 0, cost)).then_some(walk)
        };
        self.starts.iter().filter_map(begin).collect()
    }

    fn enter(&self, walk: &Walk, spot: Spot) -> Option<Walk> {
        let (exercise, mut walk) = (&self.exercise, walk.clone());
        self.stand_on(&mut walk, spot);
        walk.cost += self.price(spot);
        match self.cell(spot) {
            None if exercise.goal != "outside" || !self.is_done(&walk.now) => return None,
            Some('#') if exercise.max_breaks.is_none() || !exercise.all_walls_break => return None,
            Some('#' | '+') => spend(&mut walk.now.breaks, exercise.max_breaks)?,
            Some('A') if !walk.now.keys[0] => return None,
            Some('B') if !walk.now.keys[1] => return None,
            _ => {}
        }
        Some(walk)
    }

    fn twins(&self, spot: Spot) -> Vec<Spot> {
        match self.cell(spot) {
            Some(portal @ ('p' | 'q')) => {
                self.spots_of(portal).filter(|twin| *twin != spot).collect()
            }
            _ => Vec::new(),
        }
    }

    fn jump(&self, mut walk: Walk, twin: Spot) -> Option<Walk> {
        walk.now.at = twin;
        walk.cost += self.exercise.portal_cost?;
        self.survives(twin, walk.cost, walk.cost).then_some(walk)
    }

    pub fn step(&self, walk: &Walk, way: usize) -> Option<Walk> {
        let (exercise, mut walk) = (&self.exercise, walk.clone());
        let Step {
            offset,
            cost,
            is_extra,
        } = exercise.steps[way];
        let here = self.cell(walk.now.at)?;
        walk.cost += cost;
        if is_extra {
            spend(&mut walk.now.extras, exercise.max_extra)?;
        }
        if exercise.turn_cost > 0 || exercise.max_turns.is_some() {
            let before = walk.now.heading.replace(offset);
            if before.is_some_and(|before| before != offset) {
                walk.cost += exercise.turn_cost;
                spend(&mut walk.now.turns, exercise.max_turns)?;
            }
        }
        let times = match here.to_digit(10) {
            Some(0) if exercise.stride == "value" && !is_extra => return None,
            Some(digit) if exercise.stride == "value" && !is_extra => digit.into(),
            _ => 1,
        };
        walk = self.enter(&walk, shifted(walk.now.at, offset, times))?;
        while exercise.stride == "roll"
            && self.cell(walk.now.at).is_some()
            && let Some(further) = self.enter(&walk, shifted(walk.now.at, offset, 1))
        {
            walk = further;
        }
        self.survives(walk.now.at, walk.cost, walk.cost)
            .then_some(())?;
        if let (false, &[twin]) = (exercise.optional_portals, &self.twins(walk.now.at)[..]) {
            walk = self.jump(walk, twin)?;
        }
        walk.moves.push(way);
        walk.spots.push(walk.now.at);
        Some(walk)
    }

    /// In the order of the moves.
    pub fn continuations(&self, walk: &Walk) -> Vec<Walk> {
        let ways = 0..self.exercise.steps.len();
        let mut next: Vec<Walk> = ways.filter_map(|way| self.step(walk, way)).collect();
        if self.exercise.optional_portals {
            let twins = self.twins(walk.now.at).into_iter();
            next.extend(twins.filter_map(|twin| self.jump(walk.clone(), twin)));
        }
        next
    }
}
