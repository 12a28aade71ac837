//! Problems. Every format is a reader that yields the same [`Problem`].

mod assembler;
mod case;
mod cases;
mod discover;
mod expectation;
mod findings;
mod folders;
mod formats;
mod jury;
mod language_codes;
mod load;
mod model;
mod naming;
mod new_cases;
mod new_line;
mod pairing;
mod recipe;
mod scoring;
mod self_checks;
mod settings_files;
mod source_rules;
mod subtask;
mod unpack;

pub use assembler::Assembler;
pub use case::{
    Case, CaseRules, Compare, Limits, Scale, ShownFile, Spacing, TimeLimit, Tolerance,
    ValidatorArguments,
};
pub use discover::{Discovery, Location, discover};
pub use expectation::{AuthorSolution, Expectation};
pub use formats::contest_in;
pub use jury::{Convention, Judging, Jury, Reference};
pub use load::LoadedProblem;
pub use model::{IoFiles, Problem};
pub use new_cases::place_new_cases;
pub use new_line::add_line;
pub use recipe::{Line, Maker, Recipe, SEEDS};
pub use scoring::{Awards, Group, Member, ScoreRule, Scored, SubtaskScore, VerdictRule};
pub use self_checks::{Demand, SelfCheck};
pub use source_rules::SourceRules;
pub use subtask::Subtask;
