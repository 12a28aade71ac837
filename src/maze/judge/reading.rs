//! Reading an output against the problem's template, and judging the paths in it.

use rustc_hash::FxHashSet;

use super::faults::{Fault, PathFault};
use super::paths::{PathReader, Unreadable, count_line_ends};
use super::picture::draw;
use super::walk::Walk;
use crate::maze::board::{Maze, Point, Role};
use crate::maze::io::{Cursor, Number, Piece, Slot};
use crate::maze::solve::{Path, Printer, Search, Solution, Solved, Visits, no_path_text};
use crate::maze::spec::{Method, Spec};
use crate::message::Message;
use crate::text::{head, is_space, line_at, quoted};

/// Finding the first step that loses ground takes a few dozen searches.
const LARGEST_TO_SEARCH_OFTEN: usize = 1 << 18;

/// Walks the paths in `output`. If they are right, returns the text that the problem's template
/// gives for those very paths, so that the usual comparison can judge what surrounds them.
/// `None` where the problem prints no path, and so has one right text.
pub fn judge(spec: &Spec, solved: &Solved, output: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
    if !spec.prints_path() {
        return Ok(None);
    }
    let (mut cursor, mut expected) = (
        Cursor {
            text: output,
            at: 0,
        },
        Vec::new(),
    );
    for (index, (maze, solution)) in solved.iter().enumerate() {
        let printer = &Printer::new(spec, maze, index);
        let is_last = index + 1 == solved.mazes.len();
        let mut reading = Reading {
            spec,
            maze,
            solution,
            printer,
            index,
            is_last,
            cursor,
            expected: &mut expected,
        };
        reading.answer().map_err(|fault| match solved.mazes.len() {
            1 => fault,
            _ => Fault {
                message: PathFault::InMaze {
                    number: index + 1,
                    fault: fault.message,
                }
                .into(),
                ..fault
            },
        })?;
        cursor = reading.cursor;
        expected.push(b'\n');
    }
    Ok(Some(expected))
}

/// What to say of a wrong `output`, if the input is one maze without a path and it does not say so.
pub fn no_path_fault(spec: &Spec, solved: &Solved, output: &[u8]) -> Option<Message> {
    let answer = no_path_text(spec, 0);
    let is_denied =
        solved.solutions == [Solution::NoPath] && answer.as_bytes() != output.trim_ascii();
    is_denied.then(|| {
        let found = Message::verbatim(quoted(output.trim_ascii()));
        PathFault::NoPathExists {
            answer: quoted(answer.as_bytes()),
            found,
        }
        .into()
    })
}

/// One maze's share of an output.
struct Reading<'a, 'b> {
    spec: &'a Spec,
    maze: &'a Maze,
    solution: &'a Solution,
    printer: &'a Printer<'a>,
    index: usize,
    is_last: bool,
    cursor: Cursor<'b>,
    expected: &'a mut Vec<u8>,
}

/// What the slots of one template held.
#[derive(Default)]
struct Printed {
    path: Option<Path>,
    numbers: Vec<(Number, i64)>,
}

fn upcoming(cursor: Cursor) -> Message {
    cursor
        .next_token()
        .map_or(PathFault::NothingMore.into(), |token| {
            Message::verbatim(quoted(token))
        })
}

impl Reading<'_, '_> {
    fn right(&self) -> Option<&Path> {
        self.solution.paths().first()
    }

    fn fault(&self, fault: PathFault, theirs: Option<&Path>, at: Option<Point>) -> Fault {
        Fault {
            message: fault.into(),
            picture: Some(Box::new(draw(
                self.spec,
                self.printer.rules(),
                theirs,
                self.right(),
                at,
            ))),
        }
    }

