//! The layouts that there are, and which file reads each.

use super::claim::Claim;
use super::{blackboard, brightspace, canvas, flat, folders, ilias, moodle};
use crate::intake::Course;
use crate::intake::content::Content;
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

impl Layout {
    pub(super) const PLATFORMS: [Layout; 5] = [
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
    pub(super) fn recognises(self, path: &str) -> bool {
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
