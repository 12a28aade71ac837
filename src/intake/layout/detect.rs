//! Deciding, from names alone, which layout a class is in and which folders only wrap it.

use std::collections::BTreeMap;

use anyhow::Result;

use super::kinds::Layout;
use super::paths::top;
use super::vocabulary::{is_class_folder, is_generic, is_part_of_a_project, stem};
use super::{canvas, flat, folders};
use crate::intake::Course;
use crate::intake::archive::is_archive;

/// More files than this, few of them named like parts of a program, are a class and not a project.
const LARGEST_PROJECT: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrangement<'a> {
    pub layout: Layout,
    /// The folders around the class, with a `/` at the end, or nothing.
    pub wrapper: &'a str,
}

/// What lies directly in one folder.
struct Level<'a> {
    folder: &'a str,
    whole_paths: Vec<&'a str>,
    /// From that folder.
    paths: Vec<&'a str>,
    /// The folders and files that could each be a student.
    folders: Vec<&'a str>,
    files: Vec<&'a str>,
}

impl<'a> Level<'a> {
    fn new(folder: &'a str, whole_paths: Vec<&'a str>, course: &Course) -> Self {
        let paths: Vec<&str> = whole_paths
            .iter()
            .map(|path| &path[folder.len()..])
            .collect();
        let mut folders: Vec<&str> = paths
            .iter()
            .filter_map(|path| Some(path.split_once('/')?.0))
            .collect();
        folders.dedup();
        folders.retain(|folder| folders::may_be_a_student(folder));
        let is_work =
            |path: &&str| top(path).len() == path.len() && flat::may_be_a_student(path, course);
        let files = paths.iter().copied().filter(is_work).collect();
        Level {
            folder,
            whole_paths,
            paths,
            folders,
            files,
        }
    }

    /// The folder that all the work here is in, if there is one.
    fn only_folder(&self, course: &Course) -> Option<&'a str> {
        let is_teachers =
            |file: &&str| self.folder.is_empty() && is_part_of_a_project(file, course);
        match self.folders[..] {
            [only] if self.files.iter().all(is_teachers) => Some(only),
            [_] | [_, _] => self
                .folders
                .iter()
                .copied()
                .find(|folder| is_class_folder(folder)),
            _ => None,
        }
    }

    fn inside(&self, only: &str, course: &Course) -> Level<'a> {
        let length = self.folder.len() + only.len() + 1;
        let is_inside =
            |path: &&str| path.len() >= length && top(&path[self.folder.len()..]) == only;
        let inside: Vec<&str> = self.whole_paths.iter().copied().filter(is_inside).collect();
        Level::new(&inside[0][..length], inside, course)
    }

    fn arranged(&self, layout: Layout) -> Arrangement<'a> {
        Arrangement {
            layout,
            wrapper: self.folder,
        }
    }

    fn plain_layout(&self) -> Layout {
        if self.folders.is_empty() && !self.files.is_empty() {
            Layout::Flat
        } else {
            Layout::Folders
        }
    }

    /// How well a platform's names fit.
    fn fit(&self, layout: Layout) -> Fit {
        let mut recognised = BTreeMap::<&str, bool>::new();
        for path in &self.paths {
            let known = recognised.entry(top(path)).or_default();
            *known = *known || layout.recognises(path);
        }
        Fit {
            layout,
            named: recognised.values().filter(|known| **known).count(),
            others: self
                .folders
                .iter()
                .chain(&self.files)
                .filter(|name| !recognised[**name])
                .count(),
        }
    }

    /// The platform that named most of what is here, if one did.
    fn platform(&self, course: &Course) -> Result<Option<Layout>> {
        let mut fits: Vec<Fit> = Layout::PLATFORMS
            .iter()
            .map(|layout| self.fit(*layout))
            .collect();
        // ILIAS is known by folders that lie deeper, where a student could have made them.
        fits.retain(|fit| fit.named > 0 && (fit.layout != Layout::Ilias || fit.others == 0));
        fits.sort_by_key(Fit::rank);
        let Some(best) = fits.pop() else {
            return Ok(None);
        };
        if let Some(rival) = fits.pop_if(|rival| rival.rank() == best.rank()) {
            return Err(tie(best.layout, rival.layout));
        }
        if best.named < best.others {
            return Ok(None);
        }
        if best.named == best.others
            || (best.layout == Layout::Canvas && canvas::may_be_flat(&self.paths, course))
        {
            return Err(tie(best.layout, self.plain_layout()));
        }
        Ok(Some(best.layout))
    }

    /// Are these several students, or the parts of one student's work?
    fn holds(&self, course: &Course) -> Holds {
        let is_part = |folder: &&&str| is_generic(folder) || course.names.find(folder).is_some();
        let part_folders = self.folders.iter().filter(is_part).count();
        let part_files = self
            .files
            .iter()
            .filter(|file| is_part_of_a_project(file, course))
            .count();
        let (parts, all) = (
            part_folders + part_files,
            self.folders.len() + self.files.len(),
        );
        let has_a_main = self.files.iter().any(|file| is_generic(stem(file)));
        let has_students_folders = self.folders.len() > 1
            && part_folders * 2 <= self.folders.len()
            && !self.folders.contains(&"src");
        let has_students_archives = all > 1
            && self
                .files
                .iter()
                .any(|file| is_archive(file) && !is_part_of_a_project(file, course));
        if has_students_folders || (has_students_archives && !has_a_main) {
            Holds::Class
        } else if parts == 0 && all == 1 {
            Holds::OneFile
        } else if all == 0 || parts * 2 > all {
            Holds::OneProject
        } else if parts == 0 || all > LARGEST_PROJECT || (parts * 2 < all && !has_a_main) {
            Holds::Class
        } else if self.folders.is_empty() {
            Holds::Either
        } else {
            Holds::OneProject
        }
    }
}

