//! What `2025-09` expects of example submissions: its folders' defaults, and `submissions.yaml`.

use std::path::Path;

use anyhow::{Context, Result};
use globset::GlobBuilder;
use serde_json::{Value, json};

use super::language_name;
use super::yaml::{Yaml, other_keys, words};
use crate::files;
use crate::outcome::Verdict;
use crate::problem::{Problem, Rule, Solution};
use crate::text::Encoding;

const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

pub fn read(problem: &mut Problem, encoding: &'static Encoding) -> Result<()> {
    let mut entries = json!({
        "accepted": {"permitted": ["AC"]},
        "wrong_answer": {"permitted": ["AC", "WA"], "required": ["WA"]},
        "time_limit_exceeded": {"permitted": ["AC", "TLE"], "required": ["TLE"]},
        "run_time_error": {"permitted": ["AC", "RTE"], "required": ["RTE"]},
        "rejected": {"required": ["WA", "TLE", "RTE"]},
        "brute_force": {"permitted": ["AC", "TLE", "RTE"], "required": ["TLE", "RTE"]},
    });
    let yaml = Yaml::read(&problem.folder.join("submissions/submissions.yaml"), &problem.sources, encoding)?;
    for (glob, settings) in yaml.root.as_object().into_iter().flatten() {
        settings.as_object().into_iter().flatten().for_each(|(key, value)| entries[glob][key] = value.clone());
    }
    for mut solution in problem.solution_files()? {
        apply(problem, &entries, &mut solution).with_context(|| yaml.path.display().to_string())?;
        problem.solutions.push(solution);
    }
    Ok(())
}

/// A glob that matches a folder matches all that it holds.
fn matcher(glob: &str) -> Result<impl Fn(&str) -> bool + use<>> {
    let glob = GlobBuilder::new(glob.replace(' ', "").trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build()?
        .compile_matcher();
    Ok(move |name: &str| Path::new(name).ancestors().any(|part| part != "" && glob.is_match(part)))
}

fn apply(problem: &Problem, entries: &Value, solution: &mut Solution) -> Result<()> {
    let data = problem.folder.join("data");
    let (mut timed, mut untimed) = (std::collections::BTreeSet::new(), Vec::new());
    for (glob, settings) in entries.as_object().into_iter().flatten() {
        if !matcher(glob)?(&solution.name) {
            continue;
        }
        solution.language =
            settings["language"].as_str().map(|code| language_name(code).to_owned()).or(solution.language.take());
        solution.entry = settings["entrypoint"].as_str().map(str::to_owned).or(solution.entry.take());
        let mut scoped = vec![(None, settings)];
        for glob in other_keys(settings, &KEYS) {
            let matches = matcher(glob)?;
            let cases = (0..problem.cases.len())
                .filter(|&case| matches(&files::relative(&problem.cases[case].input.with_extension(""), &data)));
            scoped.push((Some((glob.clone(), cases.collect::<Vec<_>>())), &settings[glob]));
        }
        for (scope, settings) in scoped {
            let cases = scope.as_ref().map_or_else(|| (0..problem.cases.len()).collect(), |(_, cases)| cases.clone());
            let rule = Rule { scope, ..rule(settings)? };
            let must_be_in_time = rule.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Verdict::Tle));
            match &settings["use_for_time_limit"] {
                Value::Bool(false) => untimed.extend(cases),
                role if role == "lower" || must_be_in_time => timed.extend(cases),
                _ => {}
            }
            solution.rules.push(rule);
        }
    }
    if solution.rules.is_empty() {
        solution.rules.extend(solution.name.split('/').next().and_then(Rule::named));
    }
    solution.timed = timed.into_iter().filter(|case| !untimed.contains(case)).collect();
    Ok(())
}

fn rule(settings: &Value) -> Result<Rule> {
    let verdicts = |key: &str| {
        (!settings[key].is_null())
            .then(|| {
                serde_json::from_value(words(&settings[key]).into())
                    .with_context(|| format!("`{key}` lists AC, WA, TLE or RTE"))
            })
            .transpose()
    };
    let bounds = words(&settings["score"])
        .iter()
        .map(|bound| bound.parse())
        .collect::<Result<Vec<f64>, _>>()
        .context("`score` is a number or two")?;
    let too_slow = (settings["use_for_time_limit"] == "upper").then(|| vec![Verdict::Tle]);
    Ok(Rule {
        permitted: verdicts("permitted")?,
        required: verdicts("required")?.or(too_slow),
        score: bounds.first().copied().zip(bounds.last().copied()),
        message: settings["message"].as_str().map(str::to_owned),
        ..Rule::default()
    })
}
