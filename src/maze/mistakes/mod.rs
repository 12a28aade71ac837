//! Known mistakes. Each is a set of variations of the reference, most of them a changed rule, and
//! explains a submission if one of them prints just what the submission printed.

pub mod coverage;
mod mistake;
mod table;
mod variation;

pub use mistake::Mistake;
pub use table::variations;
pub use variation::{Variation, fingerprint, is_quick_to_vary};
