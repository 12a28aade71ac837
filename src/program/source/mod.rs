//! From the files that were handed in to a plan for building them.

mod entry;
mod file;
mod handed_in;
mod java;
mod members;
mod part;
mod placement;
mod plan;
mod symbols;

pub use entry::{Candidate, Choice, Doubt, Likeness, choose_entry};
pub use file::SourceFile;
pub use handed_in::Source;
pub use part::is_auxiliary;
pub use placement::PlacedFile;
pub use plan::{BuildPlan, Commands};
