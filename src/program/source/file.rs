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

/// A file that goes with a program and is not code.
#[derive(Clone, Debug, Serialize)]
pub struct DataFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub content: Vec<u8>,
}

impl DataFile {
    /// Text is made plain UTF-8, as sources are. Anything else stays as it is.
    pub fn new(name: String, bytes: Vec<u8>, encoding: &'static Encoding) -> DataFile {
        let is_control = |byte: &u8| *byte < b'\t';
        let is_text = Encoding::for_bom(&bytes).is_some() || !bytes.iter().any(is_control);
        let content = if is_text {
            text::decode(bytes, encoding).text.into_bytes()
        } else {
            bytes
        };
        DataFile { name, content }
    }
}

impl From<SourceFile> for DataFile {
    fn from(file: SourceFile) -> DataFile {
        DataFile {
            name: file.name,
            content: file.text.into_bytes(),
        }
    }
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
