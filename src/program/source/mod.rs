//! From the files that were handed in to a plan for building them.

mod entry;
mod file;
mod forbidden;
mod handed_in;
mod included;
mod java;
mod members;
mod own_main;
mod part;
mod placement;
mod plan;
mod project;
mod symbols;
mod tokens;
mod wanted_names;

pub use entry::{Candidate, Choice, Doubt, Likeness, choose_entry};
pub use file::{DataFile, SourceFile};
pub use handed_in::Source;
pub use included::Included;
pub use part::is_auxiliary;
pub use placement::PlacedFile;
pub use plan::BuildPlan;
pub use project::Commands;
