//! Groups and scoring by `test_group.yaml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::case_settings::{CaseSettings, is_sample};
use super::package::{PASS_FAIL_POINTS, Package, TestData};
use crate::files;
use crate::problem::formats::yaml::{
    Number, OtherKeys, Words, refuse_other_keys, those_set, unsupported,
};
use crate::problem::{Awards, Case, Group, Member, ScoreRule};

pub const FILE: &str = "test_group.yaml";

/// A `test_group.yaml`, or a case's own file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SettingsFile {
    max_score: Option<String>,
    score_aggregation: Option<String>,
    require_pass: Option<Words>,
    #[serde(flatten)]
    for_cases: CaseSettings,
    #[serde(flatten)]
    other: OtherKeys,
}

type SettingsFiles = BTreeMap<PathBuf, SettingsFile>;

pub fn read(cases: Vec<Case>, package: &Package) -> Result<TestData> {
    let settings = read_files(&cases, package)?;
    let mut cases = cases
        .into_iter()
        .map(|case| configured(case, &settings, package))
        .collect::<Result<Vec<_>>>()?;
    let mut caveats = unsupported(Path::new("problem.yaml"), package.grading.legacy_keys());
    for (path, file) in &settings {
        caveats.extend(unsupported(path, file.for_cases.unsupported_keys(package)));
        if !package.kind.is_scoring || !is_of_scored_group(path, package) {
            caveats.extend(unsupported(path, file.scoring_keys()));
        }
    }
    if !package.kind.is_scoring {
        let scoring = Group::of_cases(
            "",
            0..cases.len(),
            ScoreRule::AllOrNothing(PASS_FAIL_POINTS),
        );
        return Ok(TestData {
            cases,
            scoring,
            max_score: Some(PASS_FAIL_POINTS),
            caveats,
        });
    }
    let scoring = secret_group(&mut cases, &settings, package)?;
    Ok(TestData {
        cases,
        max_score: scoring.ceiling,
        scoring,
        caveats,
    })
}

/// The files that could set something for a case, the nearest first.
pub fn layers(case: &Case, data: &Path) -> Vec<PathBuf> {
    let folders = case
        .input
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(data));
    [case.input.with_extension("yaml")]
        .into_iter()
        .chain(folders.map(|folder| folder.join(FILE)))
        .collect()
}

fn read_files(cases: &[Case], package: &Package) -> Result<SettingsFiles> {
    let secret = package.data.join("secret");
    let mut paths: Vec<PathBuf> = cases
        .iter()
        .flat_map(|case| layers(case, &package.data))
        .collect();
    paths.extend(
        files::children(&secret)?
            .iter()
            .chain([&secret])
            .map(|folder| folder.join(FILE)),
    );
    let mut settings = SettingsFiles::new();
    for path in paths {
        if path.is_file() && !settings.contains_key(&path) {
            let file: SettingsFile = package.read_yaml(&path)?;
            refuse_other_keys(&path, &file.other)?;
            settings.insert(path, file);
        }
    }
    Ok(settings)
}

fn configured(case: Case, settings: &SettingsFiles, package: &Package) -> Result<Case> {
    let layers = layers(&case, &package.data);
    let files = layers.iter().filter_map(|path| settings.get(path));
    let merged = files.fold(CaseSettings::default(), |inner, outer| {
        inner.inheriting(&outer.for_cases)
    });
    let mut case = merged.applied_to(case, package)?;
    case.awards = if package.kind.is_scoring {
        Awards::Ignored
    } else {
        Awards::Forbidden
    };
    case.rules.allows_score_on_rejection = package.kind.is_scoring && is_sample(&case);
    Ok(case)
}

/// Only `secret` and the folders directly in it have scores.
fn is_of_scored_group(path: &Path, package: &Package) -> bool {
    let secret = package.data.join("secret");
    path.ends_with(FILE)
        && path
            .ancestors()
            .skip(1)
            .take(2)
            .any(|folder| folder == secret)
}

