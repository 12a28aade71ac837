//! Languages as data; compiling; running. Submissions, checkers and validators all go through here.

mod build;
mod entry;
mod header;
mod java;
mod language;
mod members;
mod part;
mod run;
mod source;
mod symbols;
mod toolchain;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

pub use build::{Built, Program};
pub use entry::{Candidate, Doubt, Likeness, choose_entry};
pub use language::{Language, Languages};
pub use part::is_auxiliary;
pub use run::{Finished, Invocation, Measured, describe_exit};
pub use source::{Source, SourceFile};
pub use toolchain::{Toolchain, Unavailable};

use crate::cache::Cache;
use crate::memo::Memo;
use crate::sandbox::Sandbox;

/// Finds toolchains and starts the sandbox when they are first needed, so that grading answer
/// files needs neither.
pub struct Runner {
    pub languages: Languages,
    pub cache: Cache,
    confined: bool,
    hidden: Vec<PathBuf>,
    sandbox: Memo<Sandbox>,
    toolchains: BTreeMap<String, OnceLock<Result<Arc<Toolchain>, Unavailable>>>,
    headers: Mutex<header::Headers>,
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
            sandbox: Memo::default(),
            toolchains,
            headers: Mutex::default(),
        }
    }

    pub fn sandbox(&self) -> Result<&Sandbox> {
        self.sandbox.get_or_try(|| {
            if self.confined {
                Sandbox::confined(&self.hidden)
            } else {
                Ok(Sandbox::unconfined())
            }
        })
    }

    /// Fails with [`Unavailable`] if the language is not installed or fails its self-test.
    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        self.sandbox()?;
        Ok(self.toolchains[&language.name]
            .get_or_init(|| Toolchain::prove(self, language).map(Arc::new))
            .clone()?)
    }

    /// The sandbox layers and toolchain versions that have been used so far.
    pub fn used(&self) -> (Option<BTreeSet<String>>, BTreeMap<String, String>) {
        let layers = self.sandbox.get().map(|sandbox| sandbox.layers.names());
        let versions = self.toolchains.iter().filter_map(|(name, found)| {
            Some((name.clone(), found.get()?.as_ref().ok()?.version.clone()))
        });
        (layers, versions.collect())
    }
}
