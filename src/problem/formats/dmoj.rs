//! DMOJ's problems, with an `init.yml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde::Deserialize;

use super::folder::{ProblemFolder, existing, plain_file_name};
use super::listed::{self, ListedCase, ListedGroup};
use super::yaml::{self, Number, OtherKeys, Words};
use crate::files;
use crate::message::Remark;
use crate::problem::findings::Findings;
use crate::problem::model::IoFiles;
use crate::problem::unpack::unpack;
use crate::problem::{
    Compare, Judging, Limits, Problem, Reference, ScoreRule, SourceRules, Spacing, Tolerance,
};

/// These need DMOJ's own Python modules, or its way of linking and generating.
const UNSUPPORTED_KEYS: [&str; 4] = [
    "custom_judge",
    "signature_grader",
    "generator",
    "communication",
];
/// These change no verdict and no score.
const HARMLESS_KEYS: [&str; 5] = [
    "output_prefix_length",
    "unbuffered",
    "hints",
    "short_circuit",
    "pretest_test_cases",
];
const DEFAULT_SECONDS: f64 = 2.0;
const DEFAULT_KIB: f64 = 262_144.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Init {
    archive: Option<String>,
    test_cases: TestCases,
    /// For the cases that state none.
    points: Option<Number>,
    out: Option<String>,
    checker: Option<Checker>,
    interactive: Option<Bridged>,
    file_io: Option<FileNames>,
    time_limit: Option<Number>,
    memory_limit: Option<Number>,
    output_limit_length: Option<Number>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "must be a list of cases and batches, or patterns for their files"
)]
enum TestCases {
    Listed(Vec<Item>),
    Matched(Patterns),
}

