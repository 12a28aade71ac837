//! The students' notes as one zip, named as a platform's bulk upload requires.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::audience::Audience;
use super::{feedback, file_names};
use crate::files;
use crate::outcome::{Platform, Report, SubmissionResult};
use crate::text::{some_of, visible};

const NOTE: &str = "feedback.txt";

pub fn is_ours(start: &[u8]) -> bool {
    let first_header = &start[..start.len().min(1000)];
    start.starts_with(b"PK") && memchr::memmem::find(first_header, NOTE.as_bytes()).is_some()
}

/// Returns a warning if the platform will not know whose some of the notes are.
pub fn write(report: &Report, audience: Audience, path: &Path) -> Result<Option<String>> {
    let ungraded = report.ungraded_by_contestant();
    let class: Vec<&[SubmissionResult]> = report.by_contestant().collect();
    let notes: Vec<String> = class
        .par_iter()
        .map(|results| {
            feedback::note(
                report,
                results,
                ungraded.of(&results[0].contestant),
                audience,
            )
        })
        .collect();
    let plain_names = file_names::for_class(&report.contestant_names());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut unplaced = Vec::new();
    for ((results, note), plain_name) in class.iter().zip(notes).zip(plain_names) {
        let student = &results[0];
        let name = name_for_platform(student).unwrap_or_else(|| {
            if matches!(student.platform, Some(Platform::Moodle | Platform::Canvas)) {
                unplaced.push(visible(&student.contestant));
            }
            // Both platforms take a number between underscores for somebody's id.
            format!("{}-{NOTE}", plain_name.replace('_', "%5F"))
        });
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(note.as_bytes())?;
    }
    files::replace(path, zip.finish()?.into_inner())?;
    Ok((!unplaced.is_empty()).then(|| {
        format!(
            "the upload will pass over the notes of {}, whose work has no id or no file; hand those back yourself",
            some_of(&unplaced)
        )
    }))
}

/// Both platforms split a name at its underscores, and go by the numbers alone.
fn name_for_platform(student: &SubmissionResult) -> Option<String> {
    let id = student.id.as_deref()?;
    let name = student.contestant.strip_suffix(&format!(" ({id})"))?;
    let name = name.replace(|c: char| c.is_control() || "_/\\".contains(c), " ");
    match student.platform? {
        // Before version 4.1, Moodle needs the last underscore.
        Platform::Moodle => Some(format!("{name}_{id}_assignsubmission_file_/{NOTE}")),
        Platform::Canvas => {
            let name = match name.as_str() {
                "anonymous" => "anon",
                _ if name.bytes().all(|byte| byte.is_ascii_digit()) => "student",
                name => name,
            };
            Some(format!(
                "{}_{id}_{}_{NOTE}",
                name.replace(' ', ""),
                student.upload?
            ))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ids_stand_where_a_platform_looks_for_them() {
        for (platform, name, upload, expected) in [
            (
                Platform::Moodle,
                "Ann_7 Lee",
                None,
                Some("Ann 7 Lee_11_assignsubmission_file_/feedback.txt"),
            ),
            (
                Platform::Canvas,
                "team_7",
                Some(901),
                Some("team7_11_901_feedback.txt"),
            ),
            (
                Platform::Canvas,
                "2021",
                Some(901),
                Some("student_11_901_feedback.txt"),
            ),
            (
                Platform::Canvas,
                "anonymous",
                Some(901),
                Some("anon_11_901_feedback.txt"),
            ),
            (Platform::Canvas, "typed", None, None),
        ] {
            let student = SubmissionResult {
                contestant: format!("{name} (11)"),
                id: Some("11".into()),
                platform: Some(platform),
                upload,
                ..SubmissionResult::default()
            };
            assert_eq!(name_for_platform(&student).as_deref(), expected);
        }
    }
}
