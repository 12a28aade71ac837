//! Applying a teacher's scores, bonuses, penalties and comments to results.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::rows::{self, AdjustmentRow, Lateness};
use crate::intake::{Directory, Pin};
use crate::outcome::{Adjustment, Report, SubmissionResult, points};
use crate::text::{Encoding, nearest, some_of};

pub struct Adjustments(Vec<AdjustmentRow>);

/// A problem that a row may name.
pub struct Gradable<'a> {
    pub name: &'a str,
    /// `None` if this run leaves it out.
    pub graded: Option<Worth>,
}

#[derive(Clone, Copy)]
pub struct Worth {
    /// `None` if its scores have no bound.
    pub maximum: Option<f64>,
}

impl Adjustments {
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Adjustments> {
        Ok(Adjustments(rows::read(path, encoding)?))
    }

    pub fn pins(&self) -> Vec<Pin> {
        let pin = |row: &AdjustmentRow| {
            Some(Pin {
                file: row.file.clone()?,
                student: row.student.clone(),
                problem: row.problem.clone(),
                origin: row.origin.clone(),
            })
        };
        self.0.iter().filter_map(pin).collect()
    }

    /// Where the first row without a problem is written.
    pub fn row_without_problem(&self) -> Option<String> {
        let row = self.0.iter().find(|row| row.problem.is_none())?;
        Some(row.origin.clone())
    }

    /// Gives each row the full names of its student and problem, and drops those about a problem
    /// that is not graded. A row without a problem is then about a total of several.
    pub fn resolve(self, students: &[&str], problems: &[Gradable]) -> Result<Adjustments> {
        let problem_names: Vec<&str> = problems.iter().map(|problem| problem.name).collect();
        let student_directory = Directory::new(students.iter().copied());
        let problem_directory = Directory::new(problem_names.iter().copied());
        let graded: Vec<&Gradable> = problems
            .iter()
            .filter(|problem| problem.graded.is_some())
            .collect();
        let mut resolved = Vec::new();
        for mut row in self.0 {
            let origin = row.origin.clone();
            row.student = the_one("student", &row.student, &student_directory, students)
                .context(origin.clone())?;
            row.problem = match (&row.problem, &graded[..]) {
                (Some(name), _) => Some(
                    the_one("problem", name, &problem_directory, &problem_names)
                        .context(origin.clone())?,
                ),
                (None, [only]) => Some(only.name.to_owned()),
                (None, _) => None,
            };
            let is_meant = |problem: &&&Gradable| {
                row.problem
                    .as_deref()
                    .is_none_or(|name| name == problem.name)
            };
            let worths: Vec<Worth> = graded
                .iter()
                .filter(is_meant)
                .filter_map(|problem| problem.graded)
                .collect();
            if !worths.is_empty() {
                check_score(&row, worths.iter().map(|worth| worth.maximum).sum())
                    .context(origin)?;
                resolved.push(row);
            }
        }
        ensure_no_conflict(&resolved)?;
        Ok(Adjustments(resolved))
    }

    /// In place of any adjustments that the results have. Call [`Adjustments::resolve`] first.
    pub fn apply(&self, report: &mut Report) -> Result<()> {
        let mut rows_of = FxHashMap::<&str, Vec<&AdjustmentRow>>::default();
        for row in &self.0 {
            rows_of.entry(&row.student).or_default().push(row);
        }
        for result in &mut report.results {
            let late_penalty = take_back(result).map_or(0.0, |old| old.late_penalty);
            let mut own = Adjustment {
                late_penalty,
                ..Adjustment::default()
            };
            let mut of_total = Adjustment::default();
            for row in rows_of
                .get(result.contestant.as_str())
                .into_iter()
                .flatten()
            {
                match &row.problem {
                    Some(problem) if *problem == result.problem => add_row(&mut own, row),
                    Some(_) => {}
                    None => add_row(&mut of_total, row),
                }
                if row
                    .problem
                    .as_ref()
                    .is_none_or(|problem| *problem == result.problem)
                {
                    result.late |= row.lateness == Some(Lateness::Late);
                    own.is_excused |= row.lateness == Some(Lateness::Excused);
                    own.is_file_chosen |= is_graded_file(row, result)?;
                }
            }
            own.is_excused &= result.late;
            result.total_adjustment = (of_total != Adjustment::default()).then(|| of_total.into());
            put_on(result, own);
        }
        Ok(())
    }
}

