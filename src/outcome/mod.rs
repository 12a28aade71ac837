//! Verdicts and results: what `--json` stores and every report is made from.

mod adjustment;
mod case;
mod finding;
mod problem;
mod report;
mod score;
mod submission;
mod verdict;

pub use adjustment::Adjustment;
pub use case::{CaseResult, Detail};
pub use finding::{Finding, Severity};
pub use problem::{Listing, ProblemSummary, Sample};
pub use report::{Copies, FORMAT, Host, Report, ShardInfo, Ungraded};
pub use score::{Score, points};
pub use submission::{Counterexample, GroupResult, Location, Platform, SubmissionResult, total};
pub use verdict::Verdict;
