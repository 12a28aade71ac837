//! A problem as others get it: a kit for students, or an ICPC package for another judge.
//!
//! Both are written from the [`Problem`](crate::problem::Problem), never by copying its folder, so
//! that nothing goes along by accident.

mod answers;
mod destination;
mod icpc;
mod kit;
mod native_settings;
mod package_settings;
mod programs;
mod statement;

pub use destination::Destination;
pub use icpc::{objection_to_input, objection_to_output, write_package};
pub use kit::write_kit;

/// What the author must know of an export: all that it leaves out, changes or asks of a host.
type Warnings = Vec<String>;

pub struct Exported {
    pub cases: usize,
    pub warnings: Warnings,
}
