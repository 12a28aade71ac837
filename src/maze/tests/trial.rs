//! One random exercise with two mazes, as both the engine and the oracle see it.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

use super::oracle::{Board, Exercise, World};
use super::support::{solved, try_spec};
use crate::maze::{Solved, Spec};

pub struct Trial {
    pub spec: Spec,
    pub solved: Solved,
    pub worlds: [World; 2],
    text: String,
}

impl Trial {
    /// Draws exercises until the engine takes one. `more` gives further lines of its settings,
    /// or turns it down.
    pub fn any(
        rng: &mut Rng,
        method: &'static str,
        side: i64,
        more: impl Fn(&Exercise) -> Option<String>,
    ) -> Trial {
        let mut draw = || {
            let exercise = Exercise::any(rng, method);
            let settings = exercise.settings() + &more(&exercise)?;
            Some((try_spec(&settings).ok()?, Rc::new(exercise), settings))
        };
        let (spec, exercise, settings) = (0..1000).find_map(|_| draw()).expect("some are allowed");
        let boards = [(); 2].map(|_| Board::any(rng, &exercise, side));
        let input = format!(
            "2\n{}{}",
            boards[0].text(&exercise),
            boards[1].text(&exercise)
        );
        Trial {
            solved: solved(&spec, &input),
            spec,
            worlds: boards.map(|board| World::new(exercise.clone(), board)),
            text: format!("\n{settings}\n{input}"),
        }
    }

    pub fn answer(&self) -> String {
        self.solved.answer(&self.spec)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
