//! A folder of cases with an optional `problem.toml`.

mod author_files;
mod groups;
mod recipes;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::folder::{ProblemFolder, existing, plain_file_name};
use super::toml_places::{Key, SettingsFile};
use crate::files::{self, natural_order};
use crate::maze::{self, Spec};
use crate::message::{EncodingNote, Message, Remark};
use crate::outcome::Severity;
use crate::problem::cases::{own_files, pair_cases};
use crate::problem::findings::Findings;
use crate::problem::model::{DEFAULT_POINTS, IoFiles};
use crate::problem::subtask::root_of_names;
use crate::problem::{
    Case, CaseRules, Compare, Judging, Jury, Limits, Problem, Reference, SourceRules, Spacing,
    Subtask, TimeLimit, Tolerance, settings_files,
};
use crate::program::Commands;
use crate::text;
use groups::GroupSettings;
use recipes::RecipeReader;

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
    ignore_case: bool,
    allow_prompts: bool,
    languages: Option<Vec<String>>,
    forbid: Vec<String>,
    build: Vec<String>,
    run: Vec<String>,
    input_file: Option<String>,
    output_file: Option<String>,
    checker: Option<String>,
    interactor: Option<String>,
    validator: Option<String>,
    generator: Option<String>,
    generate: Vec<Spanned<String>>,
    seed: Option<u64>,
    group: Vec<GroupSettings>,
    maze: Option<maze::Settings>,
}

pub fn read(folder: &ProblemFolder, path: &Path, findings: &mut Findings) -> Result<Problem> {
    let decoded = text::read(path, folder.encoding)?;
    if let Some(guess) = decoded.guess
        && guess.is_toss_up
    {
        let message = EncodingNote::guessed(guess, Message::verbatim(path.to_string_lossy()));
        findings.caveat(Remark::Quoted { message });
    }
    let paths = own_files(folder.path)?;
    settings_files::report_unread(folder.path, &paths, Some(path), findings);
    assemble(
        folder,
        &SettingsFile::new(path, &decoded.text),
        &paths,
        findings,
    )
}

/// Without a settings file of its own, only its files can show that a folder is a problem.
pub fn read_without_settings(
    folder: &ProblemFolder,
    is_marker: fn(&str) -> bool,
    findings: &mut Findings,
) -> Result<Problem> {
    let paths = own_files(folder.path)?;
    settings_files::report_unread(folder.path, &paths, None, findings);
    let problem = assemble(
        folder,
        &SettingsFile::new(folder.path, ""),
        &paths,
        findings,
    )?;
    let folder = folder.path.display();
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
    Ok(problem)
}

