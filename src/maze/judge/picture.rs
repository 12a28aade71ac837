//! Drawing the part of a maze around a fault.

use std::collections::BTreeMap;

use super::faults::Legend;
use crate::maze::board::{Cell, Maze, Point, Role};
use crate::maze::io::Style;
use crate::maze::rules::{Rules, Stride};
use crate::maze::solve::{Path, Search, Solution, Solved, Visits};
use crate::maze::spec::{Method, Spec};
use crate::picture::{ARROWS, LEAP, LegendEntry, Picture, Step, Surroundings};

/// The most rows and columns of a picture that is also shown as text.
const CLOSE_UP: i64 = 21;
/// The most rows and columns of a picture that stands for a whole maze.
const WIDE_VIEW: i64 = 128;
/// How many cells of a path are kept to show its course through the whole maze.
const COURSE_POINTS: usize = 100;
/// A right path is searched for the picture's sake only in mazes up to this many states.
const LARGEST_TO_SEARCH: usize = 1 << 20;

/// An input's only maze with a right path on it, for faults that have no path of their own.
pub fn picture(spec: &Spec, solved: &Solved) -> Option<Picture> {
    let ([maze], [solution]) = (&solved.mazes[..], &solved.solutions[..]) else {
        return None;
    };
    with_a_right_path(spec, maze, solution, CLOSE_UP)
}

impl Solved {
    /// Each maze with a right path on it, whole unless it is huge.
    pub fn wide_pictures(&self, spec: &Spec) -> impl Iterator<Item = Picture> {
        self.iter()
            .filter_map(move |(maze, solution)| with_a_right_path(spec, maze, solution, WIDE_VIEW))
    }
}

fn with_a_right_path(spec: &Spec, maze: &Maze, solution: &Solution, side: i64) -> Option<Picture> {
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
    Some(draw_within(side, spec, &rules, None, right.as_ref(), None))
}

/// The cells that are shown, all of one layer.
struct Window {
    top: i64,
    left: i64,
    height: i64,
    width: i64,
}

impl Window {
    fn around(maze: &Maze, (row, col): Point, side: i64) -> Window {
        let (rows, cols) = (maze.rows() as i64, maze.grid.cols as i64);
        let (height, width) = (rows.min(side), cols.min(side));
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
    draw_within(CLOSE_UP, spec, rules, theirs, right, fault)
}

fn draw_within(
    side: i64,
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
    let window = Window::around(maze, fault.or(start).unwrap_or_default(), side);
    let roles = roles_in(&window, maze);
    let plain = window.map(|point| match roles.get(&point) {
        _ if !maze.grid.is_open(point) => '#',
        Some(Role::Goal) => 'G',
        Some(Role::Start) => 'S',
        _ => '.',
    });
    let [theirs, right] = [theirs, right].map(|path| Trace::new(rules, path, &window, &plain));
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
    let is_cropped = (window.height, window.width) != (rows, maze.grid.cols as i64);
    Picture {
        top: window.top % rows + base,
        left: window.left + base,
        maze: plain.iter().map(String::from_iter).collect(),
        theirs: theirs.rows,
        right: right.rows,
        fault: fault.and_then(|fault| window.place(fault)),
        symbols: symbols.into(),
        legend: legend
            .into_iter()
            .map(|(meaning, symbols)| LegendEntry {
                symbols: symbols.join(" "),
                meaning: meaning.into(),
            })
            .collect(),
        size: Some((maze.rows(), maze.grid.cols)),
        layer: (maze.layers > 1).then_some(window.top / rows + base),
        earlier_steps: theirs.earlier_steps,
        surroundings: is_cropped.then_some(Surroundings {
            top: (window.top % rows) as usize,
            left: window.left as usize,
            theirs: theirs.course,
            right: right.course,
        }),
    }
}

/// What a picture shows of one path.
struct Trace {
    /// The window's cells, with the last arrow out of each.
    rows: Vec<String>,
    earlier_steps: Vec<Step>,
    course: Vec<(u32, u32)>,
}

impl Trace {
    fn new(rules: &Rules, path: Option<&Path>, window: &Window, plain: &[Vec<char>]) -> Trace {
        let mut cells = plain.to_vec();
        let mut times_hidden = BTreeMap::<Step, usize>::new();
        let moves = path.map_or(&[][..], |path| &path.moves);
        let spacing = moves.len() / COURSE_POINTS + 1;
        let in_layer = |(row, col): Point| ((row % rules.maze.rows() as i64) as u32, col as u32);
        let (mut course, mut end) = (Vec::new(), None);
        let positions = path.into_iter().flat_map(|path| path.positions(rules));
        for (index, position) in positions.enumerate() {
            let point = rules.point(position.place);
            if rules.maze.grid.contains(point) {
                end = Some(point);
                if index % spacing == 0 {
                    course.push(in_layer(point));
                }
            }
            if let (Some(&way), Some((row, col))) = (moves.get(index), window.place(point)) {
                let mark = std::mem::replace(&mut cells[row][col], mark_of(rules, way));
                if mark != plain[row][col] {
                    *times_hidden.entry(Step { row, col, mark }).or_default() += 1;
                }
            }
        }
        course.extend(end.map(in_layer));
        course.dedup();
        Trace {
            rows: cells.into_iter().map(String::from_iter).collect(),
            // Twice is enough to tell that a step was repeated.
            earlier_steps: times_hidden
                .into_iter()
                .flat_map(|(step, times)| std::iter::repeat_n(step, times.min(2)))
                .collect(),
            course,
        }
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

/// The arrow of a move, if one shows it.
fn mark_of(rules: &Rules, way: u8) -> char {
    let offset = rules.set.moves[usize::from(way)].offset();
    let arrow = ARROWS
        .iter()
        .find(|(_, rows, cols)| offset == [0, *rows, *cols] && rules.set.stride == Stride::One);
    arrow.map_or(LEAP, |(arrow, ..)| *arrow)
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
