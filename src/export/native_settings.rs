//! A `problem.toml` that is written afresh, and so holds no comment, seed, recipe or glob.

use anyhow::Result;
use serde::Serialize;

use super::Warnings;
use crate::files;
use crate::problem::{Compare, Problem, Spacing};
use crate::text::{self, Encoding};

pub const LOOSER_SPACING: &str =
    "the export forgives some spacing that the problem's own judge does not";

#[derive(Default, Serialize)]
pub struct NativeSettings {
    pub title: Option<String>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub compare: Option<Spacing>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub allow_prompts: Option<bool>,
    pub languages: Option<Vec<String>>,
    pub forbid: Option<Vec<String>>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub maze: Option<toml::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub group: Vec<GroupSettings>,
}

#[derive(Serialize)]
pub struct GroupSettings {
    pub name: String,
    pub points: f64,
    pub max_size: Option<usize>,
}

impl NativeSettings {
    /// Another judge's comparison may have no keys here. Then the nearest is used, with a warning.
    pub fn comparing(compare: &Compare, warnings: &mut Warnings) -> NativeSettings {
        let tolerance = compare.tolerance.as_ref();
        let is_ours =
            tolerance.is_none_or(|own| own.exact_integers && own.absolute == own.relative);
        if !is_ours {
            warnings.push(
                "the export's tolerance is both absolute and relative, and never applies to two integers".to_owned(),
            );
        }
        let spacing = match compare.spacing {
            Spacing::TokensByLine => Spacing::Tokens,
            Spacing::Kept | Spacing::WholeLines => Spacing::Lines,
            ours => ours,
        };
        if spacing != compare.spacing {
            warnings.push(LOOSER_SPACING.to_owned());
        }
        NativeSettings {
            compare: (spacing != Spacing::Tokens).then_some(spacing),
            tolerance: tolerance.map(|own| own.absolute.max(own.relative)),
            ignore_case: compare.ignores_case.then_some(true),
            allow_prompts: compare.allows_prompts.then_some(true),
            ..NativeSettings::default()
        }
    }

    pub fn text(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }
}

/// The values of the problem's `[maze]` table, if it has one.
pub fn maze_table(problem: &Problem, encoding: &'static Encoding) -> Result<Option<toml::Value>> {
    let (Some(_), Some(path)) = (
        &problem.maze_input,
        files::child(&problem.folder, "problem.toml"),
    ) else {
        return Ok(None);
    };
    let mut all: toml::Table = text::parse_toml(&path, &text::read(&path, encoding)?.text)?;
    Ok(all.remove("maze"))
}
