//! Compiling, in the sandbox and through the cache.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Runner;
use super::language::{Retry, expand};
use super::source::{Source, SourceFile};
use super::toolchain::Toolchain;
use crate::cache::Key;
use crate::sandbox::{Cell, Exit, Limits, Request, Role, Stop, Usage};
use crate::text::head;

pub(super) const EXECUTABLE: &str = "main.bin";

pub(super) const LIMITS: Limits = Limits {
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
    pub(super) data: Vec<SourceFile>,
    pub(super) main: String,
    pub(super) class: String,
    pub log: String,
}

impl Program {
    /// The largest segment that a 64-bit ELF executable asks the loader for, in bytes.
    pub(super) fn largest_segment(&self) -> Option<u64> {
        let elf = &self.files.iter().find(|(name, _)| name == EXECUTABLE)?.1;
        if !elf.starts_with(b"\x7fELF") {
            return None;
        }
        let word = |at: usize| Some(u64::from_le_bytes(*elf.get(at..)?.first_chunk()?));
        let (table, entry_size, entries) = (
            word(0x20)? as u32 as usize,
            word(0x36)? as u16 as usize,
            word(0x38)? as u16 as usize,
        );
        (0..entries)
            .filter_map(|entry| word(table + entry * entry_size + 0x28))
            .max()
    }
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
    certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Certainty {
    Certain,
    /// A limit was hit, which might go otherwise on another day.
    AtLimit,
    /// The log blames the host. A source can put such words there too.
    Suspect,
}

#[rustfmt::skip]
const HOST_TROUBLE: [&str; 9] = [
    "Killed", "Terminated", "signal 9", "SIGKILL", "annot allocate memory", "out of memory", "temporarily unavailable",
    "No space left", "quota exceeded",
];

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
            None => self
                .compile_despite_host(&toolchain, source)
                .inspect(|output| {
                    if output.certainty == Certainty::Certain {
                        self.cache.put(key, output);
                    }
                })?,
        };
        Ok(output.into_built(&toolchain, source))
    }

    pub(super) fn compile(&self, toolchain: &Arc<Toolchain>, source: &Source) -> Result<Built> {
        Ok(self
            .compile_with(toolchain, source, &toolchain.flags, None)?
            .into_built(toolchain, source))
    }

    /// A failure that looks like the host's stands only if it repeats on a host that is sound.
    fn compile_despite_host(&self, toolchain: &Arc<Toolchain>, source: &Source) -> Result<Output> {
        let first = self.compile_any_units(toolchain, source)?;
        if first.certainty != Certainty::Suspect {
            return Ok(first);
        }
        let second = self.compile_any_units(toolchain, source)?;
        if second.certainty == Certainty::Suspect {
            self.sandbox()?
                .ensure_host_had_memory()
                .context("the compiler failed")?;
            toolchain
                .clone()
                .self_test(self)
                .context("the compiler has stopped working on this host")?;
        }
        Ok(second)
    }

    fn compile_any_units(&self, toolchain: &Toolchain, source: &Source) -> Result<Output> {
        let first = self.compile_with_retry(toolchain, source)?;
        if first.is_certain_failure() {
            for units in &source.other_units {
                let again = self.compile_with_retry(
                    toolchain,
                    &Source {
                        units: units.clone(),
                        ..source.clone()
                    },
                )?;
                if !again.files.is_empty() || again.certainty == Certainty::Suspect {
                    return Ok(again);
                }
            }
        }
        Ok(first)
    }

    /// Each retry adds its flags to those of the last, once at most. If none helps, the first log stands.
    fn compile_with_retry(&self, toolchain: &Toolchain, source: &Source) -> Result<Output> {
        let language = &toolchain.language;
        let first = self.compile_with(
            toolchain,
            source,
            &toolchain.flags,
            self.precompiled_header(toolchain, source),
        )?;
        if !first.is_certain_failure() {
            return Ok(first);
        }
        let mut untried: Vec<&Retry> = language
            .retries
            .iter()
            .filter(|retry| !retry.overrides(&language.flags))
            .collect();
        let mut usual_flags = &toolchain.flags;
        let mut added_flags = Vec::new();
        let mut log = first.log.clone();
        while let Some(next) = untried
            .iter()
            .position(|retry| retry.on.find(&log).is_some())
        {
            let retry = untried.remove(next);
            if retry.without_choice {
                usual_flags = &language.flags;
            }
            added_flags.extend_from_slice(&retry.flags);
            let again = self.compile_with(
                toolchain,
                source,
                &[&usual_flags[..], &added_flags].concat(),
                None,
            )?;
            if !again.files.is_empty() || again.certainty == Certainty::Suspect {
                return Ok(again);
            }
            log = again.log;
        }
        Ok(first)
    }

    fn compile_with(
        &self,
        toolchain: &Toolchain,
        source: &Source,
        flags: &[String],
        headers: Option<PathBuf>,
    ) -> Result<Output> {
        let language = &toolchain.language;
        if language.compile.is_empty() {
            let files = source
                .files
                .iter()
                .chain(&source.spare)
                .map(|file| (file.name.clone(), ByteBuf::from(file.text.as_str())))
                .collect();
            return Ok(Output {
                files,
                log: String::new(),
                certainty: Certainty::Certain,
            });
        }
        let prepared = toolchain.prepared_folder(self)?;
        let trees = [&toolchain.trees, headers.as_slice(), prepared.as_slice()].concat();
        let cell = self.sandbox()?.lease(Role::Compiler, &trees, None)?;
        let prepared = prepared.unwrap_or_default();
        source
            .files
            .iter()
            .chain(&source.spare)
            .chain(&source.data)
            .try_for_each(|file| cell.put(&file.name, file.text.as_bytes()))?;
        let search = headers
            .iter()
            .map(|folder| format!("-I{}", folder.display()));
        let flags: Vec<String> = flags.iter().cloned().chain(search).collect();
        let values = [
            ("tool", &*toolchain.tool),
            ("bin", toolchain.bin()),
            ("program", EXECUTABLE),
            ("prepared", &prepared.to_string_lossy()),
            ("main", &source.files[0].name),
        ];
        let usage = run_compiler(
            &cell,
            toolchain,
            expand(
                &language.compile,
                &values,
                &[
                    ("flags", &flags),
                    ("sources", &source.units),
                    ("header_folders", &source.header_folders()),
                ],
            ),
        )?;
        // Cells have random names, and the same source must give the same log.
        let log = head(
            usage
                .stderr
                .replace(&*cell.work_folder.to_string_lossy(), ".")
                .as_bytes(),
            4000,
        );
        let over = match (usage.stop, usage.exit) {
            (None, Exit::Code(0)) => {
                let files = if language.makes_an_executable() {
                    Vec::from_iter(
                        cell.take(EXECUTABLE)
                            .map(|content| (EXECUTABLE.to_owned(), content)),
                    )
                } else {
                    cell.take_all("")
                };
                let log = if files.is_empty() {
                    log + "\nthe compiler made no program"
                } else {
                    log
                };
                return Ok(Output {
                    files: files
                        .into_iter()
                        .map(|(name, content)| (name, content.into()))
                        .collect(),
                    log,
                    certainty: Certainty::Certain,
                });
            }
            (Some(Stop::Cpu | Stop::Idle), _) => format!("{} s", LIMITS.cpu.as_secs()),
            (Some(Stop::Memory | Stop::Allocation), _) => {
                format!("{} MiB of memory", LIMITS.memory >> 20)
            }
            (Some(Stop::Tasks), _) => "its share of processes".to_owned(),
            (Some(_), _) => format!("{} MiB of files", LIMITS.output >> 20),
            (None, exit) => {
                self.sandbox()?
                    .ensure_host_is_blameless(&cell, &usage, &LIMITS)?;
                let is_suspect = matches!(exit, Exit::Signal(_))
                    || HOST_TROUBLE.iter().any(|sign| usage.stderr.contains(sign));
                return Ok(Output {
                    files: Vec::new(),
                    log,
                    certainty: if is_suspect {
                        Certainty::Suspect
                    } else {
                        Certainty::Certain
                    },
                });
            }
        };
        Ok(Output {
            files: Vec::new(),
            log: format!("error: compiling needs more than {over}\n{log}"),
            certainty: Certainty::AtLimit,
        })
    }
}

pub(super) fn run_compiler(
    cell: &Cell,
    toolchain: &Toolchain,
    command: Vec<String>,
) -> Result<Usage> {
    run_tool(cell, toolchain, command, LIMITS)
}

pub(super) fn run_tool(
    cell: &Cell,
    toolchain: &Toolchain,
    command: Vec<String>,
    limits: Limits,
) -> Result<Usage> {
    let request = Request {
        command,
        environment: toolchain.environment(&cell.work_folder),
        limits,
        merge_output: true,
        partner: None,
    };
    Ok(cell.run(request, b"")?.usage)
}

impl Output {
    fn is_certain_failure(&self) -> bool {
        self.files.is_empty() && self.certainty == Certainty::Certain
    }

    fn into_built(self, toolchain: &Arc<Toolchain>, source: &Source) -> Built {
        if self.files.is_empty() {
            return Built::Failed { log: self.log };
        }
        let (main, class) = (source.files[0].name.clone(), source.class.clone());
        Built::Ready(Program {
            toolchain: toolchain.clone(),
            key: toolchain.build_key(source),
            files: self.files,
            data: source.data.clone(),
            main,
            class,
            log: self.log,
        })
    }
}
