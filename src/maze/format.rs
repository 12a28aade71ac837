//! How a problem prints its answers.

use std::fmt::Write;

use serde::Serialize;

use super::answer::Solution;
use super::grid::{Dir, Point, points};
use super::spec::{Method, SettingError, require};
use super::template::{self, Cursor, Piece, Slot};

#[derive(Clone, Debug, Serialize)]
pub struct Format {
    /// With `all`, the lines that describe a path repeat, between a header and a footer.
    pub header: Vec<Piece>,
    pub body: Vec<Piece>,
    pub footer: Vec<Piece>,
    pub point: Vec<Piece>,
    pub join: String,
    pub no_path: String,
    pub base: i64,
    /// Added to `{steps}` and `{cells}`. Only a mistake sets it.
    pub miscount: i64,
}

const PATH_SLOTS: [Slot; 4] = [Slot::Steps, Slot::Cells, Slot::Moves, Slot::Path];

impl Format {
    pub fn new(
        method: Method,
        output: &str,
        point: &str,
        join: &str,
        no_path: &str,
        base: i64,
    ) -> Result<Format, SettingError> {
        let allowed = match method {
            Method::Bfs | Method::Dfs => PATH_SLOTS.to_vec(),
            Method::All => [&PATH_SLOTS[..], &[Slot::Count]].concat(),
            Method::Count | Method::Regions | Method::Flood => vec![Slot::Count],
        };
        let lines: Vec<&str> = output
            .trim_end_matches('\n')
            .split_inclusive('\n')
            .collect();
        let repeats = |line: &&str| {
            method != Method::All
                || PATH_SLOTS
                    .iter()
                    .any(|slot| line.to_lowercase().contains(slot.name()))
        };
        let first = lines.iter().position(repeats).unwrap_or(lines.len());
        let end = lines
            .iter()
            .rposition(repeats)
            .map_or(first, |last| last + 1);
        let parse = |text: &str| template::parse(text, &allowed).map_err(|cause| ("output", cause));
        let body = lines[first..end].concat();
        let format = Format {
            header: parse(&lines[..first].concat())?,
            body: parse(body.trim_end_matches('\n'))?,
            footer: parse(&if end < lines.len() {
                format!("\n{}", lines[end..].concat())
            } else {
                String::new()
            })?,
            point: template::parse(point, &[Slot::Row, Slot::Col])
                .map_err(|cause| ("point", cause))?,
            join: join.to_owned(),
            no_path: no_path.trim_end_matches('\n').to_owned(),
            base,
            miscount: 0,
        };
        require(!lines.is_empty(), "output", "is empty")?;
        let lists_paths = format.has(Slot::Moves) || format.has(Slot::Path);
        require(
            method != Method::All || lists_paths,
            "output",
            "\"all\" needs {moves} or {path}; for their number use solve = \"count\"",
        )?;
        for slot in [Slot::Moves, Slot::Path] {
            require(
                format
                    .body
                    .iter()
                    .filter(|piece| **piece == Piece::Slot(slot))
                    .count()
                    <= 1,
                "output",
                "prints the path twice",
            )?;
        }
        for slot in [Slot::Row, Slot::Col] {
            require(
                format
                    .point
                    .iter()
                    .filter(|piece| **piece == Piece::Slot(slot))
                    .count()
                    == 1,
                "point",
                "needs {row} and {col}, once each",
            )?;
        }
        let two_points = [
            &format.point[..],
            &[Piece::Text(format.join.clone())],
            &format.point,
        ]
        .concat();
        require(
            numbers_are_parted(&two_points),
            "point",
            "needs something other than a digit around each number, here or in `join`",
        )?;
        let with_points = format
            .header
            .iter()
            .chain(&format.body)
            .chain(&format.footer)
            .flat_map(|piece| {
                if *piece == Piece::Slot(Slot::Path) {
                    &format.point[..]
                } else {
                    std::slice::from_ref(piece)
                }
            });
        require(
            !lists_paths || numbers_are_parted(&with_points.cloned().collect::<Vec<_>>()),
            "output",
            "needs something other than a digit between its numbers",
        )?;
        Ok(format)
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.body.contains(&Piece::Slot(slot))
    }

