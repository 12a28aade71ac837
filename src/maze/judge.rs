//! Judging an output that holds paths.

use rustc_hash::FxHashSet;

use super::answer::{Solution, Solved};
use super::grid::{Dir, Maze, Point, points, spell};
use super::picture::draw;
use super::shortest::shortest_path;
use super::spec::{Method, Spec};
use super::template::{Cursor, Piece, Slot};
use super::walk::{Walk, Walker};
use crate::outcome::Picture;
use crate::text::{head, is_space, line_at, plural, quoted};

#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub picture: Option<Box<Picture>>,
}

/// Walks the paths in `output`. If they are right, returns the text that the problem's template
/// gives for those very paths, so that the usual comparison can judge what surrounds them.
/// `None` where the problem prints no path, and so has one right text.
pub fn judge(spec: &Spec, solved: &Solved, output: &[u8]) -> Option<Result<Vec<u8>, Fault>> {
    spec.prints_path().then(|| {
        let (mut cursor, mut expected) = (
            Cursor {
                text: output,
                at: 0,
            },
            Vec::new(),
        );
        for (index, (maze, solution)) in solved.iter().enumerate() {
            let is_last = index + 1 == solved.mazes.len();
            let mut reading = Reading {
                spec,
                maze,
                right: solution.paths(),
                cursor,
                expected: &mut expected,
                is_last,
            };
            reading.answer().map_err(|fault| match solved.mazes.len() {
                1 => fault,
                _ => Fault {
                    message: format!("maze {}: {}", index + 1, fault.message),
                    ..fault
                },
            })?;
            cursor = reading.cursor;
            expected.push(b'\n');
        }
        Ok(expected)
    })
}

impl Spec {
    /// The whole answer, if the input is one maze without a path.
    pub fn no_path_answer(&self, solved: &Solved) -> Option<&str> {
        (solved.solutions == [Solution::NoPath]).then_some(&self.format.no_path)
    }

    /// The first maze with a right path on it, for faults that have no path of their own.
    pub fn picture(&self, solved: &Solved) -> Option<Picture> {
        let [(maze, solution)]: [(&Maze, &Solution); 1] =
            solved.iter().take(2).collect::<Vec<_>>().try_into().ok()?;
        Some(draw(
            self,
            maze,
            &[],
            solution.paths().first().map_or(&[], Vec::as_slice),
            None,
        ))
    }
}

/// One maze's share of an output.
struct Reading<'a, 'b> {
    spec: &'a Spec,
    maze: &'a Maze,
    right: &'a [Vec<Dir>],
    cursor: Cursor<'a>,
    expected: &'b mut Vec<u8>,
    is_last: bool,
}

/// What the slots of one template held.
#[derive(Default)]
struct Printed {
    walk: Option<Walk>,
    numbers: Numbers,
}

type Numbers = Vec<(Slot, i64)>;

impl Reading<'_, '_> {
    fn fault(&self, message: String, theirs: &[Dir], at: Option<Point>) -> Fault {
        let right = self.right.first().map_or(&[][..], Vec::as_slice);
        Fault {
            message,
            picture: Some(Box::new(draw(self.spec, self.maze, theirs, right, at))),
        }
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let mut next = self.cursor;
        next.skip_space();
        let line = line_at(
            next.text,
            if next.is_done() {
                self.cursor.at
            } else {
                next.at
            },
        );
        self.fault(
            format!("line {line}: expected {wanted}, found {}", next.upcoming()),
            &[],
            None,
        )
    }

    fn says_no_path(&self, mut cursor: Cursor) -> bool {
        let no_path = &self.spec.format.no_path;
        let ends_there = |cursor: Cursor| cursor.rest().first().is_none_or(|&byte| is_space(byte));
        if no_path.trim().is_empty() {
            cursor.is_done()
        } else {
            cursor.literal(no_path) && ends_there(cursor)
        }
    }

    fn answer(&mut self) -> Result<(), Fault> {
        let (began, format) = (self.cursor, &self.spec.format);
        if self.right.is_empty() && self.cursor.literal(&format.no_path) {
            self.expected.extend(format.no_path.bytes());
            return Ok(());
        }
        self.paths().map_err(|fault| match self.right {
            [] => Fault {
                message: format!(
                    "there is no path, so the answer is {}, not {}",
                    quoted(format.no_path.as_bytes()),
                    began.upcoming()
                ),
                ..fault
            },
            [path, ..] if self.says_no_path(began) => self.fault(
                format!(
                    "says that there is no path, but there is one of {}",
                    plural(path.len(), "step")
                ),
                &[],
                None,
            ),
            _ => fault,
        })
    }

