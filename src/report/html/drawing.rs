//! A picture of a maze as SVG, one unit a cell.

use std::collections::BTreeMap;
use std::fmt::Write;

use askama::Template;

use crate::picture::{ARROWS, LEAP, Picture, Step, Surroundings};
use crate::text::visible;

/// The longer side of the map of the whole maze, in pixels.
const MAP_SIDE: f64 = 150.0;

#[derive(Template)]
#[template(path = "maze.html")]
pub struct Drawing {
    width: usize,
    height: usize,
    /// The room for the rulers, which grows with the maze so that their numbers stay legible.
    margin: usize,
    walls: String,
    /// The sides where the maze goes on beyond the picture.
    cut_edges: String,
    theirs: String,
    /// Where the contestant's path runs more than once.
    retraced: String,
    right: String,
    /// The cells that say more than open or wall.
    labels: Vec<Label>,
    fault: Option<(usize, usize)>,
    rows: Vec<Tick>,
    columns: Vec<Tick>,
    map: Option<Map>,
    legend: Vec<String>,
}

struct Label {
    text: String,
    x: usize,
    y: usize,
    /// An end, or a wall that must show against the dark.
    is_circled: bool,
}

/// A number on a ruler.
struct Tick {
    place: usize,
    number: i64,
}

/// The whole maze in small, with the course of each path and the part that is drawn.
struct Map {
    rows: usize,
    cols: usize,
    width_in_pixels: usize,
    top: usize,
    left: usize,
    theirs: String,
    right: String,
}

impl Drawing {
    pub fn new(picture: &Picture) -> Drawing {
        let (width, height) = (picture.width(), picture.maze.len());
        let their_steps = steps(&picture.theirs).chain(picture.earlier_steps.iter().copied());
        let theirs = count_strokes(their_steps);
        let place = picture.surroundings.as_ref().zip(picture.size);
        let map = place.map(|(surroundings, size)| Map::new(surroundings, size));
        let labels = labels(picture);
        let is_drawn = |symbol: &str| labels.iter().any(|label| label.text == symbol);
        let entries = picture.legend.iter();
        let mut legend: Vec<String> = entries
            .filter(|entry| entry.symbols.split(' ').any(is_drawn))
            .map(|entry| visible(&format!("{} {}", entry.symbols, entry.meaning)))
            .collect();
        if picture.size != Some((height, width)) || picture.layer.is_some() {
            legend.push(picture.whereabouts());
        }
        let side = width.max(height);
        Drawing {
            width,
            height,
            margin: 1 + side / 36,
            walls: walls(&picture.maze),
            cut_edges: map.iter().map(|map| map.cut_edges(width, height)).collect(),
            theirs: path_data(&theirs, 1),
            retraced: path_data(&theirs, 2),
            right: path_data(&count_strokes(steps(&picture.right)), 1),
            labels,
            fault: picture.fault.map(|(row, col)| (col, row)),
            rows: ruler(picture.top, height, side),
            columns: ruler(picture.left, width, side),
            map,
            legend,
        }
    }

    fn width_in_pixels(&self) -> usize {
        let cell = match self.width.max(self.height) {
            0..=8 => 36,
            9..=24 => 24,
            side => 640 / side,
        };
        (self.width + self.margin + 1) * cell
    }
}

impl Map {
    fn new(surroundings: &Surroundings, (rows, cols): (usize, usize)) -> Map {
        let points = |course: &[(u32, u32)]| {
            let points = course.iter().map(|(row, col)| format!("{col},{row}"));
            points.collect::<Vec<_>>().join(" ")
        };
        Map {
            rows,
            cols,
            width_in_pixels: (MAP_SIDE * cols as f64 / rows.max(cols) as f64).ceil() as usize,
            top: surroundings.top,
            left: surroundings.left,
            theirs: points(&surroundings.theirs),
            right: points(&surroundings.right),
        }
    }

    fn cut_edges(&self, width: usize, height: usize) -> String {
        let edges = [
            (self.top > 0, format!("M0 0h{width}")),
            (self.left > 0, format!("M0 0v{height}")),
            (
                self.top + height < self.rows,
                format!("M0 {height}h{width}"),
            ),
            (
                self.left + width < self.cols,
                format!("M{width} 0v{height}"),
            ),
        ];
        let edges = edges.into_iter();
        edges
            .filter_map(|(is_cut, edge)| is_cut.then_some(edge))
            .collect()
    }
}

