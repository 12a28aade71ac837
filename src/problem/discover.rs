//! Finding the problem folders below a folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::folders::survey;
use super::formats::has_marker;
use crate::files::{self, natural_order};
use crate::message::Remark;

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
        let name = files::name_of(&if path.is_file() {
            whole.with_extension("")
        } else {
            whole
        });
        // Polygon calls its downloads `name-7$linux.zip`.
        let revision_free = name
            .split_once('$')
            .and_then(|(stem, _)| stem.rsplit_once('-'))
            .map(|(stem, _)| stem.to_owned());
        let name = revision_free.unwrap_or(name);
        Location {
            long_name: name.clone(),
            name,
            path: path.to_owned(),
        }
    }
}

pub struct Discovery {
    /// In name order. Problems that would share a name go by their long names.
    pub locations: Vec<Location>,
    /// About folders and files that are part of no problem, and readings that were in doubt.
    pub warnings: Vec<Remark>,
}

pub fn discover(root: &Path) -> Result<Discovery> {
    ensure!(
        root.exists(),
        "there are no problems: {} does not exist",
        root.display()
    );
    let found = survey(root)?;
    let mut locations: Vec<Location> = found
        .problems
        .iter()
        .map(|path| Location::at(path))
        .collect();
    let mut namesakes = FxHashMap::<String, usize>::default();
    for location in &locations {
        *namesakes.entry(location.name.to_lowercase()).or_default() += 1;
    }
    for location in locations
        .iter_mut()
        .filter(|location| location.path != root)
    {
        location.long_name = files::relative(&location.path.with_file_name(&location.name), root);
        if namesakes[&location.name.to_lowercase()] > 1 {
            location.name = files::relative(&location.path, root);
        }
    }
    locations.sort_by(|a, b| natural_order(&a.name, &b.name));
    ensure!(
        !locations.is_empty(),
        "there are no problems in {}; `mazejudge new problems/first` makes one",
        root.display()
    );
    Ok(Discovery {
        locations,
        warnings: found.warnings,
    })
}

/// The temporary folder, and the problem's own folder in it.
pub(super) fn unpack(archive: &Path) -> Result<(TempDir, PathBuf)> {
    let mut zip = zip::ZipArchive::new(File::open(archive)?)?;
    ensure!(
        zip.decompressed_size()
            .is_none_or(|size| size <= MAX_UNPACKED),
        "it unpacks to more than {} GiB",
        MAX_UNPACKED >> 30
    );
    let unpacked = tempfile::Builder::new()
        .prefix("mazejudge-")
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir()?;
    let folder = unpacked.path().join(files::name_of(archive));
    zip.extract(&folder)?;
    let is_namesake = |inner: &Path| inner.is_dir() && inner.file_name() == archive.file_stem();
    match &files::children(&folder)?[..] {
        [only] if has_marker(only) || is_namesake(only) => Ok((unpacked, only.clone())),
        _ => Ok((unpacked, folder)),
    }
}
