//! A fingerprint of what is installed for a language, so that the cache forgets what an install may change.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::glob::matching;
use crate::cache::Key;
use crate::files;

/// Once this many entries of one library folder have been seen, its deeper levels are left out. An
/// installer leaves its traces near the top, and start-up has to stay quick.
const ENOUGH_ENTRIES: usize = 10_000;
/// Ends a loop of links.
const MAX_DEPTH: usize = 10;

#[derive(Serialize)]
struct Entry {
    path: String,
    /// `None` for a folder, whose own times change whenever an interpreter leaves a cache in it.
    stamp: Option<Stamp>,
}

#[derive(Serialize)]
struct Stamp {
    size: u64,
    seconds: i64,
    nanoseconds: i64,
}

/// `{root}` in a pattern stands for each of `roots`. Programs cannot see `hidden`, so it does not count.
pub fn fingerprint<'a>(
    patterns: impl Iterator<Item = &'a String>,
    roots: &[PathBuf],
    hidden: &[PathBuf],
) -> Key {
    let mut places = Vec::new();
    for pattern in patterns {
        match pattern.strip_prefix("{root}") {
            Some(rest) => places.extend(roots.iter().flat_map(|root| matching(root, rest))),
            None => places.extend(matching(Path::new("/"), pattern)),
        }
    }
    places.sort();
    places.dedup();
    let hidden = hidden
        .iter()
        .filter_map(|path| std::path::absolute(path).ok())
        .collect();
    Key::of(
        &places
            .into_iter()
            .map(|place| entries(place, &hidden))
            .collect::<Vec<_>>(),
    )
}

/// A level at a time, so that where it stops does not depend on the order of names.
fn entries(top: PathBuf, hidden: &FxHashSet<PathBuf>) -> Vec<Entry> {
    let mut found = Vec::new();
    let mut level = Vec::from_iter(fs::metadata(&top).ok().map(|file| (top, file)));
    for _ in 0..MAX_DEPTH {
        let mut folders = Vec::new();
        for (path, file) in level {
            if hidden.contains(&path) {
                continue;
            }
            let stamp = Stamp {
                size: file.len(),
                seconds: file.mtime(),
                nanoseconds: file.mtime_nsec(),
            };
            found.push(Entry {
                path: path.to_string_lossy().into_owned(),
                stamp: file.is_file().then_some(stamp),
            });
            if file.is_dir() {
                folders.push(path);
            }
        }
        if found.len() >= ENOUGH_ENTRIES {
            break;
        }
        level = folders.iter().flat_map(|folder| children(folder)).collect();
    }
    found
}

/// Asking through the open folder spares the kernel a walk along each whole path.
fn children(folder: &Path) -> Vec<(PathBuf, fs::Metadata)> {
    let describe = |entry: fs::DirEntry| {
        if files::is_clutter(&entry.file_name().to_string_lossy()) {
            return None;
        }
        let file = if entry.file_type().ok()?.is_symlink() {
            fs::metadata(entry.path())
        } else {
            entry.metadata()
        };
        Some((entry.path(), file.ok()?))
    };
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = listed.filter_map(describe).collect();
    children.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    children
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn installing_upgrading_and_removing_show_but_bytecode_does_not() {
        let root = tempfile::tempdir().unwrap();
        let patterns = ["{root}/lib/python3*/*-packages".to_owned()];
        let now = || fingerprint(patterns.iter(), &[root.path().to_owned()], &[]);
        let packages = root.path().join("lib/python3.12/site-packages");
        files::create(&packages.join("old/__init__.py"), "").unwrap();
        let before = now();
        files::create(&packages.join("old/__pycache__/x.pyc"), "").unwrap();
        assert_eq!(now(), before);
        files::create(&packages.join("new/deep/x.py"), "1").unwrap();
        let installed = now();
        assert_ne!(installed, before);
        fs::write(packages.join("new/deep/x.py"), "22").unwrap();
        assert_ne!(now(), installed);
        fs::remove_dir_all(packages.join("new")).unwrap();
        assert_eq!(now(), before);
    }
}
