//! One student's submission for each problem, and a reason for every file that is in none.

use std::collections::BTreeSet;

use super::answers::{self, Answers};
use super::case_names::has_answer_extension;
use super::course::{Course, GradedProblem};
use super::matching::{self, Placed};
use super::pin::Pin;
use super::program::{self, Chosen};
use super::reason::{FileChoice, Reason, Review, When};
use super::student::Student;
use super::submission::{StudentPlan, Submission, Work};
use crate::files::{base_name, split_extension};
use crate::message::Message;
use crate::outcome::{Platform, Ungraded, Verdict};
use crate::program::{Likeness, is_auxiliary};

/// Beside graded work, these are not taken for the answer to another problem.
#[rustfmt::skip]
const COMPANIONS: [&str; 28] = [
    "pdf", "doc", "docx", "odt", "rtf", "md", "txt", "tex", "html", "png", "jpg", "jpeg", "gif", "csv", "xlsx", "pptx",
    "in", "json", "xml", "toml", "yml", "lock", "iml", "class", "o", "exe", "log", "makefile",
];

pub fn for_student(
    student: Student,
    course: &Course,
    pins: &[&Pin],
) -> anyhow::Result<StudentPlan> {
    let mut files = matching::place(&student.files, course);
    for pin in pins {
        pin.apply(&mut files, course)?;
    }
    let unused = files
        .iter()
        .map(|file| Some(first_reason(file, course)))
        .collect();
    let mut planner = Planner {
        files,
        unused,
        course,
        folders: &student.folders,
        platform: student.platform,
    };
    let mut submissions: Vec<Submission> = course
        .graded
        .iter()
        .map(|graded| planner.submission(graded))
        .collect();
    for (submission, graded) in submissions.iter_mut().zip(&course.graded) {
        if planner.has_pin(graded) {
            submission
                .review
                .take_if(|_| !matches!(submission.work, Work::Nothing));
            submission.reason = "chosen in the adjustments".to_owned();
            continue;
        }
        submission.review = submission
            .review
            .take()
            .or_else(|| planner.review(submission, graded));
    }
    let ungraded = planner.left_over().map(|(file, reason)| Ungraded {
        contestant: student.name.clone(),
        file: file.file.path.clone(),
        reason: reason.clone().into(),
    });
    let ungraded = ungraded.collect();
    Ok(StudentPlan {
        student,
        submissions,
        ungraded,
    })
}

/// Why a file is not graded, unless a submission takes it.
fn first_reason(file: &Placed, course: &Course) -> Reason {
    let path = &file.file.path;
    match (file.file.refusal(), file.problem) {
        (Some(reason), _) => reason.clone(),
        (_, None) if course.languages.is_program(path) || has_answer_extension(path) => {
            Reason::NoProblem
        }
        (_, Some(problem)) if !course.grades(problem) => Reason::OtherProblem {
            problem: course.names.name(problem).to_owned(),
        },
        _ if course.languages.is_code(path) => Reason::NotUsed,
        _ if has_answer_extension(path) => Reason::NoCase,
        _ => Reason::NotWork,
    }
}

struct Planner<'a> {
    files: Vec<Placed<'a>>,
    /// For each file, why it is not graded so far.
    unused: Vec<Option<Reason>>,
    course: &'a Course<'a>,
    folders: &'a BTreeSet<String>,
    platform: Option<Platform>,
}

