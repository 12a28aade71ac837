//! Reading a student's sources, and making a program of those that belong to one problem.

use std::cmp::Reverse;

use anyhow::Result;

use super::content::Content;
use super::course::{Course, GradedProblem};
use super::matching::Placed;
use super::names::without_copy_mark;
use super::reason::{FileChoice, Reason, Review, When};
use super::submission::{Submission, Work};
use crate::files::{base_name, split_extension};
use crate::message::Message;
use crate::outcome::Verdict;
use crate::problem::SourceRules;
use crate::program::{Candidate, Doubt, Source, SourceFile, choose_entry, is_auxiliary};

const MAX_SOURCE_BYTES: u64 = 8 << 20;
const MAX_SOURCE_FILES: usize = 300;

/// A submission, and what became of the files by their places in the student's list.
#[derive(Default)]
pub struct Chosen {
    pub submission: Submission,
    pub used: Vec<usize>,
    pub unused: Vec<(usize, Reason)>,
}

/// The sources that could be read, side by side with their places in the student's list.
#[derive(Default)]
struct Pool {
    sources: Vec<SourceFile>,
    places: Vec<usize>,
    unread: Vec<(usize, Reason)>,
}

impl Pool {
    /// The problem's own files come first; any other may be imported.
    fn read(files: &[Placed], graded: &GradedProblem, course: &Course) -> Result<Pool> {
        let is_code = |file: &Placed| {
            file.file.refusal().is_none() && course.languages.is_code(&file.file.path)
        };
        let mut places: Vec<usize> = (0..files.len())
            .filter(|&place| is_code(&files[place]))
            .collect();
        places.sort_by_cached_key(|&place| {
            let file = &files[place];
            let is_own = file.problem == Some(graded.id);
            (
                !is_own,
                Reverse(file.likeness.filter(|_| is_own)),
                file.file.content.size(),
            )
        });
        let (mut pool, mut room) = (Pool::default(), MAX_SOURCE_BYTES);
        for place in places {
            let file = files[place].file;
            let read = if pool.places.len() < MAX_SOURCE_FILES {
                file.content.read(room)
            } else {
                Ok(None)
            };
            match read {
                Ok(Some(bytes)) => {
                    room -= bytes.len() as u64;
                    pool.sources.push(SourceFile::decode(
                        file.path.clone(),
                        bytes,
                        course.encoding,
                    ));
                    pool.places.push(place);
                }
                _ if files[place]
                    .problem
                    .is_some_and(|problem| problem != graded.id) => {}
                Ok(None) => pool.unread.push((place, Reason::PastSourceLimit)),
                Err(_) if matches!(file.content, Content::Zipped(_)) => {
                    pool.unread.push((place, Reason::Damaged))
                }
                Err(error) => return Err(error),
            }
        }
        Ok(pool)
    }

    /// A doubt, if one of the helpers in `used` is also there in a version that is not used.
    fn other_version(&self, used: &[String]) -> Option<Review> {
        let plain_name = |file: &'_ SourceFile| {
            let (stem, extension) = split_extension(base_name(&file.name));
            format!("{}.{extension}", without_copy_mark(stem))
        };
        let unused: Vec<&SourceFile> = self
            .sources
            .iter()
            .filter(|file| !used.contains(&file.name) && !is_auxiliary(&file.name))
            .collect();
        self.sources
            .iter()
            .filter(|file| used[1..].contains(&file.name))
            .find_map(|helper| {
                let other = unused.iter().find(|other| {
                    plain_name(other) == plain_name(helper) && other.text != helper.text
                })?;
                Some(may_be_meant(When::ItFails, &helper.name, &other.name))
            })
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        Some(self.places[self.sources.iter().position(|source| source.name == name)?])
    }
}

