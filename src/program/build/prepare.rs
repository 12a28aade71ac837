//! Files that a language makes once for all its programs, such as Go's compiled standard library.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::tool::{LIMITS, Tools};
use crate::cache::Key;
use crate::program::built::BuiltFile;
use crate::sandbox::{Limits, Sandbox};
use crate::text::head;

const PREPARE_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(300),
    ..LIMITS
};

/// Where the `prepare` command left its files, if the language has one.
pub fn prepared_folder(tools: Tools) -> Result<Option<PathBuf>> {
    if tools.toolchain.language.prepare.is_empty() {
        return Ok(None);
    }
    let sandbox = tools.toolchain.prepared.get_or_try(|| prepare(tools))?;
    Ok(Some(sandbox.work_folder.clone()))
}

fn prepare(tools: Tools) -> Result<Sandbox> {
    let toolchain = tools.toolchain;
    let sandbox = tools.lease(&[])?.keep();
    let key = Key::of(&("prepared", toolchain.identity));
    if let Some(files) = tools.cache.get::<Vec<BuiltFile>>(key) {
        for file in files {
            sandbox.put(&file.name, &file.content)?;
        }
        return Ok(sandbox);
    }
    let command = toolchain.placeholders().expand(&toolchain.language.prepare);
    let usage = tools.run(&sandbox, command, PREPARE_LIMITS)?;
    ensure!(
        usage.succeeded(),
        "its `prepare` command failed: {}",
        head(usage.stderr.trim().as_bytes(), 400)
    );
    let files: Vec<BuiltFile> = sandbox
        .take_all("")
        .into_iter()
        .map(BuiltFile::from)
        .collect();
    tools.cache.put(key, &files);
    Ok(sandbox)
}
