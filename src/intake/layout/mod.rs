//! Whose file is this? One layout answers that for a whole class.
//!
//! A layout reads only the start of each path, which is the part that a student cannot choose.

mod blackboard;
mod brightspace;
mod canvas;
mod claim;
mod detect;
mod flat;
mod folders;
mod ilias;
mod kinds;
mod moodle;
mod paths;
mod vocabulary;

pub use canvas::{restore_names, without_copy_number};
pub use claim::Claim;
pub use detect::{Arrangement, exported_from};
pub use kinds::Layout;
