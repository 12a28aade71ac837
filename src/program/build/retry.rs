//! Compiling again, with other flags or other units. If nothing helps, the first log stands.

use anyhow::Result;

use super::compiler::{Attempt, compile};
use super::header::{PrecompiledHeaders, SET_HEADER};
use super::output::Output;
use super::tool::Tools;
use crate::program::language::Retry;
use crate::program::source::BuildPlan;

pub fn compile_with_retries(
    tools: Tools,
    headers: &PrecompiledHeaders,
    plan: &BuildPlan,
) -> Result<Output> {
    let first = compile_units(tools, headers, plan, &plan.units)?;
    if first.is_certain_failure() {
        for units in &plan.fallback_units {
            let again = compile_units(tools, headers, plan, units)?;
            if again.ends_retries() {
                return Ok(again);
            }
        }
    }
    Ok(first)
}

fn compile_units(
    tools: Tools,
    headers: &PrecompiledHeaders,
    plan: &BuildPlan,
    units: &[String],
) -> Result<Output> {
    let first = compile_with_usual_flags(tools, headers, plan, units)?;
    if !first.is_certain_failure() {
        return Ok(first);
    }
    let retried = retry_with_other_flags(tools, plan, units, first.log.clone())?;
    Ok(retried.unwrap_or(first))
}

/// An outcome that precompiled headers may have left their mark on is not kept.
fn compile_with_usual_flags(
    tools: Tools,
    headers: &PrecompiledHeaders,
    plan: &BuildPlan,
    units: &[String],
) -> Result<Output> {
    let attempt = |precompiled| Attempt {
        units,
        flags: &tools.toolchain.flags,
        precompiled,
    };
    if let Some(precompiled) = headers.for_units(tools, plan, units) {
        let output = compile(tools, plan, &attempt(Some(precompiled.folder)))?;
        let is_marked =
            output.log.contains(SET_HEADER) || (precompiled.reorders && output.has_failed());
        if !is_marked {
            return Ok(output);
        }
    }
    compile(tools, plan, &attempt(None))
}

/// Each retry that the latest log calls for adds its flags to those of the last, once at most.
fn retry_with_other_flags(
    tools: Tools,
    plan: &BuildPlan,
    units: &[String],
    mut log: String,
) -> Result<Option<Output>> {
    let language = &plan.language;
    let mut untried: Vec<&Retry> = language
        .retries
        .iter()
        .filter(|retry| !retry.overrides(&language.flags))
        .collect();
    let mut usual_flags = &tools.toolchain.flags;
    let mut added_flags = Vec::new();
    while let Some(next) = untried
        .iter()
        .position(|retry| retry.on.find(&log).is_some())
    {
        let retry = untried.remove(next);
        if retry.without_choice {
            usual_flags = &language.flags;
        }
        added_flags.extend_from_slice(&retry.flags);
        let attempt = Attempt {
            units,
            flags: &[&usual_flags[..], &added_flags].concat(),
            precompiled: None,
        };
        let again = compile(tools, plan, &attempt)?;
        if again.ends_retries() {
            return Ok(Some(again));
        }
        log = again.log;
    }
    Ok(None)
}
