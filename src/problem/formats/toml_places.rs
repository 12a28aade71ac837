//! Where a key stands in `problem.toml`.

use std::cell::OnceCell;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{Diagnostic, Place};

#[derive(Clone, Copy)]
pub enum Key<'a> {
    Top(&'a str),
    Maze(&'a str),
    /// In the `[[group]]` with this index.
    Group(usize, &'a str),
}

pub struct SettingsFile<'a> {
    pub path: &'a Path,
    pub source: &'a str,
    /// Parsed when a place is first asked for.
    document: OnceCell<Option<DeTable<'a>>>,
    line_ends: OnceCell<Vec<usize>>,
}

impl<'a> SettingsFile<'a> {
    pub fn new(path: &'a Path, source: &'a str) -> Self {
        SettingsFile {
            path,
            source,
            document: OnceCell::new(),
            line_ends: OnceCell::new(),
        }
    }

    pub fn fault(&self, key: Key, cause: impl Display) -> anyhow::Error {
        let (Key::Top(name) | Key::Maze(name) | Key::Group(_, name)) = key;
        let Place { file, line } = self.place(key);
        Diagnostic::at(file, line, format!("`{name}`: {cause:#}")).into()
    }

    pub fn place(&self, key: Key) -> Place {
        self.place_at(self.span(key).map_or(0, |span| span.start))
    }

    pub fn place_at(&self, offset: usize) -> Place {
        let find_ends = || memchr::memchr_iter(b'\n', self.source.as_bytes()).collect();
        Place {
            file: self.path.display().to_string(),
            line: self
                .line_ends
                .get_or_init(find_ends)
                .partition_point(|&end| end < offset)
                + 1,
        }
    }

    /// Of the key or, if it is not set, of the table that it belongs in.
    fn span(&self, key: Key) -> Option<Range<usize>> {
        let parse = || DeTable::parse(self.source).ok().map(Spanned::into_inner);
        let top = self.document.get_or_init(parse).as_ref()?;
        let (table, name): (&Spanned<DeValue>, _) = match key {
            Key::Top(name) => return span_in(top, name),
            Key::Maze(name) => (top.get("maze")?, name),
            Key::Group(index, name) => (top.get("group")?.get_ref().get(index)?, name),
        };
        span_in(table.get_ref().as_table()?, name).or(Some(table.span()))
    }
}

fn span_in(table: &DeTable, name: &str) -> Option<Range<usize>> {
    table.get_key_value(name).map(|(key, _)| key.span())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_found_in_its_own_table() {
        let source = "title = \'\'\'\npoints = 1\'\'\'\npoints = 2\n[[group]]\n[[group]]\npoints = 3\n[maze]\nwall = 4";
        let file = SettingsFile::new(Path::new("p.toml"), source);
        for (key, line) in [
            (Key::Top("points"), 3),
            (Key::Group(1, "points"), 6),
            (Key::Maze("wall"), 8),
            (Key::Maze("open"), 7),
        ] {
            assert_eq!(
                Diagnostic::of(&file.fault(key, "")).place.unwrap().line,
                line
            );
        }
    }
}
