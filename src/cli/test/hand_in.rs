//! Taking what is tested as one student's work, so that it is built just as `grade` would build it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use crate::files;
use crate::grade::Judge;
use crate::intake::{Class, Course, Pin, Plan, Work};
use crate::problem::{LoadedProblem, Location};
use crate::text::visible;

/// A source may lie in a home folder, which is not to be searched to its end.
const MOST_ENTRIES: usize = 20_000;

pub fn plan(
    judge: &Judge,
    location: &Location,
    loaded: &LoadedProblem,
    source: &Path,
) -> Result<Plan> {
    ensure!(source.exists(), "{} does not exist", source.display());
    let languages = &judge.runner.languages;
    let name = files::name_of(source);
    let is_one_program = source.is_file() && languages.is_program(&name);
    let is_project = loaded
        .problem
        .as_ref()
        .is_ok_and(|problem| problem.sources.commands.are_given());
    let parent = files::folder_of(source);
    let mut handed_in = if source.is_dir() {
        below(source, loaded.folder(), |_| true)
    } else if is_one_program && is_project {
        below(parent, loaded.folder(), |_| true)
    } else if is_one_program {
        let text = String::from_utf8_lossy(&files::read(source)?).into_owned();
        let mut beside = below(parent, loaded.folder(), |folder| text.contains(folder));
        beside.retain(|(path, _)| languages.is_code(path));
        beside
    } else {
        Vec::new()
    };
    if source.is_file() && !handed_in.iter().any(|(path, _)| *path == name) {
        handed_in.push((name.clone(), source.to_owned()));
    }
    ensure!(!handed_in.is_empty(), "{} holds no files", source.display());
    let pin = Pin {
        student: name.clone(),
        problem: None,
        file: name.clone(),
        origin: source.display().to_string(),
    };
    let pins = Vec::from_iter(is_one_program.then_some(pin));
    let course = Course::of_one(location, loaded, languages, judge.encoding);
    let plan = Class::of_one(&name, handed_in).plan(&course, &pins, |_| true)?;
    let submission = &plan.students[0].submissions[0];
    if matches!(submission.work, Work::Nothing) && submission.file.is_none() {
        let reasons = plan.students[0].ungraded.iter().take(5);
        let reasons: String = reasons
            .map(|file| format!("\n  {}: {}", visible(&file.file), file.reason))
            .collect();
        bail!("there is no program in {}{reasons}", source.display());
    }
    Ok(plan)
}

/// The files and folders by their paths from `folder`, without the problem's own or hidden ones.
fn below(folder: &Path, problem: &Path, enters: impl Fn(&str) -> bool) -> Vec<(String, PathBuf)> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = files::name_of(entry.path());
        let is_closed = entry.file_type().is_dir()
            && (!enters(&name) || files::is_same_file(entry.path(), problem));
        entry.depth() == 0 || !(is_closed || name.starts_with('.'))
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted);
    entries
        .take(MOST_ENTRIES)
        .flatten()
        .filter(|entry| entry.depth() > 0 && (entry.path().is_file() || entry.file_type().is_dir()))
        .map(|entry| {
            let end = if entry.file_type().is_dir() { "/" } else { "" };
            (
                files::relative(entry.path(), folder) + end,
                entry.into_path(),
            )
        })
        .collect()
}
