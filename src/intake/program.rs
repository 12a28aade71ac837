//! Making a program of those of a student's sources that belong to one problem.

use std::collections::BTreeSet;

use anyhow::Result;

use super::course::{Course, GradedProblem};
use super::matching::Placed;
use super::names::without_copy_mark;
use super::reason::{FileChoice, Reason, Review, When};
use super::sources::Sources;
use super::submission::{Submission, Work};
use crate::files::{base_name, split_extension};
use crate::message::Message;
use crate::outcome::Verdict;
use crate::problem::Assembler;
use crate::program::{
    Choice, DataFile, Doubt, Source, SourceFile, Unavailable, choose_entry, is_auxiliary,
};

/// A submission, and what became of the files by their places in the student's list.
#[derive(Default)]
pub struct Chosen {
    pub submission: Submission,
    pub used: Vec<usize>,
    pub unused: Vec<(usize, Reason)>,
}

/// An `Err` is the host's fault or the problem's.
pub fn choose(
    files: &[Placed],
    folders: &BTreeSet<String>,
    graded: &GradedProblem,
    assembler: &Assembler,
    course: &Course,
) -> Result<Chosen> {
    let mut sources = Sources::read(files, graded, course)?;
    let is_project = assembler.rules.commands.are_given();
    let data = if is_project {
        let folder = |name: &String| DataFile {
            name: name.clone(),
            content: Vec::new(),
        };
        folders
            .iter()
            .map(folder)
            .chain(sources.read_data(course)?)
            .collect()
    } else {
        Vec::new()
    };
    let candidates = sources.candidates(assembler, course.languages);
    let Some(choice) = choose_entry(course.languages, &candidates) else {
        return Ok(Chosen {
            unused: sources.unread,
            ..Chosen::default()
        });
    };
    let is_own = |name: &str| sources.is_own(name);
    let is_pinned = sources
        .place_of(&choice.entry.name)
        .is_some_and(|place| files[place].is_pinned);
    let complete = |source: Source| {
        let whole = assembler.complete(source.clone(), || sources.own_code(), data);
        // A driver may prefer a file of the name that it asks for, but the teacher's choice stands.
        if is_pinned && whole.files[0].name != choice.entry.name {
            return assembler.complete(source, Vec::new, Vec::new());
        }
        whole
    };
    let gathered =
        Source::gather(course.languages, choice.entry, &sources.decoded, is_own).map(complete);
    let mut fates = Fates::of(&choice, gathered.as_ref().ok());
    if is_project {
        fates.used.append(&mut fates.spare);
    }
    let is_led = is_project || assembler.has_driver_for(&choice.entry.name);
    let misfit = gathered
        .as_ref()
        .ok()
        .and_then(|source| misfit(source, &sources, assembler));
    let is_not_tested = gathered
        .as_ref()
        .is_ok_and(|source| source.fit.is_passed_by);
    let doubt = || review(&choice, &fates.used, &sources, is_led);
    let review = if is_not_tested {
        misfit
    } else {
        doubt().or(misfit)
    };
    Ok(Chosen {
        used: fates
            .used
            .iter()
            .filter_map(|name| sources.place_of(name))
            .collect(),
        unused: fates.unused(&sources),
        submission: Submission {
            work: work_of(gathered, assembler),
            file: Some(fates.used[0].clone()),
            reason: choice.reason.to_owned(),
            notes: fates.notes(),
            review,
            used: fates.used,
        },
    })
}

/// What became of the sources, by their names.
struct Fates {
    /// The entry comes first.
    used: Vec<String>,
    /// At hand, in case the build needs them after all.
    spare: Vec<String>,
    /// Other programs for the same problem.
    passed_over: Vec<String>,
}

impl Fates {
    /// There is no `source` if the entry's language is not set up.
    fn of(choice: &Choice, source: Option<&Source>) -> Fates {
        let used = match source {
            Some(source) => source.files.iter().map(|file| file.name.clone()).collect(),
            None => vec![choice.entry.name.clone()],
        };
        let spare = source
            .map(|source| source.spare_names.clone())
            .unwrap_or_default();
        let passed_over = choice
            .others
            .iter()
            .filter(|other| other.has_main || !spare.contains(&other.file.name))
            .map(|other| other.file.name.clone())
            .filter(|name| !used.contains(name))
            .collect();
        Fates {
            used,
            spare,
            passed_over,
        }
    }

