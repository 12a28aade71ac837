//! A program that is right but for one mistake.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::mistake::Mistake;
use crate::maze::board::{Cell, Grid, Maze, Point, Role};
use crate::maze::io::{Piece, Slot};
use crate::maze::rules::{End, Rules};
use crate::maze::solve::{
    Marks, Path, Printer, Solution, Solved, Visits, first_path, list_paths, solve_one, stack_path,
};
use crate::maze::spec::{Method, Spec};
use crate::text::{token_digest, tokens};

/// Enough for any maze that a student's own backtracking gets through in a moment.
const BUDGET: u64 = 3_000_000;
/// Hundreds of variations are tried on a case: in cells, and moves that its answer lists.
const LARGEST_TO_VARY: usize = 1_100_000;

/// What a mistake does that no change of the settings can say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    /// It solves by its own rules.
    None,
    /// It solves rightly, and only prints otherwise.
    OnlyPrinting,
    StackForQueue,
    VisitsCellsOnce,
    /// It adds up costs, but takes positions in the order of a queue.
    FewestMovesFirst,
    Backtracks(Marks),
    GoalStaysMarked,
    /// Where there is no path, prints nothing, or the template with a length that was never set.
    WithoutPath(Option<i64>),
    EndsTransposed,
    SizesSwapped,
    FirstOnly(Role),
    EndsAlwaysOpen,
    Walls(Walls),
    FirstMazeOnly,
    /// Index -1 is the last row or column, as in Python.
    WrapsRound,
    AlwaysNoPath,
    Silent,
}

