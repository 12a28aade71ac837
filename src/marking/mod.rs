//! What a teacher does with results once they are there: adjusting, ranking and finding copies.

mod adjustments;
mod copies;
mod rank;
mod rows;

pub use adjustments::{Adjustments, Gradable, Worth, penalise_lateness};
pub use copies::find_copies;
pub use rank::rank;
