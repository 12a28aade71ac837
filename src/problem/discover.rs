//! Finding the problem folders below a folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::files::{self, natural_order};

pub(super) const MARKERS: [&str; 3] = ["problem.toml", "problem.yaml", "problem.xml"];

/// A folder whose name begins so holds cases, not a problem of its own.
const CASE_FOLDERS: [&str; 13] = [
    "case",
    "test",
    "data",
    "sample",
    "secret",
    "public",
    "private",
    "hidden",
    "input",
    "example",
    "subtask",
    "group",
    "submissions",
];

const MAX_DEPTH: usize = 16;
const MAX_UNPACKED: u128 = 16 << 30;

#[derive(Clone, Debug)]
pub struct Location {
    pub name: String,
    /// From the problems folder, such as `week1/maze`.
    pub long_name: String,
    /// A folder, or a package's zip.
    pub path: PathBuf,
}

impl Location {
    pub fn at(path: &Path) -> Location {
        let whole = std::path::absolute(path)
            .ok()
            .filter(|whole| whole.file_name().is_some())
            .or(path.canonicalize().ok())
            .unwrap_or_default();
        let name = files::name_of(&if path.is_file() { whole.with_extension("") } else { whole });
        // Polygon calls its downloads `name-7$linux.zip`.
        let revision_free =
            name.split_once('$').and_then(|(stem, _)| stem.rsplit_once('-')).map(|(stem, _)| stem.to_owned());
        let name = revision_free.unwrap_or(name);
        Location { long_name: name.clone(), name, path: path.to_owned() }
    }
}

/// In name order. Problems that would share a name go by their long names.
pub fn discover(root: &Path) -> Result<Vec<Location>> {
    ensure!(root.exists(), "there are no problems: {} does not exist", root.display());
    let mut found = Vec::new();
    // A folder of problems is never itself a problem, whatever lies loose in it.
    let is_collection = files::name_of(root).eq_ignore_ascii_case("problems") && !has_marker(root);
    if is_collection { search_below(root, 0, &mut found) } else { search(root, 0, &mut found) }?;
    let mut locations: Vec<Location> = found.iter().map(|path| Location::at(path)).collect();
    let names: Vec<String> = locations.iter().map(|location| location.name.to_lowercase()).collect();
    for location in locations.iter_mut().filter(|location| location.path != root) {
        location.long_name = files::relative(&location.path.with_file_name(&location.name), root);
        if names.iter().filter(|name| **name == location.name.to_lowercase()).count() > 1 {
            location.name = files::relative(&location.path, root);
        }
    }
    locations.sort_by(|a, b| natural_order(&a.name, &b.name));
    ensure!(
        !locations.is_empty(),
        "there are no problems in {}; `mazejudge new problems/first` makes one",
        root.display()
    );
    Ok(locations)
}

fn has_marker(folder: &Path) -> bool {
    MARKERS.iter().any(|marker| files::child(folder, marker).is_some())
}

/// True of a damaged zip too, so that it is reported.
fn may_hold_a_problem(archive: &Path) -> bool {
    let Some(zip) = File::open(archive).ok().and_then(|file| zip::ZipArchive::new(file).ok()) else { return true };
    zip.file_names().flatten().any(|name| name.ends_with(".in") || MARKERS.contains(&files::base_name(&name)))
}

fn search(path: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if path.is_file() {
        let is_archive =
            (extension == "zip" || extension == "kpp") && (depth == 0 || !path.with_extension("").is_dir());
        found.extend((is_archive && may_hold_a_problem(path)).then(|| path.to_owned()));
        return Ok(());
    }
    if has_marker(path) {
        found.push(path.to_owned());
        return Ok(());
    }
    let mut below = Vec::new();
    search_below(path, depth, &mut below)?;
    let is_case_folder = |folder: &PathBuf| {
        let name = files::name_of(folder).to_lowercase();
        CASE_FOLDERS.iter().any(|word| {
            name.strip_prefix(word).is_some_and(|rest| {
                ["", "s", "cases", "data"].contains(&rest.trim_matches(|c: char| !c.is_alphabetic()))
            })
        })
    };
    let is_input = |file: &PathBuf| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"));
    let holds_cases = files::children(path)?.iter().any(|child| {
        if child.is_dir() {
            is_case_folder(child) && below.iter().any(|inner| inner.starts_with(child))
        } else {
            is_input(child)
        }
    });
    let has_statement = !below.is_empty() && files::child(path, "statement.md").is_some();
    if (holds_cases || has_statement) && !below.iter().any(|inner| has_marker(inner)) {
        found.push(path.to_owned());
    } else {
        found.extend(below);
    }
    Ok(())
}

fn search_below(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<()> {
    ensure!(depth < MAX_DEPTH, "{} is more than {MAX_DEPTH} folders deep; is there a loop of links?", folder.display());
    files::children(folder)?.iter().try_for_each(|child| search(child, depth + 1, found))
}

/// The temporary folder, and the problem's own folder in it.
pub(super) fn unpack(archive: &Path) -> Result<(TempDir, PathBuf)> {
    let mut zip = zip::ZipArchive::new(File::open(archive)?)?;
    ensure!(
        zip.decompressed_size().is_none_or(|size| size <= MAX_UNPACKED),
        "it unpacks to more than {} GiB",
        MAX_UNPACKED >> 30
    );
    let unpacked = tempfile::Builder::new()
        .prefix("mazejudge-")
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir()?;
    let folder = unpacked.path().join(files::name_of(archive));
    zip.extract(&folder)?;
    match &files::children(&folder)?[..] {
        [only] if has_marker(only) => Ok((unpacked, only.clone())),
        _ => Ok((unpacked, folder)),
    }
}
