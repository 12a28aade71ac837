//! How a language's failures show in its logs and sources. `grade/causes` reads them with these.

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Symptoms {
    /// Captures the file and the line of each call in a stack trace.
    pub frame: Pattern,
    pub innermost_last: bool,
    /// The first that matches a crash's report is its cause.
    pub faults: Vec<(Fault, Pattern)>,
    /// Captures, from a compiler's log or a crash's report, a name that only Windows has.
    pub windows_only: Pattern,
    /// Captures the name of a file that a source opens.
    pub opens_file: Pattern,
    /// A line that reads input and does nothing with it.
    pub waits_for_key: Pattern,
    /// For a second build, which reports where it crashes.
    pub sanitizer_flags: Vec<String>,
    /// As `run`, for that build.
    pub sanitizer_run: Vec<String>,
}

/// Why a program crashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    ReadsOutside,
    WritesOutside,
    BadIndex,
    EmptyContainer,
    MissingKey,
    NoValue,
    BadPointer,
    FreedMemory,
    DividesByZero,
    BadNumber,
    WrongCount,
    EndOfInput,
    MissingFile,
    MissingModule,
    UnknownName,
    WrongType,
    MissingReturn,
    FailedAssertion,
    StackOverflow,
    #[default]
    Unknown,
}

impl Symptoms {
    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let of_faults = self.faults.iter().map(|(_, pattern)| pattern);
        of_faults.chain([
            &self.frame,
            &self.windows_only,
            &self.opens_file,
            &self.waits_for_key,
        ])
    }
}
