//! Precompiling the one header that takes most of the time in C++ contest programs.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Runner;
use super::build::run_compiler;
use super::language::expand;
use super::source::Source;
use super::toolchain::Toolchain;
use crate::cache::Key;
use crate::sandbox::{Cell, Exit, Role};

/// Making the header costs about as much as it saves on three programs.
const WORTHWHILE: usize = 5;

/// By language.
pub type Headers = BTreeMap<String, Header>;

pub enum Header {
    /// This many programs that could use it are waiting to be compiled.
    Wanted(usize),
    /// Being made, or given up on. Compiling goes on without it.
    Busy,
    /// In the working folder of a cell, which removes it however the judge ends.
    Ready(Cell),
}

/// The header, if including it is the first thing that the program does. Anything earlier, such
/// as a macro or a pragma, could change what the header means.
fn opening_header(source: &Source) -> Option<&str> {
    let header = source.language.precompile.as_deref()?;
    let mut rest = source.files[0].text.trim_start();
    while let Some(end) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .find_map(|(open, close)| {
            Some(open.len() + rest.strip_prefix(open)?.find(close)? + close.len())
        })
    {
        rest = rest[end..].trim_start();
    }
    let opens_with_it = rest
        .lines()
        .next()?
        .replace([' ', '\t'], "")
        .starts_with(&format!("#include<{header}>"));
    (opens_with_it && source.units.len() == 1).then_some(header)
}

impl Runner {
    /// Says that `source` will be needed, so that shared work can be weighed.
    pub fn announce(&self, source: &Source) {
        let is_unbuilt = || {
            self.toolchain(&source.language)
                .is_ok_and(|toolchain| !self.cache.contains(toolchain.build_key(source)))
        };
        if opening_header(source).is_some() && is_unbuilt() {
            let mut headers = self.headers.lock().expect("no panic while locked");
            if let Header::Wanted(count) = headers
                .entry(source.language.name.clone())
                .or_insert(Header::Wanted(0))
            {
                *count += 1;
            }
        }
    }

    /// A folder to search for headers first, if that will speed up `source`.
    pub(super) fn precompiled_header(
        &self,
        toolchain: &Toolchain,
        source: &Source,
    ) -> Option<PathBuf> {
        let (header, language) = (opening_header(source)?, &source.language.name);
        let key = Key::of(&("header", toolchain.identity));
        let headers = || self.headers.lock().expect("no panic while locked");
        match headers()
            .entry(language.clone())
            .or_insert(Header::Wanted(0))
        {
            Header::Ready(cell) => return Some(cell.work_folder.clone()),
            Header::Wanted(count) if *count < WORTHWHILE && !self.cache.contains(key) => {
                return None;
            }
            Header::Busy => return None,
            wanted => *wanted = Header::Busy,
        }
        let cell = self.make_header(toolchain, header, key).ok()?;
        let folder = cell.work_folder.clone();
        headers().insert(language.clone(), Header::Ready(cell));
        Some(folder)
    }

    fn make_header(&self, toolchain: &Toolchain, header: &str, key: Key) -> Result<Cell> {
        let cell = self
            .sandbox()?
            .lease(Role::Compiler, &toolchain.trees, None)?
            .keep();
        let name = format!("{header}.gch");
        cell.put(&name, b"")?;
        let path = cell.work_folder.join(&name);
        if self.cache.copy_to(key, &mut File::create(&path)?).is_none() {
            cell.put("all.hpp", format!("#include <{header}>\n").as_bytes())?;
            let values = [
                ("tool", &*toolchain.tool),
                ("bin", toolchain.bin()),
                ("program", &name),
            ];
            let command = expand(
                &toolchain.language.compile,
                &values,
                &[
                    ("flags", &toolchain.flags),
                    ("header_folders", &[]),
                    ("sources", &["-c".into(), "all.hpp".into()]),
                ],
            );
            ensure!(
                run_compiler(&cell, toolchain, command)?.exit == Exit::Code(0),
                "the header does not compile"
            );
            self.cache.copy_from(key, File::open(&path)?);
        }
        // For a program that includes the header a second time.
        cell.put(header, format!("#include_next <{header}>\n").as_bytes())?;
        Ok(cell)
    }
}
