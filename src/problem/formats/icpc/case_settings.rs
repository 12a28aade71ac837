//! The settings that a case takes from its own file and its groups' files, in either version's spelling.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::default_validator;
use super::package::Package;
use crate::problem::formats::yaml::{Words, those_set, truth};
use crate::problem::{Case, CaseRules, Compare, ShownFile, ValidatorArguments};
use crate::text;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CaseSettings {
    args: Option<Words>,
    output_validator_args: Option<Arguments>,
    output_validator_flags: Option<Arguments>,
    input_validator_args: Option<Arguments>,
    input_validator_flags: Option<Arguments>,
    full_feedback: Option<String>,
    hint: Option<String>,
    input_visualizer_args: Option<IgnoredAny>,
    output_visualizer_args: Option<IgnoredAny>,
    /// A note for the jury's own readers.
    #[serde(rename = "description")]
    _description: Option<IgnoredAny>,
}

#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "must be words, or a map from validators' names to words"
)]
enum Arguments {
    ForAll(Words),
    Named(NamedFlags),
    SeveralNamed(Vec<NamedFlags>),
    ByName(BTreeMap<String, Words>),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedFlags {
    name: Option<String>,
    #[serde(default)]
    flags: Words,
}

impl Arguments {
    fn by_validator(&self) -> Vec<ValidatorArguments> {
        let entry = |name: Option<&String>, words: &Words| ValidatorArguments {
            validator: name.cloned(),
            words: words.0.clone(),
        };
        match self {
            Arguments::ForAll(words) => vec![entry(None, words)],
            Arguments::Named(named) => vec![entry(named.name.as_ref(), &named.flags)],
            Arguments::SeveralNamed(all) => all
                .iter()
                .map(|named| entry(named.name.as_ref(), &named.flags))
                .collect(),
            Arguments::ByName(all) => all
                .iter()
                .map(|(name, words)| entry(Some(name), words))
                .collect(),
        }
    }
}

impl CaseSettings {
    fn output_arguments(&self) -> Option<&Arguments> {
        self.output_validator_args
            .as_ref()
            .or(self.output_validator_flags.as_ref())
    }

    fn input_arguments(&self) -> Option<&Arguments> {
        self.input_validator_args
            .as_ref()
            .or(self.input_validator_flags.as_ref())
    }

    /// Each key that is not set here, in any spelling, comes from `outer`.
    pub fn inheriting(&self, outer: &CaseSettings) -> CaseSettings {
        CaseSettings {
            args: self.args.as_ref().or(outer.args.as_ref()).cloned(),
            output_validator_args: self
                .output_arguments()
                .or(outer.output_arguments())
                .cloned(),
            input_validator_args: self.input_arguments().or(outer.input_arguments()).cloned(),
            full_feedback: self
                .full_feedback
                .as_ref()
                .or(outer.full_feedback.as_ref())
                .cloned(),
            hint: self.hint.as_ref().or(outer.hint.as_ref()).cloned(),
            ..CaseSettings::default()
        }
    }

    /// The keys that are set and not obeyed.
    pub fn unsupported_keys(&self, package: &Package) -> Vec<String> {
        let mut keys = those_set([
            (
                "input_visualizer_args",
                self.input_visualizer_args.is_some(),
            ),
            (
                "output_visualizer_args",
                self.output_visualizer_args.is_some(),
            ),
            (
                "output_validator_flags",
                self.output_validator_flags.is_some() && self.output_validator_args.is_some(),
            ),
            (
                "input_validator_flags",
                self.input_validator_flags.is_some() && self.input_validator_args.is_some(),
            ),
            (
                "full_feedback",
                self.full_feedback
                    .as_deref()
                    .is_some_and(|text| truth(text).is_none()),
            ),
        ]);
        let jury = package.jury;
        for arguments in entries(self.input_arguments()) {
            if !jury
                .validators
                .iter()
                .any(|validator| arguments.is_for(validator))
            {
                keys.extend(
                    arguments
                        .validator
                        .map(|name| format!("input_validator_args: {name}")),
                );
            }
        }
        // All output validators run, with the same arguments, so a name must not single one out.
        for arguments in entries(self.output_arguments()) {
            let validators: Vec<&PathBuf> = package.judging.programs().collect();
            if !matches!(validators[..], [only] if arguments.is_for(only)) {
                keys.extend(arguments.validator.map(|name| format!("name: {name}")));
            }
        }
        keys
    }

    pub fn applied_to(&self, case: Case, package: &Package) -> Result<Case> {
        let rules = self.rules(&case, package)?;
        let mut validator_arguments = entries(self.input_arguments());
        validator_arguments.push(ValidatorArguments {
            validator: None,
            words: rules.arguments.clone(),
        });
        let hint = match beside(&case, "hint") {
            Some(file) if self.hint.is_none() => Some(text::read(&file, package.encoding)?.text),
            _ => self.hint.clone(),
        };
        let extra_files = case.input.with_extension("files");
        Ok(Case {
            rules,
            validator_arguments,
            hint,
            shown_instead: shown_instead(&case, package),
            files: extra_files.is_dir().then_some(extra_files),
            ..case
        })
    }

    fn rules(&self, case: &Case, package: &Package) -> Result<CaseRules> {
        let mut flags = package.validator_flags.to_vec();
        flags.extend(
            entries(self.output_arguments())
                .into_iter()
                .flat_map(|arguments| arguments.words),
        );
        let compare = if package.judging.is_built_in() {
            default_validator::comparison(&flags)
                .with_context(|| format!("the validator flags for {}", case.input.display()))?
        } else {
            Compare::default()
        };
        Ok(CaseRules {
            is_public: self
                .full_feedback
                .as_deref()
                .and_then(truth)
                .unwrap_or(is_sample(case)),
            compare,
            arguments: self.args.clone().unwrap_or_default().0,
            checker_arguments: flags,
            ..CaseRules::default()
        })
    }
}

fn entries(arguments: Option<&Arguments>) -> Vec<ValidatorArguments> {
    arguments.map(Arguments::by_validator).unwrap_or_default()
}

pub fn is_sample(case: &Case) -> bool {
    Path::new(&case.name).starts_with("sample")
}

fn beside(case: &Case, extension: &str) -> Option<PathBuf> {
    Some(case.input.with_extension(extension)).filter(|path| path.is_file())
}

/// Where the files that are judged with are not the ones that are meant for solvers.
fn shown_instead(case: &Case, package: &Package) -> Option<Vec<ShownFile>> {
    let mut input = beside(case, "in.statement");
    let mut answer = beside(case, "ans.statement")
        .or_else(|| beside(case, "out").filter(|out| Some(out) != case.answer.as_ref()));
    let has_private_files = package.kind.is_interactive || package.kind.is_multi_pass;
    if !has_private_files {
        if input.is_none() && answer.is_none() {
            return None;
        }
        input = input.or(Some(case.input.clone()));
        answer = answer.or(case.answer.clone());
    }
    let files = [
        ("Input", input),
        ("A right answer", answer),
        ("A right interaction", beside(case, "interaction")),
    ];
    Some(
        files
            .into_iter()
            .filter_map(|(title, path)| Some(ShownFile { title, path: path? }))
            .collect(),
    )
}
