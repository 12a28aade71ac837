//! Whose file is this? One layout answers that for a whole class.
//!
//! A layout reads only the start of each path, which is the part that a student cannot choose.

mod blackboard;
mod brightspace;
mod canvas;
mod detect;
mod flat;
mod folders;
mod ilias;
mod moodle;
mod vocabulary;

pub use canvas::{restore_names, without_copy_number};
pub use detect::{Arrangement, exported_from};

use super::Course;
use super::content::Content;
use crate::outcome::Platform;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Layout {
    /// A folder for each student: ann/maze.py
    Folders,
    /// A file for each student, or for each student and problem: ann.py, ann_maze.py
    Flat,
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Ilias,
}

/// Whose a file is.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub student: String,
    /// On a course platform.
    pub id: Option<String>,
    pub late: bool,
    /// The file's own path. Empty for a folder or a platform's receipt.
    pub path: String,
    /// What is left of the file's name once the student's is taken out, if it held that.
    pub telling_name: Option<String>,
    /// Sorts by time. Only a student's last attempt counts.
    pub attempt: String,
    /// Grows with time. A later upload replaces a file of the same name.
    pub upload: u64,
}

impl Claim {
    fn with_id(name: &str, id: &str, path: &str) -> Claim {
        Claim {
            student: format!("{name} ({id})"),
            id: Some(id.to_owned()),
            path: path.to_owned(),
            ..Claim::default()
        }
    }
}

impl Layout {
    const PLATFORMS: [Layout; 5] = [
        Layout::Moodle,
        Layout::Canvas,
        Layout::Blackboard,
        Layout::Brightspace,
        Layout::Ilias,
    ];

    /// As `--layout` takes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn platform(self) -> Option<Platform> {
        match self {
            Layout::Folders | Layout::Flat => None,
            Layout::Moodle => Some(Platform::Moodle),
            Layout::Canvas => Some(Platform::Canvas),
            Layout::Blackboard => Some(Platform::Blackboard),
            Layout::Brightspace => Some(Platform::Brightspace),
            Layout::Ilias => Some(Platform::Ilias),
        }
    }

    /// Whether the start of a path is named as this platform names things.
    fn recognises(self, path: &str) -> bool {
        match self {
            Layout::Folders | Layout::Flat => false,
            Layout::Moodle => moodle::recognises(path),
            Layout::Canvas => canvas::recognises(path),
            Layout::Blackboard => blackboard::recognises(path),
            Layout::Brightspace => brightspace::recognises(path),
            Layout::Ilias => ilias::recognises(path),
        }
    }

    /// A claim for each path that is somebody's. `contents` go with the paths.
    pub fn claims(
        self,
        paths: &[&str],
        contents: &[&Content],
        course: &Course,
    ) -> Vec<Option<Claim>> {
        match self {
            Layout::Folders => folders::claims(paths, course),
            Layout::Flat => flat::claims(paths, course),
            Layout::Moodle => paths.iter().map(|path| moodle::claim(path)).collect(),
            Layout::Canvas => canvas::claims(paths),
            Layout::Blackboard => blackboard::claims(paths, contents, course.encoding),
            Layout::Brightspace => paths.iter().map(|path| brightspace::claim(path)).collect(),
            Layout::Ilias => paths.iter().map(|path| ilias::claim(path)).collect(),
        }
    }
}

/// The first part of a path.
fn top(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

/// The path after its first `length` bytes, and after a `/` that follows them.
fn after(path: &str, length: usize) -> &str {
    path[length..].strip_prefix('/').unwrap_or(&path[length..])
}
