//! A saved spreadsheet: its cells as text, and a copy of the file with some cells changed.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::text::{self, Encoding};

const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

pub struct Sheet {
    pub rows: Vec<Row>,
    file: Vec<u8>,
    unit: CodeUnit,
    /// Of a file whose code unit is a byte.
    encoding: &'static Encoding,
    separator: u8,
}

pub struct Row {
    /// From 1, as a spreadsheet counts.
    pub number: usize,
    /// Without quotes or the space around them.
    pub cells: Vec<String>,
    spans: Vec<Span>,
}

impl Row {
    /// A short row ends in empty cells.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The column with this title, in any letter case.
    pub fn find(&self, title: &str) -> Option<usize> {
        let title = title.trim().to_lowercase();
        self.cells
            .iter()
            .position(|cell| cell.to_lowercase() == title)
    }

    pub fn find_all(&self, titles: &[&str]) -> Vec<usize> {
        titles.iter().filter_map(|title| self.find(title)).collect()
    }
}

/// New text for one cell.
pub struct Edit<'a> {
    pub row: &'a Row,
    pub column: usize,
    pub text: String,
}

impl Sheet {
    /// The sheet, and the place of its header. The right separator is the one that splits a header
    /// into the most columns. `None` if no row is one.
    pub fn with_header(
        file: &[u8],
        encoding: &'static Encoding,
        is_header: impl Fn(&Row) -> bool,
    ) -> Result<Option<(Sheet, usize)>> {
        let mut candidates = Vec::new();
        let mut failure = None;
        for separator in SEPARATORS {
            match Sheet::parse(file, encoding, separator) {
                Ok(sheet) => {
                    let header = sheet.rows.iter().position(&is_header);
                    candidates.extend(header.map(|header| (sheet, header)));
                }
                Err(error) => failure = Some(error),
            }
        }
        let widest = candidates
            .into_iter()
            .max_by_key(|(sheet, header)| sheet.rows[*header].cells.len());
        match (widest, failure) {
            (None, Some(failure)) => Err(failure),
            (widest, _) => Ok(widest),
        }
    }

    /// The file is split twice: decoded, for what the cells say, and as it is, for where they lie.
    /// The two agree because no encoding uses the code of a separator, quote or line end for anything else.
    fn parse(file: &[u8], encoding: &'static Encoding, separator: u8) -> Result<Sheet> {
        ensure!(!file.trim_ascii().is_empty(), "it is empty");
        ensure!(
            !file.starts_with(b"PK\x03\x04"),
            "it is a workbook or a zip; save it as CSV"
        );
        let text::Decoded { text, guess } = text::decode(file.to_vec(), encoding);
        let encoding = match guess {
            Some(guess) => guess.encoding,
            None if str::from_utf8(file).is_ok() => text::UTF_8,
            None => encoding,
        };
        let unit = CodeUnit::of(file);
        let mark_length = Encoding::for_bom(file).map_or(0, |(_, length)| length);
        let in_text = split(text.as_bytes(), 0, separator)?;
        let in_file = split(&unit.narrow(file), mark_length / unit.width(), separator)?;
        ensure!(
            in_text
                .iter()
                .map(Vec::len)
                .eq(in_file.iter().map(Vec::len)),
            "its encoding cannot be kept; save it as UTF-8"
        );
        let mut rows = Vec::new();
        for (text_spans, spans) in in_text.into_iter().zip(in_file) {
            let cells = text_spans.iter().map(|span| span.content(&text)).collect();
            rows.push(Row {
                number: rows.len() + 1,
                cells,
                spans,
            });
        }
        Ok(Sheet {
            rows,
            file: file.to_vec(),
            unit,
            encoding,
            separator,
        })
    }

    /// The file with these cells changed, and every other byte as it was.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|edit| (edit.row.number, edit.column));
        let mut copy = Vec::with_capacity(self.file.len());
        let mut copied_to = 0;
        for of_row in edits.chunk_by(|a, b| a.row.number == b.row.number) {
            let mut cell_count = of_row[0].row.spans.len();
            for edit in of_row {
                let splice = self.splice(edit, cell_count);
                cell_count = cell_count.max(edit.column + 1);
                copy.extend(&self.file[copied_to..splice.range.start * self.unit.width()]);
                copy.extend(self.unit.encode(&splice.text, self.encoding));
                copied_to = splice.range.end * self.unit.width();
            }
        }
        copy.extend(&self.file[copied_to..]);
        copy
    }

    /// A row of `cell_count` cells may end before the one that is edited.
    fn splice(&self, edit: &Edit, cell_count: usize) -> Splice {
        let spans = &edit.row.spans;
        let separator = char::from(self.separator);
        let was_quoted = spans.get(edit.column).is_some_and(|span| span.is_quoted);
        let text = if was_quoted || edit.text.contains([separator, '"', '\n']) {
            format!("\"{}\"", edit.text.replace('"', "\"\""))
        } else {
            edit.text.clone()
        };
        if let Some(span) = spans.get(edit.column) {
            return Splice {
                range: span.range.clone(),
                text,
            };
        }
        let row_end = spans.last().expect("a row has a cell").range.end;
        let missing_cells = separator.to_string().repeat(edit.column + 1 - cell_count);
        Splice {
            range: row_end..row_end,
            text: missing_cells + &text,
        }
    }

    /// Whether `other` begins as this file does, as a filled copy would.
    pub fn has_first_line_of(&self, other: &[u8]) -> bool {
        let first_line = self
            .file
            .trim_ascii_start()
            .split(|&byte| byte == b'\n' || byte == b'\r')
            .next();
        first_line.is_some_and(|line| other.trim_ascii_start().starts_with(line))
    }
}

/// Text to put in place of a range of code units.
struct Splice {
    range: Range<usize>,
    text: String,
}

