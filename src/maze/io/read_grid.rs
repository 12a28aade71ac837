//! Reading the rows of a grid, packed or spaced.

use super::alphabet::Meaning;
use super::input_format::InputFormat;
use super::scanner::{Result, Scanner};
use crate::maze::board::{Cell, Maze, PlainCells, Point};
use crate::text::{plural, quoted};

/// What a character is in a grid.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Cell(Cell, Meaning),
    Gap,
    LineEnd,
    Unknown,
}

pub struct GridReader<'a> {
    format: &'a InputFormat,
    ascii: [Reading; 128],
    has_long_cells: bool,
    /// The open cells and the walls that are one byte long, for reading 64 at a time.
    plain_open: Vec<u8>,
    plain_walls: Vec<u8>,
}

impl<'a> GridReader<'a> {
    pub fn new(format: &'a InputFormat) -> Self {
        let ascii: [Reading; 128] =
            std::array::from_fn(|byte| reading(format, char::from(byte as u8)));
        let bytes = |wanted| {
            (0..128u8).filter(|&byte| matches!(ascii[usize::from(byte)], Reading::Cell(_, meaning) if meaning == wanted)).collect()
        };
        GridReader {
            format,
            has_long_cells: format.alphabet.has_long_cells(),
            plain_open: bytes(Meaning::Open),
            plain_walls: bytes(Meaning::Wall),
            ascii,
        }
    }

    fn reading(&self, c: char) -> Reading {
        self.ascii
            .get(c as usize)
            .copied()
            .unwrap_or_else(|| reading(self.format, c))
    }

    pub fn is_gap(&self, c: char) -> bool {
        matches!(self.reading(c), Reading::Gap | Reading::LineEnd)
    }

    pub fn skip_gaps(&self, scanner: &mut Scanner) {
        scanner.at =
            scanner.text.len() - scanner.rest().trim_start_matches(|c| self.is_gap(c)).len();
    }

    pub fn cells_on_line(&self, text: &str) -> usize {
        let line = text.lines().next().unwrap_or_default();
        if self.has_long_cells {
            line.split_whitespace().count()
        } else {
            line.chars().filter(|&c| !self.is_gap(c)).count()
        }
    }

    /// Fills all of `maze`. Returns whether a blank line follows its first layer.
    pub fn read(&self, scanner: &mut Scanner, maze: &mut Maze) -> Result<bool> {
        let (rows, cols) = (maze.grid.rows, maze.grid.cols);
        if self.format.keeps_cells {
            maze.cells.reserve((rows * cols).min(scanner.rest().len()));
        }
        maze.plain_cells = self.plain_cells(scanner.rest(), rows * cols);
        let (mut line_start, mut has_blank_after_layer) = (scanner.at, false);
        for row in 0..rows {
            let previous_end = scanner.at;
            self.skip_gaps(scanner);
            if scanner.rest().is_empty() {
                return scanner.fail(format!(
                    "the file ends after {} of {rows}",
                    plural(row, "row")
                ));
            }
            if scanner.text[previous_end..scanner.at].contains('\n') {
                line_start = scanner.at;
            }
            let began = scanner.at;
            let is_whole = if self.has_long_cells {
                self.row_of_words(scanner, maze, row as i64)?
            } else {
                self.row_of_characters(scanner, maze, row as i64)?
            };
            if !is_whole {
                let found = plural(self.cells_on_line(&scanner.text[line_start..]), "cell");
                return scanner.fail(format!(
                    "this line has {found}, but the maze has {}",
                    plural(cols, "column")
                ));
            }
            if row == 0 {
                maze.is_spaced = self.has_long_cells
                    || scanner.text[began..scanner.at].contains(|c| self.is_gap(c));
            }
            if row + 1 == maze.rows() {
                has_blank_after_layer = scanner.line_ends_ahead() > 1;
            }
        }
        Ok(has_blank_after_layer)
    }

    /// Of the choices for open and for wall, those that the start of a grid uses.
    fn plain_cells(&self, text: &str, area: usize) -> PlainCells {
        let alphabet = &self.format.alphabet;
        let cells = text
            .chars()
            .filter(|c| !self.is_gap(*c))
            .take(area.min(400))
            .map(Cell::of_char);
        let first_of = |choices: &[Cell]| {
            if self.has_long_cells {
                None
            } else {
                cells.clone().find(|cell| choices.contains(cell))
            }
        };
        PlainCells {
            open: first_of(&alphabet.open),
            wall: first_of(&alphabet.wall),
        }
    }

    /// False if the line ends before the row does.
    fn row_of_words(&self, scanner: &mut Scanner, maze: &mut Maze, row: i64) -> Result<bool> {
        let bytes = scanner.text.as_bytes();
        let mut row_bits = RowBits::new(maze, row);
        for col in 0..maze.grid.cols as i64 {
            let mut first = scanner.at;
            while matches!(bytes.get(first), Some(b' ' | b'\t')) {
                first += 1;
            }
            scanner.at = first
                + bytes[first..]
                    .iter()
                    .take_while(|byte| !byte.is_ascii_whitespace())
                    .count();
            let (cell, meaning) = match bytes[first..scanner.at] {
                [] => return Ok(false),
                [byte] if let Reading::Cell(cell, meaning) = self.ascii[usize::from(byte)] => {
                    (cell, meaning)
                }
                _ => self.word(scanner, &scanner.text[first..scanner.at])?,
            };
            let is_open = self.keep(maze, (row, col), cell, meaning);
            row_bits.push(maze, is_open);
        }
        row_bits.flush(maze);
        Ok(true)
    }

