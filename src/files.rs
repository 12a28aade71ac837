//! Finding people's files, and writing ours without losing any.

use std::cmp::Ordering;
use std::fs::{self, Permissions};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// Hidden files, editor backups and what operating systems leave behind.
pub fn is_clutter(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    (name.starts_with('.') && name != "..")
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".swp", ".orig"]
            .iter()
            .any(|end| lower.ends_with(end))
        || ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"].contains(&lower.as_str())
}

/// `2` before `10`, whatever the letter case; distinct names never tie.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    alphanumeric_sort::compare_str(a.to_lowercase(), b.to_lowercase()).then_with(|| a.cmp(b))
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| *folder != "")
        .unwrap_or(Path::new("."))
}

/// The last part of a `/`-separated path.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A `/`-separated path as (all but the extension, the extension).
pub fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .unwrap_or((path, ""))
}

pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// The absolute path without links or `..`, also for a file that does not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MAX_LINKS: usize = 40;
    let mut links_left = MAX_LINKS;
    resolve_from(
        std::env::current_dir().unwrap_or_default(),
        path,
        &mut links_left,
    )
}

fn resolve_from(mut resolved: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
        if *links_left > 0
            && let Ok(target) = resolved.read_link()
        {
            *links_left -= 1;
            resolved.pop();
            resolved = resolve_from(resolved, &target, links_left);
        }
    }
    resolved
}

/// Whether two paths lead to one file or folder, or would once it is made.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let (a, b) = (resolve(a), resolve(b));
    match (a.metadata(), b.metadata()) {
        (Ok(a), Ok(b)) => a.dev() == b.dev() && a.ino() == b.ino(),
        _ => a == b,
    }
}

/// The deepest folder that holds all of `files`.
pub fn shared_folder<'a>(files: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let folders = files.map(|file| file.parent().unwrap_or(file));
    folders.reduce(|shared, folder| {
        shared
            .ancestors()
            .find(|outer| folder.starts_with(outer))
            .unwrap_or(shared)
    })
}

/// What a folder holds, without clutter, in byte order. A folder that is not there holds nothing.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !is_clutter(&name_of(path)));
    paths.sort();
    Ok(paths)
}

/// The entry of `folder` with this name, in any letter case.
pub fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    children(folder)
        .ok()?
        .into_iter()
        .find(|path| name_of(path).to_lowercase() == name.to_lowercase())
}

/// Every file below an author's folder, through links, without clutter, in byte order.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy())
    }) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            // An editor's lock is a link to nowhere, and fails before it can be filtered out.
            Err(error) if !error.path().is_some_and(|path| is_clutter(&name_of(path))) => {
                return Err(error.into());
            }
            _ => {}
        }
    }
    found.sort();
    Ok(found)
}

/// The rest of an open file or pipe. `size` is what to expect.
pub fn read_rest(file: &fs::File, size: u64) -> std::io::Result<Vec<u8>> {
    // One spare byte, for a final line end.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(u64::MAX).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = fs::File::open(path).and_then(|file| read_rest(&file, file.metadata()?.len()));
    read.with_context(|| format!("cannot read {}", path.display()))
}

/// Readers see the old file or the new one, never a part.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let write = || {
        // Renaming over /dev/stdout or a pipe would replace it.
        if path.metadata().is_ok_and(|old| !old.is_file()) || path.starts_with("/dev/stdout") {
            let mut out = BufWriter::new(fs::OpenOptions::new().append(true).open(path)?);
            fill(&mut out)?;
            return Ok(out.flush()?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = folder_of(&target);
        fs::create_dir_all(folder)?;
        let mode = target
            .metadata()
            .map_or(Permissions::from_mode(0o666), |old| old.permissions());
        let mut out = BufWriter::new(
            tempfile::Builder::new()
                .permissions(mode)
                .tempfile_in(folder)?,
        );
        fill(&mut out)?;
        out.into_inner()?.persist(target)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_atomically(path, |out| Ok(out.write_all(content.as_ref())?))
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        fs::File::create_new(path)?.write_all(content.as_ref())
    };
    write().with_context(|| format!("cannot create {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_as_people_count() {
        let mut names = ["10", "B", "2", "a10", "a9"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["2", "10", "a9", "a10", "B"]);
    }

    #[test]
    fn links_and_detours_resolve_before_the_file_exists() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::os::unix::fs::symlink("new", path("link")).unwrap();
        std::os::unix::fs::symlink("loop", path("loop")).unwrap();
        assert!(is_same_file(&path("absent/../link"), &path("./new")));
        assert!(!is_same_file(&path("loop"), &path("new")));
    }

    #[test]
    fn a_failed_write_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        replace(&path, "old").unwrap();
        let failed = write_atomically(&path, |out| {
            out.write_all(b"new")?;
            anyhow::bail!("disk full")
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
