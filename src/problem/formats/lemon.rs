//! LemonLime's contests: a `.cdf` file beside `data/` and `source/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::folder::{ProblemFolder, existing, plain_file_name};
use super::listed::{self, ListedCase, ListedGroup};
use crate::files;
use crate::problem::findings::Findings;
use crate::problem::model::IoFiles;
use crate::problem::{Compare, Judging, Problem, ScoreRule, Spacing, Tolerance};
use crate::text::{self, UTF_8};

/// Ends an entry of `inputFiles` that is the number of a subtask, and no file.
const DEPENDENCY: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";
const BINARY_MAGIC: &[u8] = b"\x20\x11\x11\x27";

#[derive(Deserialize)]
struct Contest {
    tasks: Vec<Task>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Task {
    problem_title: String,
    source_file_name: String,
    input_file_name: String,
    output_file_name: String,
    standard_input_check: bool,
    standard_output_check: bool,
    task_type: u8,
    comparison_mode: u8,
    diff_arguments: String,
    real_precision: Option<i32>,
    special_judge: String,
    test_cases: Vec<Subtask>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Subtask {
    full_score: f64,
    time_limit: f64,
    memory_limit: f64,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

/// One of a contest's problems.
pub struct ListedTask {
    pub name: String,
    pub folder: PathBuf,
}

/// The `.cdf` file, if this is a contest's folder.
pub fn contest_in(folder: &Path) -> Option<PathBuf> {
    files::child(folder, "data")?;
    let is_contest = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("cdf"))
    };
    files::children(folder).ok()?.into_iter().find(is_contest)
}

/// The contest whose `data` folder this is.
fn contest_of_data(data: &Path) -> Option<PathBuf> {
    files::name_of(data)
        .eq_ignore_ascii_case("data")
        .then(|| contest_in(files::folder_of(data)))?
}

fn parse(path: &Path) -> Result<Contest> {
    let read = || {
        ensure!(
            !files::read(path)?.starts_with(BINARY_MAGIC),
            "it is in Lemon's old binary format; open it in LemonLime and save it again"
        );
        serde_json::from_str(&text::read(path, UTF_8)?.text)
            .map_err(|error| anyhow!(text::in_users_words(&error.to_string())))
    };
    read().with_context(|| format!("{} (LemonLime)", path.display()))
}

/// The problems of the contest in this folder, or whose `data` it is. A task need not have a folder of its name.
pub fn tasks_in(folder: &Path) -> Result<Vec<ListedTask>> {
    let Some(path) = contest_in(folder).or_else(|| contest_of_data(folder)) else {
        return Ok(Vec::new());
    };
    let data = existing(files::folder_of(&path), "data")?;
    let listed = |task: &Task| ListedTask {
        name: task.name().to_owned(),
        folder: task
            .folder()
            .and_then(|name| files::child(&data, name))
            .unwrap_or(data.clone()),
    };
    Ok(parse(&path)?.tasks.iter().map(listed).collect())
}

/// A contest that lists no tasks leaves its folders to be read as plain ones.
pub fn settings_in(folder: &Path) -> Option<PathBuf> {
    let path = contest_of_data(folder).or_else(|| contest_of_data(folder.parent()?))?;
    parse(&path)
        .map_or(true, |contest| !contest.tasks.is_empty())
        .then_some(path)
}

pub fn read(folder: &ProblemFolder, path: &Path, findings: &mut Findings) -> Result<Problem> {
    let tasks = parse(path)?.tasks;
    let is_named = |task: &&Task| task.name() == folder.name;
    let is_there = |task: &&Task| {
        task.folder()
            .is_some_and(|name| name.eq_ignore_ascii_case(folder.name))
    };
    let task = tasks.iter().find(is_named).or(tasks.iter().find(is_there));
    let task = task.with_context(|| format!("{} has no task `{}`", path.display(), folder.name))?;
    let problem = assemble(folder, task, &existing(files::folder_of(path), "data")?)
        .with_context(|| format!("{} (LemonLime), task {}", path.display(), task.name()))?;
    Ok(listed::with_shared_testlib(problem, findings))
}

impl Task {
    /// What contestants call their files.
    fn name(&self) -> &str {
        if self.source_file_name.is_empty() {
            &self.problem_title
        } else {
            &self.source_file_name
        }
    }

