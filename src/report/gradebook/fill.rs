//! Deciding what goes in each grade cell, and what the teacher must be told.

use super::book::Gradebook;
use super::matching::{Match, match_class};
use super::roster::Student;
use crate::message::Locale;
use crate::outcome::{Platform, Report, SubmissionResult, total};
use crate::report::Coverage;
use crate::report::feedback;
use crate::sheet::Edit;
use crate::sheet::number;
use crate::text::some_of;

/// What platforms put in a cell that has no grade yet.
const PLACEHOLDERS: [&str; 4] = ["", "-", "needs grading", "in progress"];

/// Opens each comment of ours, which a later run may replace.
const SIGNATURE: &str = "[mazejudge] ";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum OldGrades {
    #[default]
    Keep,
    Replace,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub old_grades: OldGrades,
    /// Of the comments.
    pub locale: Locale,
}

pub struct Filled {
    pub file: Vec<u8>,
    /// What the teacher must look into.
    pub remarks: Vec<String>,
}

/// A copy of the sheet with each total scaled to its maximum.
pub fn fill(book: &Gradebook, report: &Report, coverage: Coverage, options: Options) -> Filled {
    let class: Vec<&[SubmissionResult]> = report.by_contestant().collect();
    let matches = match_class(&book.roster, report);
    let mut filling = Filling {
        book,
        options,
        decimal_mark: decimal_mark(book),
        edits: Vec::new(),
        remarks: Vec::from_iter(book.roster.assumption.clone()),
    };
    if coverage.omits_problems {
        filling.remarks.push(format!(
            "the grades are for {} alone",
            some_of(&report.problem_names())
        ));
    }
    let mut work_by_student = vec![Vec::new(); book.roster.students.len()];
    for (&results, found) in class.iter().zip(&matches) {
        filling
            .remarks
            .extend(doubt(book, &results[0].contestant, found));
        for &student in found.students() {
            work_by_student[student].push(results);
        }
    }
    for (student, work) in book.roster.students.iter().zip(&work_by_student) {
        filling.enter(student, work);
    }
    if !coverage.omits_contestants {
        filling.remarks.extend(absences(book, &matches));
    }
    Filled {
        file: book.sheet.edited(filling.edits),
        remarks: filling.remarks,
    }
}

struct Filling<'a> {
    book: &'a Gradebook,
    options: Options,
    decimal_mark: &'a str,
    edits: Vec<Edit<'a>>,
    remarks: Vec<String>,
}

impl Filling<'_> {
    /// `work` has the results of each contestant who matches the student.
    fn enter(&mut self, student: &Student, work: &[&[SubmissionResult]]) {
        match work {
            [] => {}
            [results] => self.enter_total(student, results),
            _ => {
                let names: Vec<&str> = work.iter().map(|results| &*results[0].contestant).collect();
                self.leave(
                    student,
                    &format!("matches several contestants: {}", some_of(&names)),
                );
            }
        }
    }

    fn enter_total(&mut self, student: &Student, results: &[SubmissionResult]) {
        let Some(total) = total(results) else {
            return self.leave(student, &why_unknown(results));
        };
        if total.out_of <= 0.0 {
            return self.leave(student, "has no grade, as the problems are worth no points");
        }
        if total.earned > total.out_of && self.book.roster.platform == Platform::Moodle {
            return self.leave(
                student,
                &format!(
                    "scored {total} of {}, which Moodle would not take",
                    total.out_of
                ),
            );
        }
        let mut grade = total.scaled_to(student.maximum).shown();
        if total.earned <= total.out_of {
            // A maximum with three decimals may have been rounded up.
            grade = grade.min(student.maximum);
        }
        if self.enter_grade(student, grade) {
            self.enter_comment(student, results);
        }
    }

    fn enter_comment(&mut self, student: &Student, results: &[SubmissionResult]) {
        let row = &self.book.sheet.rows[student.row];
        let is_free = |column: &usize| {
            row.cell(*column).is_empty() || row.cell(*column).starts_with(SIGNATURE)
        };
        if let Some(column) = self.book.roster.comment_column.filter(is_free) {
            let summary = self.options.locale.speak(|| feedback::in_brief(results));
            // Moodle shows a comment as HTML.
            let text = SIGNATURE.to_owned() + &summary.replace('&', "&amp;").replace('<', "&lt;");
            self.edits.push(Edit { row, column, text });
        }
    }

    /// Returns whether the row now has this grade.
    fn enter_grade(&mut self, student: &Student, grade: f64) -> bool {
        let column = self.book.roster.grade_column;
        let row = &self.book.sheet.rows[student.row];
        let old = row.cell(column);
        if number::parse(old) == Some(grade) {
            return true;
        }
        let text = grade.to_string().replace('.', self.decimal_mark);
        let has_grade = !PLACEHOLDERS.contains(&old.to_lowercase().as_str());
        if old.eq_ignore_ascii_case("EX") {
            self.leave(student, "is excused");
        } else if has_grade && self.options.old_grades == OldGrades::Keep {
            self.leave(
                student,
                &format!("already has {old}, which --replace-grades would make {text}"),
            );
        } else {
            self.edits.push(Edit { row, column, text });
            return true;
        }
        false
    }

    fn leave(&mut self, student: &Student, cause: &str) {
        self.remarks
            .push(format!("{} {cause}; the row is unchanged", student.label()));
    }
}

