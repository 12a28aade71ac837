//! Drawing the part of a maze around a fault.

use std::collections::BTreeMap;

use super::faults::Legend;
use crate::maze::board::{Cell, Maze, Point, Role};
use crate::maze::io::Style;
use crate::maze::rules::{Rules, Stride};
use crate::maze::solve::{Path, Search, Solution, Solved, Visits};
use crate::maze::spec::{Method, Spec};
use crate::picture::{ARROWS, LEAP, LegendEntry, Picture};

const WINDOW: i64 = 21;
/// A right path is searched for the picture's sake only in mazes up to this many states.
const LARGEST_TO_SEARCH: usize = 1 << 20;

/// An input's only maze with a right path on it, for faults that have no path of their own.
pub fn picture(spec: &Spec, solved: &Solved) -> Option<Picture> {
    let ([maze], [solution]) = (&solved.mazes[..], &solved.solutions[..]) else {
        return None;
    };
    let rules = Rules::new(&spec.rules, maze).ok()?;
    let is_small = maze.grid.area().saturating_mul(rules.state_count()) <= LARGEST_TO_SEARCH;
    let right = match solution {
        Solution::Cost(_) if spec.method == Method::Bfs && is_small => {
            let mut search = Search::new(&rules, rules.starts(), Visits::Pruned);
            search
                .least_cost()
                .ok()?
                .and_then(|cost| search.into_path(cost))
        }
        _ => solution.paths().first().cloned(),
    };
    Some(draw(spec, &rules, None, right.as_ref(), None))
}

/// The cells that are shown, all of one layer.
struct Window {
    top: i64,
    left: i64,
    height: i64,
    width: i64,
}

impl Window {
    fn around(maze: &Maze, (row, col): Point) -> Window {
        let (rows, cols) = (maze.rows() as i64, maze.grid.cols as i64);
        let (height, width) = (rows.min(WINDOW), cols.min(WINDOW));
        let first_row = row / rows * rows;
        let top = first_row + (row - first_row - height / 2).clamp(0, rows - height);
        Window {
            top,
            left: (col - width / 2).clamp(0, cols - width),
            height,
            width,
        }
    }

    fn place(&self, (row, col): Point) -> Option<(usize, usize)> {
        let (row, col) = (row - self.top, col - self.left);
        ((0..self.height).contains(&row) && (0..self.width).contains(&col))
            .then_some((row as usize, col as usize))
    }

    fn map<T>(&self, mut of: impl FnMut(Point) -> T) -> Vec<Vec<T>> {
        (self.top..self.top + self.height)
            .map(|row| {
                (self.left..self.left + self.width)
                    .map(|col| of((row, col)))
                    .collect()
            })
            .collect()
    }
}

pub fn draw(
    spec: &Spec,
    rules: &Rules,
    theirs: Option<&Path>,
    right: Option<&Path>,
    fault: Option<Point>,
) -> Picture {
    let maze = rules.maze;
    // A fault beyond the edge is marked on the last cell inside.
    let fault = fault.map(|(row, col)| {
        (
            row.clamp(0, maze.grid.rows as i64 - 1),
            col.clamp(0, maze.grid.cols as i64 - 1),
        )
    });
    let start = right
        .map(|path| path.start)
        .or(maze.points(Role::Start).first().copied());
    let window = Window::around(maze, fault.or(start).unwrap_or_default());
    let roles = roles_in(&window, maze);
    let plain = window.map(|point| match roles.get(&point) {
        _ if !maze.grid.is_open(point) => '#',
        Some(Role::Goal) => 'G',
        Some(Role::Start) => 'S',
        _ => '.',
    });
    let with = |path: Option<&Path>| {
        let mut cells = plain.clone();
        for (point, mark) in path.into_iter().flat_map(|path| marks(rules, path)) {
            if let Some((row, col)) = window.place(point) {
                cells[row][col] = mark;
            }
        }
        cells.into_iter().map(String::from_iter).collect()
    };
    let mut legend = BTreeMap::<Legend, Vec<String>>::new();
    let symbols = window.map(|point| {
        let (symbol, meaning) = symbol(spec, maze, point, roles.get(&point).copied());
        if let Some(known) = meaning.map(|meaning| legend.entry(meaning).or_default())
            && !known.contains(&symbol)
        {
            known.push(symbol.clone());
        }
        symbol
    });
    let (base, rows) = (spec.output.base, maze.rows() as i64);
    Picture {
        top: window.top % rows + base,
        left: window.left + base,
        maze: with(None),
        theirs: with(theirs),
        right: with(right),
        fault: fault.and_then(|fault| window.place(fault)),
        symbols,
        legend: legend
            .into_iter()
            .map(|(meaning, symbols)| LegendEntry {
                symbols: symbols.join(" "),
                meaning: meaning.into(),
            })
            .collect(),
        size: Some((maze.rows(), maze.grid.cols)),
        layer: (maze.layers > 1).then_some(window.top / rows + base),
    }
}

