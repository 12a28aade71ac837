//! The table of known mistakes. Each is a set of variations of the reference, and explains a
//! submission if one of them prints just what the submission printed.

use num_bigint::BigUint;

use super::answer::{Solution, Solved, list_paths};
use super::backtrack::Marks;
use super::format::Format;
use super::grid::{Dir, Grid, Maze, Point, spell};
use super::search::{first_path, stack_path};
use super::spec::{End, Field, Method, Spec};
use super::template::{Piece, Slot};
use crate::text::{token_digest, tokens};

/// Enough for any maze that a student's own backtracking gets through.
const BUDGET: u64 = 20_000_000;

#[derive(Debug)]
pub struct Mistake {
    pub name: &'static str,
    pub advice: &'static str,
    twists: fn(&Spec) -> Vec<Twist>,
}

static MISTAKES: [Mistake; 10] = [
    Mistake {
        name: "dfs-for-bfs",
        advice: "Depth-first search returns the first path that it finds, not the shortest. Explore cells in order of distance, with a queue.",
        twists: |spec| {
            when(
                spec.method == Method::Bfs,
                [Twist::DepthFirst, Twist::StackForQueue],
            )
        },
    },
    Mistake {
        name: "off-by-one",
        advice: "Your numbers are off by one. A path has one more cell than it has steps; check which is asked for, and where counting begins.",
        twists: |spec| {
            let counts = spec.format.has(Slot::Steps)
                || spec.format.has(Slot::Cells)
                || spec.method == Method::Flood;
            let miscount = Twist::Miscounts(if spec.format.has(Slot::Steps) { 1 } else { -1 });
            [
                when(counts, [miscount]),
                when(spec.format.has(Slot::Path), [Twist::OtherBase]),
            ]
            .concat()
        },
    },
    Mistake {
        name: "wrong-order",
        advice: "Your search is sound, but it tries the directions in another order than the statement asks for.",
        twists: |spec| {
            when(
                spec.ordered && (spec.prints_path() || spec.method == Method::Dfs),
                [Twist::OtherOrder],
            )
        },
    },
    Mistake {
        name: "right-down-only",
        advice: "Your search only moves right and down. A path may also have to go left or up to get round a wall.",
        twists: |spec| {
            when(
                spec.method != Method::Regions && spec.dirs.len() == 4,
                [Twist::RightDown],
            )
        },
    },
    Mistake {
        name: "swapped-axes",
        advice: "Rows and columns are swapped. Check which comes first when you read sizes and cells, and when you print.",
        twists: |spec| {
            let sized = [Field::Rows, Field::Cols, Field::Grid]
                .iter()
                .all(|field| spec.fields.contains(field));
            let reads_ends = spec.start == End::InInput || spec.goal == End::InInput;
            [
                when(spec.prints_path(), [Twist::PrintsTransposed]),
                when(reads_ends, [Twist::EndsTransposed]),
                when(sized, [Twist::SizesSwapped]),
            ]
            .concat()
        },
    },
    Mistake {
        name: "ignores-no-path",
        advice: "Your answers are right whenever there is a path. When the goal cannot be reached, print what the statement says for that.",
        twists: |spec| {
            // Otherwise these would be a program that always says yes.
            let describes_the_path = spec
                .format
                .body
                .iter()
                .any(|piece| matches!(piece, Piece::Slot(_)));
            let untouched = [
                0,
                -1,
                i32::MAX.into(),
                1_000_000_000,
                0x3f3f_3f3f,
                99_999_999,
                999_999,
            ]
            .map(|steps| Twist::WithoutPath(Some(steps)));
            when(
                matches!(spec.method, Method::Bfs | Method::Dfs | Method::All),
                [
                    vec![Twist::WithoutPath(None)],
                    when(describes_the_path, untouched),
                ]
                .concat(),
            )
        },
    },
    Mistake {
        name: "never-unmarks",
        advice: "Cells stay marked after your search backs out of them, so other paths cannot use them. Clear the mark when you return.",
        twists: |spec| {
            when(
                backtracks(spec),
                [Twist::Backtracks(Marks::Kept), Twist::GoalStaysMarked],
            )
        },
    },
    Mistake {
        name: "start-not-marked",
        advice: "Your paths can pass through the start a second time. Mark it as visited before the search begins.",
        twists: |spec| when(backtracks(spec), [Twist::Backtracks(Marks::StartForgotten)]),
    },
    Mistake {
        name: "reversed-path",
        advice: "Your path is right but printed backwards. After following the parents from the goal, reverse the list.",
        twists: |spec| {
            when(
                spec.prints_path() && spec.method != Method::All,
                [Twist::Reversed],
            )
        },
    },
    Mistake {
        name: "wrong-neighbours",
        advice: "Your cells have the wrong neighbours. Check whether the statement joins cells that touch only at a corner.",
        twists: |spec| {
            when(
                !spec.has_goal() || (spec.dirs.len() == 8 && spec.method == Method::Bfs),
                [Twist::OtherNeighbours],
            )
        },
    },
];

