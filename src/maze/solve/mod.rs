//! The reference: from a maze to its solution, and from that to the answer's text.

mod backtrack;
mod count;
mod labels;
mod print;
mod promises;
mod reference;
mod regions;
mod route;
mod search;
mod shortest;
mod solution;
mod tiles;
mod ways;

pub use backtrack::{Marks, first_path, list_paths, stack_path};
pub use count::FULL_BUDGET;
pub use print::{Printer, no_path_text};
pub use promises::check_promises;
pub use reference::{Solved, solve, solve_one};
pub use regions::largest_region;
pub use search::{Search, Visits};
pub use shortest::shortest_path;
pub use solution::{Path, Solution};
