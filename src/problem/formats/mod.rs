//! The formats that problems come in: one reader each, in a table.

mod folder;
mod icpc;
mod native;
mod polygon;
mod toml_places;

use std::path::Path;

use anyhow::Result;

pub use folder::ProblemFolder;

use super::findings::Findings;
use super::model::Problem;
use crate::files;

struct Format {
    /// The file that marks a folder as a problem in this format.
    settings_file: &'static str,
    /// It is given the path of that file.
    read: fn(&ProblemFolder, &Path, &mut Findings) -> Result<Problem>,
}

/// Of two that fit one folder, the first wins.
const FORMATS: [Format; 3] = [
    Format {
        settings_file: "problem.toml",
        read: native::read,
    },
    Format {
        settings_file: "problem.yaml",
        read: icpc::read,
    },
    Format {
        settings_file: "problem.xml",
        read: polygon::read,
    },
];

pub fn read(folder: &ProblemFolder, findings: &mut Findings) -> Result<Problem> {
    for format in &FORMATS {
        if let Some(settings) = files::child(folder.path, format.settings_file) {
            return (format.read)(folder, &settings, findings);
        }
    }
    native::read_without_settings(folder, is_marker, findings)
}

/// Whether a file of this name marks its folder as a problem.
pub fn is_marker(name: &str) -> bool {
    FORMATS
        .iter()
        .any(|format| format.settings_file.eq_ignore_ascii_case(name))
}

pub fn has_marker(folder: &Path) -> bool {
    FORMATS
        .iter()
        .any(|format| files::child(folder, format.settings_file).is_some())
}
