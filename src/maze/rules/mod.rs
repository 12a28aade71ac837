//! The rules of an exercise. The search, the walker that checks a contestant's path, the pictures
//! and the mistakes all stand on [`Rules::step`].

mod ends;
mod hazard;
mod moves;
mod rule_set;
mod step;
mod terrain;
mod wave;

pub use ends::{End, Zone};
pub use moves::{Move, MoveSet, Stride, by_names};
pub use rule_set::{Amount, CellCost, Hazard, Portals, RuleSet};
pub use step::{Obstacle, Position, Rules};
pub use wave::Reached;
