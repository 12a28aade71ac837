//! Archives. Nothing is ever unpacked under its own name, so no entry can land anywhere.

mod budget;
mod endings;
mod failure;
mod header;
mod opener;
mod seven_zip;
mod spill;
mod tar;
mod zip;

pub use budget::Budget;
pub use endings::{archive_stem, is_archive};
pub use failure::Failure;
pub use opener::Opener;
pub use spill::Spill;
