//! Plans the work, runs it on rayon, and decides verdicts and scores.

mod answers;
mod batch;
mod case;
mod dialogue;
mod encodings;
mod interact;
mod judge;
mod jury;
mod mistakes;
mod output;
mod pinned;
mod prepared;
mod program;
mod record;
mod run;
mod schedule;
mod score;
mod shard;
mod submission;
mod summary;
mod time_limit;
mod timing;
mod verdict;

pub use batch::{Batch, grade, plan};
pub use case::PreparedCase;
pub use judge::{Judge, Progress};
pub use jury::JuryProgram;
pub use prepared::PreparedProblem;
pub use program::TestedProgram;
pub use run::RunEnd;
pub use score::of_group as score_of_group;
pub use shard::{Shard, merge};
pub use submission::grade_submission;
pub use summary::summary;
pub use time_limit::settle_timing;
pub use timing::Timing;