    fn paths(&mut self) -> Result<(), Fault> {
        let format = &self.spec.format;
        let mut numbers = self.template(&format.header)?.numbers;
        if self.spec.method == Method::All {
            self.every_path()?;
        } else {
            let (path, numbers) = self.path()?;
            self.check_choice(&path)?;
            self.check_numbers(&numbers, &path)?;
        }
        numbers.extend(self.template(&format.footer)?.numbers);
        self.check_numbers(&numbers, &[])
    }

    /// Reads one path that reaches the goal, with the numbers printed beside it.
    fn path(&mut self) -> Result<(Vec<Dir>, Numbers), Fault> {
        let printed = self.template(&self.spec.format.body)?;
        Ok((printed.walk.unwrap_or_default().moves, printed.numbers))
    }

    fn template(&mut self, pieces: &[Piece]) -> Result<Printed, Fault> {
        let mut printed = Printed::default();
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) if self.cursor.literal(text) => {
                    self.expected.extend(text.bytes())
                }
                Piece::Text(text) => return Err(self.unexpected(&quoted(text.trim().as_bytes()))),
                Piece::Slot(slot @ (Slot::Moves | Slot::Path)) => {
                    let walk = if *slot == Slot::Moves {
                        self.moves(pieces.get(index + 1))?
                    } else {
                        self.points()?
                    };
                    if let Some((at, why)) = walk.fault {
                        return Err(self.fault(why, &walk.moves, Some(at)));
                    }
                    if printed
                        .walk
                        .as_ref()
                        .is_some_and(|earlier| earlier.moves != walk.moves)
                    {
                        return Err(self.fault(
                            "the moves and the cells printed are two different paths".into(),
                            &walk.moves,
                            None,
                        ));
                    }
                    printed.walk = Some(walk);
                }
                Piece::Slot(slot) => {
                    let number = self.cursor.number().ok_or_else(|| {
                        self.unexpected(&format!("the number of {}", noun(*slot)))
                    })?;
                    self.expected.extend(number.to_string().bytes());
                    printed.numbers.push((*slot, number));
                }
            }
        }
        Ok(printed)
    }

    fn moves(&mut self, next: Option<&Piece>) -> Result<Walk, Fault> {
        let mut walker = Walker::new(self.spec, self.maze, self.maze.start);
        if self.maze.start == self.maze.goal {
            return Ok(walker.finish());
        }
        let is_move = |byte| Dir::from_letter(byte).is_some();
        let mut ahead = self.cursor;
        ahead.skip_space();
        let run = ahead.take_while(is_move);
        // Text that follows directly may itself begin with such letters.
        let borrowed = if let Some(Piece::Text(text)) = next {
            text.bytes().take_while(|&byte| is_move(byte)).count()
        } else {
            0
        };
        let letters = &run[..run.len().saturating_sub(borrowed)];
        if letters.is_empty() {
            return Err(self.unexpected("moves (the letters D, L, R and U)"));
        }
        self.cursor.at = ahead.at - (run.len() - letters.len());
        self.expected.extend(letters);
        for dir in letters.iter().copied().filter_map(Dir::from_letter) {
            if walker.has_failed() {
                break;
            }
            walker.step(dir);
        }
        let mut after = self.cursor;
        let spaced = letters.len() == 1
            && after.skip_space() == b" "
            && after.take_while(is_move).len() == 1;
        if spaced && !walker.has_failed() && !walker.is_at_goal() {
            return Err(self.fault(
                "the moves must be one word, with no spaces between them".into(),
                &[],
                None,
            ));
        }
        Ok(walker.finish())
    }

    fn points(&mut self) -> Result<Walk, Fault> {
        let format = &self.spec.format;
        let mut ahead = self.cursor;
        ahead.skip_space();
        let began = ahead.at;
        let Some(first) = format.read_point(&mut ahead, "") else {
            let mut example = String::new();
            format.print_point(&mut example, self.maze.start);
            return Err(self.unexpected(&format!(
                "a cell written like {}",
                quoted(example.as_bytes())
            )));
        };
        let mut walker = Walker::new(self.spec, self.maze, first);
        while !walker.has_failed()
            && !walker.is_at_goal()
            && let Some(point) = format.read_point(&mut ahead, &format.join)
        {
            walker.step_to(point);
        }
        self.cursor = ahead;
        if !walker.has_failed()
            && !walker.is_at_goal()
            && format.read_point(&mut ahead, "").is_some()
        {
            return Err(
                self.unexpected(&format!("{} between cells", quoted(format.join.as_bytes())))
            );
        }
        self.expected.extend(&ahead.text[began..ahead.at]);
        Ok(walker.finish())
    }

    /// Whether a valid path is also a right one.
    fn check_choice(&self, path: &[Dir]) -> Result<(), Fault> {
        let right = self.right.first().map_or(&[][..], Vec::as_slice);
        let agreed = path
            .iter()
            .zip(right)
            .take_while(|(theirs, right)| theirs == right)
            .count();
        let mut faulty = agreed + 1;
        let message = if self.spec.method == Method::Bfs && path.len() != right.len() {
            faulty = self.first_detour(path, right.len()).unwrap_or(faulty);
            format!(
                "a valid path of {}, but the shortest has {}",
                plural(path.len(), "step"),
                right.len()
            )
        } else if self.spec.ordered && path != right {
            let kind = if self.spec.method == Method::Bfs {
                "shortest"
            } else {
                "valid"
            };
            let [theirs, right] =
                [path, right].map(|moves| moves.get(agreed).map_or("nothing", |dir| dir.name()));
            format!(
                "a {kind} path, but not the first in the order {}: move {} is {theirs} where {right} comes first",
                self.order(),
                agreed + 1
            )
        } else {
            return Ok(());
        };
        Err(self.fault(message, path, points(self.maze.start, path).nth(faulty)))
    }

    /// The first move after which no shortest path is left, if the maze is small enough to search often.
    fn first_detour(&self, path: &[Dir], shortest: usize) -> Option<usize> {
        (self.maze.grid.area() <= 1 << 20).then_some(())?;
        let cells: Vec<(usize, Point)> = points(self.maze.start, path)
            .enumerate()
            .take(shortest + 1)
            .collect();
        Some(cells.partition_point(|&(steps, start)| {
            shortest_path(
                &Maze {
                    start,
                    ..self.maze.clone()
                },
                &self.spec.dirs,
            )
            .is_some_and(|rest| steps + rest.len() == shortest)
        }))
    }

    fn order(&self) -> String {
        self.spec
            .dirs
            .iter()
            .map(|dir| dir.name())
            .collect::<Vec<_>>()
            .join(if self.spec.dirs.len() == 4 { "" } else { " " })
    }

    fn check_numbers(&self, numbers: &[(Slot, i64)], path: &[Dir]) -> Result<(), Fault> {
        for &(slot, said) in numbers {
            let (actual, subject) = match slot {
                Slot::Steps => (path.len(), "the path printed has"),
                Slot::Cells => (path.len() + 1, "the path printed has"),
                _ => (self.right.len(), "there are"),
            };
            if said != actual as i64 {
                return Err(self.fault(
                    format!("says {said} {}, but {subject} {actual}", noun(slot)),
                    path,
                    None,
                ));
            }
        }
        Ok(())
    }

    fn every_path(&mut self) -> Result<(), Fault> {
        let format = &self.spec.format;
        let mut seen = FxHashSet::default();
        let mut out_of_order = None;
        loop {
            let (number, mut ahead) = (seen.len() + 1, self.cursor);
            let gap = ahead.skip_space();
            let more_expected =
                seen.len() < self.right.len() || (self.is_last && format.footer.is_empty());
            if !seen.is_empty() && (ahead.is_done() || !more_expected) {
                break;
            }
            if !seen.is_empty() {
                self.expected
                    .extend(if format.body == [Piece::Slot(Slot::Moves)] {
                        gap
                    } else {
                        b"\n"
                    });
            }
            let (path, numbers) = self.path().map_err(|fault| Fault {
                message: format!("path {number}: {}", fault.message),
                ..fault
            })?;
            self.check_numbers(&numbers, &path)?;
            if seen.contains(&path) {
                return Err(self.fault(format!("path {number} was listed before"), &path, None));
            }
            if self.spec.ordered
                && out_of_order.is_none()
                && self.right.get(seen.len()) != Some(&path)
            {
                out_of_order = Some(self.fault(
                    format!(
                        "every path is there, but path {number} is out of place in the order {}",
                        self.order()
                    ),
                    &path,
                    None,
                ));
            }
            seen.insert(path);
        }
        if let Some(missing) = self.right.iter().find(|path| !seen.contains(*path)) {
            let message = format!(
                "lists {} of {} paths; one that is missing is {}",
                seen.len(),
                self.right.len(),
                head(spell(missing).as_bytes(), 60)
            );
            return Err(Fault {
                message,
                picture: Some(Box::new(draw(self.spec, self.maze, &[], missing, None))),
            });
        }
        out_of_order.map_or(Ok(()), Err)
    }
}

fn noun(slot: Slot) -> &'static str {
    match slot {
        Slot::Steps => "steps",
        Slot::Cells => "cells",
        _ => "paths",
    }
}
