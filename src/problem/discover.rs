//! Finding the problem folders below a folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::folders::survey;
use super::formats::tasks_in;
use crate::files::{self, natural_order};
use crate::message::Remark;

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
    let tasks = tasks_in(root)?;
    if !tasks.is_empty() {
        let locations = tasks.into_iter().map(|task| Location {
            long_name: task.name.clone(),
            name: task.name,
            path: task.folder,
        });
        let mut locations: Vec<Location> = locations.collect();
        locations.sort_by(|a, b| natural_order(&a.name, &b.name));
        return Ok(Discovery {
            locations,
            warnings: Vec::new(),
        });
    }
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
    let is_foreign = |remark: &&Remark| matches!(remark, Remark::ForeignSettings { .. });
    if let Some(remark) = found
        .warnings
        .iter()
        .find(is_foreign)
        .filter(|_| locations.is_empty())
    {
        bail!("{remark}");
    }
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