    /// A cell as messages name it.
    pub fn name(&self, (row, col): Point) -> String {
        format!("({},{})", row + self.base, col + self.base)
    }

    pub fn print(&self, out: &mut String, start: Point, solution: &Solution) {
        match solution {
            Solution::NoPath => out.push_str(&self.no_path),
            Solution::Count(count) => self.fill(out, &self.body, start, &[], count),
            Solution::Paths(paths) => {
                let count = paths.len().to_string();
                self.fill(out, &self.header, start, &[], &count);
                for (index, path) in paths.iter().enumerate() {
                    out.push_str(if index > 0 { "\n" } else { "" });
                    self.fill(out, &self.body, start, path, &count);
                }
                self.fill(out, &self.footer, start, &[], &count);
            }
        }
        out.push('\n');
    }

    fn fill(&self, out: &mut String, pieces: &[Piece], start: Point, path: &[Dir], count: &str) {
        for piece in pieces {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Slot(Slot::Steps) => push_number(out, path.len() as i64 + self.miscount),
                Piece::Slot(Slot::Cells) => push_number(out, path.len() as i64 + self.miscount + 1),
                Piece::Slot(Slot::Moves) => {
                    let letter = |&dir| {
                        if dir == Dir::D {
                            b'D'
                        } else if dir == Dir::L {
                            b'L'
                        } else if dir == Dir::R {
                            b'R'
                        } else {
                            b'U'
                        }
                    };
                    for run in path.chunks(1 << 16) {
                        out.push_str(
                            str::from_utf8(&run.iter().map(letter).collect::<Vec<u8>>())
                                .expect("letters are ASCII"),
                        );
                    }
                }
                Piece::Slot(Slot::Path) => {
                    for (index, point) in points(start, path).enumerate() {
                        out.push_str(if index > 0 { &self.join } else { "" });
                        self.print_point(out, point);
                    }
                }
                Piece::Slot(_) => out.push_str(count),
            }
        }
    }

    pub fn print_point(&self, out: &mut String, (row, col): Point) {
        for piece in &self.point {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Slot(slot) => {
                    push_number(out, self.base + if *slot == Slot::Row { row } else { col })
                }
            }
        }
    }

    /// Moves the cursor on only if a whole point is there, after `separator`.
    pub fn read_point(&self, cursor: &mut Cursor, separator: &str) -> Option<Point> {
        let (mut ahead, mut point) = (*cursor, (0, 0));
        ahead.literal(separator).then_some(())?;
        for piece in &self.point {
            match piece {
                Piece::Text(text) => ahead.literal(text).then_some(())?,
                Piece::Slot(Slot::Row) => point.0 = ahead.number()? - self.base,
                Piece::Slot(_) => point.1 = ahead.number()? - self.base,
            }
        }
        *cursor = ahead;
        Some(point)
    }
}

fn push_number(out: &mut String, number: i64) {
    write!(out, "{number}").expect("a string grows");
}

/// Whether a reader can tell where each number ends.
fn numbers_are_parted(pieces: &[Piece]) -> bool {
    let may_be_empty =
        |piece: &Piece| *piece == Piece::Slot(Slot::Moves) || *piece == Piece::Text(String::new());
    let pieces: Vec<&Piece> = pieces.iter().filter(|piece| !may_be_empty(piece)).collect();
    let is_number = |piece: &Piece| matches!(piece, Piece::Slot(_));
    let begins_with_digit = |piece: &Piece| matches!(piece, Piece::Text(text) if text.starts_with(|c: char| c.is_ascii_digit()));
    !pieces
        .windows(2)
        .any(|pair| is_number(pair[0]) && (is_number(pair[1]) || begins_with_digit(pair[1])))
}
