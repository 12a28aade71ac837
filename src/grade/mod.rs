//! Plans the work, runs it on rayon, and decides verdicts and scores.
//!
//! To follow one case, read `batch`, `submission`, `tested_program`, `run` or `interact`, `verdict`
//! and `output`, in that order.

mod answers;
mod batch;
mod blame;
mod case;
mod causes;
mod details;
mod encodings;
mod interact;
mod interaction_verdict;
mod judge;
mod jury;
mod jury_output;
mod large_answers;
mod leniency;
mod merge;
mod mistakes;
mod output;
mod pace;
mod pinned;
mod preparation;
mod prepared;
mod recipes;
mod record;
mod recording;
mod reference;
mod run;
mod schedule;
mod score;
mod shard;
mod store;
mod submission;
mod summary;
mod tested_program;
mod time_limit;
mod timing;
mod verdict;

pub use batch::{Batch, Explainer, grade, plan};
pub use case::PreparedCase;
pub use judge::{Judge, Progress};
pub use jury::{JuryProgram, describe_ending};
pub use jury_output::ruling_on;
pub use leniency::ensure_no_prompts;
pub use merge::merge;
pub use prepared::PreparedProblem;
pub use recording::Recording;
pub use reference::{AnswerSource, solve_maze};
pub use run::RunEnd;
pub use score::of_group as score_of_group;
pub use shard::Shard;
pub use submission::{case_result, grade_submission};
pub use summary::summary;
pub use tested_program::TestedProgram;
pub use time_limit::settle_timing;
pub use timing::Timing;
