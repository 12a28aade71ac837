//! Groups and scoring by `test_group.yaml`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::Package;
use super::data::configure;
use super::yaml::{Yaml, other_keys, words};
use crate::files;
use crate::problem::{Awards, Group, Member, Problem, ScoreRule};

#[rustfmt::skip]
const KEYS: [&str; 11] = [
    "max_score", "score_aggregation", "require_pass", "args", "output_validator_args", "input_validator_args",
    "input_visualizer_args", "output_visualizer_args", "full_feedback", "hint", "description",
];

pub fn read(problem: &mut Problem, package: &Package, data: &Path) -> Result<()> {
    let rules = problem.sources.clone();
    let settings = |path: &Path| {
        let yaml = Yaml::read(path, &rules, package.encoding)?;
        if let Some(key) = other_keys(&yaml.root, &KEYS).next() {
            bail!("{}: `{key}` is not supported", path.display());
        }
        Ok(yaml)
    };
    let uses_default_validator = problem.needs_answers();
    for case in &mut problem.cases {
        let folders = case.input.ancestors().skip(1).take_while(|folder| folder.starts_with(data));
        let layers =
            [case.input.with_extension("yaml")].into_iter().chain(folders.map(|folder| folder.join("test_group.yaml")));
        let merged = layers
            .map(|path| settings(&path))
            .try_fold(Yaml::default(), |inner, outer| anyhow::Ok(inner.inheriting(&outer?)))?;
        configure(case, &merged, package, uses_default_validator)?;
        case.files = Some(case.input.with_extension("files")).filter(|folder| folder.is_dir());
        case.awards = if package.is_scoring { Awards::Ignored } else { Awards::Forbidden };
    }
    if !package.is_scoring {
        problem.scoring = Group::of_cases("", 0..problem.cases.len(), ScoreRule::AllOrNothing(100.0));
        return Ok(());
    }
    let secret = settings(&data.join("secret/test_group.yaml"))?;
    let mut subgroups = Vec::new();
    for folder in
        files::children(&data.join("secret"))?.iter().filter(|folder| folder.join("test_group.yaml").is_file())
    {
        subgroups.push(group(
            problem,
            &files::relative(folder, data),
            &settings(&folder.join("test_group.yaml"))?,
            Vec::new(),
        )?);
    }
    let grouped: usize = subgroups.iter().map(|group| group.cases().len()).sum();
    ensure!(
        subgroups.is_empty() || grouped == cases_in(problem, "secret").len(),
        "data/secret holds groups or cases, never both"
    );
    problem.scoring = group(problem, "secret", &secret, subgroups)?;
    problem.max_score = problem.scoring.ceiling.unwrap_or(0.0);
    Ok(())
}

fn cases_in(problem: &Problem, group: &str) -> Range<usize> {
    let is_inside = |name: &str| name.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'));
    let first = problem.cases.iter().position(|case| is_inside(&case.name)).unwrap_or(0);
    first..first + problem.cases[first..].iter().take_while(|case| is_inside(&case.name)).count()
}

fn group(problem: &mut Problem, name: &str, settings: &Yaml, subgroups: Vec<Group>) -> Result<Group> {
    let (root, place, cases, is_secret) =
        (&settings.root, settings.path.display(), cases_in(problem, name), name == "secret");
    let ceiling = if root["max_score"] == "unbounded" {
        None
    } else {
        settings.number(root, "max_score")?.or(is_secret.then_some(100.0))
    };
    let (score, worth) =
        match (root["score_aggregation"].as_str().unwrap_or(if is_secret { "sum" } else { "pass-fail" }), ceiling) {
            ("pass-fail", Some(points)) => (ScoreRule::AllOrNothing(points), ceiling),
            ("pass-fail", None) => bail!("{place}: a pass-fail group needs a `max_score`"),
            ("sum", _) => (ScoreRule::Sum, ceiling.map(|points| points / cases.len() as f64)),
            ("min", _) => (ScoreRule::Min, ceiling),
            (other, _) => bail!("{place}: `score_aggregation: {other}` is not supported"),
        };
    let mut requires = Vec::new();
    for required in words(&root["require_pass"]) {
        let earlier = cases_in(problem, &required);
        ensure!(
            earlier.end <= cases.start && (required == "sample" || !earlier.is_empty()),
            "{place}: `require_pass` names `{required}`, which is not an earlier group"
        );
        problem.cases[earlier.clone()].iter_mut().for_each(|case| case.blocks.push(cases.clone()));
        requires.extend(earlier);
    }
    if !subgroups.is_empty() {
        return Ok(Group {
            name: name.to_owned(),
            members: subgroups.into_iter().map(Member::Group).collect(),
            score,
            requires,
            ceiling,
            ..Group::default()
        });
    }
    for case in &mut problem.cases[cases.clone()] {
        case.worth = worth.unwrap_or(0.0);
        case.awards = match (&score, worth) {
            (ScoreRule::AllOrNothing(_), _) => Awards::Forbidden,
            (_, Some(_)) => Awards::Bounded,
            (_, None) => Awards::PointsRequired,
        };
    }
    Ok(Group { requires, ceiling, ..Group::of_cases(name, cases, score) })
}
