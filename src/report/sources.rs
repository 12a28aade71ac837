//! The graded sources as `problem/student/file`, for a similarity tool.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Coverage, file_names};
use crate::files;
use crate::outcome::{Report, SubmissionResult};

/// Lists the files that were written, a line each.
const MANIFEST: &str = ".mazejudge-sources";

/// Fails if the folder holds anything but the sources of an earlier run.
pub fn check(folder: &Path) -> Result<()> {
    ensure!(
        folder.join(MANIFEST).exists() || files::children(folder)?.is_empty(),
        "--sources {} holds files that mazejudge did not write; choose an empty folder",
        folder.display()
    );
    Ok(())
}

/// A similarity tool must not meet old versions, so what an earlier run left of this work goes.
pub fn write(report: &Report, coverage: Coverage, folder: &Path) -> Result<()> {
    let names = file_names::for_class(&report.contestant_names());
    let mut homes = BTreeSet::new();
    let mut new_files = Vec::new();
    for (results, name) in report.by_contestant().zip(&names) {
        for result in results {
            let home = confined(&result.problem).join(name);
            new_files.extend(files_of(result).map(|(path, text)| (home.join(path), text)));
            homes.insert(home);
        }
    }
    let is_whole = !(coverage.is_shard || coverage.omits_contestants || coverage.omits_problems);
    let manifest = folder.join(MANIFEST);
    let mut listed = String::new();
    for line in fs::read_to_string(&manifest).unwrap_or_default().lines() {
        let path = confined(line);
        if is_whole || path.ancestors().any(|home| homes.contains(home)) {
            remove(folder, &path);
        } else {
            listed.extend([line, "\n"]);
        }
    }
    for (path, _) in &new_files {
        listed += &format!("{}\n", path.display());
    }
    files::replace(&manifest, listed)?;
    new_files
        .iter()
        .try_for_each(|(path, text)| files::replace(&folder.join(path), text))
}

/// By their paths from the folder that they share.
fn files_of(result: &SubmissionResult) -> impl Iterator<Item = (PathBuf, &str)> {
    let paths = result.sources.iter().map(|source| Path::new(&source.name));
    let shared = files::shared_folder(paths).unwrap_or(Path::new(""));
    result.sources.iter().map(move |source| {
        let inner = files::relative(Path::new(&source.name), shared);
        (confined(&inner), source.text.as_str())
    })
}

/// A path that cannot lead out of its folder, nor be taken for an option or break a line.
fn confined(path: &str) -> PathBuf {
    let parts = Path::new(path).components().filter_map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    let plain = |name: &str| {
        let name = name.replace(char::is_control, "_");
        let name = name
            .strip_prefix('-')
            .map_or(name.clone(), |rest| format!("_{rest}"));
        name[name.ceil_char_boundary(name.len().saturating_sub(200))..].to_owned()
    };
    parts.map(plain).collect()
}

/// With the folders that it leaves empty.
fn remove(folder: &Path, path: &Path) {
    fs::remove_file(folder.join(path)).ok();
    for inner in path.ancestors().skip(1).filter(|inner| *inner != "") {
        fs::remove_dir(folder.join(inner)).ok();
    }
}
