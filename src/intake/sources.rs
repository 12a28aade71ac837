//! Reading a student's sources for one problem, within limits.

use std::cmp::Reverse;

use anyhow::Result;

use super::content::Content;
use super::course::{Course, GradedProblem};
use super::matching::Placed;
use super::reason::Reason;
use crate::problem::Assembler;
use crate::program::{Candidate, DataFile, Languages, SourceFile};

/// What is left of a limit on reading.
struct Room {
    bytes: u64,
    files: usize,
    /// For a file that does not fit.
    reason: Reason,
}

enum Reading {
    Read(Vec<u8>),
    Refused(Reason),
}

impl Room {
    const FOR_SOURCES: Room = Room {
        bytes: 8 << 20,
        files: 300,
        reason: Reason::PastSourceLimit,
    };
    const FOR_DATA: Room = Room {
        bytes: 16 << 20,
        files: 300,
        reason: Reason::PastDataLimit,
    };

    /// An `Err` is the host's fault.
    fn read(&mut self, content: &Content) -> Result<Reading> {
        if self.files == 0 {
            return Ok(Reading::Refused(self.reason.clone()));
        }
        match content.read(self.bytes) {
            Ok(Some(bytes)) => {
                self.bytes -= bytes.len() as u64;
                self.files -= 1;
                Ok(Reading::Read(bytes))
            }
            Ok(None) => Ok(Reading::Refused(self.reason.clone())),
            Err(_) if matches!(content, Content::Zipped(_)) => {
                Ok(Reading::Refused(Reason::Damaged))
            }
            Err(error) => Err(error),
        }
    }
}

/// A place is an index into the student's list of files.
pub struct Sources<'a> {
    files: &'a [Placed<'a>],
    problem: usize,
    pub decoded: Vec<SourceFile>,
    /// The place of each of `decoded`.
    places: Vec<usize>,
    pub unread: Vec<(usize, Reason)>,
}

impl<'a> Sources<'a> {
    pub fn read(files: &'a [Placed<'a>], graded: &GradedProblem, course: &Course) -> Result<Self> {
        let mut sources = Sources {
            files,
            problem: graded.id,
            decoded: Vec::new(),
            places: Vec::new(),
            unread: Vec::new(),
        };
        let mut room = Room::FOR_SOURCES;
        for place in reading_order(files, graded, course) {
            let file = files[place].file;
            let is_for_another_problem = files[place]
                .problem
                .is_some_and(|problem| problem != graded.id);
            match room.read(&file.content) {
                Ok(Reading::Read(bytes)) => {
                    let decoded = SourceFile::decode(file.path.clone(), bytes, course.encoding);
                    sources.decoded.push(decoded);
                    sources.places.push(place);
                }
                _ if is_for_another_problem => {}
                Ok(Reading::Refused(reason)) => sources.unread.push((place, reason)),
                Err(error) => return Err(error),
            }
        }
        Ok(sources)
    }

    /// The sources that may start the program: the problem's own, and of those the best kind.
    pub fn candidates(&self, assembler: &Assembler, languages: &Languages) -> Vec<Candidate<'_>> {
        let all = self
            .decoded
            .iter()
            .zip(self.places.iter().map(|&place| &self.files[place]));
        let own: Vec<_> = all
            .filter(|(file, placed)| {
                placed.problem == Some(self.problem) && languages.is_program(&file.name)
            })
            .collect();
        let rank = |placed: &Placed| (placed.is_pinned, assembler.welcomes(&placed.file.path));
        let best = own.iter().map(|(_, placed)| rank(placed)).max();
        own.into_iter()
            .filter(|(_, placed)| Some(rank(placed)) == best)
            .map(|(file, placed)| Candidate {
                file,
                likeness: placed.likeness,
                is_in_its_folder: placed.is_in_its_folder,
                upload: placed.file.upload,
                has_driver: assembler.has_driver_for(&file.name),
            })
            .collect()
    }

    /// The code that is not named for another problem.
    pub fn own_code(&self) -> Vec<SourceFile> {
        let all = self.decoded.iter().zip(&self.places);
        let own = all.filter(|(_, place)| self.may_be_own(&self.files[**place]));
        own.map(|(file, _)| file.clone()).collect()
    }

    fn may_be_own(&self, placed: &Placed) -> bool {
        placed.problem.is_none_or(|problem| problem == self.problem)
    }

    /// The files that are not code, smallest first and as far as the limit allows.
    pub fn read_data(&mut self, course: &Course) -> Result<Vec<DataFile>> {
        let is_data = |&place: &usize| {
            let placed = &self.files[place];
            self.may_be_own(placed)
                && placed.file.refusal().is_none()
                && !course.languages.is_code(&placed.file.path)
        };
        let mut places: Vec<usize> = (0..self.files.len()).filter(is_data).collect();
        places.sort_by_cached_key(|&place| self.files[place].file.content.size());
        let mut data = Vec::new();
        let mut room = Room::FOR_DATA;
        for place in places {
            let file = self.files[place].file;
            match room.read(&file.content)? {
                Reading::Read(bytes) => {
                    data.push(DataFile::new(file.path.clone(), bytes, course.encoding))
                }
                Reading::Refused(reason) => self.unread.push((place, reason)),
            }
        }
        Ok(data)
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.place_of(name)
            .is_some_and(|place| self.files[place].problem == Some(self.problem))
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        let is_it = |placed: &Placed| placed.file.path == name && placed.file.refusal().is_none();
        self.files.iter().position(is_it)
    }

    pub fn path_at(&self, place: usize) -> &str {
        &self.files[place].file.path
    }
}

/// The places of all code. The problem's own files come first; any other may be imported.
fn reading_order(files: &[Placed], graded: &GradedProblem, course: &Course) -> Vec<usize> {
    let is_code = |placed: &Placed| {
        placed.file.refusal().is_none() && course.languages.is_code(&placed.file.path)
    };
    let mut places: Vec<usize> = (0..files.len())
        .filter(|&place| is_code(&files[place]))
        .collect();
    places.sort_by_cached_key(|&place| {
        let placed = &files[place];
        let is_own = placed.problem == Some(graded.id);
        let likeness = if is_own { placed.likeness } else { None };
        (!is_own, Reverse(likeness), placed.file.content.size())
    });
    places
}
