//! Checking where the reports will go before the work, and writing them after it.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::console::{self, complain};
use super::report_flags::Reports;
use super::settings::Settings;
use super::status::Status;
use crate::files;
use crate::outcome::Report;
use crate::report::audience::Audience;
use crate::report::baseline::Changes;
use crate::report::folder::Folder;
use crate::report::gradebook::{self, Gradebook, OldGrades};
use crate::report::overwrite::{self, Recogniser, Shape, Target};
use crate::report::{
    Coverage, csv, feedback, github, gradescope, html, json, junit, sources, terminal, upload,
};
use crate::text::visible;

/// What a command has to show.
pub struct CommandResult {
    pub report: Report,
    pub changes: Option<Changes>,
    /// Whether warnings are failures.
    pub strict: bool,
    /// For the terminal.
    pub text: String,
    pub status: Status,
}

/// What the reports must know of a run before it starts.
pub struct Run<'a> {
    /// The files and folders that it reads.
    pub inputs: Vec<PathBuf>,
    pub baseline: Option<&'a Path>,
    pub coverage: Coverage,
}

/// Reports that were checked before the work, and can be written after it.
pub struct Publisher<'a> {
    flags: &'a Reports,
    coverage: Coverage,
    gradebook: Option<Gradebook>,
    pages: Option<Folder>,
    notes: Option<Folder>,
}

impl Reports {
    /// Call before the work, so that a wrong path or sheet costs no time.
    pub fn prepare(&self, run: &Run, settings: &Settings) -> Result<Publisher<'_>> {
        ensure!(
            self.gradebook.is_none() || self.csv.is_some() || run.coverage.omits_contestants,
            "--gradebook needs --csv, which names the copy to upload"
        );
        let is_about_gradebook = self.grade_column.is_some() || self.replace_grades;
        ensure!(
            self.gradebook.is_some() || !is_about_gradebook,
            "--grade-column and --replace-grades need --gradebook"
        );
        let mut gradebook = None;
        if let Some(path) = &self.gradebook {
            ensure!(
                !run.coverage.is_shard,
                "one shard has only part of each grade; give --gradebook to `merge`"
            );
            gradebook = Some(Gradebook::read(
                path,
                self.grade_column.as_deref(),
                settings.encoding,
            )?);
        }
        let publisher = Publisher {
            flags: self,
            coverage: run.coverage,
            gradebook,
            pages: self
                .html
                .as_ref()
                .map(|path| Folder::new(path, &html::PAGES, run.coverage)),
            notes: self
                .feedback
                .as_ref()
                .filter(|_| self.feedback_zip().is_none())
                .map(|path| Folder::new(path, &feedback::NOTES, run.coverage)),
        };
        publisher.check_paths(run)?;
        self.sources.as_deref().map(sources::check).transpose()?;
        publisher.check_class(&[])?;
        Ok(publisher)
    }
}

