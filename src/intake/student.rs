//! One student's files: of their last attempt, with their archives opened and without clutter.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::archive::{Budget, Failure, Opener, Spill, is_archive};
use super::content::Content;
use super::course::Course;
use super::layout::{Claim, Layout, restore_names};
use super::listing::is_hidden;
use super::reason::Reason;
use crate::files::{base_name, is_clutter, split_extension};
use crate::outcome::Platform;

const MAX_NESTING: usize = 3;
const LIBRARY_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "venv", "CMakeFiles"];

pub struct Student {
    pub name: String,
    /// On a course platform.
    pub id: Option<String>,
    pub platform: Option<Platform>,
    /// Canvas's number for the latest file, which feedback must name.
    pub upload: Option<u64>,
    pub late: bool,
    /// In order of path.
    pub files: Vec<HandedIn>,
    /// Folders that may hold none of those, each with `/` at its end. A project's build may need them.
    pub folders: BTreeSet<String>,
}

#[derive(Clone)]
pub struct HandedIn {
    /// From the student's own folder. An archive counts as a folder.
    pub path: String,
    /// The path without the student's name, which says nothing about the problem.
    pub telling_path: String,
    pub content: Content,
    /// Grows with time.
    pub upload: u64,
}

impl HandedIn {
    fn new(claim: Claim, content: Content) -> HandedIn {
        let telling_path = claim.telling_name.unwrap_or_else(|| claim.path.clone());
        HandedIn {
            path: claim.path,
            telling_path,
            content,
            upload: claim.upload,
        }
    }

    fn refused(self, reason: Reason) -> HandedIn {
        HandedIn {
            content: Content::Refused(reason),
            ..self
        }
    }

    pub fn refusal(&self) -> Option<&Reason> {
        if let Content::Refused(reason) = &self.content {
            Some(reason)
        } else {
            None
        }
    }
}

impl Student {
    pub(super) fn gather(
        name: String,
        mut claimed: Vec<(Claim, Content)>,
        layout: Layout,
        spill: &Spill,
        course: &Course,
    ) -> Result<Student> {
        let id = claimed[0].0.id.clone();
        let late = claimed.iter().any(|(claim, _)| claim.late);
        claimed.retain(|(claim, _)| !claim.path.is_empty());
        let mut upload = None;
        if layout == Layout::Canvas {
            upload = claimed
                .iter()
                .map(|(claim, _)| claim.upload)
                .max()
                .filter(|&number| number > 0);
            restore_names(&mut claimed, course);
        }
        let mut unpacker = Unpacker {
            opener: Opener {
                spill,
                encoding: course.encoding,
                budget: Budget::STUDENT,
            },
            course,
            files: Vec::new(),
            folders: BTreeSet::new(),
            libraries: BTreeSet::new(),
        };
        unpacker.add_all(latest(claimed), 0)?;
        let mut files = unpacker.files;
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Student {
            name,
            id,
            platform: layout.platform(),
            upload,
            late,
            files,
            folders: unpacker.folders,
        })
    }
}

/// Refuses the files of earlier attempts, and those that were uploaded again.
fn latest(mut claimed: Vec<(Claim, Content)>) -> Vec<HandedIn> {
    let last_attempt = claimed
        .iter()
        .map(|(claim, _)| claim.attempt.clone())
        .max()
        .unwrap_or_default();
    claimed.sort_by_key(|(claim, _)| claim.upload);
    let (mut newest, mut outdated) = (BTreeMap::new(), Vec::new());
    for (claim, content) in claimed {
        let attempt = claim.attempt.clone();
        let file = HandedIn::new(claim, content);
        if attempt != last_attempt {
            outdated.push(file.refused(Reason::EarlierAttempt { time: attempt }));
        } else if let Some(older) = newest.insert(file.path.clone(), file) {
            outdated.push(older.refused(Reason::Replaced));
        }
    }
    newest.into_values().chain(outdated).collect()
}

struct Unpacker<'a> {
    opener: Opener<'a>,
    course: &'a Course<'a>,
    files: Vec<HandedIn>,
    folders: BTreeSet<String>,
    /// Those that have been listed.
    libraries: BTreeSet<String>,
}

impl Unpacker<'_> {
    fn add_all(&mut self, mut files: Vec<HandedIn>, nesting: usize) -> Result<()> {
        // Small files first, so that a video does not crowd out the source beside it.
        files.sort_by_key(|file| {
            if let Content::Zipped(zipped) = &file.content {
                zipped.size
            } else {
                0
            }
        });
        files
            .into_iter()
            .try_for_each(|file| self.add(file, nesting))
    }

    fn add(&mut self, mut file: HandedIn, nesting: usize) -> Result<()> {
        let name = base_name(&file.path);
        let folders = &file.path[..file.path.len() - base_name(&file.path).len()];
        let is_tool_folder =
            |folder: &str| is_hidden(folder) || ["__pycache__", "__MACOSX"].contains(&folder);
        if folders.split('/').any(is_tool_folder) {
            return Ok(());
        }
        if (name.is_empty() || is_clutter(name)) && library_folder(&file.path).is_none() {
            self.folders.insert(folders.to_owned());
        }
        if name.is_empty() {
            return Ok(());
        }
        if let Some(folder) = library_folder(&file.path) {
            if self.libraries.insert(folder.to_owned()) {
                self.files.push(
                    HandedIn {
                        path: folder.to_owned(),
                        ..file.clone()
                    }
                    .refused(Reason::Library),
                );
            }
            return Ok(());
        }
        // A file that is named for its student is work, however odd the name.
        if is_clutter(name) && name == base_name(&file.telling_path) {
            if self.hides_a_program(name) {
                self.files.push(file.refused(Reason::Backup));
            }
            return Ok(());
        }
        file.content = self.opener.budget.admit(file.content);
        if is_archive(&file.path) && file.refusal().is_none() {
            return self.open(file, nesting);
        }
        self.files.push(file);
        Ok(())
    }

    /// `maze.py.bak` may be all that a student sent.
    fn hides_a_program(&self, name: &str) -> bool {
        let names = [name.trim_matches(['~', '#']), split_extension(name).0];
        !name.starts_with("._")
            && names
                .iter()
                .any(|name| self.course.languages.is_program(name))
    }

    fn open(&mut self, archive: HandedIn, nesting: usize) -> Result<()> {
        let opened = match nesting {
            MAX_NESTING => Err(Reason::NestedTooDeep.into()),
            _ => self.opener.open_content(&archive.content),
        };
        match opened {
            Ok(entries) => {
                let files = entries.into_iter().map(|entry| HandedIn {
                    path: format!("{}/{}", archive.path, entry.path),
                    telling_path: format!("{}/{}", archive.telling_path, entry.path),
                    content: entry.content,
                    upload: archive.upload,
                });
                self.add_all(files.collect(), nesting + 1)
            }
            Err(Failure::Refused(reason)) => {
                self.files.push(archive.refused(reason));
                Ok(())
            }
            Err(Failure::Host(error)) => {
                Err(error).context("cannot write a temporary file (see TMPDIR)")
            }
        }
    }
}

/// The start of the path, up to and with a folder of installed libraries.
fn library_folder(path: &str) -> Option<&str> {
    let mut length = 0;
    for part in path.split_inclusive('/') {
        length += part.len();
        if part
            .strip_suffix('/')
            .is_some_and(|folder| LIBRARY_FOLDERS.contains(&folder))
        {
            return Some(&path[..length]);
        }
    }
    None
}
