//! A folder of cases with an optional `problem.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use globset::GlobBuilder;
use serde::Deserialize;

use super::scoring::resolve_requirements;
use super::settings_files::is_marker;
use super::{
    Compare, Group, Jury, Problem, Running, ScoreRule, Spacing, TimeLimit, Tolerance, existing,
    plain_file_name,
};
use crate::files::{self, natural_order};
use crate::maze::{self, Spec};
use crate::outcome::Severity;
use crate::text::{self, Encoding, some_of};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    title: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<u32>,
    output_limit: Option<u32>,
    points: Option<f64>,
    compare: Spacing,
    tolerance: Option<f64>,
    input_file: Option<String>,
    output_file: Option<String>,
    checker: Option<String>,
    interactor: Option<String>,
    validator: Option<String>,
    generator: Option<String>,
    group: Vec<GroupSettings>,
    maze: Option<maze::Settings>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupSettings {
    name: String,
    cases: String,
    points: f64,
    #[serde(default)]
    requires: Vec<String>,
}

/// The settings as text, to say where a key stands.
struct SettingsFile {
    path: PathBuf,
    source: String,
}

impl SettingsFile {
    fn place(&self, key: &str) -> String {
        let sets = |key: &str| {
            self.source.lines().position(|line| {
                line.trim_start()
                    .strip_prefix(key)
                    .is_some_and(|rest| rest.trim_start().starts_with('='))
            })
        };
        let table = || {
            self.source
                .lines()
                .position(|line| line.trim_start().starts_with("[maze"))
        };
        format!(
            "{}:{}: `{key}`",
            self.path.display(),
            sets(key).or_else(table).unwrap_or(0) + 1
        )
    }

    fn require(&self, holds: bool, key: &str, cause: &str) -> Result<()> {
        ensure!(holds, "{}: {cause}", self.place(key));
        Ok(())
    }
}

pub fn read(problem: &mut Problem, path: Option<&Path>, encoding: &'static Encoding) -> Result<()> {
    let decoded = path.map(|path| text::read(path, encoding)).transpose()?;
    let file = SettingsFile {
        path: path.unwrap_or(&problem.folder).to_owned(),
        source: decoded
            .as_ref()
            .map(|decoded| decoded.text.clone())
            .unwrap_or_default(),
    };
    if let Some(guess) = decoded
        .and_then(|decoded| decoded.guess)
        .filter(|guess| guess.is_toss_up)
    {
        problem.caveat(guess.note(&file.path.to_string_lossy()));
    }
    let settings: Settings = text::parse_toml(&file.path, &file.source)?;
    check_ranges(&settings, &file)?;
    problem.title = settings.title.clone().unwrap_or(problem.name.clone());
    problem.time_limit = settings
        .time_limit
        .map_or(TimeLimit::default(), TimeLimit::Seconds);
    problem.running = Running {
        memory_mib: settings.memory_limit.unwrap_or(256).into(),
        output_mib: settings.output_limit.unwrap_or(64).into(),
        input_file: plain_file_name(settings.input_file.clone())
            .with_context(|| file.place("input_file"))?,
        output_file: plain_file_name(settings.output_file.clone())
            .with_context(|| file.place("output_file"))?,
    };
    problem.maze = settings
        .maze
        .as_ref()
        .map(Spec::new)
        .transpose()
        .map_err(|(key, cause)| anyhow!("{}: {cause}", file.place(key)))?;
    let program = |key, name: &Option<String>| {
        name.as_ref()
            .map(|name| existing(&problem.folder, name).with_context(|| file.place(key)))
            .transpose()
    };
    problem.jury = Jury {
        checkers: Vec::from_iter(program("checker", &settings.checker)?),
        interactor: program("interactor", &settings.interactor)?,
        validators: Vec::from_iter(program("validator", &settings.validator)?),
        generator: program("generator", &settings.generator)?,
        ..Jury::default()
    };
    let paths = problem.own_files()?;
    problem.report_unread_settings(&paths, path);
    read_cases(problem, &settings, &paths)?;
    read_groups(problem, &settings, &file)?;
    problem.read_solutions()?;
    if path.is_none() {
        ensure_is_one_problem(problem, &paths)?;
    }
    Ok(())
}

/// Without a settings file of its own, only its files can show that a folder is a problem.
fn ensure_is_one_problem(problem: &Problem, paths: &[PathBuf]) -> Result<()> {
    let folder = problem.folder.display();
    if let Some(inner) = paths.iter().find(|path| is_marker(&files::name_of(path))) {
        bail!(
            "{} is not read for the cases in {folder}; move it there, or give those a folder of their own",
            inner.display()
        );
    }
    ensure!(
        !problem.cases.is_empty() || !problem.solutions.is_empty(),
        "{folder} has no cases; name them like 1.in with 1.ans, or move the folder away if it is no problem"
    );
    Ok(())
}

