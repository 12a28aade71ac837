//! Reading mazes from an input file.

use super::input_format::{Cases, Field, InputFormat, List, Style};
use super::read_grid::GridReader;
use super::scanner::{Result, Scanner};
use crate::maze::board::{Grid, MAX_CELLS, Maze, Point, Role};
use crate::maze::rules::RuleSet;
use crate::text::quoted;

pub struct Input {
    pub mazes: Vec<Maze>,
    /// How its first maze is laid out. The choice of cells is left as usual.
    pub style: Style,
}

pub fn read(format: &InputFormat, rules: &RuleSet, text: &str) -> Result<Input> {
    let mut reader = Reader {
        format,
        rules,
        grids: GridReader::new(format),
        scanner: Scanner { text, at: 0 },
        input: Input {
            mazes: Vec::new(),
            style: Style::usual(format),
        },
        unwritten_cells: 0,
    };
    let count = match format.cases {
        Cases::One => 1,
        Cases::Counted => reader.scanner.count("the number of mazes", 0)?,
        Cases::UntilZeros | Cases::UntilEnd => usize::MAX,
    };
    while reader.input.mazes.len() < count && !reader.is_at_the_end() {
        reader.add_maze()?;
    }
    match reader.scanner.token() {
        Some(extra) => reader.scanner.fail(format!(
            "{} follows the last maze; check the sizes and `input`",
            quoted(extra.as_bytes())
        )),
        None => Ok(reader.input),
    }
}

struct Reader<'a> {
    format: &'a InputFormat,
    rules: &'a RuleSet,
    grids: GridReader<'a>,
    scanner: Scanner<'a>,
    input: Input,
    /// Cells so far in mazes that have no grid. The file's length does not bound these.
    unwritten_cells: u64,
}

/// The fields of one maze, as far as they have been read.
#[derive(Default)]
struct Parts {
    layers: Option<usize>,
    rows: Option<usize>,
    cols: Option<usize>,
    counts: Vec<(List, usize)>,
    numbers: Vec<i64>,
    listed: Vec<Listed>,
    grid: Option<Maze>,
}

/// Coordinates, which may come before the sizes that they must lie within.
struct Listed {
    list: List,
    /// Layer, row and column, from 0.
    position: [i64; 3],
    read_at: usize,
}

