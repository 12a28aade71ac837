//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::files;
use crate::problem::formats::yaml::{Number, OtherKeys, Positive, Words, those_set, truth};
use crate::problem::{self, SourceRules, TimeLimit};

/// Keys that describe the problem, and ask nothing of a judge.
const DESCRIPTIVE: [&str; 10] = [
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    types: Words,
    validation: Words,
    name: Option<Name>,
    limits: Option<Limits>,
    pub validator_flags: Words,
    grading: Option<Grading>,
    /// Another spelling of `grading`.
    scoring: Option<Grading>,
    languages: Option<Words>,
    allow_file_writing: Option<String>,
    constants: Option<BTreeMap<String, Option<Constant>>>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Name {
    Single(String),
    ByLanguage(BTreeMap<String, String>),
    Unreadable(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Constant {
    Plain(String),
    Variants(BTreeMap<String, String>),
    Unreadable(IgnoredAny),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub time_limit: Option<Positive>,
    time_resolution: Option<Positive>,
    time_multipliers: Option<TimeMultipliers>,
    /// The legacy spelling of `ac_to_time_limit`.
    time_multiplier: Option<Positive>,
    memory: Option<Positive>,
    output: Option<Positive>,
    code: Option<Positive>,
    pub validation_time: Option<Positive>,
    pub validation_passes: Option<Positive>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct TimeMultipliers {
    ac_to_time_limit: Option<Positive>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// Its scores, range and `on_reject` are older than `testdata.yaml`, and overrule every such file.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Grading {
    objective: Option<String>,
    show_test_data_groups: Option<String>,
    pub accept_score: Option<Number>,
    pub reject_score: Option<Number>,
    pub range: Option<Words>,
    on_reject: Option<String>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// What the version, `type` and `validation` say between them.
#[derive(Clone, Copy)]
pub struct Kind {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub has_custom_validator: bool,
    pub validator_gives_scores: bool,
}

impl Settings {
    fn is(&self, kind: &str) -> bool {
        self.types.contains(kind) || self.validation.contains(kind)
    }

    pub fn kind(&self) -> Result<Kind> {
        let is_legacy = match self.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2025-09" | "2023-07" | "2023-07-draft") => false,
            Some(other) => bail!("the format version `{other}` is not supported"),
        };
        let known = [
            "pass-fail",
            "scoring",
            "interactive",
            "multi-pass",
            "submit-answer",
            "default",
            "custom",
            "score",
        ];
        if let Some(kind) = self
            .types
            .0
            .iter()
            .chain(&self.validation.0)
            .find(|kind| !known.contains(&kind.as_str()))
        {
            bail!("the type `{kind}` is not supported");
        }
        Ok(Kind {
            is_legacy,
            is_scoring: self.is("scoring"),
            is_interactive: self.is("interactive"),
            is_multi_pass: self.is("multi-pass"),
            has_custom_validator: self.is("custom"),
            validator_gives_scores: self.is("score"),
        })
    }

    pub fn title(&self) -> Option<&String> {
        match self.name.as_ref()? {
            Name::Single(title) => Some(title),
            Name::ByLanguage(titles) => titles.get("en").or(titles.values().next()),
            Name::Unreadable(_) => None,
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits.clone().unwrap_or_default()
    }

    pub fn grading(&self) -> Grading {
        self.grading
            .as_ref()
            .or(self.scoring.as_ref())
            .cloned()
            .unwrap_or_default()
    }

    pub fn source_rules(&self, folder: &Path) -> SourceRules {
        let constants = self.constants.iter().flatten();
        SourceRules {
            constants: constants
                .filter_map(|(name, value)| Some(value.as_ref()?.substitutions(name)))
                .flatten()
                .collect(),
            include: files::child(folder, "include"),
            allowed_languages: self
                .languages
                .clone()
                .filter(|codes| !codes.contains("all"))
                .map(|codes| codes.0),
            size_limit: self.limits().code.map(|kib| (kib.0 * 1024.0) as usize),
            ..SourceRules::default()
        }
    }

    /// The keys that are set and not obeyed.
    pub fn unsupported_keys(&self) -> Vec<String> {
        let mut constants = self.constants.iter().flatten();
        let mut keys = those_set([
            ("type: submit-answer", self.is("submit-answer")),
            (
                "allow_file_writing: false",
                self.allow_file_writing.as_deref().and_then(truth) == Some(false),
            ),
            ("scoring", self.grading.is_some() && self.scoring.is_some()),
            ("name", matches!(self.name, Some(Name::Unreadable(_)))),
            (
                "constants",
                constants.any(|(_, value)| matches!(value, Some(Constant::Unreadable(_)))),
            ),
        ]);
        keys.extend(
            self.other
                .keys()
                .filter(|key| !DESCRIPTIVE.contains(&key.as_str()))
                .cloned(),
        );
        keys.extend(self.limits().unsupported_keys());
        keys.extend(self.grading().unsupported_keys());
        keys
    }
}

impl Constant {
    /// Each name that stands for it between braces, with its text.
    fn substitutions(&self, name: &str) -> Vec<(String, String)> {
        let variants = match self {
            Constant::Plain(value) => BTreeMap::from([("value".to_owned(), value.clone())]),
            Constant::Variants(variants) => variants.clone(),
            Constant::Unreadable(_) => BTreeMap::new(),
        };
        let plain = variants
            .get("value")
            .map(|value| (name.to_owned(), value.clone()));
        variants
            .into_iter()
            .map(|(variant, value)| (format!("{name}.{variant}"), value))
            .chain(plain)
            .collect()
    }
}

impl Limits {
    pub fn of_cases(&self, kind: Kind) -> problem::Limits {
        let mib =
            |limit: Option<Positive>, default| limit.map_or(default, |mib| mib.0.ceil() as u64);
        problem::Limits {
            time: self.time(kind),
            memory_mib: mib(self.memory, if kind.is_legacy { 1024 } else { 2048 }),
            output_mib: mib(self.output, 8),
        }
    }

    fn ac_to_time_limit(&self) -> Option<Positive> {
        self.time_multipliers.as_ref()?.ac_to_time_limit
    }

    fn time(&self, kind: Kind) -> TimeLimit {
        if let Some(Positive(seconds)) = self.time_limit {
            return TimeLimit::Seconds(seconds);
        }
        let default_factor = if kind.is_legacy { 5.0 } else { 2.0 };
        TimeLimit::Derived {
            factor: self
                .ac_to_time_limit()
                .or(self.time_multiplier)
                .map_or(default_factor, |factor| factor.0),
            resolution: self.time_resolution.map_or(1.0, |seconds| seconds.0),
        }
    }

    fn unsupported_keys(&self) -> Vec<String> {
        let mut keys = those_set([(
            "time_multiplier",
            self.time_multiplier.is_some() && self.ac_to_time_limit().is_some(),
        )]);
        keys.extend(self.other.keys().cloned());
        keys.extend(
            self.time_multipliers
                .iter()
                .flat_map(|multipliers| multipliers.other.keys().cloned()),
        );
        keys
    }
}

impl Grading {
    pub fn lower_is_better(&self) -> bool {
        self.objective.as_deref() == Some("min")
    }

    pub fn stops_on_reject(&self) -> Option<bool> {
        match self.on_reject.as_deref()? {
            "first_error" | "break" => Some(true),
            "grade" | "continue" => Some(false),
            _ => None,
        }
    }

    /// The keys that mean something only beside `testdata.yaml`.
    pub fn legacy_keys(&self) -> Vec<String> {
        those_set([
            ("accept_score", self.accept_score.is_some()),
            ("reject_score", self.reject_score.is_some()),
            ("range", self.range.is_some()),
            ("on_reject", self.stops_on_reject().is_some()),
        ])
    }

    fn unsupported_keys(&self) -> Vec<String> {
        let mut keys = those_set([
            (
                "show_test_data_groups",
                self.show_test_data_groups
                    .as_deref()
                    .is_some_and(|text| truth(text) != Some(false)),
            ),
            (
                "on_reject",
                self.on_reject.is_some() && self.stops_on_reject().is_none(),
            ),
        ]);
        keys.extend(
            self.objective
                .iter()
                .filter(|goal| *goal != "max")
                .map(|goal| format!("objective: {goal}")),
        );
        keys.extend(self.other.keys().cloned());
        keys
    }
}