    /// Below `data`, by its first case.
    fn folder(&self) -> Option<&str> {
        let inputs = self
            .test_cases
            .iter()
            .flat_map(|subtask| &subtask.input_files);
        inputs
            .filter_map(|path| path.split_once(['/', '\\']))
            .map(|(folder, _)| folder)
            .next()
    }
}

fn assemble(folder: &ProblemFolder, task: &Task, data: &Path) -> Result<Problem> {
    let has_programs = match task.task_type {
        0 => true,
        1 => false,
        _ => bail!("tasks that link a library or a grader with the program are not supported"),
    };
    let groups = task
        .test_cases
        .iter()
        .enumerate()
        .map(|(index, subtask)| group(index + 1, subtask, data));
    let compare = comparison(task)?;
    let mut problem = listed::problem(folder, groups.collect::<Result<_>>()?, compare)?;
    if task.comparison_mode == 5 {
        problem.judging = Judging::Checkers(vec![checker_source(task, data)?]);
    }
    let named = |is_standard: bool, name: &String| {
        plain_file_name((has_programs && !is_standard).then(|| name.clone()))
    };
    problem.io_files = IoFiles {
        input: named(task.standard_input_check, &task.input_file_name)
            .context("`inputFileName`")?,
        output: named(task.standard_output_check, &task.output_file_name)
            .context("`outputFileName`")?,
    };
    if !task.problem_title.is_empty() {
        problem.title.clone_from(&task.problem_title);
    }
    Ok(problem)
}

fn group(number: usize, subtask: &Subtask, data: &Path) -> Result<ListedGroup> {
    let (dependencies, inputs): (Vec<&String>, Vec<&String>) = subtask
        .input_files
        .iter()
        .partition(|name| name.ends_with(DEPENDENCY));
    ensure!(
        inputs.len() == subtask.output_files.len(),
        "subtask {number} does not have an answer for each input"
    );
    let case = |(input, answer): (&&String, &String)| {
        Ok(ListedCase {
            input: existing(data, input)?,
            answer: Some(existing(data, answer)?),
            limits: listed::limits(subtask.time_limit / 1000.0, subtask.memory_limit)?,
            worth: listed::points(subtask.full_score)?,
        })
    };
    Ok(ListedGroup {
        id: number.to_string(),
        cases: inputs
            .iter()
            .zip(&subtask.output_files)
            .map(case)
            .collect::<Result<_>>()?,
        rule: ScoreRule::Min,
        requires: dependencies
            .iter()
            .map(|name| name.replace(DEPENDENCY, ""))
            .collect(),
        is_a_subtask: subtask.input_files.len() > 1,
    })
}

fn comparison(task: &Task) -> Result<Compare> {
    let ignores_spacing = |arguments: &str| {
        let mut words: Vec<&str> = arguments.split_whitespace().collect();
        words.retain(|word| !["--text", "--brief"].contains(word));
        words == ["--ignore-space-change"] || words == ["-b"]
    };
    Ok(match task.comparison_mode {
        0 => Compare::by(Spacing::WholeLines),
        1 | 5 => Compare::by(Spacing::TokensByLine),
        2 if ignores_spacing(&task.diff_arguments) => Compare::by(Spacing::TokensByLine),
        2 => bail!(
            "comparing by `diff {}` is not supported",
            task.diff_arguments
        ),
        3 => {
            let bound = 10f64.powi(-task.real_precision.unwrap_or(3).clamp(0, 30));
            let tolerance = Tolerance {
                absolute: bound,
                relative: bound,
                exact_integers: false,
            };
            Compare {
                tolerance: Some(tolerance),
                ..Compare::default()
            }
        }
        _ => bail!("checkers that write Lemon's score file are not supported; testlib's are"),
    })
}

/// The contest names an executable, which is most often for another system.
fn checker_source(task: &Task, data: &Path) -> Result<PathBuf> {
    let name = &task.special_judge;
    let stem = files::split_extension(name).0;
    let sources = ["cpp", "cc", "cxx", "py", "pas"]
        .map(|extension| existing(data, &format!("{stem}.{extension}")));
    sources.into_iter().flatten().next().with_context(|| {
        format!("the checker {name} is ready-built; put its source beside it, as {stem}.cpp")
    })
}
