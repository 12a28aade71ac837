//! Running a built program.

mod exit;
mod invocation;
mod measure;
mod pair;
mod prepared;

pub use exit::describe_exit;
pub use invocation::Invocation;
pub use measure::Measured;
pub use pair::{Conversation, converse};
pub use prepared::{Finished, Prepared};
