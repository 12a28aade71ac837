//! The one way in to building and running, and what all builds and runs share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use super::build::{
    Batches, Certainty, Output, PrecompiledHeaders, Tools, can_join_a_batch, compile_with_retries,
};
use super::built::{Built, Program};
use super::language::{Language, Languages};
use super::run::{Finished, Invocation, Prepared, run_forked};
use super::self_test::{prove, self_test};
use super::source::{BuildPlan, Source};
use super::toolchain::{Toolchain, locate};
use super::unavailable::Unavailable;
use crate::cache::Cache;
use crate::memo::Memo;
use crate::sandbox::SandboxPool;

/// Finds toolchains and starts the sandbox when they are first needed, so that grading answer
/// files needs neither.
pub struct Runner {
    pub languages: Languages,
    pub cache: Cache,
    confined: bool,
    hidden: Vec<PathBuf>,
    sandboxes: Memo<SandboxPool>,
    toolchains: BTreeMap<String, OnceLock<Result<Arc<Toolchain>, Unavailable>>>,
    headers: PrecompiledHeaders,
    batches: Batches,
}

impl Runner {
    /// `hidden` are the folders that no program may see, wherever they lie.
    pub fn new(languages: Languages, cache: Cache, confined: bool, hidden: Vec<PathBuf>) -> Runner {
        let toolchains = languages
            .iter()
            .map(|language| (language.name.clone(), OnceLock::new()))
            .collect();
        Runner {
            languages,
            cache,
            confined,
            hidden,
            sandboxes: Memo::default(),
            toolchains,
            headers: PrecompiledHeaders::default(),
            batches: Batches::default(),
        }
    }

    pub fn sandboxes(&self) -> Result<&SandboxPool> {
        self.sandboxes.get_or_try(|| {
            if self.confined {
                SandboxPool::confined(&self.hidden)
            } else {
                Ok(SandboxPool::unconfined())
            }
        })
    }

    /// Fails with [`Unavailable`] if the language is not installed or fails its self-test.
    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        let sandboxes = self.sandboxes()?;
        let found = self.toolchains[&language.name].get_or_init(|| {
            locate(language, &self.hidden, sandboxes.layers)
                .and_then(|untested| prove(&untested, sandboxes, &self.cache))
                .map(Arc::new)
                .map_err(|error| {
                    Unavailable(format!("{} cannot be used: {error:#}", language.name))
                })
        });
        Ok(found.clone()?)
    }

    /// Says that `source` will be needed, so that shared work can be weighed.
    pub fn announce(&self, source: &Source) {
        let plan = &source.plan;
        let could_share_headers = PrecompiledHeaders::could_serve(plan);
        if !could_share_headers && !can_join_a_batch(plan) {
            return;
        }
        let Ok(toolchain) = self.toolchain(&source.language) else {
            return;
        };
        let key = toolchain.plan_key(plan);
        if self.cache.contains(key) {
            return;
        }
        if could_share_headers {
            self.headers.count_demand(plan);
        } else {
            self.batches.announce(toolchain.identity, key, plan);
        }
    }

    /// An `Err` is never the source's fault.
    pub fn build(&self, source: &Source) -> Result<Built> {
        self.build_plan(&source.plan)
    }

    pub fn build_plan(&self, plan: &Arc<BuildPlan>) -> Result<Built> {
        let toolchain = self.toolchain(&plan.language)?;
        let key = toolchain.plan_key(plan);
        if let Some(output) = self.cache.get::<Output>(key) {
            return Ok(output.into_built(&toolchain, plan));
        }
        let tools = Tools {
            toolchain: &toolchain,
            sandboxes: self.sandboxes()?,
            cache: &self.cache,
        };
        let output = match self.batches.output_for(tools, key) {
            Some(output) => output,
            None => self.compile_despite_host(tools, plan)?,
        };
        if output.certainty == Certainty::Certain {
            self.cache.put(key, &output);
        }
        Ok(output.into_built(&toolchain, plan))
    }

    /// A failure that looks like the host's stands only if it repeats on a host that is sound.
    fn compile_despite_host(&self, tools: Tools, plan: &BuildPlan) -> Result<Output> {
        let first = compile_with_retries(tools, &self.headers, plan)?;
        if first.certainty != Certainty::Suspect {
            return Ok(first);
        }
        let second = compile_with_retries(tools, &self.headers, plan)?;
        if second.certainty == Certainty::Suspect {
            tools
                .sandboxes
                .ensure_host_had_memory()
                .context("the compiler failed")?;
            self_test(tools).context("the compiler has stopped working on this host")?;
        }
        Ok(second)
    }

    pub fn prepare<'a>(
        &'a self,
        program: &'a Program,
        invocation: &Invocation,
    ) -> Result<Prepared<'a>> {
        Prepared::new(self.sandboxes()?, program, invocation)
    }

    pub fn run<'a>(
        &'a self,
        program: &'a Program,
        invocation: &Invocation,
        stdin: &[u8],
    ) -> Result<Finished<'a>> {
        match run_forked(self.sandboxes()?, program, invocation, stdin)? {
            Some(finished) => Ok(finished),
            None => self.prepare(program, invocation)?.run(stdin),
        }
    }

    /// The sandbox layers and toolchain versions that have been used so far.
    pub fn used(&self) -> (Option<BTreeSet<String>>, BTreeMap<String, String>) {
        let layers = self.sandboxes.get().map(|pool| pool.layers.names());
        let mut versions = BTreeMap::new();
        for (name, found) in &self.toolchains {
            if let Some(Ok(toolchain)) = found.get() {
                versions.insert(name.clone(), toolchain.version.clone());
            }
        }
        (layers, versions)
    }
}
