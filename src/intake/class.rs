//! Sorting the paths of a folder or archive by student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::archive::{Spill, is_archive};
use super::called::Directory;
use super::content::{Content, Entry};
use super::course::Course;
use super::layout::{Arrangement, Claim, Layout, exported_from};
use super::pin::Pin;
use super::reason::Reason;
use super::student::Student;
use super::submission::Plan;
use super::{listing, plan};
use crate::files::natural_order;
use crate::message::Remark;
use crate::outcome::Ungraded;

/// Who is in the class and which files are whose, before any of them is opened.
pub struct Class {
    layout: Layout,
    files: BTreeMap<String, Vec<(Claim, Content)>>,
    strays: Vec<Ungraded>,
    warnings: Vec<Remark>,
    spill: Spill,
}

impl Class {
    pub fn read(source: &Path, stated: Option<Layout>, course: &Course) -> Result<Class> {
        ensure!(
            !(source.is_file() && course.languages.is_program(&source.to_string_lossy())),
            "{0} is one program, and --submissions takes a class's folder or archive; `mazejudge test PROBLEM {0}` tries one program",
            source.display()
        );
        let spill = Spill::default();
        let (entries, is_archive) = if source.is_file() {
            (listing::of_archive(source, &spill, course.encoding)?, true)
        } else {
            let entries = listing::of_folder(source)?;
            lone_export(&entries, &spill, course).map_or((entries, false), |export| (export, true))
        };
        let paths: Vec<&str> = entries.iter().map(|entry| entry.path.as_str()).collect();
        let Arrangement { layout, wrapper } = Arrangement::find(&paths, is_archive, stated, course)
            .with_context(|| source.display().to_string())?;
        let inner: Vec<&str> = paths
            .iter()
            .map(|path| path.strip_prefix(wrapper).unwrap_or(""))
            .collect();
        let contents: Vec<&Content> = entries.iter().map(|entry| &entry.content).collect();
        let claims = layout.claims(&inner, &contents, course);

        let mut class = Class {
            layout,
            files: BTreeMap::new(),
            strays: Vec::new(),
            warnings: Vec::new(),
            spill,
        };
        for (entry, claim) in entries.iter().zip(claims) {
            match claim {
                Some(claim) => class
                    .files
                    .entry(claim.student.clone())
                    .or_default()
                    .push((claim, entry.content.clone())),
                None => class.add_stray(entry),
            }
        }
        class.warnings = class.doubts(source, course);
        Ok(class)
    }

    /// One student, who handed in these files.
    pub fn of_one(name: &str, files: Vec<(String, PathBuf)>) -> Class {
        let claimed = files.into_iter().map(|(path, on_disk)| {
            let claim = Claim {
                student: name.to_owned(),
                path,
                ..Claim::default()
            };
            (claim, Content::File(on_disk.into()))
        });
        Class {
            layout: Layout::Folders,
            files: BTreeMap::from([(name.to_owned(), claimed.collect())]),
            strays: Vec::new(),
            warnings: Vec::new(),
            spill: Spill::default(),
        }
    }

    fn add_stray(&mut self, entry: &Entry) {
        if entry.path.ends_with('/') || entry.path.split('/').any(listing::is_hidden) {
            return;
        }
        let reason = match &entry.content {
            Content::Refused(reason) => reason,
            _ => &Reason::Nobodys,
        };
        self.strays.push(Ungraded {
            contestant: String::new(),
            file: entry.path.clone(),
            reason: reason.clone().into(),
        });
    }

    /// Signs that the class is not all that it should be.
    fn doubts(&self, source: &Path, course: &Course) -> Vec<Remark> {
        let mut doubts = Vec::new();
        if self.files.is_empty() {
            doubts.push(Remark::NoSubmissions {
                source: source.to_owned(),
            });
        }
        let strays = self.strays.iter().map(|stray| stray.file.as_str());
        let programs: Vec<String> = strays
            .filter(|file| course.languages.is_program(file) || is_archive(file))
            .map(str::to_owned)
            .collect();
        if !programs.is_empty() {
            doubts.push(Remark::NobodysPrograms {
                layout: self.layout.name(),
                files: programs,
            });
        }
        if let (Layout::Folders, 1, Some((name, files))) =
            (self.layout, self.files.len(), self.files.first_key_value())
        {
            let paths: Vec<&str> = files.iter().map(|(claim, _)| claim.path.as_str()).collect();
            if let Some(layout) = exported_from(&paths, course) {
                doubts.push(Remark::MayBeAClass {
                    name: name.clone(),
                    layout: layout.name(),
                });
            }
        }
        doubts
    }

    pub fn names(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    /// Plans the work of the students that are wanted, each on their own.
    pub fn plan(
        mut self,
        course: &Course,
        pins: &[Pin],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Plan> {
        let everyone: Vec<String> = self.files.keys().cloned().collect();
        let directory = Directory::new(everyone.iter().map(String::as_str));
        let mut pins_of = BTreeMap::<&str, Vec<&Pin>>::new();
        for pin in pins {
            if let [name] = directory.find(&pin.student) {
                pins_of.entry(name).or_default().push(pin);
            }
        }
        self.files.retain(|name, _| is_wanted(name));
        let planned = self.files.into_par_iter().map(|(name, files)| {
            let pins = pins_of.get(name.as_str()).map_or(&[][..], Vec::as_slice);
            let student = Student::gather(name, files, self.layout, &self.spill, course)?;
            plan::for_student(student, course, pins)
        });
        let mut students = planned.collect::<Result<Vec<_>>>()?;
        students.par_sort_by(|a, b| natural_order(&a.student.name, &b.student.name));
        Ok(Plan {
            layout: self.layout,
            students,
            everyone,
            strays: self.strays,
            warnings: self.warnings,
        })
    }
}

/// A platform's download that was put, still packed, in a folder that holds no other work.
fn lone_export(entries: &[Entry], spill: &Spill, course: &Course) -> Option<Vec<Entry>> {
    let is_work =
        |path: &str| path.contains('/') || is_archive(path) || course.languages.is_program(path);
    let mut work = entries
        .iter()
        .filter(|entry| is_work(&entry.path) && !listing::is_hidden(&entry.path));
    let (
        Entry {
            content: Content::File(path),
            path: name,
        },
        None,
    ) = (work.next()?, work.next())
    else {
        return None;
    };
    if !is_archive(name) || exported_from(&[name], course).is_some() {
        return None;
    }
    let export = listing::of_archive(path, spill, course.encoding).ok()?;
    exported_from(
        &export
            .iter()
            .map(|entry| entry.path.as_str())
            .collect::<Vec<_>>(),
        course,
    )?;
    Some(export)
}
