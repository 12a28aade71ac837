//! Hydro's exports, and its folders of test data with a `config.yaml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde::Deserialize;

use super::folder::{ProblemFolder, existing, plain_file_name};
use super::listed::{self, ListedCase, ListedGroup};
use super::yaml::{self, Number, OtherKeys, Words};
use crate::files::{self, natural_order};
use crate::problem::findings::Findings;
use crate::problem::model::{DEFAULT_POINTS, IoFiles};
use crate::problem::{
    Compare, Convention, Judging, Limits, Problem, Reference, ScoreRule, SourceRules, Spacing,
    Tolerance,
};
use crate::text::{self, UTF_8, pattern};

/// Keys that change no verdict and no score.
const HARMLESS_KEYS: [&str; 5] = ["id", "detail", "validator", "subType", "target"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct About {
    title: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    r#type: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    filename: Option<String>,
    checker_type: Option<String>,
    checker: Option<Program>,
    interactor: Option<Program>,
    /// Of each of `cases`.
    score: Option<Number>,
    cases: Option<Vec<CaseConfig>>,
    subtasks: Option<Vec<Subtask>>,
    user_extra_files: Words,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "must be a file's name")]
enum Program {
    Name(String),
    Table { file: String },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subtask {
    id: Option<String>,
    score: Option<Number>,
    r#type: Option<String>,
    r#if: Words,
    time: Option<String>,
    memory: Option<String>,
    cases: Vec<CaseConfig>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaseConfig {
    input: String,
    output: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    score: Option<Number>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// An ICPC package has a `problem.yaml` too, and many programs have a `config.yaml`.
pub fn settings_in(folder: &Path) -> Option<PathBuf> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)(^|^\{.*)"?\b(time|memory|subtasks|cases|checker_type|interactor|filename)"?:"#,
        )
    });
    let data = data_folder(folder);
    let about = files::child(folder, "problem.yaml");
    if about.is_some() {
        return about.filter(|_| data != folder && files::child(folder, "data").is_none());
    }
    config_in(&data)
        .filter(|path| text::read(path, UTF_8).is_ok_and(|file| KEY.is_match(&file.text)))
}

fn data_folder(folder: &Path) -> PathBuf {
    files::child(folder, "testdata")
        .filter(|data| data.is_dir())
        .unwrap_or(folder.to_owned())
}

fn config_in(data: &Path) -> Option<PathBuf> {
    files::child(data, "config.yaml").or_else(|| files::child(data, "config.yml"))
}

pub fn read(folder: &ProblemFolder, _: &Path, findings: &mut Findings) -> Result<Problem> {
    let no_constants = SourceRules::default();
    let about: About = yaml::read(
        &folder.path.join("problem.yaml"),
        &no_constants,
        folder.encoding,
    )?;
    let data = data_folder(folder.path);
    let path = config_in(&data).unwrap_or_else(|| data.join("config.yaml"));
    let config: Config = yaml::read(&path, &no_constants, folder.encoding)?;
    let subtasks = || config.subtasks.iter().flatten();
    let cases = subtasks()
        .flat_map(|subtask| &subtask.cases)
        .chain(config.cases.iter().flatten());
    let tables = subtasks()
        .map(|subtask| &subtask.other)
        .chain(cases.map(|case| &case.other));
    listed::name_unread_keys(
        tables.chain([&config.other]).flat_map(OtherKeys::keys),
        &HARMLESS_KEYS,
        &path,
        findings,
    );
    let mut problem =
        assemble(folder, &data, config).with_context(|| format!("{} (Hydro)", path.display()))?;
    problem.title = about.title.unwrap_or(problem.title);
    Ok(listed::with_shared_testlib(problem, findings))
}

fn assemble(folder: &ProblemFolder, data: &Path, mut config: Config) -> Result<Problem> {
    let kind = config.r#type.as_deref().unwrap_or("default");
    ensure!(
        ["default", "interactive"].contains(&kind),
        "problems of the type `{kind}` are not supported"
    );
    ensure!(
        config.user_extra_files.0.is_empty(),
        "`user_extra_files` are not supported"
    );
    let interactor = match (kind, &config.interactor) {
        ("interactive", Some(program)) => Some(existing(data, program.name())?),
        ("interactive", None) => bail!("an interactive problem needs `interactor`"),
        _ => None,
    };
    let Checking {
        compare,
        checker,
        convention,
    } = checking(&config, data)?;
    let groups = groups(&mut config, data)?;
    let mut problem = listed::problem(folder, groups, compare)?;
    // Hydro asks no checker after an interactor.
    let checkers = Vec::from_iter(checker.filter(|_| interactor.is_none()));
    if !checkers.is_empty() {
        problem.jury.convention = convention;
    }
    problem.judging = Judging::resolve(interactor, checkers, &Reference::Solution);
    let named = |extension| {
        plain_file_name(
            config
                .filename
                .as_ref()
                .filter(|name| !name.is_empty())
                .map(|name| format!("{name}.{extension}")),
        )
    };
    problem.io_files = IoFiles {
        input: named("in").context("`filename`")?,
        output: named("out").context("`filename`")?,
    };
    Ok(problem)
}