fn assemble(
    folder: &ProblemFolder,
    file: &SettingsFile,
    paths: &[PathBuf],
    findings: &mut Findings,
) -> Result<Problem> {
    let settings: Settings = text::parse_toml(file.path, file.source)?;
    check_ranges(&settings, file)?;
    check_combinations(&settings, file)?;
    let io_files = io_files(&settings, file)?;
    let maze_input = maze_input(&settings, file)?;
    let reference = match &maze_input {
        Some(spec) if spec.has_reference() => Reference::MazeSolver(spec.clone()),
        _ => Reference::Solution,
    };

    let program = |key, name: &Option<String>| {
        let found = name.as_ref().map(|name| existing(folder.path, name));
        found
            .transpose()
            .map_err(|cause| file.fault(Key::Top(key), cause))
    };
    let checkers = Vec::from_iter(program("checker", &settings.checker)?);
    let interactor = program("interactor", &settings.interactor)?;
    let judging = Judging::resolve(interactor, checkers, &reference);
    let jury = Jury {
        validators: Vec::from_iter(program("validator", &settings.validator)?),
        generator: program("generator", &settings.generator)?,
        ..Jury::default()
    };

    let sources = source_rules(folder.path, &settings, file)?;
    let limits = limits(&settings);
    let compare = comparison(&settings);
    let subtasks = groups::subtasks(&settings.group, maze_input.as_deref(), file)?;
    let stored = pair_cases(folder.path, paths, &judging, &reference, limits, findings);
    let mut cases = named_in_order(stored, &subtasks);
    cases.extend(generated_cases(folder.path, &settings, file)?);
    ensure_distinct(&cases)?;
    groups::assign(&mut cases, &subtasks);
    let max_score = max_score(&settings, findings);
    let share = if settings.group.is_empty() {
        max_score / cases.len() as f64
    } else {
        0.0
    };
    for case in &mut cases {
        case.rules.compare = compare;
        case.limits = limits;
        case.worth = share;
    }
    let mut problem = Problem {
        name: folder.name.to_owned(),
        folder: folder.path.to_owned(),
        scoring: groups::scoring(&settings.group, &cases, file, findings)?,
        max_score: Some(max_score),
        solutions: author_files::solutions(folder, &cases, &subtasks, findings)?,
        subtasks,
        title: settings.title.unwrap_or_else(|| folder.name.to_owned()),
        cases,
        limits,
        rules: CaseRules {
            compare,
            ..CaseRules::default()
        },
        io_files,
        maze_input,
        reference,
        judging,
        jury,
        sources,
        ..Problem::default()
    };
    problem.self_checks = author_files::self_checks(&problem, findings)?;
    Ok(problem)
}

fn check_ranges(settings: &Settings, file: &SettingsFile) -> Result<()> {
    let check = |key, value: Option<f64>, range: RangeInclusive<f64>, cause| match value {
        Some(value) if !range.contains(&value) => Err(file.fault(key, cause)),
        _ => Ok(()),
    };
    check(
        Key::Top("time_limit"),
        settings.time_limit,
        0.001..=600.0,
        "is in seconds, from 0.001 to 600",
    )?;
    check(
        Key::Top("memory_limit"),
        settings.memory_limit.map(f64::from),
        4.0..=65536.0,
        "is in MiB, from 4 to 65536",
    )?;
    check(
        Key::Top("output_limit"),
        settings.output_limit.map(f64::from),
        1.0..=4096.0,
        "is in MiB, from 1 to 4096",
    )?;
    let check_points = |key, points| check(key, points, 0.0..=1e9, "must be from 0 to 1000000000");
    check_points(Key::Top("points"), settings.points)?;
    for (index, group) in settings.group.iter().enumerate() {
        check_points(Key::Group(index, "points"), Some(group.points))?;
    }
    check(
        Key::Top("tolerance"),
        settings.tolerance,
        0.0..=1e9,
        "must be a number from 0 up",
    )
}

fn check_combinations(settings: &Settings, file: &SettingsFile) -> Result<()> {
    if settings.tolerance.is_some() && settings.compare == Spacing::Exact {
        return Err(file.fault(Key::Top("tolerance"), "cannot go with compare = \"exact\""));
    }
    for (key, is_set) in [
        ("ignore_case", settings.ignore_case),
        ("allow_prompts", settings.allow_prompts),
    ] {
        let has_jury = settings.checker.is_some() || settings.interactor.is_some();
        if is_set && has_jury {
            return Err(file.fault(
                Key::Top(key),
                "has no effect where a checker or an interactor judges",
            ));
        }
        if is_set && settings.compare == Spacing::Exact {
            return Err(file.fault(Key::Top(key), "cannot go with compare = \"exact\""));
        }
    }
    let names_files = settings.input_file.is_some() || settings.output_file.is_some();
    if settings.interactor.is_some() && names_files {
        return Err(file.fault(
            Key::Top("interactor"),
            "cannot go with `input_file` or `output_file`",
        ));
    }
    Ok(())
}