fn why_unknown(results: &[SubmissionResult]) -> String {
    let unknown = results.iter().filter(|result| result.grade().is_none());
    match unknown.filter_map(|result| result.review.as_ref()).next() {
        Some(review) => format!("needs review ({review})"),
        None => "has a judge error".to_owned(),
    }
}

/// What the teacher should check about a match.
fn doubt(book: &Gradebook, contestant: &str, found: &Match) -> Option<String> {
    let label = |&student: &usize| book.roster.students[student].label();
    match found {
        Match::Student(_) | Match::Group(_) => None,
        Match::IdOnly(student) if book.roster.platform == Platform::Canvas => Some(format!(
            "{contestant} is matched to {} by id alone; if it is a group, enter the other members' grades yourself",
            label(student)
        )),
        Match::IdOnly(student) => Some(format!(
            "{contestant} is matched to {} by id alone, as the names differ",
            label(student)
        )),
        Match::Ambiguous(students) => {
            let labels: Vec<String> = students.iter().map(label).collect();
            Some(format!(
                "{contestant} matches no one row of the gradebook, but could be {}",
                some_of(&labels)
            ))
        }
        Match::Nobody => Some(format!("{contestant} matches no one row of the gradebook")),
    }
}

fn absences(book: &Gradebook, matches: &[Match]) -> Vec<String> {
    let may_be_in_group = book.roster.platform == Platform::Canvas
        && matches
            .iter()
            .any(|found| matches!(found, Match::IdOnly(_)));
    let lack = if may_be_in_group {
        "no files of their own, and may be in a group"
    } else {
        "no submission"
    };
    book.absent(matches)
        .map(|student| {
            format!(
                "{} is in the gradebook but has {lack}; the row is unchanged",
                student.label()
            )
        })
        .collect()
}

/// As in the grade column, or else the one beside it, where Moodle has the maximum, or else anywhere.
fn decimal_mark(book: &Gradebook) -> &str {
    let rows = &book.sheet.rows;
    let column = |column: usize| rows.iter().map(move |row| row.cell(column));
    let grades = column(book.roster.grade_column);
    let neighbours = column(book.roster.grade_column + 1);
    let all = rows.iter().flat_map(|row| &row.cells).map(String::as_str);
    // Blackboard has the maximum in the title.
    let title_words = grades
        .clone()
        .filter(|cell| cell.contains('['))
        .flat_map(|title| title.rsplit(' ').take(3));
    grades
        .chain(neighbours)
        .chain(all)
        .chain(title_words)
        .find_map(number::decimal_mark)
        .unwrap_or(".")
}
