//! Precompiling the headers that a class shares, which take most of the time in small C++ programs.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Result, ensure};

use super::header_sets::{Demand, HeaderSet, choose, parsing_ms};
use super::includes::opening_headers;
use super::tool::{LIMITS, Tools};
use crate::cache::Key;
use crate::program::source::BuildPlan;
use crate::sandbox::Sandbox;

/// The header that includes a set. The compiler looks for its precompiled form beside it.
pub const SET_HEADER: &str = "precompiled.hpp";

/// By language.
#[derive(Default)]
pub struct PrecompiledHeaders(Mutex<BTreeMap<String, Sets>>);

#[derive(Default)]
struct Sets {
    /// Of the programs that are still to be compiled.
    demand: Demand,
    /// `None` once the demand has changed.
    chosen: Option<Vec<HeaderSet>>,
    begun: BTreeMap<HeaderSet, Progress>,
}

enum Progress {
    /// Being made, or given up on. Compiling goes on without it.
    Busy,
    /// In the working folder of a sandbox, which removes it however the judge ends.
    Ready(Sandbox),
}

/// Headers that are ready for one program.
pub struct Precompiled {
    /// It holds [`SET_HEADER`].
    pub folder: PathBuf,
    /// Whether the program names them in another order, or among others.
    pub reorders: bool,
}

impl PrecompiledHeaders {
    pub fn could_serve(plan: &BuildPlan) -> bool {
        !opening_headers(plan, &plan.units).is_empty()
    }

    /// Counts a plan that they could serve, and that is still to be compiled.
    pub fn count_demand(&self, plan: &BuildPlan) {
        let headers = opening_headers(plan, &plan.units).into_iter().collect();
        let mut languages = self.lock();
        let sets = languages.entry(plan.language.name.clone()).or_default();
        *sets.demand.entry(headers).or_default() += 1;
        sets.chosen = None;
    }

    /// What will speed up compiling `units`, if anything.
    pub(super) fn for_units(
        &self,
        tools: Tools,
        plan: &BuildPlan,
        units: &[String],
    ) -> Option<Precompiled> {
        let opening = opening_headers(plan, units);
        if opening.is_empty() {
            return None;
        }
        self.sets_within(tools, &opening.iter().cloned().collect())
            .into_iter()
            .find_map(|set| {
                Some(Precompiled {
                    folder: self.folder_of(tools, &set)?,
                    reorders: !set.iter().eq(&opening[..set.len()]),
                })
            })
    }

    /// The sets that are worth making or that an earlier run has made, best first.
    fn sets_within(&self, tools: Tools, headers: &HeaderSet) -> Vec<HeaderSet> {
        let language = &tools.toolchain.language;
        let mut languages = self.lock();
        let Sets { demand, chosen, .. } = languages.entry(language.name.clone()).or_default();
        let chosen = chosen.get_or_insert_with(|| choose(language, demand));
        let cached = headers
            .iter()
            .map(|header| HeaderSet::from([header.clone()]))
            .chain([headers.clone()])
            .filter(|set| tools.cache.contains(cache_key(tools, set)));
        let mut sets: Vec<HeaderSet> = chosen
            .iter()
            .filter(|set| set.is_subset(headers))
            .cloned()
            .chain(cached)
            .collect();
        sets.sort_by_key(|set| std::cmp::Reverse(parsing_ms(language, set)));
        sets
    }

    /// Makes the set unless another thread has begun to.
    fn folder_of(&self, tools: Tools, set: &HeaderSet) -> Option<PathBuf> {
        let language = &tools.toolchain.language.name;
        {
            let mut languages = self.lock();
            let begun = &mut languages.get_mut(language)?.begun;
            match begun.get(set) {
                Some(Progress::Ready(sandbox)) => return Some(sandbox.work_folder.clone()),
                Some(Progress::Busy) => return None,
                None => begun.insert(set.clone(), Progress::Busy),
            };
        }
        let sandbox = make(tools, set).ok()?;
        let folder = sandbox.work_folder.clone();
        let ready = Progress::Ready(sandbox);
        self.lock()
            .get_mut(language)?
            .begun
            .insert(set.clone(), ready);
        Some(folder)
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Sets>> {
        self.0.lock().expect("no panic while locked")
    }
}

fn cache_key(tools: Tools, set: &HeaderSet) -> Key {
    Key::of(&("headers", tools.toolchain.identity, set))
}

fn make(tools: Tools, set: &HeaderSet) -> Result<Sandbox> {
    let sandbox = tools.lease(&[])?.keep();
    let includes: String = set
        .iter()
        .map(|header| format!("#include <{header}>\n"))
        .collect();
    sandbox.put(SET_HEADER, includes.as_bytes())?;
    let name = format!("{SET_HEADER}.gch");
    let path = sandbox.work_folder.join(&name);
    let key = cache_key(tools, set);
    if tools
        .cache
        .copy_to(key, &mut File::create(&path)?)
        .is_none()
    {
        precompile(tools, &sandbox, &name)?;
        tools.cache.copy_from(key, File::open(&path)?);
    }
    Ok(sandbox)
}

fn precompile(tools: Tools, sandbox: &Sandbox, output: &str) -> Result<()> {
    let toolchain = tools.toolchain;
    let command = toolchain
        .placeholders()
        .value("program", output)
        .list("flags", toolchain.flags.clone())
        .list("header_folders", Vec::new())
        .list("sources", vec!["-c".into(), SET_HEADER.into()])
        .expand(&toolchain.language.compile);
    let usage = tools.run(sandbox, command, LIMITS)?;
    ensure!(usage.succeeded(), "the headers do not compile");
    Ok(())
}
