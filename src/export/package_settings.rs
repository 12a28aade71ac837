//! A package's `problem.yaml`, and the flags of the format's default validator.

use anyhow::Result;
use serde::Serialize;

use crate::grade::Timing;
use crate::problem::{Case, Compare, Spacing};

/// One level down, since problemtools takes each entry of `output_validator` for a program.
pub const OUTPUT_VALIDATOR: &str = "output_validator/judge";

#[derive(Default, Serialize)]
pub struct PackageSettings {
    pub problem_format_version: &'static str,
    /// One word, or a list of several.
    #[serde(rename = "type")]
    pub types: serde_json::Value,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uuid: Option<String>,
    pub limits: StatedLimits,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub languages: Option<Vec<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct StatedLimits {
    pub time_limit: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_resolution: Option<f64>,
    pub memory: u64,
    pub output: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_time: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_passes: Option<usize>,
}

impl StatedLimits {
    /// The most that any of the cases allows.
    pub fn widest<'a>(cases: impl IntoIterator<Item = &'a Case>, timing: Timing) -> StatedLimits {
        let mut widest = StatedLimits::default();
        for Case { limits, .. } in cases {
            widest.time_limit = widest.time_limit.max(timing.seconds(limits.time));
            widest.memory = widest.memory.max(limits.memory_mib);
            widest.output = widest.output.max(limits.output_mib);
        }
        // The limit must be a multiple of the resolution, which is otherwise a second.
        widest.time_resolution = (widest.time_limit.fract() != 0.0).then_some(widest.time_limit);
        widest
    }
}

impl PackageSettings {
    /// Those of the candidates that apply. DOMjudge reads a single word, but no list.
    pub fn types(candidates: &[(&str, bool)]) -> serde_json::Value {
        let applying = candidates.iter().filter(|(_, applies)| *applies);
        let words: Vec<&str> = applying.map(|(word, _)| *word).collect();
        match words[..] {
            [] => "pass-fail".into(),
            [only] => only.into(),
            _ => words.into(),
        }
    }
}

pub fn yaml(settings: &impl Serialize) -> Result<String> {
    Ok(serde_saphyr::to_string(settings)?)
}

/// It has no way to compare by lines, nor to keep the tolerance from integers.
pub fn default_validator_flags(compare: &Compare) -> Vec<String> {
    let mut flags = Vec::new();
    if !compare.ignores_case {
        flags.push("case_sensitive".to_owned());
    }
    if matches!(compare.spacing, Spacing::Exact | Spacing::Kept) {
        flags.push("space_change_sensitive".to_owned());
    }
    if let Some(tolerance) = compare.tolerance {
        flags.extend([
            "float_absolute_tolerance".to_owned(),
            tolerance.absolute.to_string(),
            "float_relative_tolerance".to_owned(),
            tolerance.relative.to_string(),
        ]);
    }
    flags
}