/// `side` is the longer side of the picture.
fn ruler(first: i64, length: usize, side: usize) -> Vec<Tick> {
    let every = match side {
        ..=12 if first < 90 => 1,
        ..=24 if first < 900 => 2,
        ..=60 => 5,
        _ => 10,
    };
    let ticks = (0..length).zip(first..);
    ticks
        .filter(|(_, number)| number % every == 0)
        .map(|(place, number)| Tick { place, number })
        .collect()
}

/// A line, one cell thick, for each run of walls in a row.
fn walls(rows: &[String]) -> String {
    let mut data = String::new();
    for (y, row) in rows.iter().enumerate() {
        let (mut x, mut pen) = (0, None);
        for run in row.as_bytes().chunk_by(|a, b| (*a == b'#') == (*b == b'#')) {
            if run[0] == b'#' {
                match pen {
                    None => write!(data, "M{x} {y}.5h{}", run.len()),
                    Some(pen) => write!(data, "m{} 0h{}", x - pen, run.len()),
                }
                .expect("a string grows");
                pen = Some(x + run.len());
            }
            x += run.len();
        }
    }
    data
}

fn steps(rows: &[String]) -> impl Iterator<Item = Step> {
    rows.iter().enumerate().flat_map(|(row, marks)| {
        let marks = marks.chars().enumerate();
        marks.map(move |(col, mark)| Step { row, col, mark })
    })
}

/// A line between two cells, whichever way it is walked. A leap has both ends on one cell.
type Stroke = [(i64, i64); 2];

fn count_strokes(steps: impl Iterator<Item = Step>) -> BTreeMap<Stroke, usize> {
    let mut counts = BTreeMap::new();
    for Step { row, col, mark } in steps {
        let mut moves = ARROWS.iter().chain(&[(LEAP, 0, 0)]);
        if let Some((_, down, across)) = moves.find(|(arrow, ..)| *arrow == mark) {
            let (x, y) = (col as i64, row as i64);
            let mut ends = [(x, y), (x + across, y + down)];
            ends.sort_unstable();
            *counts.entry(ends).or_default() += 1;
        }
    }
    counts
}

/// Of the strokes that were walked at least so many times.
fn path_data(strokes: &BTreeMap<Stroke, usize>, times: usize) -> String {
    let (mut data, mut pen) = (String::new(), None);
    for (&[from @ (x, y), to], _) in strokes.iter().filter(|(_, count)| **count >= times) {
        let (across, down) = (to.0 - x, to.1 - y);
        if from == to {
            write!(data, "M{x} {y}m0-.25a.25.25 0 1 0 .01 0")
        } else if pen == Some(from) {
            write!(data, "l{across} {down}")
        } else {
            write!(data, "M{x} {y}l{across} {down}")
        }
        .expect("a string grows");
        pen = (from != to).then_some(to);
    }
    data
}

/// Plain floor and walls need no label. Numbers and things that the legend names do.
fn labels(picture: &Picture) -> Vec<Label> {
    let symbols = picture.symbols_by_row();
    let cells = || {
        steps(&picture.maze).filter_map(|cell| Some((cell, *symbols.get(cell.row)?.get(cell.col)?)))
    };
    let varies = |plain: char| {
        let mut of_kind = cells().filter(|(cell, _)| cell.mark == plain);
        let first = of_kind.next().map(|(_, symbol)| symbol);
        of_kind.any(|(_, symbol)| Some(symbol) != first)
    };
    let (floor_varies, walls_vary) = (varies('.'), varies('#'));
    let label = |(cell, symbol): (Step, &str)| {
        let is_telling = match cell.mark {
            '.' => floor_varies && symbol != ".",
            '#' => walls_vary && symbol != "#",
            _ => true,
        };
        is_telling.then(|| Label {
            text: visible(symbol),
            x: cell.col,
            y: cell.row,
            is_circled: cell.mark != '.',
        })
    };
    cells().filter_map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walls_are_drawn_a_run_at_a_time() {
        let rows = ["S##.#".to_owned(), ".....".to_owned(), "#...G".to_owned()];
        assert_eq!(walls(&rows), "M1 0.5h2m1 0h1M0 2.5h1");
    }

    #[test]
    fn only_a_stretch_that_is_walked_again_is_retraced() {
        let step = |col, mark| Step { row: 0, col, mark };
        let strokes = count_strokes([step(0, '>'), step(1, '>'), step(2, '<')].into_iter());
        assert_eq!(path_data(&strokes, 1), "M0 0l1 0l1 0");
        assert_eq!(path_data(&strokes, 2), "M1 0l1 0");
    }
}
