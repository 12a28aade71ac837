//! Finding the paths that a pattern stands for.

use std::path::{Path, PathBuf};

use globset::Glob;

use crate::files;

/// The paths below `start` that fit a pattern with `*` in any of its parts.
pub fn matching(start: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![start.to_owned()];
    for part in pattern.split('/').filter(|part| !part.is_empty()) {
        paths = match Glob::new(part) {
            Ok(glob) if part.contains('*') => {
                let glob = glob.compile_matcher();
                let inside = paths
                    .iter()
                    .flat_map(|folder| files::children(folder).unwrap_or_default());
                inside
                    .filter(|path| glob.is_match(files::name_of(path)))
                    .collect()
            }
            _ => paths.iter().map(|folder| folder.join(part)).collect(),
        };
    }
    paths
}
