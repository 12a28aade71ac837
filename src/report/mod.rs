//! Reports: one file a format. They know only `outcome` and `message`.

pub mod audience;
pub mod baseline;
mod coverage;
pub mod csv;
pub mod feedback;
mod file_names;
pub mod folder;
pub mod github;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod overwrite;
mod parts;
pub mod single_run;
pub mod sources;
mod table;
pub mod terminal;
pub mod upload;
pub mod verification;
mod wording;

pub use coverage::Coverage;
