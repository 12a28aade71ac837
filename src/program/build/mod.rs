//! Compiling a plan in the sandbox.

mod batches;
mod compiler;
mod header;
mod header_sets;
mod includes;
mod java;
mod output;
mod prepare;
mod retry;
mod tool;

pub use batches::Batches;
pub use compiler::compile_once;
pub use header::PrecompiledHeaders;
pub use java::can_join_a_batch;
pub use output::{Certainty, Output};
pub use retry::compile_with_retries;
pub use tool::Tools;
