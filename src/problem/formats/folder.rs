//! What every reader is given, and the names that settings may hold.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::text::Encoding;

pub struct ProblemFolder<'a> {
    pub name: &'a str,
    pub path: &'a Path,
    pub encoding: &'static Encoding,
}

/// A file or folder that the settings name.
pub fn existing(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = name
        .split(['/', '\\'])
        .try_fold(folder.to_owned(), |path, part| files::child(&path, part));
    path.with_context(|| format!("{} does not exist", folder.join(name).display()))
}

/// A name for the program to open in its working folder.
pub fn plain_file_name(name: Option<String>) -> Result<Option<String>> {
    let name = name.filter(|name| !["", "stdin", "stdout"].contains(&name.as_str()));
    ensure!(
        name.as_ref()
            .is_none_or(|name| !name.contains(['/', '\0']) && !name.starts_with('.')),
        "must be a plain file name, without a folder"
    );
    Ok(name)
}
