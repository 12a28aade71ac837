//! A second, slow reading of the `[maze]` keys. It shares no code with the engine, and meets it
//! only as text: settings, inputs and outputs.

mod board;
mod exercise;
mod exhaustive;
mod walking;

pub use board::{Board, Spot};
pub use exercise::Exercise;
pub use walking::{Walk, World};