    fn unused(&self, sources: &Sources) -> Vec<(usize, Reason)> {
        let spare = self
            .spare
            .iter()
            .filter(|name| sources.is_own(name))
            .filter_map(|name| Some((sources.place_of(name)?, Reason::Spare)));
        let passed_over = self
            .passed_over
            .iter()
            .filter_map(|name| Some((sources.place_of(name)?, Reason::PassedOver)));
        sources
            .unread
            .iter()
            .cloned()
            .chain(spare)
            .chain(passed_over)
            .collect()
    }

    fn notes(&self) -> Vec<Message> {
        if self.passed_over.is_empty() {
            return Vec::new();
        }
        let note = FileChoice::GradedInstead {
            graded: vec![self.used[0].clone()],
            others: self.passed_over.clone(),
        };
        vec![note.into()]
    }
}

fn work_of(gathered: Result<Source, Unavailable>, assembler: &Assembler) -> Work {
    let refusal = match &gathered {
        Ok(source) => assembler.refusal(source),
        Err(_) => assembler.language_refusal(None),
    };
    match (refusal, gathered) {
        (Some(cause), _) => Work::Settled(Verdict::Ce, cause.into()),
        (None, Ok(source)) if source.fit.is_passed_by => Work::Nothing,
        (None, Ok(source)) => Work::Program(source),
        (None, Err(unavailable)) => {
            Work::Settled(Verdict::Je, Message::verbatim(unavailable.to_string()))
        }
    }
}

/// A reason to think that the problem's own files kept the student's work from counting.
fn misfit(source: &Source, sources: &Sources, assembler: &Assembler) -> Option<Review> {
    let file = source.files[0].name.clone();
    if source.fit.is_passed_by {
        return Some(Review::new(When::Always, FileChoice::NotCalled { file }));
    }
    if source.fit.runs_when_imported {
        return Some(Review::new(
            When::NoCasePasses,
            FileChoice::RunsWhenImported { file },
        ));
    }
    let is_discarded = |other: &&SourceFile| {
        source.files.iter().all(|used| used.name != other.name)
            && sources.is_own(&other.name)
            && assembler.discards_work_in(other, &source.language)
    };
    let file = sources.decoded.iter().find(is_discarded)?.name.clone();
    Some(Review::new(
        When::NoCasePasses,
        FileChoice::ChangeDiscarded { file },
    ))
}

/// The strongest reason to think that the wrong files were graded.
fn review(choice: &Choice, used: &[String], sources: &Sources, is_led: bool) -> Option<Review> {
    let entry = &choice.entry.name;
    // Under a driver or a problem's commands, which file came first may have made no difference.
    let lost_to_entry =
        |rival: &SourceFile| !is_led || (used.contains(entry) && !used.contains(&rival.name));
    match choice.doubt {
        Some(Doubt::TossUp(rival)) if lost_to_entry(rival) => {
            Some(Review::new(When::Always, toss_up(entry, &rival.name)))
        }
        Some(Doubt::MayBeMeant(rival)) if lost_to_entry(rival) => {
            Some(may_be_meant(When::ItFails, entry, &rival.name))
        }
        _ => other_version(&sources.decoded, used).or_else(|| {
            let (place, reason) = sources.unread.first()?;
            Some(left_out(sources.path_at(*place), reason))
        }),
    }
}

/// A doubt, if one of the helpers in `used` is also there in a version that is not used.
fn other_version(sources: &[SourceFile], used: &[String]) -> Option<Review> {
    let plain_name = |file: &'_ SourceFile| {
        let (stem, extension) = split_extension(base_name(&file.name));
        format!("{}.{extension}", without_copy_mark(stem))
    };
    let unused: Vec<&SourceFile> = sources
        .iter()
        .filter(|file| !used.contains(&file.name) && !is_auxiliary(&file.name))
        .collect();
    sources
        .iter()
        .filter(|file| used[1..].contains(&file.name))
        .find_map(|helper| {
            let other = unused.iter().find(|other| {
                plain_name(other) == plain_name(helper) && other.text != helper.text
            })?;
            Some(may_be_meant(When::ItFails, &helper.name, &other.name))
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
