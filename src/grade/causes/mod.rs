//! Why a program failed, on any problem. Nothing here changes a verdict or a score.
//!
//! Each run leaves `signs` in its record, so that causes can be named from the cache.

mod advice;
mod crash;
mod diagnosis;
mod file_names;
mod near_miss;
mod own_files;
mod recursion;
pub(super) mod signs;
mod trace;

pub use diagnosis::{Diagnosis, of_compile_log};
pub use file_names::in_own_names;
