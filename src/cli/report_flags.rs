//! The report flags of `grade`, `verify` and `merge`.

use std::path::PathBuf;

use crate::message::Locale;
use crate::report::audience::Reveal;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// Every result, for scripts, --baseline and merge
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// A gradebook for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// JUnit XML with one test a case
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// A report to open in a browser; it shows secret cases
    #[arg(long, value_name = "DIR")]
    pub html: Option<PathBuf>,
    /// The graded sources as DIR/problem/student/file, for a similarity tool
    #[arg(long, value_name = "DIR")]
    pub sources: Option<PathBuf>,
    /// Make --csv a filled-in copy of this sheet from Moodle, Canvas, Blackboard or Brightspace
    #[arg(long, help_heading = "Gradebook", value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The column of --gradebook to fill, if that is not clear
    #[arg(long, help_heading = "Gradebook", value_name = "TITLE")]
    pub grade_column: Option<String>,
    /// Replace the grades that --gradebook already has, which are otherwise kept and listed
    #[arg(long, help_heading = "Gradebook")]
    pub replace_grades: bool,
    /// One note a student: what to do next, a small failing input, and verdicts; a zip is named for Moodle's or Canvas's bulk upload
    #[arg(long, help_heading = "For students", value_name = "DIR|FILE.zip")]
    pub feedback: Option<PathBuf>,
    /// Gradescope's results.json, as secret as --feedback
    #[arg(long, help_heading = "For students", value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    /// What --feedback and --gradescope show of secret cases
    #[arg(
        long,
        help_heading = "For students",
        value_name = "LEVEL",
        default_value = "verdicts"
    )]
    pub reveal: Reveal,
    /// The language of --feedback and --gradescope
    #[arg(long, help_heading = "For students", value_name = "NAME", default_value = "en", value_parser = locale)]
    pub locale: Locale,
}

pub fn locale(name: &str) -> Result<Locale, String> {
    Locale::named(name).ok_or_else(|| format!("expected one of {}", Locale::names().join(", ")))
}

impl Reports {
    /// Whether a report will show counterexamples and crashing lines, which take time to find.
    pub fn wants_explanations(&self) -> bool {
        self.feedback.is_some() || self.html.is_some() || self.gradescope.is_some()
    }

    pub fn wants_sources(&self) -> bool {
        self.html.is_some() || self.sources.is_some()
    }

    pub fn feedback_zip(&self) -> Option<&PathBuf> {
        let is_zip = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        };
        self.feedback.as_ref().filter(is_zip)
    }
}