/// How a file stores an ASCII character.
#[derive(Clone, Copy)]
enum CodeUnit {
    Byte,
    LittleEndian,
    BigEndian,
}

impl CodeUnit {
    fn of(file: &[u8]) -> CodeUnit {
        match Encoding::for_bom(file) {
            Some((encoding, _)) if encoding == UTF_16LE => CodeUnit::LittleEndian,
            Some((encoding, _)) if encoding == UTF_16BE => CodeUnit::BigEndian,
            _ => CodeUnit::Byte,
        }
    }

    fn width(self) -> usize {
        if matches!(self, CodeUnit::Byte) { 1 } else { 2 }
    }

    /// One byte for each code unit, in which ASCII stays itself and nothing else becomes ASCII.
    fn narrow(self, file: &[u8]) -> Vec<u8> {
        let read_unit = match self {
            CodeUnit::Byte => return file.to_vec(),
            CodeUnit::LittleEndian => u16::from_le_bytes,
            CodeUnit::BigEndian => u16::from_be_bytes,
        };
        file.as_chunks()
            .0
            .iter()
            .map(|&pair| u8::try_from(read_unit(pair)).unwrap_or(u8::MAX))
            .collect()
    }

    fn encode(self, text: &str, encoding: &'static Encoding) -> Vec<u8> {
        match self {
            CodeUnit::Byte => encoding.encode(text).0.into_owned(),
            CodeUnit::LittleEndian => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            CodeUnit::BigEndian => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Where a cell lies, with its quotes. The `csv` crate does not tell this.
struct Span {
    range: Range<usize>,
    is_quoted: bool,
}

impl Span {
    fn content(&self, text: &str) -> String {
        let cell = text[self.range.clone()].trim();
        match cell
            .strip_prefix('"')
            .and_then(|cell| cell.strip_suffix('"'))
        {
            Some(inner) => inner.replace("\"\"", "\"").trim().to_owned(),
            None => cell.to_owned(),
        }
    }
}

/// The cells of each row, from `start` on.
fn split(source: &[u8], mut start: usize, separator: u8) -> Result<Vec<Vec<Span>>> {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    while start < source.len() || !row.is_empty() {
        let Some(span) = cell_at(source, start, separator) else {
            bail!("a quote in row {} is never closed", rows.len() + 1);
        };
        let rest = &source[span.range.end..];
        start = span.range.end + if rest.starts_with(b"\r\n") { 2 } else { 1 };
        row.push(span);
        if rest.first() != Some(&separator) {
            rows.push(std::mem::take(&mut row));
        }
    }
    Ok(rows)
}

/// `None` if the cell opens a quote and does not close it.
fn cell_at(source: &[u8], start: usize, separator: u8) -> Option<Span> {
    let mut position = start
        + source[start..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
    let is_quoted = source.get(position) == Some(&b'"');
    // A doubled quote reads as one quoted stretch ending and the next beginning.
    while source.get(position) == Some(&b'"') {
        position += memchr::memchr(b'"', &source[position + 1..])? + 2;
    }
    let end = memchr::memchr3(separator, b'\r', b'\n', &source[position..])
        .map_or(source.len(), |at| position + at);
    Some(Span {
        range: start..end,
        is_quoted,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::UTF_8;

    fn with_third_cell(file: &[u8], separator: u8, text: &str) -> Vec<u8> {
        let sheet = Sheet::parse(file, UTF_8, separator).unwrap();
        sheet.edited(vec![Edit {
            column: 2,
            row: &sheet.rows[1],
            text: text.to_owned(),
        }])
    }

    #[test]
    fn quotes_hide_separators_and_line_ends() {
        let sheet =
            Sheet::parse(b"a, \"b,\"\"c\"\"\r\nd\" ,5\" disk\r\n\r\nx,", UTF_8, b',').unwrap();
        let cells: Vec<_> = sheet.rows.iter().map(|row| row.cells.clone()).collect();
        assert_eq!(
            cells,
            [vec!["a", "b,\"c\"\nd", "5\" disk"], vec![""], vec!["x", ""]]
        );
    }

    #[test]
    fn an_edit_keeps_quotes_and_adds_only_what_it_needs() {
        assert_eq!(
            with_third_cell(b"h\r\"a\",b,\"\",d\r", b',', "5"),
            b"h\r\"a\",b,\"5\",d\r"
        );
        assert_eq!(with_third_cell(b"h\na,b,1", b',', "2,5"), b"h\na,b,\"2,5\"");
        assert_eq!(
            with_third_cell(b"h\r\na\r\nz", b';', "2,5"),
            b"h\r\na;;2,5\r\nz"
        );
    }

    #[test]
    fn an_edit_keeps_the_encoding() {
        // In UTF-16, one byte of 三 is a tab, of 上 a line feed, and of 丢 a quote.
        let forms: [fn(&str) -> Vec<u8>; 4] = [
            |text| format!("\u{feff}{text}").into_bytes(),
            |text| {
                format!("\u{feff}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect()
            },
            |text| {
                format!("\u{feff}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_be_bytes)
                    .collect()
            },
            |text| encoding_rs::GBK.encode(text).0.into_owned(),
        ];
        for save in forms {
            let edited = with_third_cell(&save("\"姓名\"\r\n丢三\t上\t\t好\r\n"), b'\t', "分");
            assert_eq!(edited, save("\"姓名\"\r\n丢三\t上\t分\t好\r\n"));
        }
    }

    #[test]
    fn an_open_quote_is_refused() {
        let error = Sheet::parse(b"a,b\nc,\"d\ne,f\n", UTF_8, b',')
            .err()
            .unwrap();
        assert_eq!(error.to_string(), "a quote in row 2 is never closed");
    }
}