fn when(applies: bool, twists: impl Into<Vec<Twist>>) -> Vec<Twist> {
    if applies { twists.into() } else { Vec::new() }
}

fn backtracks(spec: &Spec) -> bool {
    matches!(spec.method, Method::Count | Method::All)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Twist {
    DepthFirst,
    StackForQueue,
    Miscounts(i64),
    OtherBase,
    OtherOrder,
    RightDown,
    PrintsTransposed,
    EndsTransposed,
    SizesSwapped,
    /// Where there is no path, prints nothing, or the template with a length that was never set.
    WithoutPath(Option<i64>),
    Backtracks(Marks),
    GoalStaysMarked,
    Reversed,
    OtherNeighbours,
    /// Solves nothing. These two have no name: they stop a guess when the cases cannot tell.
    AlwaysNoPath,
    Silent,
}

#[derive(Clone, Debug)]
pub struct Variation {
    /// `None` for a program that does not try.
    pub mistake: Option<&'static Mistake>,
    twist: Twist,
    order: Vec<Dir>,
    /// Whether test data should catch this one in particular. The rest differ only in tie-breaks.
    pub(super) essential: bool,
}

/// Every variation that this problem's contestants could be running.
pub fn variations(spec: &Spec) -> Vec<Variation> {
    let orders = if spec.dirs.len() == 4 {
        straight_orders()
    } else {
        vec![spec.dirs.clone()]
    };
    let mut all = Vec::new();
    for mistake in &MISTAKES {
        for twist in (mistake.twists)(spec) {
            let searches_otherwise = matches!(
                twist,
                Twist::DepthFirst | Twist::StackForQueue | Twist::OtherOrder
            );
            let order_shows = matches!(twist, Twist::Backtracks(Marks::Kept)) || spec.prints_path();
            for order in &orders {
                let is_own = *order == spec.dirs;
                let possible = if twist == Twist::OtherOrder {
                    !is_own
                } else {
                    is_own || searches_otherwise || (order_shows && !spec.ordered)
                };
                if possible {
                    all.push(Variation {
                        mistake: Some(mistake),
                        twist,
                        order: order.clone(),
                        essential: is_own || searches_otherwise,
                    });
                }
            }
        }
    }
    all.extend([Twist::AlwaysNoPath, Twist::Silent].map(|twist| Variation {
        mistake: None,
        twist,
        order: spec.dirs.clone(),
        essential: false,
    }));
    all
}

fn straight_orders() -> Vec<Vec<Dir>> {
    let sequences = (0..256).map(|code| {
        (0..4)
            .rev()
            .map(|place| Dir::STRAIGHT[code >> (2 * place) & 3])
            .collect::<Vec<_>>()
    });
    sequences
        .filter(|order| Dir::STRAIGHT.iter().all(|dir| order.contains(dir)))
        .collect()
}

/// Stands for an output, whatever its spacing, so that outputs need not be kept.
pub fn fingerprint(spec: &Spec, output: &[u8]) -> u64 {
    let digest = if spec.format.has(Slot::Path) {
        blake3::hash(&tokens(output).flatten().copied().collect::<Vec<u8>>())
    } else {
        token_digest(output)
    };
    u64::from_le_bytes(*digest.as_bytes().first_chunk().expect("it has 32 bytes"))
}

impl Variation {
    /// The direction order, where that is what sets this variation apart.
    pub fn order(&self) -> Option<String> {
        matches!(
            self.twist,
            Twist::OtherOrder | Twist::DepthFirst | Twist::StackForQueue
        )
        .then(|| spell(&self.order))
    }

    /// What a program with this mistake prints, or `None` if that is too much work to find out.
    pub fn output(&self, spec: &Spec, solved: &Solved) -> Option<String> {
        let mut format = spec.format.clone();
        match self.twist {
            Twist::Miscounts(by) => format.miscount = by,
            Twist::OtherBase => format.base = if format.base == 0 { 1 } else { format.base - 1 },
            Twist::Silent => return Some(String::new()),
            _ => {}
        }
        let mut out = String::new();
        for (maze, right) in solved.iter() {
            match (self.twist, self.solve(spec, maze, right)?) {
                (Twist::WithoutPath(None), (_, Solution::NoPath)) => {}
                (Twist::WithoutPath(Some(length)), (start, Solution::NoPath)) => {
                    let miscount = length - i64::from(!format.has(Slot::Steps));
                    let body = format
                        .body
                        .iter()
                        .filter(|piece| **piece != Piece::Slot(Slot::Path))
                        .cloned()
                        .collect();
                    Format {
                        miscount,
                        body,
                        ..format.clone()
                    }
                    .print(&mut out, start, &Solution::Paths(vec![Vec::new()]));
                }
                (_, (start, solution)) => format.print(&mut out, start, &solution),
            }
        }
        Some(out)
    }

    /// The solution that this variation finds, and the cell that it prints first.
    fn solve(&self, spec: &Spec, maze: &Maze, right: &Solution) -> Option<(Point, Solution)> {
        let solve = |maze: &Maze, dirs: &[Dir]| spec.solve_one(maze, dirs, BUDGET).ok();
        let own = || {
            if self.order == spec.dirs {
                Some(right.clone())
            } else {
                solve(maze, &self.order)
            }
        };
        let listed = |paths: Vec<Vec<Dir>>| {
            if spec.method == Method::Count {
                Solution::Count(paths.len().to_string())
            } else {
                Solution::from_paths(paths)
            }
        };
        let transposed = |(row, col): Point| (col, row);
        let redrawn = |redraw: fn(&Vec<Dir>) -> Vec<Dir>| {
            Some(Solution::from_paths(own()?.paths().iter().map(redraw)))
        };
        let solution = match self.twist {
            Twist::DepthFirst => Solution::from_paths(first_path(maze, &self.order)),
            Twist::StackForQueue => Solution::from_paths(stack_path(maze, &self.order)),
            Twist::Miscounts(by) => match own()? {
                Solution::Count(count) => {
                    Solution::Count((count.parse::<i64>().ok()? + by).to_string())
                }
                other => other,
            },
            Twist::OtherBase | Twist::OtherOrder | Twist::WithoutPath(_) | Twist::Silent => own()?,
            Twist::RightDown => {
                let dirs: Vec<Dir> = self
                    .order
                    .iter()
                    .copied()
                    .filter(|dir| matches!(dir, Dir::D | Dir::R))
                    .collect();
                match spec.method {
                    Method::Count => Solution::Count(count_right_down(maze).to_string()),
                    Method::All => listed(list_paths(maze, &dirs, Marks::Cleared, BUDGET)?),
                    _ => solve(maze, &dirs)?,
                }
            }
            Twist::PrintsTransposed => {
                return Some((
                    transposed(maze.start),
                    redrawn(|path| path.iter().map(|dir| dir.transposed()).collect())?,
                ));
            }
            Twist::Reversed if spec.format.has(Slot::Path) => {
                return Some((
                    maze.goal,
                    redrawn(|path| path.iter().rev().map(|dir| dir.opposite()).collect())?,
                ));
            }
            Twist::Reversed => redrawn(|path| path.iter().rev().copied().collect())?,
            Twist::EndsTransposed => {
                let read = |end: End, point| {
                    if end == End::InInput {
                        transposed(point)
                    } else {
                        point
                    }
                };
                let misread = Maze {
                    grid: maze.grid.clone(),
                    start: read(spec.start, maze.start),
                    goal: read(spec.goal, maze.goal),
                };
                return Some((misread.start, solve(&misread, &self.order)?));
            }
            Twist::SizesSwapped => {
                let misread = with_sizes_swapped(spec, maze);
                return Some((misread.start, solve(&misread, &self.order)?));
            }
            Twist::Backtracks(marks) => listed(list_paths(maze, &self.order, marks, BUDGET)?),
            Twist::GoalStaysMarked => listed(Vec::from_iter(first_path(maze, &self.order))),
            Twist::OtherNeighbours => solve(maze, &Dir::ALL[..12 - spec.dirs.len()])?,
            Twist::AlwaysNoPath if matches!(right, Solution::Count(_)) => {
                Solution::Count("0".into())
            }
            Twist::AlwaysNoPath => Solution::NoPath,
        };
        Some((maze.start, solution))
    }
}

/// The same cells in file order, poured into `cols` rows of `rows`.
fn with_sizes_swapped(spec: &Spec, maze: &Maze) -> Maze {
    let (rows, cols) = (maze.grid.rows as i64, maze.grid.cols as i64);
    let refold =
        |(row, col): Point, from: i64, to: i64| ((row * from + col) / to, (row * from + col) % to);
    let grid = Grid::from_fn(cols as usize, rows as usize, |point| {
        maze.grid.is_open(refold(point, rows, cols))
    });
    let place = |end: End, point| {
        end.fixed(&grid).unwrap_or(if end == End::InInput {
            point
        } else {
            refold(point, cols, rows)
        })
    };
    Maze {
        start: place(spec.start, maze.start),
        goal: place(spec.goal, maze.goal),
        grid,
    }
}

fn count_right_down(maze: &Maze) -> BigUint {
    let mut ways = vec![BigUint::ZERO; maze.grid.cols + 1];
    for point in maze.grid.points() {
        let col = point.1 as usize + 1;
        ways[col] = if maze.grid.is_open(point) {
            &ways[col] + &ways[col - 1] + u8::from(point == maze.start)
        } else {
            BigUint::ZERO
        };
        if point == maze.goal {
            return ways.swap_remove(col);
        }
    }
    BigUint::ZERO
}
