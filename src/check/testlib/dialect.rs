//! What a testlib-style program can be given. testlib fails on any argument that it does not know.

use std::sync::LazyLock;

use regex::Regex;

use crate::program::SourceFile;
use crate::text::pattern;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dialect {
    /// Whether it can put its verdict in a file, apart from its logging and its message.
    pub writes_report: bool,
    /// Whether it takes `--testset` and `--group`.
    pub takes_options: bool,
}

impl Dialect {
    pub fn of_checker(files: &[SourceFile]) -> Dialect {
        static USES_TESTLIB: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?im)^\s*(?:#\s*include|uses|import)\b[^;\n]*\btestlib"));
        if !files
            .iter()
            .any(|file| !is_header(file) && USES_TESTLIB.is_match(&file.text))
        {
            return Dialect {
                writes_report: false,
                takes_options: true,
            };
        }
        let header_has = |word| {
            files
                .iter()
                .any(|file| is_header(file) && file.text.contains(word))
        };
        Dialect {
            writes_report: header_has("-appes"),
            takes_options: header_has("\"--group\"") && header_has("checker.setGroup"),
        }
    }

    /// testlib's interactors take every argument for a file's name.
    pub fn for_interactor(self) -> Dialect {
        Dialect {
            takes_options: self.takes_options && !self.writes_report,
            ..self
        }
    }
}

fn is_header(file: &SourceFile) -> bool {
    file.name.ends_with("testlib.h")
}
