//! Running a built program.

mod exit;
mod forked;
mod invocation;
mod measure;
mod pair;
mod prepared;
mod python;

pub use exit::describe_exit;
pub use forked::{run_forked, uncounted_memory};
pub use invocation::Invocation;
pub use measure::Measured;
pub use pair::{Conversation, converse};
pub use prepared::{Finished, Prepared};
