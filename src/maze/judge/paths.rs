//! Reading one path from an output, in each of the forms that a template can give it.

use super::faults::PathFault;
use super::lookalikes::best_moves;
use super::walk::{Stumble, Walk, Walker};
use crate::maze::board::{Cell, Point, Role};
use crate::maze::io::{Cursor, Piece};
use crate::maze::rules::Rules;
use crate::maze::solve::{Path, Printer, Search, Visits};
use crate::maze::spec::{Method, Spec};
use crate::text::{is_space, quoted};

/// Why no path could be read.
pub enum Unreadable {
    /// What should have come at the cursor.
    Wanted(PathFault),
    Fault(PathFault),
}

pub struct PathReader<'a, 'r, 'text> {
    pub spec: &'a Spec,
    pub printer: &'r Printer<'a>,
    pub cursor: &'r mut Cursor<'text>,
    /// How many line ends the template has just before the path.
    pub line_ends_before: usize,
    /// Whether nothing should follow the path, not even another maze's answer.
    pub ends_the_output: bool,
}

impl<'a, 'r> PathReader<'a, 'r, '_> {
    fn walker(&self, first: Point) -> Walker<'r> {
        Walker::new(self.spec, self.printer.rules(), first)
    }

    /// Whether what is at `cursor` belongs to a walk that is at a goal. On a later line it is more
    /// likely the next answer.
    fn goes_past_goal(&self, mut cursor: Cursor, line_ends: usize) -> bool {
        self.spec.method == Method::Any
            && (self.ends_the_output || count_line_ends(cursor.skip_space()) <= line_ends)
    }

    /// `next` is what follows the moves in the template.
    pub fn moves(&mut self, start: Point, next: Option<&Piece>) -> Result<Walk, Unreadable> {
        let walker = self.walker(start);
        if walker.is_at_goal() && !self.goes_past_goal(*self.cursor, self.line_ends_before) {
            return Ok(walker.finish());
        }
        match self.spec.rules.move_letters() {
            Some(letters) => self.letters(walker, &letters, next),
            None => self.words(walker, next),
        }
    }

    fn letters(
        &mut self,
        mut walker: Walker,
        letters: &[u8],
        next: Option<&Piece>,
    ) -> Result<Walk, Unreadable> {
        let is_move = |byte| letters.contains(&byte);
        let mut ahead = *self.cursor;
        ahead.skip_space();
        let run = ahead.take_while(is_move);
        // A walk that is at its goal already may be followed by a word that begins like a move.
        if walker.is_at_goal()
            && (run.is_empty() || ahead.rest().first().is_some_and(|byte| !is_space(*byte)))
        {
            return Ok(walker.finish());
        }
        // Text that follows directly may itself begin with such letters.
        let borrowed = if let Some(Piece::Text(text)) = next {
            text.bytes().take_while(|&byte| is_move(byte)).count()
        } else {
            0
        };
        let own = &run[..run.len().saturating_sub(borrowed)];
        if own.is_empty() {
            let mut sorted = letters.to_vec();
            sorted.sort_unstable();
            let letters = sorted
                .iter()
                .map(|letter| char::from(*letter).to_string())
                .collect::<Vec<_>>()
                .join(", ");
            return Err(Unreadable::Wanted(PathFault::WantedLetters { letters }));
        }
        self.cursor.at = ahead.at - (run.len() - own.len());
        for letter in own {
            if walker.has_failed() {
                break;
            }
            walker.step(
                letters
                    .iter()
                    .position(|known| known == letter)
                    .expect("only moves were taken"),
            );
        }
        let mut after = *self.cursor;
        let is_spaced =
            own.len() == 1 && after.skip_space() == b" " && after.take_while(is_move).len() == 1;
        if is_spaced && !walker.has_failed() && !walker.is_at_goal() {
            return Err(Unreadable::Fault(PathFault::SpacedMoves));
        }
        Ok(walker.finish())
    }

    fn words(&mut self, mut walker: Walker, next: Option<&Piece>) -> Result<Walk, Unreadable> {
        let names: Vec<String> = self
            .spec
            .rules
            .moves
            .iter()
            .map(|one| one.label())
            .collect();
        let join = if self.spec.rules.moves_are_words() {
            self.spec.output.join.as_str()
        } else {
            ""
        };
        // Text that follows directly may make one name look like a longer one.
        let glued = match next {
            Some(Piece::Text(text)) if !text.starts_with(char::is_whitespace) => Some(text),
            _ => None,
        };
        let can_precede = |mut rest: Cursor, text: &str| {
            rest.literal(text)
                || (rest.literal(join) && names.iter().any(|name| rest.literal(name)))
        };
        let mut count = 0;
        while walker.may_go_on() {
            let mut ahead = *self.cursor;
            let has_ended = walker.is_at_goal() && !self.goes_past_goal(ahead, 0);
            if count > 0 && (has_ended || !ahead.literal(join)) {
                break;
            }
            ahead.skip_space();
            let fitting =
                (0..names.len()).filter(|way| ahead.rest().starts_with(names[*way].as_bytes()));
            let fit = |way: &usize| {
                let at = ahead.at + names[*way].len();
                (
                    glued.is_some_and(|text| can_precede(Cursor { at, ..ahead }, text)),
                    at,
                )
            };
            let Some(way) = fitting.max_by_key(fit) else {
                break;
            };
            self.cursor.at = ahead.at + names[way].len();
            walker.step(way);
            count += 1;
        }
        if count == 0 && !walker.has_failed() && !walker.is_at_goal() {
            return Err(Unreadable::Wanted(PathFault::WantedWords {
                words: names.join(", "),
            }));
        }
        Ok(walker.finish())
    }

    /// `example` is a cell to show the form with.
    pub fn points(&mut self, example: Point) -> Result<Walk, Unreadable> {
        let (format, maze) = (&self.spec.output, self.printer.rules().maze);
        let Some(first) = format.read_point(self.cursor, maze, "") else {
            let mut written = String::new();
            format.print_point(&mut written, maze, example);
            return Err(Unreadable::Wanted(PathFault::WantedCell {
                example: quoted(written.as_bytes()),
            }));
        };
        let mut walker = self.walker(first);
        let mut known_moves = self.moves_behind_cells(first).into_iter();
        while walker.may_go_on()
            && (!walker.is_at_goal() || self.goes_past_goal(*self.cursor, 0))
            && let Some(point) = format.read_point(self.cursor, maze, &format.join)
        {
            match known_moves.next() {
                Some(way) => walker.step(way),
                None => walker.step_to(point),
            }
        }
        let mut ahead = *self.cursor;
        if !walker.has_failed()
            && !walker.is_at_goal()
            && format.read_point(&mut ahead, maze, "").is_some()
        {
            return Err(Unreadable::Wanted(PathFault::WantedJoin {
                join: quoted(format.join.as_bytes()),
            }));
        }
        Ok(walker.finish())
    }

    /// Empty where each cell tells its own move.
    fn moves_behind_cells(&self, first: Point) -> Vec<usize> {
        let (rules, format) = (self.printer.rules(), &self.spec.output);
        let is_needed = rules.set.has_lookalike_moves() && rules.maze.grid.contains(first);
        let Some(start) = is_needed.then(|| rules.start_at(first)).flatten() else {
            return Vec::new();
        };
        let prefers_cheap = matches!(self.spec.method, Method::Bfs | Method::Any);
        let mut ahead = *self.cursor;
        best_moves(rules, start, prefers_cheap, |is_at_goal| {
            (!is_at_goal || self.goes_past_goal(ahead, 0)).then_some(())?;
            format.read_point(&mut ahead, rules.maze, &format.join)
        })
    }

    /// A drawing has no order, so its path is the best one through the marked cells. `right` is
    /// taken if it is the one that is drawn.
    pub fn drawing(&mut self, right: Option<&Path>) -> Result<Walk, Unreadable> {
        let marked = self.marked_cells()?;
        let rules = self.printer.rules();
        let is_drawn = |path: &&Path| {
            self.first_stray(path, &marked).is_none() && self.covers_only(path, &marked)
        };
        let path = match right.filter(is_drawn) {
            Some(right) => right.clone(),
            None => self
                .best_path_through(&marked)
                .ok_or(Unreadable::Fault(PathFault::MarksDoNotJoin))?,
        };
        let stray = self.first_stray(&path, &marked);
        let stumble = stray.map(|at| Stumble {
            at,
            fault: PathFault::MarksOffPath {
                at: self.spec.output.name(rules.maze, at),
            },
        });
        Ok(Walk { path, stumble })
    }

    /// For each cell, whether it has the mark. The others must be as they were.
    fn marked_cells(&mut self) -> Result<Vec<bool>, Unreadable> {
        let maze = self.printer.rules().maze;
        let (mark, has_long_cells) = (
            self.spec.output.marking.cell,
            self.spec.input.alphabet.has_long_cells(),
        );
        let mut marked = Vec::new();
        for (point, symbol) in maze.grid.points().zip(self.printer.symbols()) {
            let mut ahead = *self.cursor;
            let cell = if has_long_cells {
                ahead.word().and_then(Cell::of_token)
            } else {
                ahead
                    .character(self.spec.has_space_cells())
                    .map(Cell::of_char)
            };
            if cell != Some(mark) && cell != Some(symbol) {
                let (cell, at) = (
                    quoted(symbol.to_string().as_bytes()),
                    self.spec.output.name(maze, point),
                );
                return Err(Unreadable::Wanted(PathFault::WantedGridCell { cell, at }));
            }
            *self.cursor = ahead;
            marked.push(cell == Some(mark) && mark != symbol);
        }
        Ok(marked)
    }

    fn usable(&self, marked: &[bool]) -> Vec<bool> {
        let (maze, mut usable) = (self.printer.rules().maze, marked.to_vec());
        for role in [Role::Start, Role::Goal] {
            if !self.printer.covers(role)
                || self.spec.input.alphabet.marker(role) == Some(self.spec.output.marking.cell)
            {
                maze.points(role)
                    .iter()
                    .for_each(|point| usable[maze.index(*point)] = true);
            }
        }
        usable
    }

    fn cells_of(&self, path: &Path) -> Vec<usize> {
        let rules = self.printer.rules();
        let inside = path
            .positions(rules)
            .filter(|position| rules.is_inside(*position));
        inside
            .map(|position| rules.maze.index(rules.point(position.place)))
            .collect()
    }

    fn covers_only(&self, path: &Path, marked: &[bool]) -> bool {
        let usable = self.usable(marked);
        self.cells_of(path).into_iter().all(|index| usable[index])
    }

    fn first_stray(&self, path: &Path, marked: &[bool]) -> Option<Point> {
        let mut strays = marked.to_vec();
        self.cells_of(path)
            .into_iter()
            .for_each(|index| strays[index] = false);
        self.printer
            .rules()
            .maze
            .grid
            .points()
            .zip(strays)
            .find_map(|(point, is_stray)| is_stray.then_some(point))
    }

    fn best_path_through(&self, marked: &[bool]) -> Option<Path> {
        let whole = self.printer.rules();
        let rules = Rules::new(whole.set, whole.maze)
            .ok()?
            .confined_to(&self.usable(marked));
        let mut search = Search::new(&rules, rules.starts(), Visits::Exact);
        let cost = search.least_cost().ok()??;
        search.into_path(cost)
    }
}

pub fn count_line_ends(gap: &[u8]) -> usize {
    gap.iter().filter(|byte| **byte == b'\n').count()
}
