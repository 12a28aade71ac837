//! Making inputs that keep a problem's promises, and making them smaller.

mod dice;
mod fit;
mod furnish;
mod generator;
mod shapes;
mod shrink;

pub use generator::{Generator, Kind, Size};
pub use shrink::simpler;
