//! The `[maze]` table: from what the author wrote to a [`Spec`] that is known to work.

mod build;
mod cells;
mod combinations;
mod fields;
mod model;
mod output;
mod rules;
mod settings;

pub use model::{Method, Promise, Spec};
pub use settings::Settings;