    fn unexpected(&self, wanted: impl Into<Message>) -> Fault {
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
            PathFault::PathExpected {
                line,
                wanted: wanted.into(),
                found: upcoming(next),
            },
            None,
            None,
        )
    }

    fn answer(&mut self) -> Result<(), Fault> {
        let (began, no_path) = (self.cursor, no_path_text(self.spec, self.index));
        if self.right().is_none() && self.cursor.literal(&no_path) {
            self.expected.extend(no_path.bytes());
            return Ok(());
        }
        self.paths().map_err(|fault| match self.right() {
            None => Fault {
                message: PathFault::NoPathExists {
                    answer: quoted(no_path.as_bytes()),
                    found: upcoming(began),
                }
                .into(),
                ..fault
            },
            Some(right) if says(began, &no_path) => self.fault(
                PathFault::PathExists {
                    steps: right.moves.len(),
                },
                None,
                None,
            ),
            Some(_) => fault,
        })
    }

    fn paths(&mut self) -> Result<(), Fault> {
        let format = &self.spec.output;
        let mut around = self.template(&format.header)?;
        if self.spec.method == Method::All {
            self.every_path()?;
        } else {
            let printed = self.template(&format.body)?;
            self.check_choice(printed.path.as_ref().expect("the template has a path"))?;
            self.check_numbers(&printed)?;
        }
        around
            .numbers
            .extend(self.template(&format.footer)?.numbers);
        self.check_numbers(&around)
    }

    fn template(&mut self, pieces: &[Piece]) -> Result<Printed, Fault> {
        let mut printed = Printed::default();
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) if self.cursor.literal(text) => {
                    self.expected.extend(text.bytes())
                }
                Piece::Text(text) => {
                    return Err(self.unexpected(Message::verbatim(quoted(text.trim().as_bytes()))));
                }
                Piece::Number(number) => {
                    let said = self.cursor.number().ok_or_else(|| {
                        self.unexpected(PathFault::WantedNumber {
                            of: noun(*number).into(),
                        })
                    })?;
                    self.expected.extend(said.to_string().bytes());
                    printed.numbers.push((*number, said));
                }
                Piece::Slot(slot) => {
                    let path = self.path(*slot, printed.path.as_ref(), pieces.get(index + 1))?;
                    if printed
                        .path
                        .as_ref()
                        .is_some_and(|earlier| !self.have_the_same_cells(earlier, &path))
                    {
                        return Err(self.fault(PathFault::TwoPaths, Some(&path), None));
                    }
                    // Cells may leave open which moves were made.
                    if *slot == Slot::Moves || printed.path.is_none() {
                        printed.path = Some(path);
                    }
                }
            }
        }
        Ok(printed)
    }

    fn have_the_same_cells(&self, one: &Path, other: &Path) -> bool {
        let rules = self.printer.rules();
        one.places(rules).eq(other.places(rules))
    }

    /// Reads a path that reaches a goal. `earlier` is the same path in another form.
    fn path(
        &mut self,
        slot: Slot,
        earlier: Option<&Path>,
        next: Option<&Piece>,
    ) -> Result<Path, Fault> {
        let start = earlier
            .map(|path| path.start)
            .or(self.maze.points(Role::Start).first().copied())
            .unwrap_or_default();
        let (mut began, right) = (self.cursor, self.solution.paths().first());
        began.skip_space();
        let mut reader = PathReader {
            spec: self.spec,
            printer: self.printer,
            cursor: &mut self.cursor,
            line_ends_before: count_line_ends(
                &self.expected[self.expected.trim_ascii_end().len()..],
            ),
            ends_the_output: self.is_last && next.is_none(),
        };
        let read = match slot {
            Slot::Moves => reader.moves(start, next),
            Slot::Path => reader.points(start),
            _ => reader.drawing(right),
        };
        let path = match read {
            Err(Unreadable::Wanted(wanted)) => return Err(self.unexpected(wanted)),
            Err(Unreadable::Fault(fault)) => return Err(self.fault(fault, None, None)),
            Ok(Walk {
                path,
                stumble: Some(stumble),
            }) => return Err(self.fault(stumble.fault, Some(&path), Some(stumble.at))),
            Ok(Walk {
                path,
                stumble: None,
            }) => path,
        };
        // Spaces within a list of cells are forgiven. The other forms have one spelling.
        if slot == Slot::Path {
            self.expected.extend(&began.text[began.at..self.cursor.at]);
        } else {
            let mut text = String::new();
            self.printer.path_as(slot, &mut text, &path);
            self.expected.extend(text.bytes());
        }
        Ok(path)
    }

    /// Whether a valid path is also a right one.
    fn check_choice(&self, path: &Path) -> Result<(), Fault> {
        let Some(right) = self.right() else {
            return Ok(());
        };
        let rules = self.printer.rules();
        let agreed = path
            .moves
            .iter()
            .zip(&right.moves)
            .take_while(|(theirs, right)| theirs == right)
            .count();
        let (cost, cheapest) = (path.cost(rules), right.cost(rules));
        let mut faulty = agreed + 1;
        let fault = if self.spec.method == Method::Bfs && cost != cheapest {
            faulty = self.first_detour(path, cheapest).unwrap_or(faulty);
            match self.spec.rules.counts_steps() {
                true => PathFault::NotShortest {
                    steps: path.moves.len(),
                    shortest: right.moves.len(),
                },
                false => PathFault::NotCheapest { cost, cheapest },
            }
        } else if !self.spec.is_ordered || path == right {
            return Ok(());
        } else if path.start != right.start {
            faulty = 0;
            PathFault::NotTheFirstStart {
                start: self.spec.output.name(self.maze, right.start),
            }
        } else {
            let name = |path: &Path| {
                path.moves.get(agreed).map_or("-".to_owned(), |way| {
                    self.spec.rules.moves[usize::from(*way)].label()
                })
            };
            let kind = if self.spec.method == Method::Bfs {
                "shortest"
            } else {
                "valid"
            };
            PathFault::NotFirst {
                kind,
                order: self.spec.rules.order(),
                number: agreed + 1,
                theirs: name(path),
                right: name(right),
            }
        };
        let at = path
            .positions(rules)
            .nth(faulty)
            .map(|position| rules.point(position.place));
        Err(self.fault(fault, Some(path), at))
    }

    /// The first move after which no best path is left, if the maze is small enough to search often.
    fn first_detour(&self, path: &Path, cheapest: u64) -> Option<usize> {
        let rules = self.printer.rules();
        if self.maze.grid.area().saturating_mul(rules.state_count()) > LARGEST_TO_SEARCH_OFTEN {
            return None;
        }
        let positions: Vec<_> = path
            .positions(rules)
            .take_while(|position| position.cost <= cheapest)
            .collect();
        Some(positions.partition_point(|from| {
            Search::new(rules, vec![*from], Visits::Pruned)
                .least_cost()
                .is_ok_and(|cost| cost == Some(cheapest))
        }))
    }

    fn check_numbers(&self, printed: &Printed) -> Result<(), Fault> {
        for &(number, said) in &printed.numbers {
            let actual = self
                .printer
                .number(number, self.solution, printed.path.as_ref());
            let fault = match noun(number) {
                _ if said == actual => continue,
                PathFault::OfOther => PathFault::WrongFigure { said, actual },
                PathFault::OfPaths => PathFault::WrongPathCount { said, actual },
                of => PathFault::WrongNumber {
                    said,
                    actual,
                    of: of.into(),
                },
            };
            return Err(self.fault(fault, printed.path.as_ref(), None));
        }
        Ok(())
    }

    fn every_path(&mut self) -> Result<(), Fault> {
        let (format, right) = (&self.spec.output, self.solution.paths());
        let (mut seen, mut out_of_order) = (FxHashSet::default(), None);
        loop {
            let (number, mut ahead) = (seen.len() + 1, self.cursor);
            let gap = ahead.skip_space();
            let more_may_follow =
                seen.len() < right.len() || (self.is_last && format.footer.is_empty());
            if !seen.is_empty() {
                if ahead.is_done() || !more_may_follow {
                    break;
                }
                let may_share_a_line =
                    format.body == [Piece::Slot(Slot::Moves)] && !self.spec.rules.moves_are_words();
                self.expected
                    .extend(if may_share_a_line { gap } else { b"\n" });
            }
            let in_path = |fault: Fault| Fault {
                message: PathFault::InPath {
                    number,
                    fault: fault.message,
                }
                .into(),
                ..fault
            };
            let printed = self.template(&format.body).map_err(in_path)?;
            self.check_numbers(&printed)?;
            let path = printed.path.expect("the template has a path");
            if seen.contains(&path) {
                return Err(self.fault(PathFault::ListedBefore { number }, Some(&path), None));
            }
            if self.spec.is_ordered
                && out_of_order.is_none()
                && right.get(seen.len()) != Some(&path)
            {
                out_of_order = Some(self.fault(
                    PathFault::OutOfPlace {
                        number,
                        order: self.spec.rules.order(),
                    },
                    Some(&path),
                    None,
                ));
            }
            seen.insert(path);
        }
        match right.iter().find(|path| !seen.contains(*path)) {
            Some(missing) => Err(self.missing(missing, seen.len())),
            None => out_of_order.map_or(Ok(()), Err),
        }
    }

    fn missing(&self, path: &Path, listed: usize) -> Fault {
        let mut text = String::new();
        self.printer.path_as(
            if self.spec.output.has(Slot::Moves) {
                Slot::Moves
            } else {
                Slot::Path
            },
            &mut text,
            path,
        );
        let fault = PathFault::PathMissing {
            listed,
            all: self.solution.paths().len(),
            missing: head(text.replace('\n', " ").as_bytes(), 60),
        };
        Fault {
            message: fault.into(),
            picture: Some(Box::new(draw(
                self.spec,
                self.printer.rules(),
                None,
                Some(path),
                None,
            ))),
        }
    }
}

/// Whether the output at the cursor is `text`, as whole words.
fn says(mut cursor: Cursor, text: &str) -> bool {
    if text.trim().is_empty() {
        return cursor.is_done();
    }
    cursor.literal(text) && cursor.rest().first().is_none_or(|&byte| is_space(byte))
}

fn noun(number: Number) -> PathFault {
    match number.slot {
        _ if !number.is_plain() => PathFault::OfOther,
        Slot::Steps => PathFault::OfSteps,
        Slot::Cells => PathFault::OfCells,
        Slot::Cost => PathFault::OfCost,
        Slot::Count => PathFault::OfPaths,
        _ => PathFault::OfOther,
    }
}
