//! Refusing reports that would overwrite an input of the run, or each other.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::folder::Folder;
use crate::files::{self, is_same_file, resolve};

/// Enough of a file to tell what sort of report it is.
const START_BYTES: u64 = 1 << 18;

/// Where one flag sends its report.
pub struct Target<'a> {
    pub flag: &'static str,
    pub path: &'a Path,
    pub shape: Shape<'a>,
}

/// Tells from a file's start whether it is an earlier report of some sort.
pub type Recogniser<'a> = Box<dyn Fn(&[u8]) -> bool + 'a>;

pub enum Shape<'a> {
    File(Recogniser<'a>),
    Folder(&'a Folder),
    /// A folder that is all the report's own.
    Tree,
}

impl std::fmt::Display for Target<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", self.flag, self.path.display())
    }
}

impl Target<'_> {
    /// A device or a pipe holds nothing that could be lost.
    fn is_stream(&self) -> bool {
        let is_special = self
            .path
            .metadata()
            .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        is_special || self.path.starts_with("/dev/stdout")
    }

    /// Whether there is a file in its place that is not an earlier report of its sort.
    fn replaces_strange_file(&self) -> bool {
        let Shape::File(is_earlier_report) = &self.shape else {
            return false;
        };
        let path = resolve(self.path);
        if !path.is_file() {
            return false;
        }
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
        read.is_err() || !is_earlier_report(&start)
    }

    /// `input` is a file or a folder. A report may lie in such a folder, as long as it costs nothing there.
    pub fn ensure_spares(&self, input: &Path) -> Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        ensure!(
            !is_same_file(self.path, input) && !self.could_write_inside(input),
            "{self} would overwrite {}, which this run reads; choose another path",
            input.display()
        );
        ensure!(
            !(self.replaces_strange_file() && holds(input, self.path)),
            "{self} would overwrite a file in {}, which this run reads; choose another path",
            input.display()
        );
        Ok(())
    }

    /// Whether this is a folder, and `path` could be one of its own files.
    fn could_write_inside(&self, path: &Path) -> bool {
        let path = resolve(path);
        let Ok(inner) = path.strip_prefix(resolve(self.path)) else {
            return false;
        };
        match self.shape {
            Shape::File(_) => false,
            Shape::Folder(folder) => folder.kind().could_write(&inner.to_string_lossy()),
            Shape::Tree => true,
        }
    }

    fn ensure_spares_report(&self, other: &Target) -> Result<()> {
        let is_in_the_way = match self.shape {
            Shape::File(_) => {
                is_same_file(self.path, other.path)
                    || resolve(other.path).starts_with(resolve(self.path))
            }
            Shape::Folder(_) | Shape::Tree => self.could_write_inside(other.path),
        };
        ensure!(
            !is_in_the_way,
            "{self} and {other} would overwrite each other; give each its own path"
        );
        let is_inside = resolve(other.path).starts_with(resolve(self.path));
        if is_inside && other.replaces_strange_file() {
            bail!(
                "{other} would overwrite a file in {} that mazejudge did not write",
                self.path.display()
            );
        }
        Ok(())
    }
}

pub fn ensure_apart(targets: &[Target]) -> Result<()> {
    let targets: Vec<&Target> = targets
        .iter()
        .filter(|target| !target.is_stream())
        .collect();
    for target in &targets {
        if !matches!(target.shape, Shape::File(_)) {
            ensure!(
                !resolve(target.path).is_file(),
                "{target} needs a folder, and that is a file"
            );
        }
        for other in targets.iter().filter(|other| other.flag != target.flag) {
            target.ensure_spares_report(other)?;
        }
    }
    Ok(())
}

/// Whether `file` is below `folder`, or below what a link there points to.
fn holds(folder: &Path, file: &Path) -> bool {
    let file = resolve(file);
    if file.starts_with(resolve(folder)) {
        return true;
    }
    // A whole problem may be a link. Deeper links are not walked, as a student's could lead anywhere.
    let members: Vec<PathBuf> = files::children(folder).unwrap_or_default();
    let entries = members.iter().flat_map(WalkDir::new).flatten();
    entries
        .filter(|entry| entry.path_is_symlink())
        .any(|link| file.starts_with(resolve(link.path())))
}