fn roles_in(window: &Window, maze: &Maze) -> BTreeMap<Point, Role> {
    let marked = [Role::Hazard, Role::Start, Role::Goal]
        .into_iter()
        .flat_map(|role| maze.points(role).iter().map(move |point| (*point, role)));
    marked
        .filter(|(point, _)| window.place(*point).is_some())
        .collect()
}

/// Each cell that a path leaves, with the arrow of its move.
fn marks<'a>(rules: &'a Rules, path: &'a Path) -> impl Iterator<Item = (Point, char)> + 'a {
    path.positions(rules)
        .zip(&path.moves)
        .map(|(position, way)| {
            let one = &rules.set.moves[usize::from(*way)];
            let arrow = ARROWS.iter().find(|(_, rows, cols)| {
                one.offset() == [0, *rows, *cols] && rules.set.stride == Stride::One
            });
            (
                rules.point(position.place),
                arrow.map_or(LEAP, |(arrow, ..)| *arrow),
            )
        })
}

/// A cell as the problem writes it. An end without a marker gets a letter.
fn symbol(spec: &Spec, maze: &Maze, point: Point, role: Option<Role>) -> (String, Option<Legend>) {
    let (rules, is_open) = (&spec.rules, maze.grid.is_open(point));
    let of_role = |role, letter: &str, meaning| {
        (
            spec.input
                .alphabet
                .marker(role)
                .map_or(letter.to_owned(), |marker| marker.to_string()),
            Some(meaning),
        )
    };
    let cell = match (role, maze.cell(point)) {
        (Some(role @ Role::Start), _) if is_open && spec.input.alphabet.values.is_none() => {
            return of_role(role, "S", Legend::LegendStart);
        }
        (Some(role @ Role::Goal), _) if is_open && spec.input.alphabet.values.is_none() => {
            return of_role(role, "G", Legend::LegendGoal);
        }
        (Some(role @ Role::Hazard), _) => return of_role(role, "F", Legend::LegendHazard),
        (_, Cell::BLANK) => {
            let usual = Style::usual(&spec.input);
            let (own, other) = if is_open {
                (maze.plain_cells.open.or(usual.open), '.')
            } else {
                (maze.plain_cells.wall.or(usual.wall), '#')
            };
            own.filter(|_| spec.input.has(crate::maze::io::Field::Grid))
                .unwrap_or(Cell::of_char(other))
        }
        (_, cell) => cell,
    };
    let kinds = [
        (&rules.breakable[..], Legend::LegendBreakable),
        (&rules.keys, Legend::LegendKey),
        (&rules.doors, Legend::LegendDoor),
        (
            rules.portals.as_ref().map_or(&[], |portals| &portals.cells),
            Legend::LegendPortal,
        ),
    ];
    let meaning = kinds
        .iter()
        .find(|(cells, _)| cells.contains(&cell))
        .map(|(_, meaning)| *meaning);
    (
        cell.to_string(),
        meaning.or((!is_open).then_some(Legend::LegendWall)),
    )
}
