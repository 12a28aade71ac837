//! Compiling several Java programs in one JVM, since most of `javac`'s time goes on starting.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::compiler::{Attempt, command, put_sources, shortened};
use super::output::Output;
use super::tool::{LIMITS, Tools};
use crate::program::built::BuiltFile;
use crate::program::language::Shortcuts;
use crate::program::source::BuildPlan;
use crate::sandbox::{Limits, Sandbox};

const HELPER_NAME: &str = "BatchCompiler.java";
const HELPER: &[u8] = include_bytes!("BatchCompiler.java");

/// Well within one program's, so that nothing compiles here that would run out of time alone.
const BATCH_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(LIMITS.cpu.as_secs() / 2),
    ..LIMITS
};

pub fn can_join_a_batch(plan: &BuildPlan) -> bool {
    let language = &plan.language;
    // A path would be read from another folder, and a JVM's flag would not reach the JVM.
    let is_portable =
        |flag: &String| !flag.contains(['.', '/', '@', '*']) && !flag.starts_with("-J");
    language.shortcuts == Shortcuts::Java
        && plan.is_compiled_as_usual()
        && !plan.makes_an_executable()
        && language.flags.iter().all(is_portable)
}

/// What compiling each plan left, or `None` where it did not compile, for whatever reason.
pub fn compile_batch(tools: Tools, plans: &[Arc<BuildPlan>]) -> Result<Vec<Option<Output>>> {
    let sandbox = tools.lease(&[])?;
    sandbox.put(HELPER_NAME, HELPER)?;
    let folders: Vec<String> = (0..plans.len())
        .map(|index| format!("batched-program-{index}"))
        .collect();
    for (plan, folder) in plans.iter().zip(&folders) {
        put_sources(&sandbox, &format!("{folder}/"), plan)?;
        let arguments = arguments_in(folder, tools, plan).join("\0");
        sandbox.put(&format!("{folder}.arguments"), arguments.as_bytes())?;
    }
    let usual = &tools.toolchain.language.compile;
    let jvm_flags = usual.iter().filter_map(|word| word.strip_prefix("-J"));
    let command = [tools.toolchain.tool.as_str()]
        .into_iter()
        .chain(jvm_flags)
        .chain([HELPER_NAME])
        .chain(folders.iter().map(String::as_str));
    tools.run(&sandbox, command.map(str::to_owned).collect(), BATCH_LIMITS)?;
    Ok(folders
        .iter()
        .map(|folder| take_output(&sandbox, folder))
        .collect())
}

/// The usual arguments, with `folder` in place of the working folder.
fn arguments_in(folder: &str, tools: Tools, plan: &BuildPlan) -> Vec<String> {
    let attempt = Attempt::usual(tools, plan);
    let usual = command(tools, plan, &attempt, "".as_ref());
    let moved = |word: &String| match word.strip_prefix('.') {
        Some(rest) => format!("{folder}{rest}"),
        None => word.clone(),
    };
    let arguments = usual[1..].iter().filter(|word| !word.starts_with("-J"));
    ["-classpath".to_owned(), folder.to_owned()]
        .into_iter()
        .chain(arguments.map(moved))
        .collect()
}

fn take_output(sandbox: &Sandbox, folder: &str) -> Option<Output> {
    let log = String::from_utf8(sandbox.take(&format!("{folder}.log"))?).ok()?;
    let prefix = format!("{folder}/");
    let files = sandbox.take_all(folder).into_iter().map(|(name, content)| {
        Some(BuiltFile {
            name: name.strip_prefix(&prefix)?.to_owned(),
            content,
        })
    });
    let files = files.collect::<Option<_>>()?;
    Some(Output::success(
        files,
        shortened(&log.replace(&prefix, "./")),
    ))
}
