//! What `2025-09` expects of example submissions: its folders' defaults, and `submissions.yaml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use globset::GlobBuilder;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::package::Package;
use crate::files;
use crate::message::Remark;
use crate::outcome::Verdict;
use crate::problem::formats::yaml::{
    self, Number, OtherKeys, Words, those_set, truth, unsupported,
};
use crate::problem::language_codes::language_name;
use crate::problem::{AuthorSolution, Case, Expectation, SourceRules};
use crate::text::Encoding;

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

/// What a key under a solution's glob can name.
pub struct Scopes {
    pub case_names: Vec<String>,
    /// Those that are not folders, with their cases.
    pub groups: BTreeMap<String, Vec<usize>>,
}

impl Scopes {
    /// The scope's own name, and its cases.
    fn find(&self, key: &str) -> Result<(String, Vec<usize>)> {
        // A package would call the group `secret/small`.
        let plain = key.strip_prefix("secret/").unwrap_or(key);
        let mut groups = self.groups.iter();
        if let Some((name, cases)) = groups.find(|(name, _)| name.eq_ignore_ascii_case(plain)) {
            return Ok((name.clone(), cases.clone()));
        }
        let matches = matcher(key)?;
        let cases = (0..self.case_names.len()).filter(|&case| matches(&self.case_names[case]));
        Ok((key.to_owned(), cases.collect()))
    }
}

type Entries = BTreeMap<String, Entry>;

/// Gives each of a package's solutions the rules that hold for it.
pub fn read(
    path: &Path,
    solutions: Vec<AuthorSolution>,
    cases: &[Case],
    package: &Package,
) -> Result<Expectations> {
    let written = without_blanks(package.read_yaml(path)?);
    let name = |case: &Case| files::relative(&case.input.with_extension(""), &package.data);
    let scopes = Scopes {
        case_names: cases.iter().map(name).collect(),
        groups: BTreeMap::new(),
    };
    Ok(Expectations {
        caveats: caveats(path, &written, &solutions, &scopes),
        solutions: apply(path, &with_standard_folders(written)?, solutions, &scopes)?,
    })
}

/// For a problem that is no package, whose solutions have the rules of their folders already.
pub fn add_to_own_rules(
    path: &Path,
    mut solutions: Vec<AuthorSolution>,
    scopes: &Scopes,
    encoding: &'static Encoding,
) -> Result<Expectations> {
    let written = without_blanks(yaml::read(path, &SourceRules::default(), encoding)?);
    for solution in &mut solutions {
        let of_folder = solution
            .name
            .split_once('/')
            .and_then(|(folder, _)| written.get(folder));
        // As in a package, the verdicts that are given for a folder replace its usual ones.
        if of_folder.is_some_and(|entry| entry.demands.names_verdicts()) {
            solution.rules.retain(|rule| rule.overall.is_none());
            solution.timed.clear();
        }
    }
    Ok(Expectations {
        caveats: caveats(path, &written, &solutions, scopes),
        solutions: apply(path, &written, solutions, scopes)?,
    })
}

fn without_blanks(written: BTreeMap<String, Option<Entry>>) -> Entries {
    let filled = |(glob, entry): (String, Option<Entry>)| (glob, entry.unwrap_or_default());
    written.into_iter().map(filled).collect()
}

fn caveats(
    path: &Path,
    written: &Entries,
    solutions: &[AuthorSolution],
    scopes: &Scopes,
) -> Vec<Remark> {
    let idle = |(glob, entry): (&String, &Entry)| idle_keys(glob, entry, solutions, scopes);
    unsupported(path, written.iter().flat_map(idle))
}

fn apply(
    path: &Path,
    entries: &Entries,
    solutions: Vec<AuthorSolution>,
    scopes: &Scopes,
) -> Result<Vec<AuthorSolution>> {
    let ruled = solutions
        .into_iter()
        .map(|solution| with_rules(solution, entries, scopes));
    ruled
        .collect::<Result<_>>()
        .with_context(|| path.display().to_string())
}

/// An entry for a standard folder overrides its defaults key by key.
fn with_standard_folders(mut entries: Entries) -> Result<Entries> {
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
    scopes: &Scopes,
) -> Vec<String> {
    if !matcher(glob).is_ok_and(|matches| solutions.iter().any(|solution| matches(&solution.name)))
    {
        return vec![glob.to_owned()];
    }
    let mut keys = entry.demands.unsupported_keys();
    for (key, scope) in &entry.scopes {
        match scope {
            Scope::Cases { demands, other }
                if scopes.find(key).is_ok_and(|(_, cases)| !cases.is_empty()) =>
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

fn with_rules(
    mut solution: AuthorSolution,
    entries: &Entries,
    scopes: &Scopes,
) -> Result<AuthorSolution> {
    let mut timing = Timing::default();
    timing.included.extend(&solution.timed);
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
        timing.add(&entry.demands, 0..scopes.case_names.len());
        for (glob, scope) in &entry.scopes {
            let Scope::Cases { demands, .. } = scope else {
                continue;
            };
            let (name, cases) = scopes.find(glob)?;
            timing.add(demands, cases.iter().copied());
            solution.rules.push(Expectation {
                scope: Some((name, cases)),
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
    fn names_verdicts(&self) -> bool {
        self.permitted.is_some() || self.required.is_some()
    }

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
    let verdict = |name: &String| {
        serde_json::from_value(name.as_str().into())
            .ok()
            .with_context(|| format!("`{key}` lists AC, WA, TLE or RTE, not `{name}`"))
    };
    names.0.iter().map(verdict).collect()
}
