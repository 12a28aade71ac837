//! A solution as the problem's template prints it.

use std::cell::OnceCell;

use super::solution::{Path, Regions, Solution};
use crate::maze::board::{Cell, Maze, Point, Role};
use crate::maze::io::{Number, Piece, Slot, Style, symbols, write_rows};
use crate::maze::rules::Rules;
use crate::maze::spec::{Method, Spec};

/// What the maze at this place in its input prints if it has no path.
pub fn no_path_text(spec: &Spec, index: usize) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Number(number) => number.value(|_| index as i64 + 1).to_string(),
        Piece::Slot(_) => String::new(),
    };
    spec.output.no_path.iter().map(text).collect()
}

/// For one maze of an input.
pub struct Printer<'a> {
    spec: &'a Spec,
    maze: &'a Maze,
    index: usize,
    /// Only some slots need them.
    rules: OnceCell<Rules<'a>>,
}

impl<'a> Printer<'a> {
    pub fn new(spec: &'a Spec, maze: &'a Maze, index: usize) -> Self {
        Printer {
            spec,
            maze,
            index,
            rules: OnceCell::new(),
        }
    }

    /// The maze has been solved, so its rules are known to work.
    pub fn rules(&self) -> &Rules<'a> {
        self.rules.get_or_init(|| {
            Rules::new(&self.spec.rules, self.maze).expect("the maze has been solved")
        })
    }

    pub fn print(&self, out: &mut String, solution: &Solution) {
        let format = &self.spec.output;
        match solution {
            Solution::Unknown => return,
            Solution::NoPath => out.push_str(&no_path_text(self.spec, self.index)),
            Solution::Paths(paths) => {
                self.fill(out, &format.header, solution, None);
                for (index, path) in paths.iter().enumerate() {
                    out.push_str(if index > 0 { "\n" } else { "" });
                    self.fill(out, &format.body, solution, Some(path));
                }
                self.fill(out, &format.footer, solution, None);
            }
            _ => self.fill(out, &format.body, solution, None),
        }
        out.push('\n');
    }

    fn fill(&self, out: &mut String, pieces: &[Piece], solution: &Solution, path: Option<&Path>) {
        for piece in pieces {
            match (piece, solution, path) {
                (Piece::Text(text), ..) => out.push_str(text),
                (Piece::Number(number), Solution::Count(count), _)
                    if number.slot == Slot::Count =>
                {
                    let count: num_bigint::BigInt = count.parse().expect("a count is in decimal");
                    *out += &(count
                        + number.value(|slot| {
                            if slot == Slot::Count {
                                0
                            } else {
                                self.index as i64 + 1
                            }
                        }))
                    .to_string();
                }
                (Piece::Number(number), ..) => {
                    push_number(out, self.number(*number, solution, path))
                }
                (Piece::Slot(slot), _, Some(path)) => self.path_as(*slot, out, path),
                (Piece::Slot(slot), Solution::Regions(regions), _) => {
                    self.regions(out, *slot, regions)
                }
                (Piece::Slot(_), Solution::Distances(distances), _) => {
                    self.distances(out, distances)
                }
                (Piece::Slot(_), ..) => {}
            }
        }
    }

    /// `path` is the one whose line is being printed, or a contestant's.
    pub fn number(&self, number: Number, solution: &Solution, path: Option<&Path>) -> i64 {
        let miscount = self.spec.output.slip.miscount;
        number.value(|slot| match (slot, solution, path) {
            (Slot::Case, ..) => self.index as i64 + 1,
            (Slot::Open, ..) => self.maze.grid.open_cells().count() as i64,
            (Slot::Count, Solution::Paths(paths), _) => paths.len() as i64,
            (Slot::Cost, _, Some(path)) if !self.spec.rules.counts_steps() => {
                path.cost(self.rules()) as i64 + miscount
            }
            (_, _, Some(path)) => {
                path.moves.len() as i64 + i64::from(slot == Slot::Cells) + miscount
            }
            (_, Solution::Cost(cost), _) => {
                *cost as i64 + i64::from(slot == Slot::Cells) + miscount
            }
            (_, Solution::Regions(regions), _) => self.of_regions(slot, &regions.sizes) + miscount,
            _ => 0,
        })
    }

    fn of_regions(&self, slot: Slot, sizes: &[u32]) -> i64 {
        match slot {
            Slot::Regions => sizes.len() as i64,
            Slot::Count if self.spec.method == Method::Regions => sizes.len() as i64,
            Slot::Largest => sizes.last().copied().unwrap_or(0).into(),
            Slot::Smallest => sizes.first().copied().unwrap_or(0).into(),
            _ => sizes.iter().copied().map(i64::from).sum(),
        }
    }

    pub fn path_as(&self, slot: Slot, out: &mut String, path: &Path) {
        match slot {
            Slot::Moves => self.moves(out, path),
            Slot::Path => self.path(out, path),
            _ => self.drawing(out, path),
        }
    }

    fn moves(&self, out: &mut String, path: &Path) {
        let reversed: Vec<u8>;
        let mut moves = &path.moves;
        if self.spec.output.slip.is_reversed {
            reversed = moves.iter().rev().copied().collect();
            moves = &reversed;
        }
        if let Some(letters) = self.spec.rules.move_letters() {
            for run in moves.chunks(1 << 16) {
                let spelled: Vec<u8> = run.iter().map(|way| letters[usize::from(*way)]).collect();
                out.push_str(str::from_utf8(&spelled).expect("letters are ASCII"));
            }
            return;
        }
        let join = if self.spec.rules.moves_are_words() {
            &self.spec.output.join
        } else {
            ""
        };
        for (index, way) in moves.iter().enumerate() {
            out.push_str(if index > 0 { join } else { "" });
            out.push_str(&self.spec.rules.moves[usize::from(*way)].label());
        }
    }

    fn points(&self, path: &Path) -> Vec<Point> {
        let rules = self.rules();
        path.positions(rules)
            .map(|position| rules.point(position.place))
            .collect()
    }

    fn path(&self, out: &mut String, path: &Path) {
        let (format, mut points) = (&self.spec.output, self.points(path));
        if format.slip.is_reversed {
            points.reverse();
        }
        for (index, point) in points.into_iter().enumerate() {
            out.push_str(if index > 0 { &format.join } else { "" });
            format.print_point(out, self.maze, point);
        }
    }

    pub fn symbols(&self) -> Vec<Cell> {
        symbols(&self.spec.input, self.maze, &Style::usual(&self.spec.input))
    }

    /// The grid, with a path's cells marked. An end that has no marker of its own is marked too.
    fn drawing(&self, out: &mut String, path: &Path) {
        let rules = self.rules();
        // A step off one layer would be drawn on the next.
        let inside = path.positions(rules).filter(|at| rules.is_inside(*at));
        let points: Vec<Point> = inside.map(|at| rules.point(at.place)).collect();
        let first = usize::from(!self.covers(Role::Start));
        let end = points
            .len()
            .saturating_sub(usize::from(!self.covers(Role::Goal)));
        self.marked_grid(
            out,
            points.get(first..end).unwrap_or_default().iter().copied(),
        );
    }

    /// Whether the mark takes the place of this end.
    pub fn covers(&self, role: Role) -> bool {
        let marking = self.spec.output.marking;
        self.spec.input.alphabet.marker(role).is_none()
            || if role == Role::Start {
                marking.covers_start
            } else {
                marking.covers_goal
            }
    }

    fn marked_grid(&self, out: &mut String, points: impl Iterator<Item = Point>) {
        let mut cells = self.symbols();
        for point in points.filter(|point| self.maze.grid.contains(*point)) {
            cells[self.maze.index(point)] = self.spec.output.marking.cell;
        }
        write_rows(out, &cells, self.maze.grid.cols, self.maze.is_spaced);
    }

    fn regions(&self, out: &mut String, slot: Slot, regions: &Regions) {
        if let (Slot::Grid, Some(cells)) = (slot, &regions.cells) {
            let is_covered = |point: &Point| {
                self.covers(Role::Start) || !self.maze.points(Role::Start).contains(point)
            };
            return self.marked_grid(
                out,
                cells
                    .points()
                    .filter(|point| cells.is_open(*point))
                    .filter(is_covered),
            );
        }
        let mut sizes = regions.sizes.clone();
        if slot == Slot::SizesDescending {
            sizes.reverse();
        }
        for (index, size) in sizes.into_iter().enumerate() {
            out.push_str(if index > 0 {
                &self.spec.output.join
            } else {
                ""
            });
            push_number(out, size.into());
        }
    }

    fn distances(&self, out: &mut String, distances: &[u32]) {
        let unreached = no_path_text(self.spec, self.index);
        let wall = self
            .spec
            .output
            .wall_distance
            .as_ref()
            .unwrap_or(&unreached);
        for (row, distances) in distances.chunks(self.maze.grid.cols).enumerate() {
            out.push_str(if row > 0 { "\n" } else { "" });
            for (col, distance) in distances.iter().enumerate() {
                if col > 0 {
                    out.push(' ');
                }
                match distance.checked_sub(1) {
                    Some(distance) => {
                        push_number(out, i64::from(distance) + self.spec.output.slip.miscount)
                    }
                    None if self.maze.grid.is_open((row as i64, col as i64)) => {
                        out.push_str(&unreached)
                    }
                    None => out.push_str(wall),
                }
            }
        }
    }
}

fn push_number(out: &mut String, number: i64) {
    out.push_str(itoa::Buffer::new().format(number));
}