    fn word(&self, scanner: &Scanner, word: &str) -> Result<(Cell, Meaning)> {
        let alphabet = &self.format.alphabet;
        match Cell::of_token(word).and_then(|cell| Some((cell, alphabet.meaning(cell)?))) {
            Some(known) => Ok(known),
            None => scanner.fail(format!(
                "{} is neither {}",
                quoted(word.as_bytes()),
                alphabet.describe()
            )),
        }
    }

    /// False if the row does not end where a token ends on its line.
    fn row_of_characters(&self, scanner: &mut Scanner, maze: &mut Maze, row: i64) -> Result<bool> {
        let (cols, mut col) = (maze.grid.cols as i64, 0);
        while col < cols {
            let stop = cols.min(col + 64);
            let run = scanner.rest().as_bytes().first_chunk::<64>();
            if stop - col == 64
                && let Some(run) = run
                && let Some(mask) = self.open_mask(run)
            {
                maze.grid.open_run(maze.grid.index((row, col)), mask);
                if self.format.keeps_cells {
                    maze.cells
                        .extend(run.iter().map(|&byte| Cell::of_char(byte.into())));
                }
                (col, scanner.at) = (stop, scanner.at + 64);
                continue;
            }
            let (first, mut mask) = (col, 0);
            let mut characters = scanner.rest().chars();
            while col < stop {
                let Some(c) = characters.next() else {
                    return Ok(false);
                };
                match self.reading(c) {
                    Reading::Cell(cell, meaning) => {
                        mask |=
                            u64::from(self.keep(maze, (row, col), cell, meaning)) << (col - first);
                        col += 1;
                    }
                    Reading::Gap => {}
                    Reading::LineEnd => return Ok(false),
                    Reading::Unknown => {
                        return scanner.fail(format!(
                            "{c:?} is neither {}",
                            self.format.alphabet.describe()
                        ));
                    }
                }
            }
            maze.grid.open_run(maze.grid.index((row, first)), mask);
            scanner.at = scanner.text.len() - characters.as_str().len();
        }
        Ok(scanner.rest().chars().next().is_none_or(|c| self.is_gap(c)))
    }

    /// Notes a cell, and says whether it is open.
    #[inline]
    fn keep(&self, maze: &mut Maze, point: Point, mut cell: Cell, meaning: Meaning) -> bool {
        if let Meaning::Marker(role) = meaning {
            maze.points_mut(role).push(point);
            cell = Cell::BLANK;
        }
        if self.format.keeps_cells {
            maze.cells.push(cell);
        }
        meaning != Meaning::Wall
    }

    /// The open cells of 64 packed ones, if none is a marker or a gap. Shaped so that it vectorises.
    fn open_mask(&self, run: &[u8; 64]) -> Option<u64> {
        let matching = |cells: &[u8]| {
            let mut hits = [0u8; 64];
            for &cell in cells {
                for (hit, &byte) in hits.iter_mut().zip(run) {
                    *hit |= u8::from(byte == cell);
                }
            }
            hits
        };
        let (open, wall) = (matching(&self.plain_open), matching(&self.plain_walls));
        // The multiplication gathers the low bits of eight bytes into one.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let all_plain = open
            .iter()
            .zip(&wall)
            .fold(1, |all, (open, wall)| all & (open | wall))
            == 1;
        all_plain.then(|| {
            open.as_chunks()
                .0
                .iter()
                .rev()
                .fold(0, |mask, eight| mask << 8 | gather(eight))
        })
    }
}

fn reading(format: &InputFormat, c: char) -> Reading {
    let cell = Cell::of_char(c);
    match format.alphabet.meaning(cell) {
        _ if c == '\n' => Reading::LineEnd,
        Some(meaning) => Reading::Cell(cell, meaning),
        None if c.is_whitespace() => Reading::Gap,
        None => Reading::Unknown,
    }
}

/// Gathers the open cells of a row, and writes them 64 at a time.
struct RowBits {
    index: usize,
    mask: u64,
    count: usize,
}

impl RowBits {
    fn new(maze: &Maze, row: i64) -> RowBits {
        RowBits {
            index: maze.grid.index((row, 0)),
            mask: 0,
            count: 0,
        }
    }

    fn push(&mut self, maze: &mut Maze, is_open: bool) {
        self.mask |= u64::from(is_open) << self.count;
        self.count += 1;
        if self.count == 64 {
            self.flush(maze);
        }
    }

    fn flush(&mut self, maze: &mut Maze) {
        maze.grid.open_run(self.index, self.mask);
        *self = RowBits {
            index: self.index + self.count,
            mask: 0,
            count: 0,
        };
    }
}
