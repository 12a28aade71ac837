//! All printing goes through here.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::grade::Progress;
use crate::report::terminal::defused;
use crate::text::visible_lines;

/// A reader that has seen enough is no error.
fn unless_closed(written: io::Result<()>) -> Result<()> {
    written
        .or_else(|error| {
            if error.kind() == ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(error)
            }
        })
        .context("cannot write to standard output")
}

/// For text that may hold colours of ours. Anything from outside must have been made visible.
pub fn say(text: &str) -> Result<()> {
    let text = defused(text);
    let has_colour = io::stdout().is_terminal()
        && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    verbatim(
        if has_colour {
            text
        } else {
            anstream::adapter::strip_str(&text).to_string()
        }
        .as_bytes(),
    )
}

pub fn verbatim(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(bytes).and_then(|()| out.flush()))
}

pub fn complain(level: &str, cause: &dyn std::fmt::Display) {
    writeln!(
        io::stderr(),
        "{}",
        defused(&visible_lines(&format!("{level}: {cause:#}")))
    )
    .ok();
}

pub fn width() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(120, |(width, _)| width.0.into())
}

/// Shows itself once a run has lasted a moment, and only on a terminal.
pub struct Bar {
    bar: ProgressBar,
    is_wanted: bool,
}

impl Bar {
    pub fn new() -> Bar {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} cases, {elapsed}")
            .expect("a valid template");
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        let is_wanted = io::stdout().is_terminal()
            && io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Bar { bar, is_wanted }
    }
}

impl Progress for Bar {
    fn plan(&self, cases: u64) {
        self.bar.inc_length(cases);
    }

    fn advance(&self, cases: u64) {
        if self.is_wanted {
            if self.bar.is_hidden() && self.bar.elapsed() > Duration::from_millis(400) {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.inc(cases);
        }
    }
}
