//! Filling in a downloaded Moodle worksheet or Canvas gradebook.

use std::path::Path;

use anyhow::{Context, Result, bail};
use csv::{ReaderBuilder, Terminator, WriterBuilder};

use super::csv::{BOM, inert};
use crate::files::write_atomically;
use crate::outcome::{Graded, Platform, Report, points, total};
use crate::text::{self, Encoding, some_of};

pub struct Gradebook {
    rows: Vec<Vec<String>>,
    delimiter: u8,
    platform: Platform,
    /// Columns.
    id: usize,
    name: usize,
    grade: usize,
    /// Moodle gives the maximum in each row, Canvas in a row of its own.
    maximum_column: Option<usize>,
    maximum: Option<f64>,
}

fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, encoding: &'static Encoding) -> Result<Gradebook> {
        let decoded = text::read(path, encoding)?;
        Gradebook::parse(decoded.text.trim_start_matches('\n'), column).with_context(|| path.display().to_string())
    }

    fn parse(source: &str, column: Option<&str>) -> Result<Gradebook> {
        let first_line = source.lines().next().unwrap_or_default();
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|&delimiter| first_line.matches(char::from(delimiter)).count())
            .unwrap_or(b',');
        let mut reader =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(source.as_bytes());
        let mut rows = reader
            .records()
            .map(|record| Ok(record?.iter().map(str::to_owned).collect()))
            .collect::<Result<Vec<Vec<String>>>>()?;
        let header = rows.first().context("it is empty")?.clone();
        rows.iter_mut().for_each(|row| row.resize(row.len().max(header.len()), String::new()));
        let find = |title: &str| header.iter().position(|cell| cell.trim().to_lowercase() == title.to_lowercase());
        // Canvas adds the assignment's number to its title.
        let title = |cell: &'_ str| {
            cell.trim()
                .strip_suffix(')')
                .and_then(|cell| cell.rsplit_once(" ("))
                .filter(|(_, id)| id.parse::<u64>().is_ok())
                .map(|(title, _)| title.to_lowercase())
        };
        let named =
            |wanted: &str| find(wanted).or(header.iter().position(|cell| title(cell) == Some(wanted.to_lowercase())));
        let chosen = column
            .map(|wanted| {
                named(wanted).with_context(|| format!("there is no column `{wanted}`, only {}", header.join(", ")))
            })
            .transpose()?;
        if let (Some(id), Some(_)) = (find("ID"), find("Section")) {
            let assignments: Vec<usize> = (0..header.len()).filter(|&index| title(&header[index]).is_some()).collect();
            let grade = match (chosen, &assignments[..]) {
                (Some(grade), _) | (None, &[grade]) => grade,
                _ => bail!(
                    "say which column to fill with --grade-column: {}",
                    some_of(&assignments.iter().map(|&index| &header[index]).collect::<Vec<_>>())
                ),
            };
            let maximum =
                rows.iter().find(|row| row[0].trim() == "Points Possible").and_then(|row| number(&row[grade]));
            return Ok(Gradebook {
                rows,
                delimiter,
                platform: Platform::Canvas,
                id,
                name: 0,
                grade,
                maximum_column: None,
                maximum,
            });
        }
        let grade = chosen.or(find("Grade")).context(
            "this is not a Canvas gradebook or an English Moodle worksheet; name its grade column with --grade-column",
        )?;
        let is_maximum = |index: &usize| {
            find("Grade").is_none()
                && rows.len() > 1
                && rows[1..].iter().all(|row| number(&row[*index]).is_some() && row[*index] == rows[1][*index])
        };
        let maximum_column =
            find("Maximum Grade").or(Some(grade + 1).filter(|next| *next < header.len()).filter(is_maximum));
        Ok(Gradebook {
            rows,
            delimiter,
            platform: Platform::Moodle,
            id: find("Identifier").unwrap_or(0),
            name: find("Full name").unwrap_or(usize::from(header.len() > 2)),
            grade,
            maximum_column,
            maximum: None,
        })
    }

    /// The one row that is this contestant's: by the platform's id, else by a whole cell such as a login.
    fn row_of(&self, result: &Graded) -> Option<usize> {
        let unique = |matches: &dyn Fn(&[String]) -> bool| match (1..self.rows.len())
            .filter(|&row| matches(&self.rows[row]))
            .collect::<Vec<_>>()[..]
        {
            [row] => Some(row),
            _ => None,
        };
        match result.id.as_deref().filter(|_| result.platform == Some(self.platform)) {
            Some(id) => unique(&|row| row[self.id].trim().trim_start_matches(|c: char| !c.is_ascii_digit()) == id),
            None => unique(&|row| {
                row[..self.grade].iter().any(|cell| {
                    [cell.trim(), cell.split('@').next().unwrap_or("")]
                        .iter()
                        .any(|cell| cell.to_lowercase() == result.contestant.to_lowercase())
                })
            }),
        }
    }

    /// Writes the sheet with totals scaled to its maximum. Returns what the teacher must look into.
    pub fn fill(&self, report: &Report, path: &Path) -> Result<Vec<String>> {
        let (mut rows, mut remarks, mut filled) = (self.rows.clone(), Vec::new(), Vec::new());
        let matches: Vec<_> = report.by_contestant().map(|results| (self.row_of(&results[0]), results)).collect();
        for &(row, results) in &matches {
            let name = &results[0].contestant;
            let Some(row) = row.filter(|_| matches.iter().filter(|(other, _)| *other == row).count() == 1) else {
                remarks.push(format!("{name} matches no one row of the gradebook"));
                continue;
            };
            let out_of: f64 = results.iter().map(|result| result.max_score).sum();
            let maximum = self.maximum_column.and_then(|column| number(&rows[row][column])).or(self.maximum);
            let grade = total(results)
                .map(|total| maximum.filter(|_| out_of > 0.0).map_or(total, |maximum| total / out_of * maximum));
            let uses_comma = self.rows.iter().any(|row| row[self.maximum_column.unwrap_or(self.grade)].contains(','));
            if rows[row][self.grade].trim() == "EX" {
                remarks.push(format!("{name} is excused in the gradebook, and stays so"));
            } else {
                remarks.extend(grade.is_none().then(|| format!("{name} has a judge error, so the grade is blank")));
                rows[row][self.grade] =
                    grade.map(points).unwrap_or_default().replace('.', if uses_comma { "," } else { "." });
            }
            filled.push(row);
        }
        let absent = (1..rows.len()).filter(|row| !filled.contains(row) && !rows[*row][self.id].trim().is_empty());
        remarks.extend(absent.map(|row| {
            format!(
                "{} ({}) is in the gradebook but has no submission; the row is unchanged",
                rows[row][self.name], rows[row][self.id]
            )
        }));
        write_atomically(path, |out| {
            out.write_all(BOM.as_bytes())?;
            let mut sheet = WriterBuilder::new()
                .flexible(true)
                .delimiter(self.delimiter)
                .terminator(Terminator::CRLF)
                .from_writer(out);
            rows.iter().try_for_each(|row| sheet.write_record(row.iter().map(|cell| inert(cell))))?;
            Ok(sheet.flush()?)
        })?;
        Ok(remarks)
    }
}