impl Publisher<'_> {
    /// Fails if the file of one of these contestants would replace a file that is not ours.
    /// Writing checks this again; calling it as soon as the names are known saves the work.
    pub fn check_class(&self, contestants: &[&str]) -> Result<()> {
        self.pages
            .iter()
            .chain(&self.notes)
            .try_for_each(|folder| folder.check(contestants))
    }

    /// Adds what the gradebook knows: who was late, and who handed nothing in.
    pub fn add_standing_to(&self, report: &mut Report) {
        if let Some(gradebook) = &self.gradebook {
            gradebook.add_standing_to(report, self.coverage);
        }
    }

    fn check_paths(&self, run: &Run) -> Result<()> {
        let targets = self.targets();
        for target in &targets {
            for input in run.inputs.iter().chain(&self.flags.gradebook) {
                target.ensure_spares(input)?;
            }
            // Bringing a baseline up to date is the one overwriting that is meant.
            if let Some(baseline) = run.baseline
                && target.flag != "--json"
            {
                target.ensure_spares(baseline)?;
            }
        }
        overwrite::ensure_apart(&targets)
    }

    fn targets(&self) -> Vec<Target<'_>> {
        let is_earlier_csv = |start: &[u8]| {
            csv::is_ours(start)
                || self
                    .gradebook
                    .as_ref()
                    .is_some_and(|book| book.is_copied_in(start))
        };
        let targets = [
            file_target("--json", self.flags.json.as_ref(), Box::new(json::is_ours)),
            file_target("--csv", self.flags.csv.as_ref(), Box::new(is_earlier_csv)),
            file_target(
                "--junit",
                self.flags.junit.as_ref(),
                Box::new(junit::is_ours),
            ),
            file_target(
                "--gradescope",
                self.flags.gradescope.as_ref(),
                Box::new(gradescope::is_ours),
            ),
            file_target(
                "--feedback",
                self.flags.feedback_zip(),
                Box::new(upload::is_ours),
            ),
            self.flags.sources.as_ref().map(|path| Target {
                flag: "--sources",
                path,
                shape: Shape::Tree,
            }),
            folder_target("--html", &self.pages),
            folder_target("--feedback", &self.notes),
        ];
        targets.into_iter().flatten().collect()
    }

    /// One report that cannot be written does not cost the others.
    pub fn publish(self, result: CommandResult) -> Status {
        let CommandResult {
            mut report,
            changes,
            strict,
            mut text,
            status,
        } = result;
        let audience = Audience {
            reveal: self.flags.reveal,
            locale: self.flags.locale,
        };
        let mut remarks = Vec::new();
        let mut written = Vec::new();
        written.extend(
            self.pages
                .as_ref()
                .map(|folder| html::write(&report, folder)),
        );
        written.extend(
            self.notes
                .as_ref()
                .map(|folder| feedback::write(&report, audience, folder)),
        );
        if let Some(path) = self.flags.feedback_zip() {
            let unplaced = upload::write(&report, audience, path);
            written.push(unplaced.map(|remarks| {
                remarks
                    .iter()
                    .for_each(|remark| complain("warning", remark))
            }));
        }
        if let Some(folder) = &self.flags.sources {
            written.push(sources::write(&report, self.coverage, folder));
        }
        written.extend(
            self.flags
                .gradescope
                .as_ref()
                .map(|path| gradescope::write(&report, audience, path)),
        );
        written.extend(
            self.flags
                .junit
                .as_ref()
                .map(|path| junit::write(&report, strict, path)),
        );
        written.extend(
            self.flags
                .csv
                .as_ref()
                .map(|path| self.write_csv(&report, path, &mut remarks)),
        );
        written.extend(
            self.flags
                .json
                .as_ref()
                .map(|path| self.write_json(&mut report, path)),
        );

        text.extend(changes.as_ref().map(Changes::to_string));
        written.push(console::say(&text));
        if std::env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true") {
            written.push(tell_github(&report, changes.as_ref()));
        }
        for remark in &remarks {
            complain("gradebook", &visible(remark));
        }
        written.push(console::say(&terminal::review_count(&report)));

        let errors: Vec<_> = written.into_iter().filter_map(Result::err).collect();
        for error in &errors {
            complain("error", error);
        }
        if errors.is_empty() {
            status
        } else {
            Status::Incomplete
        }
    }

    fn write_csv(&self, report: &Report, path: &Path, remarks: &mut Vec<String>) -> Result<()> {
        let Some(gradebook) = &self.gradebook else {
            return csv::write(report, path);
        };
        let old_grades = if self.flags.replace_grades {
            OldGrades::Replace
        } else {
            OldGrades::Keep
        };
        let options = gradebook::Options {
            old_grades,
            locale: self.flags.locale,
        };
        let filled = gradebook::fill(gradebook, report, self.coverage, options);
        remarks.extend(filled.remarks);
        files::replace(path, filled.file)
    }

    /// Only a shard stores the sources, its typed messages and what it left out, for `merge`.
    fn write_json(&self, report: &mut Report, path: &Path) -> Result<()> {
        let is_shard = report.shard.is_some();
        report.omits_contestants = is_shard && self.coverage.omits_contestants;
        if is_shard {
            report.keep_typed_messages();
        } else {
            json::slim(report, self.flags.wants_explanations());
        }
        json::write(report, path)
    }
}

fn file_target<'a>(
    flag: &'static str,
    path: Option<&'a PathBuf>,
    is_ours: Recogniser<'a>,
) -> Option<Target<'a>> {
    Some(Target {
        flag,
        path: path?,
        shape: Shape::File(is_ours),
    })
}

fn folder_target<'a>(flag: &'static str, folder: &'a Option<Folder>) -> Option<Target<'a>> {
    let folder = folder.as_ref()?;
    Some(Target {
        flag,
        path: folder.root(),
        shape: Shape::Folder(folder),
    })
}

fn tell_github(report: &Report, changes: Option<&Changes>) -> Result<()> {
    console::verbatim(github::annotations(report, changes).as_bytes())?;
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") {
        std::fs::File::options()
            .append(true)
            .create(true)
            .open(path)?
            .write_all(github::summary(report).as_bytes())?;
    }
    Ok(())
}
