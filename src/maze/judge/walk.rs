//! Walking a contestant's path.

use rustc_hash::FxHashSet;

use super::faults::PathFault;
use crate::maze::board::{Point, Role};
use crate::maze::rules::{End, Obstacle, Position, Rules};
use crate::maze::solve::Path;
use crate::maze::spec::{Method, Spec};

/// A path as far as it could be walked.
pub struct Walk {
    pub path: Path,
    pub stumble: Option<Stumble>,
}

/// Where a path went wrong, and how.
pub struct Stumble {
    pub at: Point,
    pub fault: PathFault,
}

pub struct Walker<'a> {
    spec: &'a Spec,
    rules: &'a Rules<'a>,
    /// `None` once it has stumbled.
    position: Option<Position>,
    visited: FxHashSet<u32>,
    /// The first goal that a simple path went on from.
    passed_goal: Option<Point>,
    walk: Walk,
}

impl<'a> Walker<'a> {
    pub fn new(spec: &'a Spec, rules: &'a Rules<'a>, first: Point) -> Self {
        let walk = Walk {
            path: Path {
                start: first,
                moves: Vec::new(),
            },
            stumble: None,
        };
        let mut walker = Walker {
            spec,
            rules,
            position: None,
            visited: FxHashSet::default(),
            passed_goal: None,
            walk,
        };
        let starts = spec.rules.start.points(rules.maze, Role::Start);
        let at = walker.name(first);
        match starts[..] {
            [start] if start != first => walker.stop(
                first,
                PathFault::WrongStart {
                    first: at,
                    start: walker.name(start),
                },
            ),
            _ if !starts.contains(&first) => walker.stop(first, PathFault::NotAStart { first: at }),
            _ => match rules.start_at(first) {
                None if rules.maze.grid.is_open(first) => {
                    walker.stop(first, PathFault::StartIsBarred { at })
                }
                None => walker.stop(first, PathFault::StartIsWall { at }),
                start => walker.position = start,
            },
        }
        walker
    }

    fn name(&self, point: Point) -> String {
        self.spec.output.name(self.rules.maze, point)
    }

    fn stop(&mut self, at: Point, fault: PathFault) {
        self.position = None;
        self.walk.stumble.get_or_insert(Stumble { at, fault });
    }

    pub fn has_failed(&self) -> bool {
        self.position.is_none()
    }

    pub fn is_at_goal(&self) -> bool {
        self.position
            .is_some_and(|position| self.rules.is_goal(position))
    }

    /// Whether more of the path may follow. Only "any" walk may go on past a goal.
    pub fn may_go_on(&self) -> bool {
        let may_pass_a_goal =
            |position| self.spec.method == Method::Any && self.rules.is_inside(position);
        self.position
            .is_some_and(|position| !self.rules.is_goal(position) || may_pass_a_goal(position))
    }

    pub fn step(&mut self, way: usize) {
        let Some(from) = self.position else { return };
        self.walk.path.moves.push(way as u8);
        // A shortest path that returns to a cell is simply too long, and is told so.
        let must_be_simple = matches!(self.spec.method, Method::Dfs | Method::All);
        if must_be_simple {
            self.visited.insert(from.place);
            if self.rules.is_goal(from) {
                self.passed_goal.get_or_insert(self.rules.point(from.place));
            }
        }
        let moved = if self.rules.is_inside(from) {
            self.rules.step(from, way)
        } else {
            Err(Obstacle::Edge)
        };
        let (at, fault) = match moved {
            Ok(next) if must_be_simple && self.visited.contains(&next.place) => {
                let at = self.rules.point(next.place);
                (at, PathFault::VisitsAgain { at: self.name(at) })
            }
            Ok(next) => return self.position = Some(next),
            Err(obstacle) => {
                let at = self.rules.aim(from, way);
                (at, self.describe(obstacle, from, at))
            }
        };
        let name = self.spec.rules.moves[way].label();
        self.stop(
            at,
            PathFault::BadMove {
                number: self.walk.path.moves.len(),
                name,
                fault: fault.into(),
            },
        );
    }

    fn describe(&self, obstacle: Obstacle, from: Position, aim: Point) -> PathFault {
        let (rules, at) = (&self.spec.rules, self.name(aim));
        match obstacle {
            Obstacle::Edge => PathFault::LeavesMaze { at },
            Obstacle::Wall => PathFault::IntoWall { at },
            Obstacle::Door(key) => PathFault::LockedDoor {
                door: rules.doors[key].to_string(),
                at,
                key: rules.keys[key].to_string(),
            },
            Obstacle::Hazard(time) => PathFault::IntoHazard { at, time },
            Obstacle::NoBreaksLeft => PathFault::NoBreaksLeft { at },
            Obstacle::NoExtraLeft => PathFault::NoExtraLeft,
            Obstacle::NoTurnsLeft => PathFault::NoTurnsLeft,
            Obstacle::TooCostly => PathFault::PastMaxCost {
                most: rules
                    .max_cost
                    .map_or(0, |most| most.in_maze(self.rules.maze)),
            },
            Obstacle::Stuck => PathFault::Stuck {
                at: self.name(self.rules.point(from.place)),
            },
        }
    }

    /// Makes the move that lands on `next`, or else one that aims there, to say what is in its way.
    pub fn step_to(&mut self, next: Point) {
        let Some(from) = self.position else { return };
        let ways = 0..self.spec.rules.moves.len();
        let lands_there = |way: &usize| {
            let landing = self.rules.step(from, *way);
            landing.is_ok_and(|landing| self.rules.point(landing.place) == next)
        };
        let barred = || {
            ways.clone().find(|way| {
                self.rules.aim(from, *way) == next && self.rules.step(from, *way).is_err()
            })
        };
        match ways.clone().find(lands_there).or_else(barred) {
            Some(way) => self.step(way),
            None => {
                let number = self.walk.path.moves.len() + 1;
                self.stop(
                    next,
                    PathFault::Jump {
                        number,
                        from: self.name(self.rules.point(from.place)),
                        to: self.name(next),
                    },
                );
            }
        }
    }

    pub fn finish(mut self) -> Walk {
        let Some(end) = self.position else {
            return self.walk;
        };
        let (point, steps) = (self.rules.point(end.place), self.walk.path.moves.len());
        if let Some(goal) = self.passed_goal.filter(|_| self.is_at_goal()) {
            self.stop(
                goal,
                PathFault::PastAGoal {
                    at: self.name(goal),
                },
            );
            return self.walk;
        }
        let most = self.rules.longest_walk as usize;
        let fault = match (
            self.rules.maze.points(Role::Goal),
            self.rules.missing_key(end),
        ) {
            _ if self.is_at_goal() && self.spec.method == Method::Any && steps > most => {
                PathFault::TooManySteps { most }
            }
            _ if self.is_at_goal() => return self.walk,
            (_, Some(key)) if self.rules.is_on_a_goal(end) => PathFault::KeyNotCollected {
                key: key.to_string(),
            },
            (&[goal], _) if !matches!(self.spec.rules.goal, End::Zone(_)) => PathFault::WrongEnd {
                at: self.name(point),
                steps,
                goal: self.name(goal),
            },
            _ => PathFault::NotAGoal {
                at: self.name(point),
                steps,
            },
        };
        self.stop(point, fault);
        self.walk
    }
}
