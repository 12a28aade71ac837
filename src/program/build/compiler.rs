//! One run of the compiler.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::header::SET_HEADER;
use super::output::{Certainty, Output};
use super::prepare::prepared_folder;
use super::tool::{LIMITS, Tools};
use crate::program::built::{BuiltFile, EXECUTABLE};
use crate::program::source::BuildPlan;
use crate::sandbox::{Exit, Sandbox, Stop, Usage};
use crate::text::head;

const LOG_BYTES: usize = 4000;

#[rustfmt::skip]
const HOST_TROUBLE: [&str; 9] = [
    "Killed", "Terminated", "signal 9", "SIGKILL", "annot allocate memory", "out of memory", "temporarily unavailable",
    "No space left", "quota exceeded",
];

/// What differs between tries at one plan.
pub struct Attempt<'a> {
    pub units: &'a [String],
    /// The plan's own follow these.
    pub flags: &'a [String],
    /// The folder of a precompiled set of headers, which is included first.
    pub precompiled: Option<PathBuf>,
}

impl<'a> Attempt<'a> {
    pub fn usual(tools: Tools<'a>, plan: &'a BuildPlan) -> Attempt<'a> {
        Attempt {
            units: &plan.units,
            flags: &tools.toolchain.flags,
            precompiled: None,
        }
    }
}

/// With no retries and no precompiled header.
pub fn compile_once(tools: Tools, plan: &BuildPlan) -> Result<Output> {
    compile(tools, plan, &Attempt::usual(tools, plan))
}

pub fn compile(tools: Tools, plan: &BuildPlan, attempt: &Attempt) -> Result<Output> {
    if plan.build_command.is_empty() {
        return Ok(Output::success(uncompiled_files(plan), String::new()));
    }
    let prepared = prepared_folder(tools)?;
    let sandbox = tools.lease(&[attempt.precompiled.as_slice(), prepared.as_slice()].concat())?;
    put_sources(&sandbox, "", plan)?;
    let command = command(tools, plan, attempt, &prepared.unwrap_or_default());
    let usage = tools.run(&sandbox, command, LIMITS)?;
    let log = log_of(&usage, &sandbox);
    if let Some(stop) = usage.stop {
        let log = format!(
            "error: compiling needs more than {}\n{log}",
            limit_behind(stop)
        );
        return Ok(Output::failure(log, Certainty::AtLimit));
    }
    if !usage.succeeded() {
        tools
            .sandboxes
            .ensure_host_is_blameless(&sandbox, &usage, &LIMITS)?;
        return Ok(Output::failure(log, certainty_of_failure(&usage)));
    }
    let files = take_program(plan, &sandbox);
    if files.is_empty() {
        return Ok(Output::failure(
            log + "\nthe compiler made no program",
            Certainty::Certain,
        ));
    }
    Ok(Output::success(files, log))
}

/// `folder` is empty, or ends in `/`.
pub fn put_sources(sandbox: &Sandbox, folder: &str, plan: &BuildPlan) -> Result<()> {
    for file in &plan.files {
        sandbox.put(&format!("{folder}{}", file.name), file.text.as_bytes())?;
    }
    for file in &plan.data {
        sandbox.put(&format!("{folder}{}", file.name), &file.content)?;
    }
    Ok(())
}

fn uncompiled_files(plan: &BuildPlan) -> Vec<BuiltFile> {
    plan.files
        .iter()
        .map(|file| BuiltFile {
            name: file.name.clone(),
            content: file.text.clone().into_bytes(),
        })
        .collect()
}

pub fn command(tools: Tools, plan: &BuildPlan, attempt: &Attempt, prepared: &Path) -> Vec<String> {
    let mut flags = [attempt.flags, &plan.extra_flags].concat();
    if plan.without_choice {
        let choices = plan.language.flag_choices.concat();
        flags.retain(|flag| !choices.contains(flag));
    }
    if let Some(folder) = &attempt.precompiled {
        flags.extend([
            "-include".to_owned(),
            folder.join(SET_HEADER).display().to_string(),
        ]);
    }
    tools
        .toolchain
        .placeholders()
        .value("program", EXECUTABLE)
        .value("prepared", prepared.display())
        .value("main", &plan.entry.file)
        .list("flags", flags)
        .list("sources", attempt.units.to_vec())
        .list("header_folders", plan.header_folders())
        .expand(&plan.build_command)
}

/// Folders have random names, and the same source must give the same log.
fn log_of(usage: &Usage, sandbox: &Sandbox) -> String {
    let folder = sandbox.work_folder.to_string_lossy();
    shortened(&usage.stderr.replace(&*folder, "."))
}

pub fn shortened(log: &str) -> String {
    head(log.as_bytes(), LOG_BYTES)
}

fn limit_behind(stop: Stop) -> String {
    match stop {
        Stop::Cpu | Stop::Idle => format!("{} s", LIMITS.cpu.as_secs()),
        Stop::Memory | Stop::Allocation => format!("{} MiB of memory", LIMITS.memory >> 20),
        Stop::Tasks => "its share of processes".to_owned(),
        _ => format!("{} MiB of files", LIMITS.output >> 20),
    }
}

fn certainty_of_failure(usage: &Usage) -> Certainty {
    let was_killed = matches!(usage.exit, Exit::Signal(_));
    let blames_host = HOST_TROUBLE.iter().any(|sign| usage.stderr.contains(sign));
    if was_killed || blames_host {
        Certainty::Suspect
    } else {
        Certainty::Certain
    }
}

fn take_program(plan: &BuildPlan, sandbox: &Sandbox) -> Vec<BuiltFile> {
    if !plan.makes_an_executable() {
        return sandbox
            .take_all("")
            .into_iter()
            .map(BuiltFile::from)
            .collect();
    }
    let executable = sandbox.take(EXECUTABLE).map(|content| BuiltFile {
        name: EXECUTABLE.to_owned(),
        content,
    });
    Vec::from_iter(executable)
}