/// Where a program believes the walls to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walls {
    Ignored,
    Inverted,
    /// It tests `< n - 1` where `< n` is meant.
    OnLast {
        row: bool,
        col: bool,
    },
    /// It tests `> 0` where `>= 0` is meant.
    OnFirst {
        row: bool,
        col: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Variation {
    /// `None` for a program that does not try. Those stop a guess when the cases cannot tell.
    pub mistake: Option<Mistake>,
    pub(super) spec: Spec,
    pub(super) quirk: Quirk,
    /// Whether test data should catch this one in particular. The rest differ only in tie-breaks.
    pub(super) is_essential: bool,
}

pub fn is_quick_to_vary(solved: &Solved) -> bool {
    let listed = solved
        .solutions
        .iter()
        .map(|solution| solution.paths())
        .filter(|paths| paths.len() > 1);
    solved.area() + 10 * listed.flatten().map(|path| path.moves.len()).sum::<usize>()
        <= LARGEST_TO_VARY
}

/// Stands for an output, whatever its spacing, so that outputs need not be kept.
pub fn fingerprint(spec: &Spec, output: &[u8]) -> u64 {
    let digest = if spec.output.has(Slot::Path) {
        blake3::hash(&tokens(output).flatten().copied().collect::<Vec<u8>>())
    } else {
        token_digest(output)
    };
    u64::from_le_bytes(*digest.as_bytes().first_chunk().expect("it has 32 bytes"))
}

impl Variation {
    /// The direction order, where that is what sets this variation apart.
    pub fn order(&self) -> Option<String> {
        matches!(self.mistake, Some(Mistake::WrongOrder | Mistake::DfsForBfs))
            .then(|| self.spec.rules.order())
    }

    /// What a program with this mistake prints, or `None` if that is too much work to find out.
    pub fn output(&self, solved: &Solved) -> Option<String> {
        let mut out = String::new();
        let answered = if self.quirk == Quirk::FirstMazeOnly {
            1
        } else {
            usize::MAX
        };
        for (index, (maze, right)) in solved.iter().enumerate().take(answered) {
            let misread = self.misread(maze);
            let maze = misread.as_ref().unwrap_or(maze);
            match (self.quirk, self.solve(maze, right)?) {
                (Quirk::Silent, _) | (Quirk::WithoutPath(None), Solution::NoPath) => {}
                (Quirk::WithoutPath(Some(length)), Solution::NoPath) => {
                    self.print_unset(&mut out, maze, index, length)
                }
                (_, solution) => Printer::new(&self.spec, maze, index).print(&mut out, &solution),
            }
        }
        Some(out)
    }

    fn print_unset(&self, out: &mut String, maze: &Maze, index: usize, length: i64) {
        let mut spec = self.spec.clone();
        spec.output.slip.miscount =
            length - i64::from(spec.output.has(Slot::Cells) && !spec.output.has(Slot::Steps));
        spec.output
            .body
            .retain(|piece| !matches!(piece, Piece::Slot(_)));
        Printer::new(&spec, maze, index).print(out, &Solution::Cost(0));
    }

    fn solve(&self, maze: &Maze, right: &Solution) -> Option<Solution> {
        let rules = || Rules::new(&self.spec.rules, maze).ok();
        let listed = |paths: Vec<Path>| {
            if self.spec.method == Method::Count {
                Solution::Count(paths.len().to_string())
            } else {
                Solution::of_paths(paths)
            }
        };
        Some(match self.quirk {
            Quirk::OnlyPrinting | Quirk::Silent => right.clone(),
            Quirk::WithoutPath(_) if *right == Solution::NoPath => Solution::NoPath,
            Quirk::StackForQueue => Solution::of_paths(stack_path(&rules()?)),
            Quirk::VisitsCellsOnce => solve_one(&self.spec, maze, BUDGET, Visits::ByCell).ok()?,
            Quirk::FewestMovesFirst => {
                cost_by_queue(&rules()?).map_or(Solution::NoPath, Solution::Cost)
            }
            Quirk::Backtracks(marks) => listed(list_paths(&rules()?, marks, BUDGET)?),
            Quirk::GoalStaysMarked => listed(Vec::from_iter(first_path(&rules()?))),
            Quirk::AlwaysNoPath => match right {
                Solution::Count(_) => Solution::Count("0".into()),
                Solution::Regions(_) => Solution::Cost(0),
                _ => Solution::NoPath,
            },
            _ => solve_one(&self.spec, maze, BUDGET, Visits::Pruned).ok()?,
        })
    }

    /// The maze as the program has it, if that is not as it is.
    fn misread(&self, maze: &Maze) -> Option<Maze> {
        let ends = [
            (self.spec.rules.start, Role::Start),
            (self.spec.rules.goal, Role::Goal),
        ];
        let mut misread = match self.quirk {
            Quirk::Walls(walls) => return Some(with_walls(walls, maze)),
            Quirk::WrapsRound => return Some(with_negative_indices(maze)),
            Quirk::SizesSwapped => return Some(with_sizes_swapped(&ends, maze)),
            Quirk::EndsTransposed | Quirk::FirstOnly(_) | Quirk::EndsAlwaysOpen => maze.clone(),
            _ => return None,
        };
        for (end, role) in ends {
            match self.quirk {
                Quirk::EndsTransposed if end == End::InInput => {
                    let transposed = maze.points(role).iter().map(|(row, col)| (*col, *row));
                    *misread.points_mut(role) = transposed
                        .filter(|point| maze.grid.contains(*point))
                        .collect();
                }
                Quirk::FirstOnly(only) if only == role => misread.points_mut(role).truncate(1),
                Quirk::EndsAlwaysOpen => maze
                    .points(role)
                    .iter()
                    .for_each(|point| misread.set(*point, Cell::BLANK, true)),
                _ => {}
            }
        }
        Some(misread)
    }
}

/// The start stays open, since a program puts it in the queue without looking.
fn with_walls(walls: Walls, maze: &Maze) -> Maze {
    let last = (maze.grid.rows as i64 - 1, maze.grid.cols as i64 - 1);
    let mut misread = maze.clone();
    misread.grid = Grid::from_fn(maze.grid.rows, maze.grid.cols, |point| match walls {
        Walls::OnLast { row, col } => {
            maze.grid.is_open(point) && !(row && point.0 == last.0 || col && point.1 == last.1)
        }
        Walls::Ignored => true,
        Walls::Inverted => !maze.grid.is_open(point) || maze.points(Role::Goal).contains(&point),
        Walls::OnFirst { row, col } => {
            maze.grid.is_open(point) && !(row && point.0 == 0 || col && point.1 == 0)
        }
    });
    for start in maze.points(Role::Start) {
        misread.grid.set(*start, true);
    }
    misread
}

/// Negative indices are copies of the maze above and to the left of it.
fn with_negative_indices(maze: &Maze) -> Maze {
    let (rows, cols) = (maze.grid.rows as i64, maze.grid.cols as i64);
    let grid = Grid::from_fn(2 * maze.grid.rows, 2 * maze.grid.cols, |(row, col)| {
        maze.grid.is_open((row % rows, col % cols))
    });
    let mut tiled = Maze::new(grid, 1);
    tiled.numbers = maze.numbers.clone();
    for role in [Role::Start, Role::Goal] {
        *tiled.points_mut(role) = maze
            .points(role)
            .iter()
            .map(|(row, col)| (row + rows, col + cols))
            .collect();
    }
    tiled
}

/// What the first path costs that a breadth-first search finds.
fn cost_by_queue(rules: &Rules) -> Option<u64> {
    let mut queue = VecDeque::from(rules.starts());
    let mut seen: FxHashSet<_> = queue
        .iter()
        .map(|start| (start.place, start.state))
        .collect();
    while let Some(at) = queue.pop_front() {
        if rules.is_goal(at) {
            return Some(at.cost);
        }
        rules.for_each_next(at, |next, _| {
            if seen.insert((next.place, next.state)) {
                queue.push_back(next);
            }
        });
    }
    None
}

/// The same cells in file order, poured into `cols` rows of `rows`.
fn with_sizes_swapped(ends: &[(End, Role)], maze: &Maze) -> Maze {
    let (rows, cols) = (maze.grid.rows as i64, maze.grid.cols as i64);
    let refold =
        |(row, col): Point, from: i64, to: i64| ((row * from + col) / to, (row * from + col) % to);
    let mut swapped = maze.clone();
    swapped.grid = Grid::from_fn(cols as usize, rows as usize, |point| {
        maze.grid.is_open(refold(point, rows, cols))
    });
    for role in Role::ALL {
        let end = ends
            .iter()
            .find(|(_, own)| *own == role)
            .map(|(end, _)| *end);
        let mut points: Vec<Point> = match end.and_then(|end| end.fixed(&swapped)) {
            Some(fixed) => vec![fixed],
            None if end == Some(End::InInput) => maze.points(role).to_vec(),
            None => maze
                .points(role)
                .iter()
                .map(|point| refold(*point, cols, rows))
                .collect(),
        };
        points.retain(|point| swapped.grid.contains(*point));
        *swapped.points_mut(role) = points;
    }
    swapped
}
