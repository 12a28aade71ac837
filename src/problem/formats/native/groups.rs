//! The `[[group]]` tables: which cases each has, and what they earn.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use toml::Spanned;

use crate::maze::Spec;
use crate::message::Remark;
use crate::outcome::Severity;
use crate::problem::findings::Findings;
use crate::problem::formats::toml_places::{Key, SettingsFile};
use crate::problem::recipe::NAME_STEM;
use crate::problem::scoring::resolve_requirements;
use crate::problem::subtask::{NameIndex, members_by_group};
use crate::problem::{Case, Group, ScoreRule, Subtask};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSettings {
    pub name: String,
    cases: Option<String>,
    pub points: f64,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    pub generate: Vec<Spanned<String>>,
    max_size: Option<usize>,
}

pub fn subtasks(
    written: &[GroupSettings],
    mazes: Option<&Spec>,
    file: &SettingsFile,
) -> Result<Vec<Subtask>> {
    let mut subtasks: Vec<Subtask> = Vec::new();
    let mut names = FxHashSet::default();
    for (index, group) in written.iter().enumerate() {
        let key = |name| Key::Group(index, name);
        if !names.insert(group.name.to_ascii_lowercase()) {
            let cause = format!("group `{}`: the name is used twice", group.name);
            return Err(file.fault(key("name"), cause));
        }
        if let Some(side) = group.max_size {
            let Some(spec) = mazes else {
                return Err(file.fault(key("max_size"), "needs a [maze] table"));
            };
            spec.check_size(side, side)
                .map_err(|cause| file.fault(key("max_size"), cause))?;
        }
        let place = file.place(key("cases"));
        let mut subtask = Subtask::new(&group.name, group.cases.as_deref(), place)
            .map_err(|cause| file.fault(key("cases"), cause))?;
        subtask.has_points = group.points > 0.0;
        subtask.max_size = group.max_size;
        subtasks.push(subtask);
    }
    Ok(subtasks)
}

/// Adds each case to the groups whose patterns it matches.
pub fn assign(cases: &mut [Case], subtasks: &[Subtask]) {
    let index = NameIndex::new(cases.iter().map(name_for_patterns));
    let stated = members_by_group(cases);
    let mut groups: Vec<Vec<String>> = vec![Vec::new(); cases.len()];
    for subtask in subtasks {
        let listed = stated
            .get(subtask.name.as_str())
            .into_iter()
            .flatten()
            .copied();
        for case in index.matching(subtask).chain(listed) {
            if groups[case].last() != Some(&subtask.name) {
                groups[case].push(subtask.name.clone());
            }
        }
    }
    for (case, groups) in cases.iter_mut().zip(groups) {
        case.groups = groups;
    }
}

/// The digest in a generated case's name would match some patterns by chance.
fn name_for_patterns(case: &Case) -> &str {
    match case.name.rfind(NAME_STEM) {
        Some(start) if case.recipe.is_some() => &case.name[..start + NAME_STEM.len()],
        _ => &case.name,
    }
}

pub fn scoring(
    written: &[GroupSettings],
    cases: &[Case],
    file: &SettingsFile,
    findings: &mut Findings,
) -> Result<Group> {
    if written.is_empty() {
        return Ok(Group::of_cases("", 0..cases.len(), ScoreRule::Sum));
    }
    let members = members_by_group(cases);
    let group = |settings: &GroupSettings| {
        let members = members
            .get(settings.name.as_str())
            .cloned()
            .unwrap_or_default();
        let rule = ScoreRule::AllOrNothing(settings.points);
        Group::of_cases(&settings.name, members, rule)
    };
    let mut groups: Vec<Group> = written.iter().map(group).collect();
    let required: Vec<Vec<String>> = written.iter().map(|group| group.requires.clone()).collect();
    let first_requiring = required
        .iter()
        .position(|names| !names.is_empty())
        .unwrap_or(0);
    resolve_requirements(&mut groups, &required)
        .map_err(|cause| file.fault(Key::Group(first_requiring, "requires"), cause))?;

    let loose: Vec<usize> = (0..cases.len())
        .filter(|&case| cases[case].groups.is_empty())
        .collect();
    let unscored: Vec<String> = loose
        .iter()
        .map(|&case| &cases[case])
        .filter(|case| !case.rules.is_public)
        .map(Case::title)
        .collect();
    if !unscored.is_empty() {
        findings.tell_author(
            Severity::Warning,
            Remark::UngroupedCases { cases: unscored },
        );
    }
    groups.push(Group::of_cases("", loose, ScoreRule::AllOrNothing(0.0)));
    Ok(Group::of_groups(groups))
}
