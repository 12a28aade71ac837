//! When a spreading hazard, such as fire, reaches each cell.

use super::rule_set::{Hazard, RuleSet};
use super::terrain::{Ground, Terrain};
use super::wave::{Gate, Wave};
use crate::maze::board::{Dir, Maze, Role};

/// For each place, the first moment at which it can no longer be entered, plus one. 0 stands for never.
pub fn deadlines(hazard: Hazard, rules: &RuleSet, maze: &Maze, terrain: &Terrain) -> Vec<u32> {
    let offsets = spread(rules, maze, terrain);
    let mut deadlines = vec![0; terrain.ground.len()];
    let gate = |ground: &Ground| {
        let is_safe = ground.is_wall_or_outside() || (hazard.spares_goals && ground.is_goal());
        if is_safe {
            Gate::SHUT
        } else {
            Gate::open(0, false)
        }
    };
    let sources = maze
        .points(Role::Hazard)
        .iter()
        .map(|point| terrain.frame.place(*point));
    let mut wave = Wave::new(terrain.ground.iter().map(gate).collect(), false, sources);
    for source in wave.front() {
        deadlines[source.place as usize] = 1;
    }
    let mut deadline = 1 + u32::from(hazard.allows_ties);
    while hazard.spreads && !wave.front().is_empty() {
        wave.spread(&offsets);
        deadline += 1;
        for reached in wave.front() {
            deadlines[reached.place as usize] = deadline;
        }
    }
    if hazard.shuts_the_unreached {
        let open = deadlines
            .iter_mut()
            .zip(&terrain.ground)
            .filter(|(_, ground)| !ground.is_wall_or_outside());
        // The start is still stood on at time 0.
        open.filter(|(deadline, _)| **deadline == 0)
            .for_each(|(deadline, _)| *deadline = 2);
    }
    deadlines
}

/// To the four sides, and also to the corners and between layers if an ordinary move goes there.
fn spread(rules: &RuleSet, maze: &Maze, terrain: &Terrain) -> Vec<i32> {
    let ordinary = rules.moves.iter().filter(|one| !one.is_extra);
    let further = ordinary.filter(|one| {
        if one.layers == 0 {
            one.dir().is_some() && !one.is_straight()
        } else {
            one.is_straight() && maze.layers > 1
        }
    });
    let straight = Dir::STRAIGHT.map(|dir| [0, dir.offset().0, dir.offset().1]);
    straight
        .into_iter()
        .chain(further.map(|one| one.offset()))
        .map(|offset| terrain.frame.offset(offset) as i32)
        .collect()
}