impl Planner<'_> {
    fn path(&self, place: usize) -> &str {
        &self.files[place].file.path
    }

    fn has_pin(&self, graded: &GradedProblem) -> bool {
        let mut pinned = self.files.iter().filter(|file| file.is_pinned);
        pinned.any(|file| file.problem == Some(graded.id))
    }

    fn left_over(&self) -> impl Iterator<Item = (&Placed<'_>, &Reason)> {
        self.files
            .iter()
            .zip(&self.unused)
            .filter_map(|(file, reason)| Some((file, reason.as_ref()?)))
    }

    fn submission(&mut self, graded: &GradedProblem) -> Submission {
        let is_own =
            |file: &Placed| file.problem == Some(graded.id) && file.file.refusal().is_none();
        let own: Vec<usize> = (0..self.files.len())
            .filter(|&place| is_own(&self.files[place]))
            .collect();
        let chosen = self.choose(&own, graded).unwrap_or_else(|cause| Chosen {
            submission: Submission::of(Work::Settled(
                Verdict::Je,
                Message::verbatim(format!("{cause:#}")),
            )),
            used: own,
            unused: Vec::new(),
        });
        for (place, reason) in chosen.unused {
            // Another problem's program may have used it.
            if self.unused[place].is_some() {
                self.unused[place] = Some(reason);
            }
        }
        for place in chosen.used {
            self.unused[place] = None;
        }
        chosen.submission
    }

    /// An `Err` is the host's fault or the problem's.
    fn choose(&self, own: &[usize], graded: &GradedProblem) -> anyhow::Result<Chosen> {
        if self
            .files
            .iter()
            .any(|file| file.file.refusal() == Some(&Reason::Unreadable))
        {
            anyhow::bail!("the judge cannot read all of this student's files");
        }
        if own.is_empty() {
            return Ok(Chosen::default());
        }
        let assembler = match &graded.assembler {
            Ok(assembler) => assembler,
            Err(cause) => anyhow::bail!("the problem cannot be graded: {cause:#}"),
        };
        if assembler.needs_a_program() || self.has_pin(graded) {
            return program::choose(&self.files, self.folders, graded, assembler, self.course);
        }
        let may_be_answers: Vec<usize> = own
            .iter()
            .copied()
            .filter(|&place| !self.is_a_renamed_program(self.path(place)))
            .collect();
        let answers = answers::find(
            &self.files,
            &may_be_answers,
            graded,
            self.platform == Some(Platform::Canvas),
        );
        let answer_places: Vec<usize> = answers.by_case.iter().flatten().copied().collect();
        let languages = self.course.languages;
        let beats_answers = |&place: &usize| {
            let is_named = self.files[place].likeness > Some(Likeness::Partial);
            languages.of_file(self.path(place)).is_some()
                && (is_named || !is_auxiliary(self.path(place)))
        };
        if !answer_places.is_empty() && !own.iter().any(beats_answers) {
            return Ok(self.of_answers(answers));
        }
        let mut chosen =
            program::choose(&self.files, self.folders, graded, assembler, self.course)?;
        chosen.unused.extend(
            answer_places
                .iter()
                .map(|&place| (place, Reason::PassedOver)),
        );
        if let (Some(&answer), Some(entry)) = (answer_places.first(), &chosen.submission.file)
            && !chosen
                .used
                .iter()
                .any(|&place| self.files[place].likeness.is_some())
        {
            let doubt = FileChoice::AnswersMayBeMeant {
                graded: entry.clone(),
                answer: self.path(answer).to_owned(),
            };
            chosen
                .submission
                .review
                .get_or_insert(Review::new(When::ItFails, doubt));
        }
        Ok(chosen)
    }

    fn of_answers(&self, answers: Answers) -> Chosen {
        let used: Vec<usize> = answers.by_case.iter().flatten().copied().collect();
        let contents = answers
            .by_case
            .iter()
            .map(|place| Some(self.files[(*place)?].file.content.clone()));
        let mut submission = Submission::of(Work::Answers(contents.collect()));
        submission.used = used
            .iter()
            .map(|&place| self.path(place).to_owned())
            .collect();
        submission.reason = "answer files that are named for cases".to_owned();
        if !answers.passed_over.is_empty() {
            let name = |place| self.path(place).to_owned();
            let rivals = || answers.passed_over.iter();
            let note = FileChoice::GradedInstead {
                graded: rivals().map(|rivals| name(rivals.chosen)).collect(),
                others: rivals().map(|rivals| name(rivals.other)).collect(),
            };
            submission.notes.push(note.into());
        }
        if let Some(rivals) = answers.passed_over.iter().find(|rivals| rivals.is_toss_up) {
            submission.review = Some(Review::new(
                When::ItFails,
                program::toss_up(self.path(rivals.chosen), self.path(rivals.other)),
            ));
        }
        let unused = answers
            .passed_over
            .iter()
            .map(|rivals| (rivals.other, Reason::PassedOver))
            .collect();
        Chosen {
            submission,
            used,
            unused,
        }
    }

    /// Whether a file that is left over could have earned marks on this problem.
    fn review(&self, submission: &Submission, graded: &GradedProblem) -> Option<Review> {
        let mut left = self
            .left_over()
            .filter(|(file, _)| file.problem.is_none_or(|problem| problem == graded.id));
        match &submission.work {
            Work::Nothing => self.review_of_nothing(graded),
            Work::Answers(answers) if answers.iter().any(Option::is_none) => {
                let may_be_an_answer = |file: &Placed, reason: &Reason| {
                    reason.hides_content()
                        || (has_answer_extension(&file.file.path) && !is_companion(&file.file.path))
                };
                let (file, reason) = left.find(|(file, reason)| {
                    **reason != Reason::PassedOver && may_be_an_answer(file, reason)
                })?;
                Some(program::left_out(&file.file.path, reason))
            }
            Work::Program(_) => {
                let entry = self
                    .files
                    .iter()
                    .find(|file| Some(&file.file.path) == submission.file.as_ref())?;
                left.filter_map(|(file, reason)| self.doubt(entry, file, reason))
                    .min_by_key(|review| review.when)
            }
            _ => None,
        }
    }

    /// What a file that is left over means for the program that starts from `entry`.
    fn doubt(&self, entry: &Placed, other: &Placed, reason: &Reason) -> Option<Review> {
        let path = &other.file.path;
        if is_auxiliary(path) || (is_companion(path) && !self.is_a_renamed_program(path)) {
            return None;
        }
        let is_a_later_try =
            self.platform == Some(Platform::Brightspace) && other.file.upload > entry.file.upload;
        let is_as_well_named = reason.hides_content() && other.likeness >= entry.likeness;
        let when = if is_a_later_try || is_as_well_named {
            When::ItFails
        } else {
            When::NoCasePasses
        };
        let may_be_work = reason.hides_content()
            || *reason == Reason::PassedOver
            || self.is_a_renamed_program(path);
        may_be_work.then(|| program::may_be_meant(when, &entry.file.path, path))
    }

    /// Such as `maze.py.txt`.
    fn is_a_renamed_program(&self, path: &str) -> bool {
        self.course.languages.is_program(split_extension(path).0)
    }

    fn review_of_nothing(&self, graded: &GradedProblem) -> Option<Review> {
        if let Some(file) = self
            .files
            .iter()
            .find(|file| file.misfiled_under == Some(graded.id))
        {
            let cause = FileChoice::Misfiled {
                file: file.file.path.clone(),
            };
            return Some(Review::new(When::Always, cause));
        }
        let has_graded_work = self.unused.iter().any(Option::is_none);
        let may_be_for_it = |file: &Placed| match file.problem {
            Some(problem) if problem == graded.id => true,
            None => {
                !has_graded_work
                    || !is_companion(&file.file.path)
                    || self.is_a_renamed_program(&file.file.path)
            }
            // A platform's download is for one assignment, and `a.py` may be anything.
            Some(other) => {
                let is_sure = self.platform.is_none()
                    && self.course.names.is_telling(other)
                    && file.is_named();
                !has_graded_work && !self.course.grades(other) && !is_sure
            }
        };
        let left = self.left_over().filter(|(file, reason)| {
            may_be_for_it(file) && !(has_graded_work && is_superseded(reason))
        });
        let files: Vec<FileChoice> = left
            .map(|(file, reason)| FileChoice::FileWithReason {
                file: file.file.path.clone(),
                reason: reason.clone(),
            })
            .collect();
        if files.is_empty() {
            return None;
        }
        Some(Review::new(
            When::Always,
            FileChoice::NothingGraded { files },
        ))
    }
}

fn is_superseded(reason: &Reason) -> bool {
    matches!(reason, Reason::Replaced | Reason::Library | Reason::NotUsed)
}

fn is_companion(path: &str) -> bool {
    let name = base_name(path);
    let kind = name.rsplit('.').next().unwrap_or(name);
    COMPANIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(kind))
}