/// Takes `percent` off what each late student earned.
pub fn penalise_lateness(report: &mut Report, percent: f64) {
    for result in report.results.iter_mut().filter(|result| result.late) {
        let adjustment = Adjustment {
            late_penalty: percent,
            ..take_back(result).unwrap_or_default()
        };
        put_on(result, adjustment);
    }
}

/// Leaves the result as the judge made it.
fn take_back(result: &mut SubmissionResult) -> Option<Adjustment> {
    let mut adjustment = *result.adjustment.take()?;
    result.score = adjustment.earned;
    result.review = result.review.take().or(adjustment.review.take());
    Some(adjustment)
}

fn put_on(result: &mut SubmissionResult, mut adjustment: Adjustment) {
    if adjustment == Adjustment::default() {
        return;
    }
    adjustment.earned = result.score;
    result.score = adjustment.applied_to(result.score);
    if adjustment.score.is_some() {
        adjustment.review = result.review.take();
    }
    result.adjustment = Some(adjustment.into());
}

fn add_row(adjustment: &mut Adjustment, row: &AdjustmentRow) {
    adjustment.score = adjustment.score.or(row.score);
    adjustment.add += row.add;
    if let Some(comment) = &row.comment {
        adjustment.comment = format!("{}\n{comment}", adjustment.comment)
            .trim()
            .to_owned();
    }
}

/// Whether the row names the file that was graded. `merge` cannot grade another.
fn is_graded_file(row: &AdjustmentRow, result: &SubmissionResult) -> Result<bool> {
    let Some(chosen) = &row.file else {
        return Ok(false);
    };
    let is_it = result
        .file
        .as_ref()
        .is_some_and(|file| Pin::fits(chosen, file));
    ensure!(
        is_it || row.problem.is_none(),
        "{}: {chosen} is not the file that was graded; give --adjustments to `grade`",
        row.origin
    );
    Ok(is_it)
}

fn the_one(kind: &str, wanted: &str, directory: &Directory, all: &[&str]) -> Result<String> {
    match directory.find(wanted) {
        [one] => Ok(one.to_string()),
        [] => {
            let hint = nearest(wanted, all.iter().copied())
                .map(|name| format!("; the nearest is `{name}`"));
            bail!("there is no {kind} `{wanted}`{}", hint.unwrap_or_default())
        }
        several => bail!("`{wanted}` could be any of {}", some_of(several)),
    }
}

fn check_score(row: &AdjustmentRow, maximum: Option<f64>) -> Result<()> {
    let Some(score) = row.score else {
        return Ok(());
    };
    ensure!(
        score >= 0.0,
        "the score is below zero; a penalty belongs in the column `add`"
    );
    if let Some(maximum) = maximum {
        ensure!(
            score <= maximum + 1e-6,
            "the score is above the maximum of {}; a bonus belongs in the column `add`",
            points(maximum)
        );
    }
    Ok(())
}

fn ensure_no_conflict(rows: &[AdjustmentRow]) -> Result<()> {
    let mut earlier_rows = FxHashMap::<_, Vec<&AdjustmentRow>>::default();
    for row in rows {
        let earlier = earlier_rows
            .entry((&row.student, &row.problem))
            .or_default();
        let conflicts = |other: &&&AdjustmentRow| {
            let both_choose = row.problem.is_some() && row.file.is_some() && other.file.is_some();
            row.score.zip(other.score).is_some_and(|(a, b)| a != b)
                || (both_choose && row.file != other.file)
        };
        if let Some(other) = earlier.iter().find(conflicts) {
            bail!(
                "{}: {} has another score or file at {}",
                row.origin,
                row.student,
                other.origin
            );
        }
        earlier.push(row);
    }
    Ok(())
}
