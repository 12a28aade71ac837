//! Compiling a plan in the sandbox.

mod compiler;
mod header;
mod header_sets;
mod includes;
mod output;
mod prepare;
mod retry;
mod tool;

pub use compiler::compile_once;
pub use header::PrecompiledHeaders;
pub use output::{Certainty, Output};
pub use retry::compile_with_retries;
pub use tool::Tools;