fn secret_group(cases: &mut [Case], settings: &SettingsFiles, package: &Package) -> Result<Group> {
    let secret_file = package.data.join("secret").join(FILE);
    let mut subgroups = Vec::new();
    for (path, file) in settings
        .iter()
        .filter(|(path, _)| is_of_scored_group(path, package) && **path != secret_file)
    {
        let name = files::relative(path.parent().unwrap_or(path), &package.data);
        let group = file
            .group(&name, cases)
            .with_context(|| path.display().to_string())?;
        share_points(&group, cases);
        subgroups.push(group);
    }
    let secret = settings
        .get(&secret_file)
        .unwrap_or(&SettingsFile::default())
        .group("secret", cases);
    let secret = secret.with_context(|| secret_file.display().to_string())?;
    subgroups
        .iter()
        .chain([&secret])
        .for_each(|group| block_unless_required_pass(group, cases));
    if subgroups.is_empty() {
        share_points(&secret, cases);
        return Ok(secret);
    }
    let grouped: usize = subgroups.iter().map(|group| group.members.len()).sum();
    ensure!(
        grouped == secret.members.len(),
        "data/secret holds groups or cases, never both"
    );
    Ok(Group {
        members: subgroups.into_iter().map(Member::Group).collect(),
        ..secret
    })
}

impl SettingsFile {
    fn scoring_keys(&self) -> Vec<String> {
        those_set([
            ("max_score", self.max_score.is_some()),
            ("score_aggregation", self.score_aggregation.is_some()),
            ("require_pass", self.require_pass.is_some()),
        ])
    }

    /// A group of all the cases below the folder `name`.
    fn group(&self, name: &str, cases: &[Case]) -> Result<Group> {
        let is_secret = name == "secret";
        let ceiling = match self.max_score.as_deref() {
            None if is_secret => Some(100.0),
            None | Some("unbounded") => None,
            Some(text) => Some(
                Number::try_from(text.to_owned())
                    .map_err(|cause| anyhow!("`max_score`: {cause}"))?
                    .0,
            ),
        };
        let score = match self.score_aggregation.as_deref().unwrap_or(if is_secret {
            "sum"
        } else {
            "pass-fail"
        }) {
            "pass-fail" => {
                ScoreRule::AllOrNothing(ceiling.context("a pass-fail group needs a `max_score`")?)
            }
            "sum" => ScoreRule::Sum,
            "min" => ScoreRule::Min,
            other => bail!("`score_aggregation: {other}` is not supported"),
        };
        let members = cases_in(cases, name);
        let mut requires = Vec::new();
        for required in self.require_pass.iter().flat_map(|names| &names.0) {
            let earlier = cases_in(cases, required);
            let is_earlier =
                earlier.end <= members.start && (required == "sample" || !earlier.is_empty());
            ensure!(
                is_earlier,
                "`require_pass` names `{required}`, which is not an earlier group"
            );
            requires.extend(earlier);
        }
        Ok(Group {
            requires,
            ceiling,
            ..Group::of_cases(name, members, score)
        })
    }
}

fn cases_in(cases: &[Case], group: &str) -> Range<usize> {
    let is_inside = |case: &Case| {
        case.name
            .strip_prefix(group)
            .is_some_and(|rest| rest.starts_with('/'))
    };
    let first = cases.iter().position(is_inside).unwrap_or(0);
    first
        ..first
            + cases[first..]
                .iter()
                .take_while(|case| is_inside(case))
                .count()
}

fn block_unless_required_pass(group: &Group, cases: &mut [Case]) {
    let members = cases_in(cases, &group.name);
    for &required in &group.requires {
        cases[required].blocks.push(members.clone());
    }
}

fn share_points(group: &Group, cases: &mut [Case]) {
    let shares = if group.score == ScoreRule::Sum {
        group.members.len()
    } else {
        1
    };
    for index in group.cases() {
        cases[index].worth = group.ceiling.unwrap_or(0.0) / shares as f64;
        cases[index].awards = match (&group.score, group.ceiling) {
            (ScoreRule::AllOrNothing(_), _) => Awards::Forbidden,
            (_, Some(_)) => Awards::Bounded,
            (_, None) => Awards::PointsRequired,
        };
    }
}
