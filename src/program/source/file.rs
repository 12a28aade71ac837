//! One file of source code, decoded.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::files::{self, base_name};
use crate::text::{self, Encoding, Guess};

#[derive(Clone, Debug, Serialize)]
pub struct SourceFile {
    /// A relative path with `/`.
    pub name: String,
    pub text: String,
    #[serde(skip)]
    pub guess: Option<Guess>,
}

impl SourceFile {
    pub fn decode(name: String, bytes: Vec<u8>, encoding: &'static Encoding) -> SourceFile {
        let text::Decoded { text, guess } = text::decode(bytes, encoding);
        SourceFile { name, text, guess }
    }

    pub fn read(path: &Path, root: &Path, encoding: &'static Encoding) -> Result<SourceFile> {
        let bytes = files::read(path)?;
        Ok(SourceFile::decode(
            files::relative(path, root),
            bytes,
            encoding,
        ))
    }

    pub(super) fn includes(&self, other: &SourceFile) -> bool {
        let quoted = format!("{}\"", base_name(&other.name));
        self.text.lines().any(|line| {
            line.trim_start().starts_with('#')
                && [format!("\"{quoted}"), format!("/{quoted}")]
                    .iter()
                    .any(|name| line.contains(name))
        })
    }
}