fn check_ranges(settings: &Settings, file: &SettingsFile) -> Result<()> {
    let within =
        |value: Option<f64>, low, high| value.is_none_or(|value| (low..=high).contains(&value));
    file.require(
        within(settings.time_limit, 0.001, 600.0),
        "time_limit",
        "is in seconds, from 0.001 to 600",
    )?;
    file.require(
        within(settings.memory_limit.map(f64::from), 4.0, 65536.0),
        "memory_limit",
        "is in MiB, from 4 to 65536",
    )?;
    file.require(
        within(settings.output_limit.map(f64::from), 1.0, 4096.0),
        "output_limit",
        "is in MiB, from 1 to 4096",
    )?;
    let points = settings
        .group
        .iter()
        .map(|group| group.points)
        .chain(settings.points);
    file.require(
        points.map(Some).all(|points| within(points, 0.0, 1e9)),
        "points",
        "must be from 0 to 1000000000",
    )?;
    file.require(
        within(settings.tolerance, 0.0, 1e9),
        "tolerance",
        "must be a number from 0 up",
    )?;
    file.require(
        settings.tolerance.is_none() || settings.compare != Spacing::Exact,
        "tolerance",
        "cannot go with compare = \"exact\"",
    )?;
    let names_files = settings.input_file.is_some() || settings.output_file.is_some();
    file.require(
        settings.interactor.is_none() || !names_files,
        "interactor",
        "cannot go with `input_file` or `output_file`",
    )
}

fn read_cases(problem: &mut Problem, settings: &Settings, paths: &[PathBuf]) -> Result<()> {
    let mut cases = problem.pair_cases(paths);
    let shared = files::shared_folder(cases.iter().map(|case| Path::new(&case.name)))
        .map(Path::to_owned)
        .unwrap_or_default();
    let tolerance = settings.tolerance.map(|bound| Tolerance {
        absolute: bound,
        relative: bound,
        exact_integers: true,
    });
    problem.rules.compare = Compare {
        spacing: settings.compare,
        ignores_case: false,
        tolerance,
    };
    for case in &mut cases {
        case.name = files::relative(Path::new(&case.name), &shared);
        case.rules.compare = problem.rules.compare;
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    if let Some([a, b]) = cases.array_windows().find(|[a, b]| a.name == b.name) {
        bail!(
            "{} and {} would be the same case",
            a.input.display(),
            b.input.display()
        );
    }
    problem.cases = cases;
    Ok(())
}

fn read_groups(problem: &mut Problem, settings: &Settings, file: &SettingsFile) -> Result<()> {
    let count = problem.cases.len();
    if settings.group.is_empty() {
        problem.max_score = settings.points.unwrap_or(100.0);
        problem
            .cases
            .iter_mut()
            .for_each(|case| case.worth = problem.max_score / count as f64);
        problem.scoring = Group::of_cases("", 0..count, ScoreRule::Sum);
        return Ok(());
    }
    let mut groups: Vec<Group> = Vec::new();
    for group in &settings.group {
        let place = format!("{}: group `{}`", file.path.display(), group.name);
        let glob = GlobBuilder::new(&group.cases)
            .case_insensitive(true)
            .build()
            .with_context(|| place.clone())?
            .compile_matcher();
        let cases: Vec<usize> = (0..count)
            .filter(|&case| glob.is_match(&problem.cases[case].name))
            .collect();
        ensure!(
            !cases.is_empty() || count == 0,
            "{place}: no case is named like `{}`",
            group.cases
        );
        ensure!(
            groups
                .iter()
                .all(|other| !other.name.eq_ignore_ascii_case(&group.name)),
            "{place}: the name is used twice"
        );
        groups.push(Group::of_cases(
            &group.name,
            cases,
            ScoreRule::AllOrNothing(group.points),
        ));
    }
    let required: Vec<Vec<String>> = settings
        .group
        .iter()
        .map(|group| group.requires.clone())
        .collect();
    resolve_requirements(&mut groups, &required).with_context(|| file.place("requires"))?;
    problem.max_score = settings.group.iter().map(|group| group.points).sum();
    let grouped: std::collections::BTreeSet<usize> = groups.iter().flat_map(Group::cases).collect();
    let loose: Vec<usize> = (0..count).filter(|case| !grouped.contains(case)).collect();
    let unscored: Vec<String> = loose
        .iter()
        .map(|&case| &problem.cases[case])
        .filter(|case| !case.rules.is_public)
        .map(|case| case.name.clone())
        .collect();
    if !unscored.is_empty() {
        problem.note(
            Severity::Warning,
            format!(
                "these cases are in no group, and so earn nothing: {}",
                some_of(&unscored)
            ),
        );
    }
    if settings
        .points
        .is_some_and(|points| points != problem.max_score)
    {
        problem.note(
            Severity::Warning,
            format!(
                "`points` is not used: the groups add up to {}",
                problem.max_score
            ),
        );
    }
    groups.push(Group::of_cases("", loose, ScoreRule::AllOrNothing(0.0)));
    problem.scoring = Group::of_groups(groups);
    Ok(())
}
