//! Reading mazes from an input file.

use std::fmt;

use super::grid::{Grid, MAX_CELLS, Maze, Point};
use super::spec::{Cases, End, Field, Spec};
use crate::text::{line_at, plural, quoted};

#[derive(Debug, PartialEq)]
pub struct ReadError {
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.line, self.cause)
    }
}

type Result<T> = std::result::Result<T, ReadError>;

pub fn read(spec: &Spec, text: &str) -> Result<Vec<Maze>> {
    let is_plain = |cell: &&char| {
        cell.is_ascii() && ![spec.start.marker(), spec.goal.marker()].contains(&Some(**cell))
    };
    let plain = [&spec.open, &spec.wall].map(|cells| {
        cells
            .iter()
            .filter(is_plain)
            .map(|&cell| cell as u8)
            .collect()
    });
    let mut reader = Reader {
        spec,
        plain,
        text,
        at: 0,
        markers: [None; 2],
        listed_cells: 0,
    };
    let mut mazes = Vec::new();
    match spec.cases {
        Cases::One => mazes.push(reader.maze()?),
        Cases::Counted => {
            for _ in 0..reader.count("the number of mazes", 0)? {
                mazes.push(reader.maze()?);
            }
        }
        Cases::UntilZeros => {
            while !reader.closing_zeros() {
                mazes.push(reader.maze()?);
            }
        }
    }
    match reader.token() {
        Some(extra) => reader.fail(format!(
            "{} follows the last maze; check the sizes and `input`",
            quoted(extra.as_bytes())
        )),
        None => Ok(mazes),
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    /// The open and the wall characters that are one byte long and not markers.
    plain: [Vec<u8>; 2],
    text: &'a str,
    at: usize,
    /// Where the start and goal markers were seen in the current maze.
    markers: [Option<Point>; 2],
    /// Cells so far in mazes that list their walls; the file's length does not bound these.
    listed_cells: u64,
}

impl<'a> Reader<'a> {
    fn fail<T>(&self, cause: String) -> Result<T> {
        let last = self.text.trim_end().len();
        Err(ReadError {
            line: line_at(self.text.as_bytes(), self.at.min(last)),
            cause,
        })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn token(&mut self) -> Option<&'a str> {
        self.skip_space();
        let token = self.rest().split_whitespace().next()?;
        self.at += token.len();
        Some(token)
    }

    fn number(&mut self, what: &str) -> Result<i64> {
        let Some(token) = self.token() else {
            return self.fail(format!("the file ends where {what} should be"));
        };
        token.parse().or_else(|_| {
            self.fail(format!(
                "expected {what}, found {}",
                quoted(token.as_bytes())
            ))
        })
    }

    fn count(&mut self, what: &str, least: i64) -> Result<usize> {
        match self.number(what)? {
            count if count < least => {
                self.fail(format!("{what} is {count}; it must be at least {least}"))
            }
            count => Ok(count as usize),
        }
    }

    fn point(&mut self, what: &str) -> Result<(Point, usize)> {
        let base = self.spec.format.base;
        let row = self.number(&format!("the row of {what}"))?;
        let col = self.number(&format!("the column of {what}"))?;
        Ok((
            (row.saturating_sub(base), col.saturating_sub(base)),
            self.at,
        ))
    }

    fn closing_zeros(&mut self) -> bool {
        let only_zeros = self.rest().split_whitespace().all(|token| token == "0");
        if only_zeros {
            self.at = self.text.len();
        }
        only_zeros
    }

    fn maze(&mut self) -> Result<Maze> {
        let (mut rows, mut cols, mut wall_count, mut grid) = (None, None, 0, None);
        let mut given = [None; 2];
        self.markers = [None; 2];
        for (index, field) in self.spec.fields.iter().enumerate() {
            match field {
                Field::Rows => rows = Some(self.count("the number of rows", 1)?),
                Field::Cols => cols = Some(self.count("the number of columns", 1)?),
                Field::Size => {
                    rows = Some(self.count("the size", 1)?);
                    cols = rows;
                }
                Field::WallCount => wall_count = self.count("the number of walls", 0)?,
                Field::Start => given[0] = Some(self.point("the start")?),
                Field::Goal => given[1] = Some(self.point("the goal")?),
                Field::Grid => {
                    grid = Some(self.grid(rows, cols, 2 * (self.spec.fields.len() - index - 1))?)
                }
                Field::Walls => {
                    grid = Some(self.walls(rows.unwrap_or(1), cols.unwrap_or(1), wall_count)?)
                }
            }
        }
        let grid = grid.expect("settings always have `grid` or `walls`");
        let spec = self.spec;
        let mut end = |index: usize, what, end: End, needed: bool| match (
            given[index],
            end.marker(),
            end.fixed(&grid),
        ) {
            (Some(given), ..) => self.inside(&grid, given, what),
            (_, Some(marker), _) => match self.markers[index] {
                None if needed => self.fail(format!(
                    "the maze that ends here has no {marker:?} to mark {what}"
                )),
                seen => Ok(seen.unwrap_or_default()),
            },
            (.., Some(fixed)) if needed => self.inside(&grid, (fixed, self.at), what),
            _ => Ok((0, 0)),
        };
        let start = end(0, "the start", spec.start, spec.has_start())?;
        let goal = end(1, "the goal", spec.goal, spec.has_goal())?;
        Ok(Maze { grid, start, goal })
    }

    fn inside(
        &mut self,
        grid: &Grid,
        (point, read_at): (Point, usize),
        what: &str,
    ) -> Result<Point> {
        if grid.contains(point) {
            return Ok(point);
        }
        self.at = read_at;
        let base = self.spec.format.base;
        let (row, col) = (point.0.saturating_add(base), point.1.saturating_add(base));
        self.fail(format!(
            "{what} ({row},{col}) is outside the {} x {} maze, whose numbers begin at {base} (see `base`)",
            grid.rows, grid.cols
        ))
    }

    fn check_size(&self, rows: usize, cols: usize) -> Result<()> {
        if (rows as u64)
            .saturating_mul(cols as u64)
            .saturating_add(self.listed_cells)
            > MAX_CELLS
        {
            return self.fail(format!(
                "a {rows} x {cols} maze is past the limit of {MAX_CELLS} cells (10,000 x 10,000)"
            ));
        }
        Ok(())
    }

    fn walls(&mut self, rows: usize, cols: usize, count: usize) -> Result<Grid> {
        self.check_size(rows, cols)?;
        self.listed_cells += (rows * cols) as u64;
        let mut grid = Grid::from_fn(rows, cols, |_| true);
        for _ in 0..count {
            let wall = self.point("a wall")?;
            grid.set(self.inside(&grid, wall, "the wall")?, false);
        }
        Ok(grid)
    }

    fn is_gap(&self, c: char) -> bool {
        c.is_whitespace() && !self.spec.open.contains(&c) && !self.spec.wall.contains(&c)
    }

    fn skip_gaps(&mut self) {
        self.at = self.text.len() - self.rest().trim_start_matches(|c| self.is_gap(c)).len();
    }

    fn cells_on_line(&self, from: usize) -> usize {
        self.text[from..]
            .chars()
            .take_while(|&c| c != '\n')
            .filter(|&c| !self.is_gap(c))
            .count()
    }

    /// The lines of a grid without a stated height: up to the end of the file, or to a blank line
    /// where several mazes share it, less the `numbers_after` that belong to later fields.
    fn count_rows(&self, numbers_after: usize) -> usize {
        let is_blank = |line: &str| line.chars().all(|c| self.is_gap(c));
        let lines = self
            .rest()
            .lines()
            .take_while(|line| self.spec.cases == Cases::One || !is_blank(line));
        let mut lines: Vec<&str> = lines.filter(|line| !is_blank(line)).collect();
        let mut numbers = 0;
        while numbers < numbers_after
            && let Some(line) = lines.pop()
        {
            numbers += line.split_whitespace().count();
        }
        lines.len()
    }

    fn grid(
        &mut self,
        rows: Option<usize>,
        cols: Option<usize>,
        numbers_after: usize,
    ) -> Result<Grid> {
        self.check_size(rows.unwrap_or(1), cols.unwrap_or(1))?;
        if !self.is_gap(' ')
            && self.at > 0
            && self
                .rest()
                .lines()
                .next()
                .is_some_and(|line| line.trim().is_empty())
        {
            self.at += self.rest().find('\n').unwrap_or(0);
        }
        self.skip_gaps();
        let rows = rows.unwrap_or_else(|| self.count_rows(numbers_after));
        let cols = cols.unwrap_or_else(|| self.cells_on_line(self.at));
        if rows == 0 || cols == 0 {
            return self.fail("there is no grid here".into());
        }
        self.check_size(rows, cols)?;
        let mut grid = Grid::walled(rows, cols);
        let mut line_start = self.at;
        for row in 0..rows {
            let previous_end = self.at;
            self.skip_gaps();
            if self.rest().is_empty() {
                return self.fail(format!(
                    "the file ends after {} of {rows}",
                    plural(row, "row")
                ));
            }
            if self.text[previous_end..self.at].contains('\n') {
                line_start = self.at;
            }
            if !self.row(&mut grid, row as i64)? {
                return self.fail(format!(
                    "this line has {}, but the maze has {}",
                    plural(self.cells_on_line(line_start), "cell"),
                    plural(cols, "column")
                ));
            }
        }
        Ok(grid)
    }

    /// Reads one row, packed or spaced. False if it does not end where a token ends on its line.
    fn row(&mut self, grid: &mut Grid, row: i64) -> Result<bool> {
        let mut col = 0;
        while col < grid.cols {
            if grid.cols - col >= 64
                && let Some(mask) = self
                    .rest()
                    .as_bytes()
                    .first_chunk()
                    .and_then(|run| self.open_mask(run))
            {
                grid.open_run(grid.index((row, col as i64)), mask);
                (col, self.at) = (col + 64, self.at + 64);
                continue;
            }
            let stop = grid.cols.min(col + 64);
            while col < stop {
                let Some(c) = self.rest().chars().next().filter(|&c| c != '\n') else {
                    return Ok(false);
                };
                if !self.is_gap(c) {
                    let point = (row, col as i64);
                    grid.set(point, self.cell(c, point)?);
                    col += 1;
                }
                self.at += c.len_utf8();
            }
        }
        Ok(self.rest().chars().next().is_none_or(|c| self.is_gap(c)))
    }

    fn cell(&mut self, c: char, point: Point) -> Result<bool> {
        if let Some(index) = [self.spec.start, self.spec.goal]
            .iter()
            .position(|end| end.marker() == Some(c))
        {
            if self.markers[index].replace(point).is_some() {
                return self.fail(format!("a second {c:?}: a maze has one start and one goal"));
            }
            return Ok(true);
        }
        let open = self.spec.open.contains(&c);
        if !open && !self.spec.wall.contains(&c) {
            let [open, wall] = [&self.spec.open, &self.spec.wall].map(String::from_iter);
            return self.fail(format!(
                "{c:?} is neither open ({open:?}) nor a wall ({wall:?})"
            ));
        }
        Ok(open)
    }

    /// The open cells of 64 packed ones, if all are plain ASCII cells. Shaped so that it vectorises.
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
        let (open, wall) = (matching(&self.plain[0]), matching(&self.plain[1]));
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
