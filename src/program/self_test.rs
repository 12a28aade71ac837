//! Proving that a toolchain works in the sandbox.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::build::{Tools, compile_once};
use super::built::{Built, Program};
use super::language::{Language, Shortcuts};
use super::run::{Finished, Invocation, Prepared, describe_exit, uncounted_memory};
use super::source::{BuildPlan, SourceFile};
use super::toolchain::Toolchain;
use crate::cache::{Cache, Key};
use crate::sandbox::SandboxPool;
use crate::text::head;

const TIME: Duration = Duration::from_secs(20);
const INPUT: &[u8] = b"21\n";

/// The first choice of flags that passes the self-test, and what the test showed.
#[derive(Default, Serialize, Deserialize)]
struct Proof {
    flag_choice: Vec<String>,
    idle_memory: u64,
    uncounted_when_forked: Option<u64>,
}

/// The toolchain with flags that work, and with its idle memory measured.
pub fn prove(found: &Toolchain, sandboxes: &SandboxPool, cache: &Cache) -> Result<Toolchain> {
    let key = Key::of(&("self-test", found.identity));
    let proof = match cache.get(key) {
        Some(known) => known,
        None => {
            let proof = choose_flags(found, sandboxes, cache)?;
            cache.put(key, &proof);
            proof
        }
    };
    Ok(Toolchain {
        idle_memory: proof.idle_memory,
        uncounted_when_forked: proof.uncounted_when_forked,
        ..found.with_flags(&proof.flag_choice)
    })
}

fn choose_flags(found: &Toolchain, sandboxes: &SandboxPool, cache: &Cache) -> Result<Proof> {
    let mut outcome = Ok(Proof::default());
    for choice in &found.language.flag_choices {
        let tools = Tools {
            toolchain: &Arc::new(found.with_flags(choice)),
            sandboxes,
            cache,
        };
        outcome = self_test(tools).map(|idle_memory| Proof {
            flag_choice: choice.clone(),
            idle_memory,
            uncounted_when_forked: try_forking(tools),
        });
        if outcome.is_ok() {
            break;
        }
    }
    outcome.context(
        "it fails its self-test; see `mazejudge doctor`, and repair the install or its entry in mazejudge.toml",
    )
}

/// Returns the memory that programs in this language are not charged.
pub fn self_test(tools: Tools) -> Result<u64> {
    let Some(program) = test_program(tools)? else {
        return Ok(0);
    };
    let finished = Prepared::new(tools.sandboxes, &program, &Invocation::jury(TIME))?.run(INPUT)?;
    ensure_doubled(&finished)?;
    if tools.toolchain.language.idle_memory {
        Ok(finished.measured.usage.memory)
    } else {
        Ok(0)
    }
}

/// `None` if programs are not to be forked.
fn try_forking(tools: Tools) -> Option<u64> {
    if tools.toolchain.language.shortcuts != Shortcuts::Python
        || !tools.sandboxes.layers.allows_fork_servers()
    {
        return None;
    }
    let program = test_program(tools).ok()??;
    uncounted_memory(tools.sandboxes, &program, &Invocation::jury(TIME), INPUT).ok()
}

fn test_program(tools: Tools) -> Result<Option<Program>> {
    let Some(plan) = test_plan(&tools.toolchain.language).map(Arc::new) else {
        return Ok(None);
    };
    match compile_once(tools, &plan)?.into_built(tools.toolchain, &plan) {
        Built::Ready(program) => Ok(Some(program)),
        Built::Failed { log } => bail!("{}", head(log.trim().as_bytes(), 400)),
    }
}

fn test_plan(language: &Arc<Language>) -> Option<BuildPlan> {
    let extension = language.extensions.first().map_or("", String::as_str);
    let file = SourceFile {
        name: format!("main.{}", extension.trim_start_matches('.')),
        text: language.self_test.clone()?,
        guess: None,
    };
    Some(BuildPlan::of_one_file(language, file))
}

fn ensure_doubled(finished: &Finished) -> Result<()> {
    let usage = &finished.measured.usage;
    let printed = head(&finished.stdout, 80);
    ensure!(
        usage.succeeded() && printed.trim() == "42",
        "given 21 it printed {printed:?}, not 42 ({}) {}",
        describe_exit(usage.exit),
        head(usage.stderr.as_bytes(), 400)
    );
    Ok(())
}