impl Reader<'_> {
    fn is_at_the_end(&mut self) -> bool {
        match self.format.cases {
            Cases::UntilEnd => self.scanner.is_done(),
            Cases::UntilZeros
                if self
                    .scanner
                    .rest()
                    .split_whitespace()
                    .all(|token| token == "0") =>
            {
                self.scanner.at = self.scanner.text.len();
                true
            }
            _ => false,
        }
    }

    fn add_maze(&mut self) -> Result<()> {
        let mut parts = Parts {
            numbers: vec![0; self.format.numbers.len()],
            ..Parts::default()
        };
        let is_first = self.input.mazes.is_empty();
        if self.input.mazes.len() == 1 && !self.input.style.blank_after_layers {
            self.input.style.blank_between_mazes = self.scanner.line_ends_ahead() > 1;
        }
        for (index, field) in self.format.fields.iter().enumerate() {
            self.read_field(index, &mut parts)?;
            if is_first && !matches!(field, Field::Grid | Field::List(_)) && !self.scanner.is_done()
            {
                self.input.style.shares_line[index] = self.scanner.line_ends_ahead() == 0;
            }
        }
        let maze = self.assemble(parts)?;
        self.input.mazes.push(maze);
        Ok(())
    }

    fn read_field(&mut self, index: usize, parts: &mut Parts) -> Result<()> {
        let scanner = &mut self.scanner;
        match self.format.fields[index] {
            Field::Layers => parts.layers = Some(scanner.count("the number of layers", 1)?),
            Field::Rows => parts.rows = Some(scanner.count("the number of rows", 1)?),
            Field::Cols => parts.cols = Some(scanner.count("the number of columns", 1)?),
            Field::Size => {
                parts.rows = Some(scanner.count("the size", 1)?);
                parts.cols = parts.rows;
            }
            Field::Number(place) => {
                parts.numbers[place] = scanner.number(&self.format.numbers[place].name)?
            }
            Field::Count(list) => {
                parts.counts.push((
                    list,
                    scanner.count(&format!("the number of {}", Field::List(list).name()), 0)?,
                ));
            }
            Field::One(role) => parts.listed.push(self.coordinates(List::Of(role))?),
            Field::List(list) => {
                let count = parts
                    .counts
                    .iter()
                    .find(|(counted, _)| *counted == list)
                    .map_or(0, |(_, count)| *count);
                for _ in 0..count {
                    parts.listed.push(self.coordinates(list)?);
                }
            }
            Field::Grid => {
                parts.grid = Some(self.read_grid(parts, &self.format.fields[index + 1..])?)
            }
        }
        Ok(())
    }

    fn coordinates(&mut self, list: List) -> Result<Listed> {
        let format = self.format;
        let axes: &[usize] = match (format.dimensions(), format.column_first) {
            (2, false) => &[1, 2],
            (2, true) => &[2, 1],
            (_, false) => &[0, 1, 2],
            (_, true) => &[2, 1, 0],
        };
        let mut position = [0; 3];
        for &axis in axes {
            let number = self.scanner.number(format_args!(
                "the {} of {}",
                ["layer", "row", "column"][axis],
                noun(list)
            ))?;
            position[axis] = number.saturating_sub(format.base);
        }
        Ok(Listed {
            list,
            position,
            read_at: self.scanner.at,
        })
    }

    fn blank_maze(&self, layers: usize, rows: usize, cols: usize) -> Result<Maze> {
        let cells = (layers as u64)
            .saturating_mul(rows as u64)
            .saturating_mul(cols as u64);
        if cells.saturating_add(self.unwritten_cells) > MAX_CELLS {
            return self.scanner.fail(format!(
                "a {rows} x {cols} maze is past the limit of {MAX_CELLS} cells (10,000 x 10,000)"
            ));
        }
        Ok(Maze::new(Grid::walled(layers * rows, cols), layers))
    }

    fn read_grid(&mut self, parts: &Parts, later_fields: &[Field]) -> Result<Maze> {
        let sizes_end = self.scanner.at;
        let scanner = &mut self.scanner;
        // Where a space is a cell, spaces at the end of the line before are not.
        if scanner.at > 0
            && scanner
                .rest()
                .lines()
                .next()
                .is_some_and(|line| line.trim().is_empty())
        {
            scanner.at += scanner.rest().find('\n').unwrap_or(0);
        }
        self.grids.skip_gaps(scanner);
        let rows = parts.rows.unwrap_or_else(|| self.count_rows(later_fields));
        let cols = parts
            .cols
            .unwrap_or_else(|| self.grids.cells_on_line(self.scanner.rest()));
        if rows == 0 || cols == 0 {
            return self.scanner.fail("there is no grid here".into());
        }
        // A size past the limit is the fault of the line that states it.
        let grid_start = std::mem::replace(&mut self.scanner.at, sizes_end);
        let mut maze = self.blank_maze(parts.layers.unwrap_or(1), rows, cols)?;
        self.scanner.at = grid_start;
        let has_blank_after_layer = self.grids.read(&mut self.scanner, &mut maze)?;
        // A single column does not show how cells are parted.
        self.input.style.is_spaced |= maze.is_spaced;
        if self.input.mazes.is_empty() {
            self.input.style.blank_after_layers = has_blank_after_layer && parts.layers.is_some();
        }
        Ok(maze)
    }

    /// The lines of a grid without a stated height: up to the end of the file, or to a blank line
    /// where several mazes share it, less the numbers that belong to later fields.
    fn count_rows(&self, later_fields: &[Field]) -> usize {
        let is_blank = |line: &str| line.chars().all(|c| self.grids.is_gap(c));
        let lines = self
            .scanner
            .rest()
            .lines()
            .take_while(|line| self.format.cases == Cases::One || !is_blank(line));
        let mut lines: Vec<&str> = lines.filter(|line| !is_blank(line)).collect();
        let numbers = later_fields.iter().map(|field| {
            if field.is_number() {
                1
            } else {
                self.format.dimensions()
            }
        });
        let mut numbers: usize = numbers.sum();
        while numbers > 0
            && let Some(line) = lines.pop()
        {
            numbers = numbers.saturating_sub(line.split_whitespace().count());
        }
        lines.len()
    }

    fn assemble(&mut self, parts: Parts) -> Result<Maze> {
        let mut maze = match parts.grid {
            Some(maze) => maze,
            None => {
                let mut maze = self.blank_maze(
                    parts.layers.unwrap_or(1),
                    parts.rows.unwrap_or(1),
                    parts.cols.unwrap_or(1),
                )?;
                self.unwritten_cells += maze.grid.area() as u64;
                if !self.format.has(Field::List(List::Open)) {
                    maze.grid = Grid::open(maze.grid.rows, maze.grid.cols);
                }
                maze
            }
        };
        maze.numbers = parts.numbers;
        self.check_markers(&mut maze)?;
        for listed in parts.listed {
            let point = self.inside(&maze, &listed)?;
            match listed.list {
                List::Walls => maze.grid.set(point, false),
                List::Open => maze.grid.set(point, true),
                List::Of(role) => maze.points_mut(role).push(point),
            }
        }
        for (end, role) in [
            (self.rules.start, Role::Start),
            (self.rules.goal, Role::Goal),
        ] {
            match end.fixed(&maze) {
                Some(point) if maze.grid.contains(point) => maze.points_mut(role).push(point),
                Some(_) => {
                    let (rows, cols) = (maze.rows(), maze.grid.cols);
                    return self.scanner.fail(format!(
                        "the `{}` of the settings is outside this {rows} x {cols} maze",
                        role.name()
                    ));
                }
                None => {}
            }
        }
        Ok(maze)
    }

    fn inside(&mut self, maze: &Maze, listed: &Listed) -> Result<Point> {
        let [layer, row, col] = listed.position;
        let sizes = [maze.layers, maze.rows(), maze.grid.cols];
        if listed
            .position
            .iter()
            .zip(sizes)
            .all(|(index, size)| (0..size as i64).contains(index))
        {
            return Ok((layer * maze.rows() as i64 + row, col));
        }
        self.scanner.at = listed.read_at;
        let base = self.format.base;
        self.scanner.fail(format!(
            "{} ({},{}) is outside the {} x {} maze, whose numbers begin at {base} (see `base` and `column_first`)",
            noun(listed.list),
            row.saturating_add(base),
            col.saturating_add(base),
            sizes[1],
            sizes[2]
        ))
    }

    fn check_markers(&self, maze: &mut Maze) -> Result<()> {
        let rules = self.rules;
        if rules.start.marker().is_some()
            && rules.start == rules.goal
            && maze.points(Role::Start).len() > 1
        {
            *maze.points_mut(Role::Goal) = maze.points_mut(Role::Start).split_off(1);
        }
        for (end, role, may_repeat) in [
            (rules.start, Role::Start, rules.several_starts),
            (rules.goal, Role::Goal, rules.several_goals),
        ] {
            let Some(marker) = end.marker() else { continue };
            let name = role.name();
            match maze.points(role).len() {
                _ if may_repeat => {}
                0 => return self.scanner.fail(format!("the maze that ends here has no '{marker}' to mark the {name}")),
                1 => {}
                _ => return self.scanner.fail(format!("the maze that ends here has a second '{marker}'; several = [\"{name}\"] allows that")),
            }
        }
        Ok(())
    }
}

fn noun(list: List) -> &'static str {
    match list {
        List::Walls => "the wall",
        List::Open => "the open cell",
        List::Of(Role::Start) => "the start",
        List::Of(Role::Goal) => "the goal",
        List::Of(Role::Hazard) => "the hazard",
        List::Of(Role::Query) => "the query",
    }
}
