//! Making inputs that keep a problem's promises, and making them smaller.

mod dice;
mod draft;
mod fit;
mod furnish;
mod generator;
mod kind;
mod shapes;
mod shrink;

pub use generator::Generator;
pub use kind::{Kind, Size, parse_size};
pub use shrink::simpler;
