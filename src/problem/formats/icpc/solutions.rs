//! What `2025-09` expects of example submissions: its folders' defaults, and `submissions.yaml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use globset::GlobBuilder;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::package::Package;
use super::yaml::{self, Number, OtherKeys, Words, those_set, truth, unsupported};
use crate::files;
use crate::message::Remark;
use crate::outcome::Verdict;
use crate::problem::language_codes::language_name;
use crate::problem::{AuthorSolution, Case, Expectation};

pub const FILE: &str = "submissions/submissions.yaml";

const STANDARD_FOLDERS: &str = "
accepted: {permitted: AC}
wrong_answer: {permitted: AC WA, required: WA}
time_limit_exceeded: {permitted: AC TLE, required: TLE}
run_time_error: {permitted: AC RTE, required: RTE}
rejected: {required: WA TLE RTE}
brute_force: {permitted: AC TLE RTE, required: TLE RTE}
";

/// What is said of the submissions that one glob matches.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(rename = "authors")]
    _authors: Option<IgnoredAny>,
    #[serde(rename = "model_solution")]
    _model_solution: Option<IgnoredAny>,
    #[serde(flatten)]
    demands: Demands,
    /// Any other key is a glob over cases and groups.
    #[serde(flatten)]
    scopes: BTreeMap<String, Scope>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Demands {
    permitted: Option<Words>,
    required: Option<Words>,
    score: Option<Words>,
    message: Option<String>,
    use_for_time_limit: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scope {
    Cases {
        #[serde(flatten)]
        demands: Demands,
        #[serde(flatten)]
        other: OtherKeys,
    },
    UnknownKey(IgnoredAny),
}

pub struct Expectations {
    pub solutions: Vec<AuthorSolution>,
    pub caveats: Vec<Remark>,
}

/// Gives each solution the rules that hold for it.
pub fn read(
    path: &Path,
    solutions: Vec<AuthorSolution>,
    cases: &[Case],
    package: &Package,
) -> Result<Expectations> {
    let written: BTreeMap<String, Option<Entry>> = package.read_yaml(path)?;
    let written: BTreeMap<String, Entry> = written
        .into_iter()
        .map(|(glob, entry)| (glob, entry.unwrap_or_default()))
        .collect();
    let case_names: Vec<String> = cases
        .iter()
        .map(|case| files::relative(&case.input.with_extension(""), &package.data))
        .collect();
    let place = || path.display().to_string();
    let caveats = written
        .iter()
        .flat_map(|(glob, entry)| {
            unsupported(path, idle_keys(glob, entry, &solutions, &case_names))
        })
        .collect();
    let entries = with_standard_folders(written)?;
    let solutions = solutions
        .into_iter()
        .map(|solution| with_rules(solution, &entries, &case_names));
    Ok(Expectations {
        solutions: solutions.collect::<Result<_>>().with_context(place)?,
        caveats,
    })
}

/// An entry for a standard folder overrides its defaults key by key.
fn with_standard_folders(mut entries: BTreeMap<String, Entry>) -> Result<BTreeMap<String, Entry>> {
    for (folder, standard) in yaml::parse::<BTreeMap<String, Demands>>(STANDARD_FOLDERS)? {
        let demands = &mut entries.entry(folder).or_default().demands;
        demands.permitted = demands.permitted.take().or(standard.permitted);
        demands.required = demands.required.take().or(standard.required);
    }
    Ok(entries)
}

/// The keys of an entry that are unknown, or are globs that match nothing.
fn idle_keys(
    glob: &str,
    entry: &Entry,
    solutions: &[AuthorSolution],
    case_names: &[String],
) -> Vec<String> {
    if !matcher(glob).is_ok_and(|matches| solutions.iter().any(|solution| matches(&solution.name)))
    {
        return vec![glob.to_owned()];
    }
    let mut keys = entry.demands.unsupported_keys();
    for (key, scope) in &entry.scopes {
        match scope {
            Scope::Cases { demands, other }
                if matching(key, case_names).is_ok_and(|cases| !cases.is_empty()) =>
            {
                keys.extend(demands.unsupported_keys());
                keys.extend(other.keys().cloned());
            }
            _ => keys.push(key.clone()),
        }
    }
    keys
}

/// A glob that matches a folder matches all that it holds.
fn matcher(glob: &str) -> Result<impl Fn(&str) -> bool + use<>> {
    let glob = GlobBuilder::new(glob.replace(' ', "").trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build()?
        .compile_matcher();
    Ok(move |name: &str| {
        Path::new(name)
            .ancestors()
            .any(|part| part != "" && glob.is_match(part))
    })
}

fn matching(glob: &str, case_names: &[String]) -> Result<Vec<usize>> {
    let matches = matcher(glob)?;
    Ok((0..case_names.len())
        .filter(|&case| matches(&case_names[case]))
        .collect())
}

fn with_rules(
    mut solution: AuthorSolution,
    entries: &BTreeMap<String, Entry>,
    case_names: &[String],
) -> Result<AuthorSolution> {
    let mut timing = Timing::default();
    for (glob, entry) in entries {
        if !matcher(glob)?(&solution.name) {
            continue;
        }
        solution.language = entry
            .language
            .as_deref()
            .map(|code| language_name(code).to_owned())
            .or(solution.language);
        solution.entry = entry.entrypoint.clone().or(solution.entry);
        solution.rules.push(entry.demands.rule()?);
        timing.add(&entry.demands, 0..case_names.len());
        for (glob, scope) in &entry.scopes {
            let Scope::Cases { demands, .. } = scope else {
                continue;
            };
            let cases = matching(glob, case_names)?;
            timing.add(demands, cases.iter().copied());
            solution.rules.push(Expectation {
                scope: Some((glob.clone(), cases)),
                ..demands.rule()?
            });
        }
    }
    if solution.rules.is_empty() {
        solution
            .rules
            .extend(solution.name.split('/').next().and_then(Expectation::named));
    }
    solution.timed = timing
        .included
        .difference(&timing.excluded)
        .copied()
        .collect();
    Ok(solution)
}

/// The cases on which a solution bounds the time limit from below.
#[derive(Default)]
struct Timing {
    included: BTreeSet<usize>,
    excluded: BTreeSet<usize>,
}

impl Timing {
    fn add(&mut self, demands: &Demands, cases: impl Iterator<Item = usize>) {
        let role = demands.use_for_time_limit.as_deref();
        let must_be_in_time = demands
            .permitted
            .as_ref()
            .is_some_and(|permitted| !permitted.contains("TLE"));
        if role.and_then(truth) == Some(false) {
            self.excluded.extend(cases);
        } else if role == Some("lower") || must_be_in_time {
            self.included.extend(cases);
        }
    }
}

impl Demands {
    fn unsupported_keys(&self) -> Vec<String> {
        let is_unknown = |role: &str| truth(role).is_none() && !["lower", "upper"].contains(&role);
        those_set([(
            "use_for_time_limit",
            self.use_for_time_limit.as_deref().is_some_and(is_unknown),
        )])
    }

    fn rule(&self) -> Result<Expectation> {
        let bounds = self
            .score
            .iter()
            .flat_map(|score| &score.0)
            .map(|bound| Number::try_from(bound.clone()));
        let bounds: Vec<Number> = bounds
            .collect::<Result<_, _>>()
            .map_err(|_| anyhow!("`score` is a number or two"))?;
        let mut required = self
            .required
            .as_ref()
            .map(|names| verdicts("required", names))
            .transpose()?;
        if self.use_for_time_limit.as_deref() == Some("upper") {
            required.get_or_insert(vec![Verdict::Tle]);
        }
        Ok(Expectation {
            permitted: self
                .permitted
                .as_ref()
                .map(|names| verdicts("permitted", names))
                .transpose()?,
            required,
            score: bounds
                .first()
                .zip(bounds.last())
                .map(|(low, high)| (low.0, high.0)),
            message: self.message.clone(),
            ..Expectation::default()
        })
    }
}

fn verdicts(key: &str, names: &Words) -> Result<Vec<Verdict>> {
    serde_json::from_value(names.0.clone().into())
        .with_context(|| format!("`{key}` lists AC, WA, TLE or RTE"))
}
