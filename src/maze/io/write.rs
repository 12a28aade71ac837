//! Writing mazes in a problem's own input format.

use std::fmt::Write;

use super::input_format::{Cases, Field, InputFormat, List, Style};
use crate::maze::board::{Cell, Maze, Point, Role};

pub fn write(format: &InputFormat, mazes: &[Maze], style: &Style) -> String {
    let mut out = String::new();
    if format.cases == Cases::Counted {
        out += &format!("{}\n", mazes.len());
    }
    for (index, maze) in mazes.iter().enumerate() {
        if index > 0 && style.blank_between_mazes {
            out.push('\n');
        }
        write_maze(&mut out, format, maze, style);
    }
    if format.cases == Cases::UntilZeros {
        let zeros = format
            .fields
            .iter()
            .take_while(|field| field.is_number())
            .map(|_| "0");
        out += &(zeros.collect::<Vec<_>>().join(" ") + "\n");
    } else if out.ends_with("\n\n") {
        out.pop();
    }
    out
}

fn write_maze(out: &mut String, format: &InputFormat, maze: &Maze, style: &Style) {
    for (field, shares_line) in format.fields.iter().zip(&style.shares_line) {
        match *field {
            Field::Layers => *out += &maze.layers.to_string(),
            Field::Rows | Field::Size => *out += &maze.rows().to_string(),
            Field::Cols => *out += &maze.grid.cols.to_string(),
            Field::Number(place) => *out += &maze.numbers[place].to_string(),
            Field::Count(list) => *out += &listed(maze, list).len().to_string(),
            Field::One(role) => *out += &coordinates(format, maze, maze.points(role)[0]),
            Field::List(list) => out.extend(
                listed(maze, list)
                    .into_iter()
                    .map(|point| coordinates(format, maze, point) + "\n"),
            ),
            Field::Grid => {
                // The space after a number would be read as the first cell.
                if format.alphabet.has_space_cells() && out.ends_with(' ') {
                    out.pop();
                    out.push('\n');
                }
                for layer in symbols(format, maze, style).chunks(maze.rows() * maze.grid.cols) {
                    write_rows(out, layer, maze.grid.cols, style.is_spaced);
                    *out += if style.blank_after_layers {
                        "\n\n"
                    } else {
                        "\n"
                    };
                }
            }
        }
        if !out.ends_with('\n') {
            out.push(if *shares_line { ' ' } else { '\n' });
        }
    }
}

fn listed(maze: &Maze, list: List) -> Vec<Point> {
    match list {
        List::Of(role) => maze.points(role).to_vec(),
        _ => maze
            .grid
            .points()
            .filter(|&point| maze.grid.is_open(point) == (list == List::Open))
            .collect(),
    }
}

fn coordinates(format: &InputFormat, maze: &Maze, (row, col): Point) -> String {
    let rows = maze.rows() as i64;
    let mut numbers = [row / rows, row % rows, col][3 - format.dimensions()..].to_vec();
    if format.column_first {
        numbers.reverse();
    }
    numbers
        .iter()
        .map(|number| (number + format.base).to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each cell as the problem writes it, markers included, row by row.
pub fn symbols(format: &InputFormat, maze: &Maze, style: &Style) -> Vec<Cell> {
    let alphabet = &format.alphabet;
    let lowest_value = alphabet
        .values
        .as_ref()
        .map(|values| Cell::of_number(*values.start()));
    let open = style
        .open
        .or(lowest_value)
        .or(alphabet.special.first().copied())
        .unwrap_or(Cell::of_char('.'));
    let wall = style
        .wall
        .or(alphabet.breakable.first().copied())
        .unwrap_or(Cell::of_char('#'));
    let symbol = |point| match maze.cell(point) {
        Cell::BLANK if maze.grid.is_open(point) => open,
        Cell::BLANK => wall,
        cell => cell,
    };
    let mut symbols: Vec<Cell> = maze.grid.points().map(symbol).collect();
    for role in Role::ALL.into_iter().rev() {
        if let Some(marker) = alphabet.marker(role) {
            maze.points(role)
                .iter()
                .for_each(|point| symbols[maze.index(*point)] = marker);
        }
    }
    symbols
}

/// With no line end after the last row.
pub fn write_rows(out: &mut String, cells: &[Cell], cols: usize, is_spaced: bool) {
    for (row, cells) in cells.chunks(cols).enumerate() {
        if row > 0 {
            out.push('\n');
        }
        for (col, cell) in cells.iter().enumerate() {
            if col > 0 && is_spaced {
                out.push(' ');
            }
            match cell.character() {
                Some(character) => out.push(character),
                None => write!(out, "{cell}").expect("a string grows"),
            }
        }
    }
}
