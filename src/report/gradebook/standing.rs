//! What a gradebook knows of the class: who was late, and who handed nothing in.

use super::book::Gradebook;
use super::matching::{Match, match_class};
use super::roster::Student;
use crate::outcome::Report;
use crate::report::Coverage;

impl Gradebook {
    pub fn add_standing_to(&self, report: &mut Report, coverage: Coverage) {
        let matches = match_class(&self.roster, report);
        for (results, found) in report.by_contestant_mut().zip(&matches) {
            if found
                .students()
                .iter()
                .any(|&student| self.roster.students[student].is_late)
            {
                results.iter_mut().for_each(|result| result.late = true);
            }
        }
        if !coverage.omits_contestants {
            report.absent = self.absent(&matches).map(Student::label).collect();
        }
    }

    /// The students to whom no work could belong.
    pub(super) fn absent(&self, matches: &[Match]) -> impl Iterator<Item = &Student> {
        let mut is_absent = vec![true; self.roster.students.len()];
        for found in matches {
            let students = match found {
                Match::Ambiguous(candidates) => candidates,
                _ => found.students(),
            };
            for &student in students {
                is_absent[student] = false;
            }
        }
        let students = self.roster.students.iter().zip(is_absent);
        students.filter_map(|(student, is_absent)| is_absent.then_some(student))
    }
}
