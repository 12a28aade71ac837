//! Calling a checker or an interactor by its convention, and reading its verdict.

use std::time::Duration;

use anyhow::{Result, bail};

use super::icpc;
use super::ruling::Ruling;
use super::testlib::{self, CheckerOutput, Dialect, Quotable};
use crate::problem::{CaseRules, Convention};
use crate::program::{Invocation, Measured, describe_exit};
use crate::sandbox::{Exit, Sandbox, Stop};
use crate::text::head;

/// Where an ICPC validator leaves the input for another run of the program.
pub const NEXT_PASS: &str = "feedback/nextpass.in";
const REPORT: &str = "report.xml";

/// The files that an ICPC validator left for its next pass, by name.
pub type FeedbackFiles = Vec<(String, Vec<u8>)>;

/// One run of a checker or an interactor.
pub struct CheckerCall<'a> {
    pub convention: Convention,
    pub dialect: Dialect,
    pub rules: &'a CaseRules,
    pub input: &'a [u8],
    pub answer: &'a [u8],
    /// The contestant's. An interactor hears it as it comes instead.
    pub output: Option<&'a [u8]>,
    /// The feedback files of the pass before.
    pub feedback: &'a [(String, Vec<u8>)],
}

impl<'a> CheckerCall<'a> {
    /// With testlib the output is a file, which an interactor writes; with ICPC it is standard input.
    pub fn invocation(&self, cpu: Duration) -> Invocation<'a> {
        let mut files = vec![("input", self.input), ("answer", self.answer)];
        files.push(match self.convention {
            Convention::Testlib => ("output", self.output.unwrap_or_default()),
            Convention::Icpc => ("feedback/", &[]),
        });
        files.extend(
            self.feedback
                .iter()
                .map(|(name, content)| (name.as_str(), content.as_slice())),
        );
        Invocation {
            arguments: self.arguments(),
            files,
            ..Invocation::jury(cpu)
        }
    }

    fn arguments(&self) -> Vec<String> {
        let mut arguments = match self.convention {
            Convention::Testlib if self.dialect.writes_report => {
                vec!["input", "output", "answer", REPORT, "-appes"]
            }
            Convention::Testlib => vec!["input", "output", "answer"],
            Convention::Icpc => vec!["input", "answer", "feedback/"],
        };
        if self.convention == Convention::Icpc || self.dialect.takes_options {
            arguments.extend(self.rules.checker_arguments.iter().map(String::as_str));
        }
        arguments.into_iter().map(str::to_owned).collect()
    }

    /// An `Err` says how the program failed, to follow its name.
    pub fn ruling(&self, measured: &Measured, sandbox: &Sandbox) -> Result<Ruling> {
        let stderr = &measured.usage.stderr;
        let quotable = self.output.map_or(Quotable::Unseen, Quotable::Output);
        let code = exit_code(measured, quotable)?;
        if self.convention == Convention::Icpc {
            return icpc::ruling(code, &excerpt(stderr), sandbox, self.rules);
        }
        let report = if self.dialect.writes_report {
            sandbox.take(REPORT)
        } else {
            None
        };
        let report = report.as_deref().map(String::from_utf8_lossy);
        testlib::ruling(
            &CheckerOutput {
                code,
                stderr,
                report: report.as_deref(),
            },
            quotable,
            self.rules.scale,
        )
    }
}

fn excerpt(text: &str) -> String {
    head(text.trim().as_bytes(), 400)
}

/// Fails unless the program ended of its own accord.
fn exit_code(measured: &Measured, quotable: Quotable) -> Result<i32> {
    let is_quoted = |exception: &str| {
        quotable.is_known_to_hold(exception.split_inclusive(':').next().unwrap_or(exception))
    };
    match (measured.usage.stop, measured.usage.exit, &measured.uncaught) {
        (Some(Stop::Cpu | Stop::Idle), ..) => bail!("did not finish in time"),
        (Some(_), ..) => bail!("went past its limit on memory, output or processes"),
        // An exception ends a program with 1, which testlib also uses for a wrong answer.
        (None, Exit::Code(1), Some(exception)) if !is_quoted(exception) => {
            bail!("crashed: {}", excerpt(exception))
        }
        (None, Exit::Code(code), _) => Ok(code),
        (None, signal, _) => bail!(
            "was {}: {}",
            describe_exit(signal),
            excerpt(&measured.usage.stderr)
        ),
    }
}