impl Program {
    fn name(&self) -> &str {
        let (Program::Name(name) | Program::Table { file: name }) = self;
        name
    }
}

#[derive(Default)]
struct Checking {
    compare: Compare,
    checker: Option<PathBuf>,
    convention: Convention,
}

fn checking(config: &Config, data: &Path) -> Result<Checking> {
    let compared = |compare| {
        Ok(Checking {
            compare,
            ..Checking::default()
        })
    };
    let convention = match config.checker_type.as_deref().unwrap_or("default") {
        "default" => return compared(Compare::by(Spacing::Lines)),
        "strict" => return compared(Compare::by(Spacing::WholeLines)),
        "testlib" => Convention::Testlib,
        "kattis" => Convention::Icpc,
        other => {
            bail!("checkers of the type `{other}` are not supported, only testlib's and Kattis's")
        }
    };
    let name = config
        .checker
        .as_ref()
        .context("`checker_type` needs `checker`")?
        .name();
    if !name.contains('.') {
        return compared(stock_comparison(name)?);
    }
    Ok(Checking {
        checker: Some(existing(data, name)?),
        convention,
        ..Checking::default()
    })
}

/// What one of testlib's own checkers does.
fn stock_comparison(name: &str) -> Result<Compare> {
    let within = |absolute, relative| Compare {
        tolerance: Some(Tolerance {
            absolute,
            relative,
            exact_integers: false,
        }),
        ..Compare::default()
    };
    Ok(match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => Compare::default(),
        "yesno" | "nyesno" => Compare {
            ignores_case: true,
            ..Compare::default()
        },
        "lcmp" => Compare::by(Spacing::TokensByLine),
        "fcmp" => Compare::by(Spacing::WholeLines),
        "rcmp4" => within(1e-4, 1e-4),
        "rcmp6" | "dcmp" => within(1e-6, 1e-6),
        "rcmp9" => within(1e-9, 1e-9),
        "acmp" | "rcmp" => within(1.5e-6, 0.0),
        "rncmp" => within(1.5e-5, 0.0),
        _ => bail!(
            "the stock checker `{name}` is not built in; put its source in the folder and name that file"
        ),
    })
}

fn groups(config: &mut Config, data: &Path) -> Result<Vec<ListedGroup>> {
    let listed_cases = config.cases.take().filter(|cases| !cases.is_empty());
    let (subtasks, are_subtasks) = match (config.subtasks.take(), listed_cases) {
        (Some(subtasks), _) if !subtasks.is_empty() => (subtasks, true),
        (_, Some(cases)) => (vec![summed(cases, config.score)], false),
        _ => {
            let found = found_subtasks(data, config.score)?;
            let are_subtasks = found.iter().any(|subtask| subtask.id.is_some());
            (found, are_subtasks)
        }
    };
    let scores = shares(DEFAULT_POINTS, subtasks.iter().map(|subtask| subtask.score));
    let mut groups = Vec::new();
    for (subtask, score) in subtasks.into_iter().zip(scores) {
        let id = subtask
            .id
            .clone()
            .unwrap_or_else(|| (groups.len() + 1).to_string());
        let (rule, cases) = cases_of(&subtask, listed::points(score)?, config, data)
            .with_context(|| format!("subtask {id}"))?;
        groups.push(ListedGroup {
            id,
            cases,
            rule,
            requires: subtask.r#if.0,
            is_a_subtask: are_subtasks,
        });
    }
    Ok(groups)
}

fn summed(cases: Vec<CaseConfig>, score_of_each: Option<Number>) -> Subtask {
    Subtask {
        score: score_of_each.map(|each| Number(each.0 * cases.len() as f64)),
        r#type: Some("sum".into()),
        cases,
        ..Subtask::default()
    }
}