impl Default for TestCases {
    fn default() -> TestCases {
        TestCases::Matched(Patterns::default())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    r#in: Option<String>,
    out: Option<String>,
    points: Option<Number>,
    batched: Option<Vec<Item>>,
    dependencies: Words,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Patterns {
    input_format: Option<String>,
    output_format: Option<String>,
    case_points: Vec<Number>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "must be a name, or a `name` with `args`")]
enum Checker {
    Name(String),
    Table {
        name: String,
        #[serde(default)]
        args: Bridged,
    },
}

/// The arguments of a checker or an interactor.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Bridged {
    files: Words,
    r#type: Option<String>,
    precision: Option<Number>,
    error_mode: Option<String>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
struct FileNames {
    input: Option<String>,
    output: Option<String>,
}

pub fn settings_in(folder: &Path) -> Option<PathBuf> {
    files::child(folder, "init.yml")
}

pub fn read(folder: &ProblemFolder, path: &Path, findings: &mut Findings) -> Result<Problem> {
    let init: Init = yaml::read(path, &SourceRules::default(), folder.encoding)?;
    let problem = assemble(folder, &init).with_context(|| format!("{} (DMOJ)", path.display()))?;
    listed::name_unread_keys(init.other.keys(), &HARMLESS_KEYS, path, findings);
    if init.time_limit.is_none() {
        findings.caveat(Remark::LimitsAreOnTheSite {
            file: path.to_owned(),
        });
    }
    Ok(listed::with_shared_testlib(problem, findings))
}

fn assemble(folder: &ProblemFolder, init: &Init) -> Result<Problem> {
    if let Some(key) = UNSUPPORTED_KEYS
        .iter()
        .find(|key| init.other.contains_key(**key))
    {
        bail!("`{key}` is not supported");
    }
    let archive = init
        .archive
        .as_ref()
        .map(|name| existing(folder.path, name))
        .transpose()?;
    let unpacked = archive
        .map(|path| unpack(&path).context("cannot open its `archive`"))
        .transpose()?;
    let data = unpacked
        .as_ref()
        .map_or(folder.path, |unpacked| &unpacked.folder);
    let (compare, checker) = checking(init.checker.as_ref(), folder.path)?;
    let interactor = init
        .interactive
        .as_ref()
        .map(|bridged| interactor(bridged, folder.path))
        .transpose()?;
    let groups = match &init.test_cases {
        TestCases::Listed(items) => groups(items, init, data)?,
        TestCases::Matched(patterns) => {
            groups(&matched_items(patterns, init.points, data)?, init, data)?
        }
    };
    let sizes: Vec<usize> = groups.iter().map(|group| group.cases.len()).collect();
    let mut problem = listed::problem(folder, groups, compare)?;
    block_after_pretests(&mut problem, &sizes);
    for case in &mut problem.cases {
        case.rules.scale.points = case.worth;
    }
    problem.judging = Judging::resolve(interactor, Vec::from_iter(checker), &Reference::Solution);
    if let Some(FileNames { input, output }) = &init.file_io {
        problem.io_files = IoFiles {
            input: plain_file_name(input.clone()).context("`file_io`")?,
            output: plain_file_name(output.clone()).context("`file_io`")?,
        };
    }
    problem.unpacked_data = unpacked.map(|unpacked| unpacked.holder);
    Ok(problem)
}

/// Failing an item that is worth nothing skips all the later ones. `sizes` are the items' numbers of cases.
fn block_after_pretests(problem: &mut Problem, sizes: &[usize]) {
    let count = problem.cases.len();
    let mut start = 0;
    for size in sizes {
        let end = start + size;
        for case in problem.cases[start..end]
            .iter_mut()
            .filter(|case| case.worth == 0.0)
        {
            case.blocks.push(end..count);
        }
        start = end;
    }
}

fn groups(items: &[Item], init: &Init, data: &Path) -> Result<Vec<ListedGroup>> {
    let limits = limits(init)?;
    let mut groups = Vec::new();
    let mut batches = 0;
    for item in items {
        let points = item
            .points
            .or(init.points)
            .context("a case or a batch has no `points`")?;
        let worth = listed::points(points.0)?;
        let members = item
            .batched
            .as_deref()
            .unwrap_or(std::slice::from_ref(item));
        let case = |case: &Item| {
            if let Some(key) = item
                .other
                .keys()
                .chain(case.other.keys())
                .find(|key| !HARMLESS_KEYS.contains(&key.as_str()))
            {
                bail!("`{key}` is not supported in a case");
            }
            let answer = case
                .out
                .as_ref()
                .or(item.out.as_ref())
                .or(init.out.as_ref());
            Ok(ListedCase {
                input: existing(data, case.r#in.as_ref().context("a case has no `in`")?)?,
                answer: answer.map(|name| existing(data, name)).transpose()?,
                limits,
                worth,
            })
        };
        let is_a_subtask = item.batched.is_some();
        batches += usize::from(is_a_subtask);
        groups.push(ListedGroup {
            id: if is_a_subtask {
                batches.to_string()
            } else {
                String::new()
            },
            cases: members.iter().map(case).collect::<Result<_>>()?,
            rule: ScoreRule::Min,
            requires: item.dependencies.0.clone(),
            is_a_subtask,
        });
    }
    Ok(groups)
}

fn limits(init: &Init) -> Result<Limits> {
    let mut limits = listed::limits(
        init.time_limit.map_or(DEFAULT_SECONDS, |seconds| seconds.0),
        init.memory_limit.map_or(DEFAULT_KIB, |kib| kib.0) / 1024.0,
    )?;
    limits.output_mib = init.output_limit_length.map_or(24, |bytes| {
        (bytes.0 as u64).div_ceil(1 << 20).clamp(1, 4096)
    });
    Ok(limits)
}

/// A batch's number and a case's. A case on its own has no second number.
type Numbers = (u64, Option<u64>);

fn matched_items(
    patterns: &Patterns,
    usual_points: Option<Number>,
    data: &Path,
) -> Result<Vec<Item>> {
    let names: Vec<String> = files::files_below(data)?
        .iter()
        .map(|path| files::relative(path, data))
        .collect();
    let inputs = numbered(&names, patterns.input_format.as_deref(), "in")?;
    let mut answers = numbered(&names, patterns.output_format.as_deref(), "out")?;
    let mut items = BTreeMap::<u64, Item>::new();
    for (numbers, input) in inputs {
        let case = Item {
            r#in: Some(input),
            out: answers.remove(&numbers),
            ..Item::default()
        };
        match numbers {
            (batch, Some(_)) => items
                .entry(batch)
                .or_default()
                .batched
                .get_or_insert_default()
                .push(case),
            (number, None) => ensure!(
                items.insert(number, case).is_none(),
                "{number} is both a case and a batch"
            ),
        }
    }
    let mut points = patterns.case_points.iter().copied();
    let with_points = |item| Item {
        points: points.next().or(usual_points).or(Some(Number(1.0))),
        ..item
    };
    Ok(items.into_values().map(with_points).collect())
}

fn numbered(
    names: &[String],
    format: Option<&str>,
    kind: &str,
) -> Result<BTreeMap<Numbers, String>> {
    let usual = r"^.*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";
    let format_or_usual = format!("^(?:{})", format.unwrap_or(usual));
    let regex = Regex::new(&format_or_usual)
        .with_context(|| format!("`{kind}put_format` is not a pattern that can be read here"))?;
    let is_of_kind = |name: &&String| {
        format.is_some() || name.starts_with(kind) || name.contains(&format!(".{kind}"))
    };
    let mut found = BTreeMap::new();
    for (name, parts) in names
        .iter()
        .filter(is_of_kind)
        .filter_map(|name| Some((name, regex.captures(name)?)))
    {
        let number = |group| {
            parts
                .name(group)
                .and_then(|digits| digits.as_str().parse::<u64>().ok())
        };
        let case = number("case").with_context(|| format!("{name} has no number for `case`"))?;
        let numbers = number("batch").map_or((case, None), |batch| (batch, Some(case)));
        if let Some(other) = found.insert(numbers, name.clone()) {
            bail!("{other} and {name} have the same numbers");
        }
    }
    Ok(found)
}

fn checking(checker: Option<&Checker>, folder: &Path) -> Result<(Compare, Option<PathBuf>)> {
    let no_arguments = Bridged::default();
    let (name, arguments) = match checker {
        None => ("standard", &no_arguments),
        Some(Checker::Name(name)) => (name.as_str(), &no_arguments),
        Some(Checker::Table { name, args }) => (name.as_str(), args),
    };
    let floats = |mode: &str| {
        let bound = 10f64.powf(-arguments.precision.map_or(6.0, |digits| digits.0));
        let tolerance = Tolerance {
            absolute: if mode == "relative" { 0.0 } else { bound },
            relative: if mode == "absolute" { 0.0 } else { bound },
            exact_integers: false,
        };
        Compare {
            tolerance: Some(tolerance),
            ..Compare::by(Spacing::TokensByLine)
        }
    };
    let kind = arguments.r#type.as_deref().unwrap_or("default");
    let compare = match name {
        "standard" => Compare::by(Spacing::TokensByLine),
        "rstripped" => Compare::by(Spacing::Lines),
        "identical" => Compare::by(Spacing::Kept),
        "floats" => floats(arguments.error_mode.as_deref().unwrap_or_default()),
        "floatsabs" => floats("absolute"),
        "floatsrel" => floats("relative"),
        "bridged" if ["default", "testlib"].contains(&kind) => {
            return Ok((Compare::default(), Some(source(arguments, folder)?)));
        }
        "bridged" => bail!("checkers of the type `{kind}` are not supported"),
        _ => bail!("the checker `{name}` is not supported; a `bridged` testlib checker is"),
    };
    Ok((compare, None))
}

fn interactor(bridged: &Bridged, folder: &Path) -> Result<PathBuf> {
    ensure!(
        bridged.r#type.as_deref() == Some("testlib"),
        "only interactors of the type `testlib` are supported"
    );
    source(bridged, folder)
}

/// The headers beside it come along by themselves.
fn source(bridged: &Bridged, folder: &Path) -> Result<PathBuf> {
    let harmless = [
        "lang",
        "feedback",
        "time_limit",
        "memory_limit",
        "compiler_time_limit",
        "preprocessing_time",
    ];
    if let Some(key) = bridged
        .other
        .keys()
        .find(|key| !harmless.contains(&key.as_str()))
    {
        bail!("`{key}` is not supported in a checker or an interactor");
    }
    let name = bridged
        .files
        .0
        .iter()
        .find(|name| !name.ends_with(".h") && !name.ends_with(".hpp"));
    existing(folder, name.context("`files` names no source")?)
}
