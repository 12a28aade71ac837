//! Judging an output that holds paths, and drawing what is wrong with it.

mod faults;
mod lookalikes;
mod paths;
mod picture;
mod reading;
mod walk;

pub use picture::picture;
pub use reading::{judge, no_path_fault};