fn cases_of(
    subtask: &Subtask,
    score: f64,
    config: &Config,
    data: &Path,
) -> Result<(ScoreRule, Vec<ListedCase>)> {
    let rule = match subtask.r#type.as_deref().unwrap_or("min") {
        "min" => ScoreRule::Min,
        "max" => ScoreRule::Max,
        "sum" => ScoreRule::Sum,
        other => bail!("the type `{other}` is not min, max or sum"),
    };
    let worths = if rule == ScoreRule::Sum {
        shares(score, subtask.cases.iter().map(|case| case.score))
    } else {
        let stated = subtask
            .cases
            .iter()
            .map(|case| case.score.map(|own| own.0).filter(|own| *own > 0.0));
        stated.map(|own| own.unwrap_or(score)).collect()
    };
    let listed = |(case, worth): (&CaseConfig, f64)| {
        let answer = case
            .output
            .as_deref()
            .filter(|name| !["", "/dev/null"].contains(name));
        Ok(ListedCase {
            input: existing(data, &case.input)?,
            answer: answer.map(|name| existing(data, name)).transpose()?,
            limits: limits(
                case.time
                    .as_ref()
                    .or(subtask.time.as_ref())
                    .or(config.time.as_ref()),
                case.memory
                    .as_ref()
                    .or(subtask.memory.as_ref())
                    .or(config.memory.as_ref()),
            )?,
            worth: listed::points(worth)?,
        })
    };
    Ok((
        rule,
        subtask
            .cases
            .iter()
            .zip(worths)
            .map(listed)
            .collect::<Result<_>>()?,
    ))
}

/// What the stated scores leave of `total` is shared in whole points, and the last get the odd ones.
fn shares(total: f64, stated: impl Iterator<Item = Option<Number>> + Clone) -> Vec<f64> {
    let rest = (total - stated.clone().flatten().map(|score| score.0).sum::<f64>()).max(0.0);
    let mut unscored = stated.clone().filter(Option::is_none).count() as f64;
    let (each, odd) = ((rest / unscored).floor(), rest % unscored);
    let mut share = || {
        unscored -= 1.0;
        each + (odd - unscored).clamp(0.0, 1.0)
    };
    stated
        .map(|score| score.map_or_else(&mut share, |score| score.0))
        .collect()
}

fn limits(time: Option<&String>, memory: Option<&String>) -> Result<Limits> {
    let measure = |text: Option<&String>, default, units: &[(&str, f64)]| {
        let Some(text) = text else { return Ok(default) };
        let lower = text.to_lowercase();
        let number = lower.trim_end_matches(char::is_alphabetic);
        let unit = units
            .iter()
            .find(|(unit, _)| *unit == lower[number.len()..].trim_end_matches('b'));
        let value = number.trim().parse::<f64>().ok().zip(unit);
        value
            .map(|(number, (_, scale))| number * scale)
            .with_context(|| format!("`{text}` is not a limit such as 1s or 256m"))
    };
    listed::limits(
        measure(time, 1.0, &[("", 1e-3), ("ms", 1e-3), ("s", 1.0)])?,
        measure(
            memory,
            256.0,
            &[("", 1.0), ("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)],
        )?,
    )
}

/// By their names: `a1.in` is a case on its own, and `a2-3.in` is in subtask 2.
fn found_subtasks(data: &Path, score_of_each: Option<Number>) -> Result<Vec<Subtask>> {
    static INPUT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?<stem>[^0-9]*(?:(?<subtask>[0-9]+)[-_])?[0-9]+|.*[0-9].*)\.(?:in|txt)$")
    });
    let mut names: Vec<String> = files::children(data)?
        .iter()
        .map(|path| files::name_of(path))
        .collect();
    names.sort_by(|a, b| natural_order(a, b));
    let mut by_subtask = BTreeMap::<Option<u32>, Vec<CaseConfig>>::new();
    for (input, found) in names
        .iter()
        .filter_map(|name| Some((name, INPUT.captures(name)?)))
    {
        let stem = &found["stem"];
        let answers = [
            format!("{stem}.out"),
            format!("{stem}.ans"),
            input.replace("input", "output"),
        ];
        let output = answers
            .into_iter()
            .find(|name| name != input && data.join(name).is_file());
        if output.is_some() || input.ends_with(".in") {
            let subtask = found
                .name("subtask")
                .and_then(|number| number.as_str().parse().ok());
            by_subtask.entry(subtask).or_default().push(CaseConfig {
                input: input.clone(),
                output,
                ..CaseConfig::default()
            });
        }
    }
    let subtask = |(id, cases): (Option<u32>, _)| match id {
        Some(id) => Subtask {
            id: Some(id.to_string()),
            cases,
            ..Subtask::default()
        },
        None => summed(cases, score_of_each),
    };
    Ok(by_subtask.into_iter().map(subtask).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_is_shared_in_whole_points() {
        assert_eq!(shares(100.0, [None; 3].into_iter()), [33.0, 33.0, 34.0]);
        assert_eq!(
            shares(100.0, [None, Some(Number(95.0)), None, None].into_iter()),
            [1.0, 95.0, 2.0, 2.0]
        );
    }
}
