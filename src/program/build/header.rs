//! Precompiling the one header that takes most of the time in C++ contest programs.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Result, ensure};

use super::tool::{LIMITS, Tools};
use crate::cache::Key;
use crate::program::source::BuildPlan;
use crate::sandbox::{Exit, Sandbox};

/// Making the header costs about as much as it saves on three programs.
const WORTHWHILE: usize = 5;

/// By language.
#[derive(Default)]
pub struct PrecompiledHeaders(Mutex<BTreeMap<String, Header>>);

enum Header {
    /// This many programs that could use it are waiting to be compiled.
    Wanted(usize),
    /// Being made, or given up on. Compiling goes on without it.
    Busy,
    /// In the working folder of a sandbox, which removes it however the judge ends.
    Ready(Sandbox),
}

impl PrecompiledHeaders {
    pub fn could_serve(plan: &BuildPlan) -> bool {
        usable_header(plan, &plan.units).is_some()
    }

    /// Counts a plan that they could serve, and that is still to be compiled.
    pub fn count_demand(&self, plan: &BuildPlan) {
        let mut headers = self.lock();
        let header = headers
            .entry(plan.language.name.clone())
            .or_insert(Header::Wanted(0));
        if let Header::Wanted(count) = header {
            *count += 1;
        }
    }

    /// A folder to search for headers first, if that will speed up compiling `units`.
    pub(super) fn folder_for(
        &self,
        tools: Tools,
        plan: &BuildPlan,
        units: &[String],
    ) -> Option<PathBuf> {
        let header = usable_header(plan, units)?;
        let language = &plan.language.name;
        let key = Key::of(&("header", tools.toolchain.identity));
        match self
            .lock()
            .entry(language.clone())
            .or_insert(Header::Wanted(0))
        {
            Header::Ready(sandbox) => return Some(sandbox.work_folder.clone()),
            Header::Wanted(count) if *count < WORTHWHILE && !tools.cache.contains(key) => {
                return None;
            }
            Header::Busy => return None,
            wanted => *wanted = Header::Busy,
        }
        let sandbox = make_header(tools, header, key).ok()?;
        let folder = sandbox.work_folder.clone();
        self.lock().insert(language.clone(), Header::Ready(sandbox));
        Some(folder)
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Header>> {
        self.0.lock().expect("no panic while locked")
    }
}

/// The header, if including it is the first thing that the program does. Anything earlier, such
/// as a macro or a pragma, could change what the header means, and so could other flags.
fn usable_header<'a>(plan: &'a BuildPlan, units: &[String]) -> Option<&'a str> {
    let header = plan.language.precompile.as_deref()?;
    if units.len() != 1 || !plan.is_compiled_as_usual() {
        return None;
    }
    let first_line = after_opening_comments(&plan.entry_file()?.text)
        .lines()
        .next()?;
    let include = format!("#include<{header}>");
    first_line
        .replace([' ', '\t'], "")
        .starts_with(&include)
        .then_some(header)
}

fn after_opening_comments(code: &str) -> &str {
    let mut rest = code.trim_start();
    while let Some(after) =
        after_comment(rest, "//", "\n").or_else(|| after_comment(rest, "/*", "*/"))
    {
        rest = after.trim_start();
    }
    rest
}

fn after_comment<'a>(code: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let (_comment, after) = code.strip_prefix(open)?.split_once(close)?;
    Some(after)
}

fn make_header(tools: Tools, header: &str, key: Key) -> Result<Sandbox> {
    let sandbox = tools.lease(&[])?.keep();
    let name = format!("{header}.gch");
    sandbox.put(&name, b"")?;
    let path = sandbox.work_folder.join(&name);
    if tools
        .cache
        .copy_to(key, &mut File::create(&path)?)
        .is_none()
    {
        compile_header(tools, &sandbox, header, &name)?;
        tools.cache.copy_from(key, File::open(&path)?);
    }
    // For a program that includes the header a second time.
    sandbox.put(header, format!("#include_next <{header}>\n").as_bytes())?;
    Ok(sandbox)
}

fn compile_header(tools: Tools, sandbox: &Sandbox, header: &str, output: &str) -> Result<()> {
    let toolchain = tools.toolchain;
    sandbox.put("all.hpp", format!("#include <{header}>\n").as_bytes())?;
    let command = toolchain
        .placeholders()
        .value("program", output)
        .list("flags", toolchain.flags.clone())
        .list("header_folders", Vec::new())
        .list("sources", vec!["-c".into(), "all.hpp".into()])
        .expand(&toolchain.language.compile);
    let usage = tools.run(sandbox, command, LIMITS)?;
    ensure!(usage.exit == Exit::Code(0), "the header does not compile");
    Ok(())
}
