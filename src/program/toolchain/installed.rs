//! What is known of an installed language.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Key;
use crate::memo::Memo;
use crate::program::language::Language;
use crate::program::source::{BuildPlan, Source};
use crate::program::template::Placeholders;
use crate::sandbox::Sandbox;

#[derive(Clone)]
pub struct Toolchain {
    pub language: Arc<Language>,
    pub version: String,
    pub tool: String,
    /// Changes whenever the same source might build or run differently.
    pub identity: Key,
    /// What it needs beyond the system's folders.
    pub trees: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// Bytes that the runtime needs for an almost empty program.
    pub idle_memory: u64,
    /// If its programs can be forked from a started interpreter: the bytes of resident memory that
    /// they then lack.
    pub uncounted_when_forked: Option<u64>,
    /// The sandbox in which the language's `prepare` command has run.
    pub prepared: Arc<Memo<Sandbox>>,
}

impl Toolchain {
    /// With one of the language's `flag_choices`.
    pub fn with_flags(&self, choice: &[String]) -> Toolchain {
        let flags = [choice, &self.language.flags].concat();
        Toolchain {
            identity: Key::of(&(self.identity, &flags)),
            flags,
            ..self.clone()
        }
    }

    pub fn build_key(&self, source: &Source) -> Key {
        self.plan_key(&source.plan)
    }

    pub fn plan_key(&self, plan: &BuildPlan) -> Key {
        Key::of(&("build", self.identity, plan))
    }

    /// The names that every command may use.
    pub fn placeholders(&self) -> Placeholders {
        Placeholders::default()
            .value("tool", &self.tool)
            .value("bin", self.bin())
    }

    fn bin(&self) -> &str {
        self.tool.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn search_path(&self) -> String {
        format!("{}:/usr/local/bin:/usr/bin:/bin", self.bin())
    }

    /// All of a program's environment.
    pub fn environment(&self, work_folder: &Path) -> Vec<String> {
        let work = work_folder.display();
        let fixed = [
            format!("PATH={}", self.search_path()),
            format!("HOME={work}"),
            format!("TMPDIR={work}"),
            "LANG=C.UTF-8".into(),
        ];
        self.language
            .environment
            .iter()
            .cloned()
            .chain(fixed)
            .collect()
    }
}