fn source_rules(folder: &Path, settings: &Settings, file: &SettingsFile) -> Result<SourceRules> {
    if settings.languages.as_ref().is_some_and(Vec::is_empty) {
        return Err(file.fault(Key::Top("languages"), "must name at least one language"));
    }
    if settings.forbid.iter().any(|name| name.trim().is_empty()) {
        return Err(file.fault(Key::Top("forbid"), "holds an empty name"));
    }
    if !settings.build.is_empty() && settings.run.is_empty() {
        let cause = "needs `run`, which starts what it makes, such as run = [\"./maze\"]";
        return Err(file.fault(Key::Top("build"), cause));
    }
    Ok(SourceRules {
        include: files::child(folder, "include").filter(|path| path.is_dir()),
        allowed_languages: settings.languages.clone(),
        is_a_lab: true,
        reserved_names: settings
            .input_file
            .iter()
            .chain(&settings.output_file)
            .cloned()
            .collect(),
        forbidden: settings.forbid.clone(),
        commands: Commands {
            build: settings.build.clone(),
            run: settings.run.clone(),
        },
        ..SourceRules::default()
    })
}

fn limits(settings: &Settings) -> Limits {
    let default = Limits::default();
    Limits {
        time: settings.time_limit.map_or(default.time, TimeLimit::Seconds),
        memory_mib: settings.memory_limit.map_or(default.memory_mib, u64::from),
        output_mib: settings.output_limit.map_or(default.output_mib, u64::from),
    }
}

fn io_files(settings: &Settings, file: &SettingsFile) -> Result<IoFiles> {
    let checked = |key, name: &Option<String>| {
        plain_file_name(name.clone()).map_err(|cause| file.fault(Key::Top(key), cause))
    };
    Ok(IoFiles {
        input: checked("input_file", &settings.input_file)?,
        output: checked("output_file", &settings.output_file)?,
    })
}

fn maze_input(settings: &Settings, file: &SettingsFile) -> Result<Option<Arc<Spec>>> {
    let Some(table) = &settings.maze else {
        return Ok(None);
    };
    let spec =
        Spec::try_from(table).map_err(|error| file.fault(Key::Maze(error.key), error.cause))?;
    Ok(Some(Arc::new(spec)))
}

fn comparison(settings: &Settings) -> Compare {
    let tolerance = settings.tolerance.map(|bound| Tolerance {
        absolute: bound,
        relative: bound,
        exact_integers: true,
    });
    Compare {
        spacing: settings.compare,
        ignores_case: settings.ignore_case,
        allows_prompts: settings.allow_prompts,
        tolerance,
    }
}

fn generated_cases(folder: &Path, settings: &Settings, file: &SettingsFile) -> Result<Vec<Case>> {
    let reader = RecipeReader {
        folder,
        file,
        secret: settings.seed,
        has_mazes: settings.maze.is_some(),
    };
    let mut cases = reader.cases(None, &settings.generate)?;
    for group in &settings.group {
        cases.extend(reader.cases(Some(&group.name), &group.generate)?);
    }
    Ok(cases)
}

fn named_in_order(mut cases: Vec<Case>, subtasks: &[Subtask]) -> Vec<Case> {
    let paths: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    let root = root_of_names(&paths, subtasks);
    for case in &mut cases {
        case.name = files::relative(Path::new(&case.name), &root);
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    cases
}

fn ensure_distinct(cases: &[Case]) -> Result<()> {
    let mut by_name = FxHashMap::default();
    for case in cases {
        if let Some(earlier) = by_name.insert(&case.name, case) {
            bail!(
                "{} and {} would be the same case",
                earlier.origin(),
                case.origin()
            );
        }
    }
    Ok(())
}

fn max_score(settings: &Settings, findings: &mut Findings) -> f64 {
    if settings.group.is_empty() {
        return settings.points.unwrap_or(DEFAULT_POINTS);
    }
    let total = settings.group.iter().map(|group| group.points).sum();
    if settings.points.is_some_and(|points| points != total) {
        findings.tell_author(Severity::Warning, Remark::PointsNotUsed { total });
    }
    total
}