/// An `Err` is the host's fault or the problem's.
pub fn choose(
    files: &[Placed],
    graded: &GradedProblem,
    rules: &SourceRules,
    course: &Course,
) -> Result<Chosen> {
    let pool = Pool::read(files, graded, course)?;
    let is_own = |name: &str| {
        pool.place_of(name)
            .is_some_and(|place| files[place].problem == Some(graded.id))
    };
    let candidate = |(file, &place): (_, &usize)| {
        let placed = &files[place];
        (placed.problem == Some(graded.id)).then_some(Candidate {
            file,
            likeness: placed.likeness,
            is_in_its_folder: placed.is_in_its_folder,
            upload: placed.file.upload,
        })
    };
    let candidates: Vec<Candidate> = pool
        .sources
        .iter()
        .zip(&pool.places)
        .filter_map(candidate)
        .collect();
    let Some(choice) = choose_entry(course.languages, &candidates) else {
        return Ok(Chosen {
            unused: pool.unread,
            ..Chosen::default()
        });
    };
    let entry = choice.entry;
    let gathered = Source::gather(course.languages, entry, &pool.sources, is_own);
    let used = gathered.as_ref().map_or_else(
        |_| vec![entry.name.clone()],
        |source| source.files.iter().map(|file| file.name.clone()).collect(),
    );
    let spare = gathered
        .as_ref()
        .map(|source| source.spare_names.clone())
        .unwrap_or_default();
    let work = match gathered {
        Ok(source) => match rules.refusal(&source) {
            Some(cause) => Work::Settled(Verdict::Ce, cause.into()),
            None => Work::Program(rules.complete(source, course.languages, course.encoding)?),
        },
        Err(unavailable) => Work::Settled(Verdict::Je, Message::verbatim(unavailable.to_string())),
    };
    let others = choice
        .others
        .iter()
        .filter(|other| other.has_main || !spare.contains(&other.file.name));
    let others = others.map(|other| other.file.name.as_str());
    let passed_over: Vec<&str> = others
        .filter(|other| !used.iter().any(|name| name == other))
        .collect();
    let review = match choice.doubt {
        Some(Doubt::TossUp(rival)) => {
            Some(Review::new(When::Always, toss_up(&entry.name, &rival.name)))
        }
        Some(Doubt::MayBeMeant(rival)) => {
            Some(may_be_meant(When::ItFails, &entry.name, &rival.name))
        }
        None => pool.other_version(&used).or_else(|| {
            pool.unread
                .first()
                .map(|(place, reason)| left_out(&files[*place].file.path, reason))
        }),
    };
    let mut notes = Vec::new();
    if !passed_over.is_empty() {
        let others = passed_over.iter().map(ToString::to_string).collect();
        notes.push(
            FileChoice::GradedInstead {
                graded: vec![entry.name.clone()],
                others,
            }
            .into(),
        );
    }
    let mut unused = pool.unread.clone();
    unused.extend(
        spare
            .iter()
            .filter(|name| is_own(name))
            .filter_map(|name| Some((pool.place_of(name)?, Reason::Spare))),
    );
    unused.extend(
        passed_over
            .iter()
            .filter_map(|name| Some((pool.place_of(name)?, Reason::PassedOver))),
    );
    Ok(Chosen {
        used: used.iter().filter_map(|name| pool.place_of(name)).collect(),
        unused,
        submission: Submission {
            work,
            file: Some(entry.name.clone()),
            used,
            reason: choice.reason.to_owned(),
            notes,
            review,
        },
    })
}

pub fn toss_up(graded: &str, other: &str) -> FileChoice {
    FileChoice::TossUp {
        graded: graded.to_owned(),
        other: other.to_owned(),
    }
}

pub fn may_be_meant(when: When, graded: &str, other: &str) -> Review {
    Review::new(
        when,
        FileChoice::MayBeMeant {
            graded: graded.to_owned(),
            other: other.to_owned(),
        },
    )
}

pub fn left_out(path: &str, reason: &Reason) -> Review {
    Review::new(
        When::ItFails,
        FileChoice::LeftOut {
            file: path.to_owned(),
            reason: reason.clone(),
        },
    )
}
