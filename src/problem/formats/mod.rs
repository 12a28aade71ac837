//! The formats that problems come in: one reader each, in a table.

mod dmoj;
mod folder;
mod hydro;
mod icpc;
mod lemon;
mod listed;
mod native;
mod polygon;
mod toml_places;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use folder::ProblemFolder;
pub use lemon::{contest_in, tasks_in};

use super::findings::Findings;
use super::model::Problem;
use crate::files;

struct Format {
    /// The file that marks a folder as a problem in this format.
    settings_in: fn(&Path) -> Option<PathBuf>,
    /// It is given the path of that file.
    read: fn(&ProblemFolder, &Path, &mut Findings) -> Result<Problem>,
}

/// Of two that fit one folder, the first wins.
const FORMATS: [Format; 6] = [
    Format {
        settings_in: |folder| files::child(folder, "problem.toml"),
        read: native::read,
    },
    Format {
        settings_in: hydro::settings_in,
        read: hydro::read,
    },
    Format {
        settings_in: |folder| files::child(folder, "problem.yaml"),
        read: icpc::read,
    },
    Format {
        settings_in: |folder| files::child(folder, "problem.xml"),
        read: polygon::read,
    },
    Format {
        settings_in: dmoj::settings_in,
        read: dmoj::read,
    },
    Format {
        settings_in: lemon::settings_in,
        read: lemon::read,
    },
];

/// The names that mark a problem wherever they lie.
const MARKERS: [&str; 4] = ["problem.toml", "problem.yaml", "problem.xml", "init.yml"];

pub fn read(folder: &ProblemFolder, findings: &mut Findings) -> Result<Problem> {
    for format in &FORMATS {
        if let Some(settings) = (format.settings_in)(folder.path) {
            return (format.read)(folder, &settings, findings);
        }
    }
    native::read_without_settings(folder, is_marker, findings)
}

/// Whether a file of this name marks its folder as a problem.
pub fn is_marker(name: &str) -> bool {
    MARKERS
        .iter()
        .any(|marker| marker.eq_ignore_ascii_case(name))
}

pub fn has_marker(folder: &Path) -> bool {
    FORMATS
        .iter()
        .any(|format| (format.settings_in)(folder).is_some())
}
