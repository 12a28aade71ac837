//! Files that a language makes once for all its programs, such as Go's compiled standard library.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_bytes::ByteBuf;

use super::Toolchain;
use crate::cache::Key;
use crate::program::Runner;
use crate::program::build::{LIMITS, run_tool};
use crate::program::language::expand;
use crate::sandbox::{Cell, Exit, Limits, Role};
use crate::text::head;

const TIME_LIMIT: Duration = Duration::from_secs(300);

impl Toolchain {
    /// Where the `prepare` command left its files, if the language has one.
    pub(in crate::program) fn prepared_folder(&self, runner: &Runner) -> Result<Option<PathBuf>> {
        if self.language.prepare.is_empty() {
            return Ok(None);
        }
        Ok(Some(
            self.prepared
                .get_or_try(|| self.prepare(runner))?
                .work_folder
                .clone(),
        ))
    }

    fn prepare(&self, runner: &Runner) -> Result<Cell> {
        let cell = runner
            .sandbox()?
            .lease(Role::Compiler, &self.trees, None)?
            .keep();
        let key = Key::of(&("prepared", self.identity));
        if let Some(files) = runner.cache.get::<Vec<(String, ByteBuf)>>(key) {
            files
                .iter()
                .try_for_each(|(name, content)| cell.put(name, content))?;
            return Ok(cell);
        }
        let command = expand(
            &self.language.prepare,
            &[("tool", &self.tool), ("bin", self.bin())],
            &[],
        );
        let usage = run_tool(
            &cell,
            self,
            command,
            Limits {
                cpu: TIME_LIMIT,
                ..LIMITS
            },
        )?;
        ensure!(
            usage.exit == Exit::Code(0) && usage.stop.is_none(),
            "its `prepare` command failed: {}",
            head(usage.stderr.trim().as_bytes(), 400)
        );
        let files = cell
            .take_all("")
            .into_iter()
            .map(|(name, content)| (name, ByteBuf::from(content)));
        runner.cache.put(key, &files.collect::<Vec<_>>());
        Ok(cell)
    }
}