enum Holds {
    Class,
    OneProject,
    OneFile,
    Either,
}

struct Fit {
    layout: Layout,
    /// How many of a folder's entries the platform named.
    named: usize,
    /// How many others could be students.
    others: usize,
}

impl Fit {
    /// Canvas's names have no word of their own, so it loses a draw.
    fn rank(&self) -> (usize, bool) {
        (self.named, self.layout != Layout::Canvas)
    }
}

fn tie(one: Layout, other: Layout) -> anyhow::Error {
    let [one, other] = [one, other].map(Layout::name);
    anyhow::anyhow!(
        "the names fit two layouts equally; say which it is with --layout {one} or --layout {other}"
    )
}

impl<'a> Arrangement<'a> {
    /// `paths` are in order. The top level of a folder is never a wrapper, unless the stated
    /// layout has no folders of that kind.
    pub fn find(
        paths: &[&'a str],
        is_archive: bool,
        stated: Option<Layout>,
        course: &Course,
    ) -> Result<Self> {
        let may_be_wrapped = is_archive || stated.is_some_and(|layout| layout != Layout::Folders);
        let mut level = Level::new("", paths.to_vec(), course);
        let mut lone_student = None;
        loop {
            let platform = match stated {
                Some(layout) => (level.fit(layout).named > 0).then_some(layout),
                None => level.platform(course)?,
            };
            if let Some(platform) = platform {
                return Ok(level.arranged(platform));
            }
            if !may_be_wrapped {
                break;
            }
            let Some(only) = level.only_folder(course) else {
                break;
            };
            // Of the folders around a lone student's work, the last that could be a name is theirs.
            if !is_generic(only) && course.names.find(only).is_none() {
                lone_student = Some(level.arranged(Layout::Folders));
            }
            level = level.inside(only, course);
        }
        let class = level.arranged(stated.unwrap_or(level.plain_layout()));
        if level.folder.is_empty() {
            return Ok(class);
        }
        let outermost = Arrangement {
            layout: Layout::Folders,
            wrapper: "",
        };
        match (stated, level.holds(course)) {
            (Some(Layout::Folders), Holds::Class) if !level.folders.is_empty() => Ok(class),
            (Some(Layout::Folders), _) | (None, Holds::OneProject) => {
                Ok(lone_student.unwrap_or(outermost))
            }
            (Some(_), _) | (None, Holds::Class) => Ok(class),
            (None, Holds::OneFile) => Ok(lone_student.unwrap_or(class)),
            (None, Holds::Either) => Err(tie(Layout::Folders, Layout::Flat)),
        }
    }
}

/// The platform that these paths are a whole export of, in any wrappers.
pub fn exported_from(paths: &[&str], course: &Course) -> Option<Layout> {
    let layout = Arrangement::find(paths, true, None, course).ok()?.layout;
    layout.platform().map(|_| layout)
}
