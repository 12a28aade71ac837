//! Compiling, in the sandbox and through the cache.

use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Runner;
use super::language::expand;
use super::source::Source;
use super::toolchain::Toolchain;
use crate::cache::Key;
use crate::sandbox::{Cell, Exit, Limits, Request, Role, Stop, Usage, memory_file, sealed_file};
use crate::text::head;

pub(super) const EXECUTABLE: &str = "main.bin";

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(30),
    memory: 2 << 30,
    output: 256 << 20,
    scratch: 512 << 20,
};

pub struct Program {
    pub toolchain: Arc<Toolchain>,
    pub(super) key: Key,
    pub(super) files: Vec<(String, ByteBuf)>,
    pub(super) main: String,
    pub(super) class: String,
    pub log: String,
}

pub enum Built {
    Ready(Program),
    Failed { log: String },
}

/// What compiling left: no files if it failed.
#[derive(Serialize, Deserialize)]
struct Output {
    files: Vec<(String, ByteBuf)>,
    log: String,
    /// False if a limit was hit, which another day might go otherwise.
    is_repeatable: bool,
}

impl Toolchain {
    pub fn build_key(&self, source: &Source) -> Key {
        Key::of(&("build", self.identity, source))
    }
}

impl Runner {
    /// An `Err` is never the source's fault.
    pub fn build(&self, source: &Source) -> Result<Built> {
        let toolchain = self.toolchain(&source.language)?;
        let key = toolchain.build_key(source);
        let output = match self.cache.get(key) {
            Some(output) => output,
            None => self.compile_in_any_standard(&toolchain, source).inspect(|output| {
                if output.is_repeatable {
                    self.cache.put(key, output);
                }
            })?,
        };
        Ok(output.into_built(&toolchain, source))
    }

    pub(super) fn compile(&self, toolchain: &Arc<Toolchain>, source: &Source) -> Result<Built> {
        Ok(self.compile_with(toolchain, source, &[], None)?.into_built(toolchain, source))
    }

    /// Each new C++ standard takes names that old programs use, so no one standard fits all.
    fn compile_in_any_standard(&self, toolchain: &Toolchain, source: &Source) -> Result<Output> {
        let output = self.compile_with(toolchain, source, &[], self.precompiled_header(toolchain, source))?;
        let standard_is_chosen = toolchain.flags.iter().any(|flag| flag.starts_with("-std"));
        if output.files.is_empty()
            && output.is_repeatable
            && let Some(newer) =
                toolchain.language.newer_standard.clone().filter(|newer| !standard_is_chosen && !newer.is_empty())
        {
            return Ok(Some(self.compile_with(toolchain, source, &[newer], None)?)
                .filter(|again| !again.files.is_empty())
                .unwrap_or(output));
        }
        Ok(output)
    }

    fn compile_with(
        &self,
        toolchain: &Toolchain,
        source: &Source,
        extra_flags: &[String],
        headers: Option<PathBuf>,
    ) -> Result<Output> {
        let language = &toolchain.language;
        if language.compile.is_empty() {
            let files =
                source.files.iter().map(|file| (file.name.clone(), ByteBuf::from(file.text.as_str()))).collect();
            return Ok(Output { files, log: String::new(), is_repeatable: true });
        }
        let cell = self.sandbox()?.lease(Role::Compiler, &[&toolchain.trees, headers.as_slice()].concat(), None)?;
        source.files.iter().try_for_each(|file| cell.put(&file.name, file.text.as_bytes()))?;
        let search = headers.iter().map(|folder| format!("-I{}", folder.display()));
        let flags: Vec<String> = toolchain.flags.iter().chain(extra_flags).cloned().chain(search).collect();
        let values = [
            ("tool", &*toolchain.tool),
            ("bin", toolchain.bin()),
            ("program", EXECUTABLE),
            ("main", &source.files[0].name),
        ];
        let usage = run_compiler(
            &cell,
            toolchain,
            expand(&language.compile, &values, &[("flags", &flags), ("sources", &source.units)]),
        )?;
        // Cells have random names, and the same source must give the same log.
        let log = head(usage.stderr.replace(&*cell.work_folder.to_string_lossy(), ".").as_bytes(), 4000);
        let over = match (usage.stop, usage.exit) {
            (None, Exit::Code(0)) => {
                let files = if language.run.iter().any(|word| word.contains("{program}")) {
                    Vec::from_iter(cell.take(EXECUTABLE).map(|content| (EXECUTABLE.to_owned(), content)))
                } else {
                    cell.take_all("")
                };
                let log = if files.is_empty() { log + "\nthe compiler made no program" } else { log };
                return Ok(Output {
                    files: files.into_iter().map(|(name, content)| (name, content.into())).collect(),
                    log,
                    is_repeatable: true,
                });
            }
            (Some(Stop::Cpu | Stop::Idle), _) => format!("{} s", LIMITS.cpu.as_secs()),
            (Some(Stop::Memory | Stop::Allocation), _) => format!("{} MiB of memory", LIMITS.memory >> 20),
            (Some(Stop::Tasks), _) => "its share of processes".to_owned(),
            (Some(_), _) => format!("{} MiB of files", LIMITS.output >> 20),
            (None, Exit::Signal(libc::SIGKILL | libc::SIGTERM)) => bail!("the host killed the compiler"),
            (None, _) => {
                ensure!(
                    !cell.is_out_of_space(),
                    "the disk that holds {} is full (see TMPDIR)",
                    std::env::temp_dir().display()
                );
                let was_killed = log.lines().any(|line| {
                    line.split_once(": ").is_some_and(|(_, rest)| {
                        rest.starts_with("fatal error: Killed signal") && !line.starts_with('.')
                    })
                });
                ensure!(!was_killed, "the host killed the compiler; it may be short of memory");
                return Ok(Output { files: Vec::new(), log, is_repeatable: true });
            }
        };
        Ok(Output {
            files: Vec::new(),
            log: format!("error: compiling needs more than {over}\n{log}"),
            is_repeatable: false,
        })
    }
}

pub(super) fn run_compiler(cell: &Cell, toolchain: &Toolchain, command: Vec<String>) -> Result<Usage> {
    let request = Request {
        command,
        environment: toolchain.environment(&cell.work_folder),
        limits: LIMITS,
        merge_output: true,
        partner: None,
    };
    cell.start(request, &[sealed_file(b"")?.as_fd(), memory_file()?.as_fd()])?;
    cell.wait()
}

impl Output {
    fn into_built(self, toolchain: &Arc<Toolchain>, source: &Source) -> Built {
        if self.files.is_empty() {
            return Built::Failed { log: self.log };
        }
        let (main, class) = (source.files[0].name.clone(), source.class.clone());
        Built::Ready(Program {
            toolchain: toolchain.clone(),
            key: toolchain.build_key(source),
            files: self.files,
            main,
            class,
            log: self.log,
        })
    }
}
