//! Seeded maze generators. They draw only 32-bit integers, so every machine makes the same mazes.

use fastrand::Rng;

use super::answer::{Solution, Solved};
use super::grid::{Dir, Grid, MAX_CELLS, Maze, Point};
use super::shortest::shortest_path;
use super::spec::{Cases, End, Method, Spec};

const DEFAULT_SIZE: usize = 50;
/// Keeps generated `count` and `all` cases quick to solve.
const BUDGET: u64 = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// No walls
    Open,
    /// Scattered walls, with a path
    Random,
    /// Exactly one path between any two cells
    Perfect,
    /// A perfect maze with some walls knocked out
    Loops,
    /// One long winding corridor
    Corridor,
    /// An open room with the goal walled off
    NoPath,
    /// The start is the goal
    SameEnds,
}

impl Kind {
    pub fn name(self) -> &'static str {
        [
            "open",
            "random",
            "perfect",
            "loops",
            "corridor",
            "no-path",
            "same-ends",
        ][self as usize]
    }
}

pub type Size = (usize, usize);

pub struct Generator<'a> {
    spec: &'a Spec,
    rng: Rng,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        Generator {
            spec,
            rng: Rng::with_seed(seed),
        }
    }

    pub fn largest(&self) -> usize {
        self.spec
            .max_size
            .unwrap_or(DEFAULT_SIZE)
            .max(self.spec.min_size)
            .min(MAX_CELLS.isqrt() as usize)
    }

    fn below(&mut self, end: usize) -> usize {
        self.rng.u32(..end as u32) as usize
    }

    /// Edge cases first, then each kind at growing sizes.
    pub fn rounded_set(&self) -> Vec<(Kind, Size)> {
        use Kind::*;
        let large = self.largest();
        let (small, medium) = (large.min(7), large.min(15).max(large / 3));
        let edges = [
            (Open, (1, 1)),
            (Open, (1, small)),
            (Open, (small, 1)),
            (NoPath, (1, small)),
            (NoPath, (small, small)),
            (SameEnds, (small, small)),
        ];
        let bodies = [
            (Random, (small.div_ceil(2), small)),
            (Random, (small, small.div_ceil(2))),
            (Loops, (small, small)),
            (Perfect, (medium, medium)),
            (Loops, (medium, large)),
            (Random, (large, medium)),
        ];
        edges
            .into_iter()
            .chain(bodies)
            .chain(
                [Random, Perfect, Loops, Corridor, Open, NoPath].map(|kind| (kind, (large, large))),
            )
            .collect()
    }

    /// Any kind, at any size up to `side`.
    pub fn any_shape(&mut self, side: usize) -> (Kind, Size) {
        use Kind::*;
        const MIX: [Kind; 16] = [
            Random, Random, Random, Random, Random, Random, Random, Loops, Loops, Loops, Loops,
            Perfect, Corridor, Open, NoPath, SameEnds,
        ];
        let side = side.clamp(1, self.largest());
        let mut length = || 1 + self.below(side).max(self.below(side));
        let size = (length(), length());
        (MIX[self.below(MIX.len())], size)
    }

    /// A maze for hunting mistakes; they grow slowly as attempts go by.
    pub fn small(&mut self, attempt: usize) -> Option<Solved> {
        let limit = if matches!(self.spec.method, Method::Count | Method::All) {
            4
        } else {
            19
        };
        let (kind, size) = self.any_shape((5 + attempt / 40).min(limit) + 2 * self.spec.border());
        let maze = self.maze(kind, size)?;
        self.spec.solve_within(vec![maze], BUDGET).ok()
    }

    /// A whole input of exactly this kind and size, or `None` if the format cannot hold one. Where
    /// a file takes several mazes, small ones follow: they catch state that is never reset.
    pub fn mazes(&mut self, kind: Kind, size: Size) -> Option<Vec<Maze>> {
        let mut mazes = vec![self.maze(kind, size)?];
        if self.spec.cases != Cases::One {
            mazes.extend(
                (0..2)
                    .filter_map(|_| self.small(0))
                    .flat_map(|solved| solved.mazes),
            );
        }
        Some(mazes)
    }

    /// As [`Self::mazes`], but smaller where there would be too many paths to count or list.
    pub fn input(&mut self, kind: Kind, mut size: Size) -> Option<Solved> {
        // Without a stated size, contestants are taken to backtrack.
        let backtracks =
            matches!(self.spec.method, Method::Count | Method::All) && self.spec.max_size.is_none();
        let modest = |solution: &Solution| match solution {
            Solution::Count(count) => !backtracks || count.len() <= 4,
            other => other.paths().len() <= 1000,
        };
        loop {
            let mazes = self.mazes(kind, size)?;
            let open_room = backtracks
                && matches!(kind, Kind::NoPath | Kind::Random | Kind::SameEnds)
                && size.0 * size.1 > 36;
            match self.spec.solve_within(mazes, BUDGET) {
                Ok(solved) if !open_room && solved.solutions.iter().all(modest) => {
                    return Some(solved);
                }
                solved if size.0.max(size.1) <= self.spec.min_size => return solved.ok(),
                _ => size = ((size.0 * 3 / 4).max(1), (size.1 * 3 / 4).max(1)),
            }
        }
    }

    fn maze(&mut self, kind: Kind, (rows, cols): Size) -> Option<Maze> {
        let (rows, cols) = (rows.max(self.spec.min_size), cols.max(self.spec.min_size));
        let (rows, cols) = if self.spec.is_square() {
            (rows.min(cols), rows.min(cols))
        } else {
            (rows, cols)
        };
        let border = self.spec.border();
        let inner = (
            rows.checked_sub(2 * border).filter(|&rows| rows > 0)?,
            cols.checked_sub(2 * border).filter(|&cols| cols > 0)?,
        );
        let mut grid = match kind {
            Kind::Open | Kind::NoPath => Grid::from_fn(inner.0, inner.1, |_| true),
            Kind::Random | Kind::SameEnds => {
                let walls = if self.spec.has_goal() {
                    20 + self.below(20)
                } else {
                    25 + self.below(30)
                };
                Grid::from_fn(inner.0, inner.1, |_| self.below(100) >= walls)
            }
            Kind::Perfect => self.carve(inner, 0),
            Kind::Loops => self.carve(inner, 15),
            Kind::Corridor => Grid::from_fn(inner.0, inner.1, |(row, col)| {
                row % 2 == 0 || col == if row % 4 == 1 { inner.1 as i64 - 1 } else { 0 }
            }),
        };
        if border > 0 {
            grid = Grid::from_fn(rows, cols, |(row, col)| grid.is_open((row - 1, col - 1)));
        }
        let far_apart = matches!(kind, Kind::Open | Kind::NoPath | Kind::Corridor);
        let mut pick = |corner: Point| {
            if far_apart {
                corner
            } else {
                (
                    (border + self.below(inner.0)) as i64,
                    (border + self.below(inner.1)) as i64,
                )
            }
        };
        let (start, goal) = (
            pick((border as i64, border as i64)),
            pick(((rows - 1 - border) as i64, (cols - 1 - border) as i64)),
        );
        let mut maze = self.spec.fit(Maze {
            grid,
            start,
            goal: if kind == Kind::SameEnds { start } else { goal },
        })?;
        match kind {
            _ if !self.spec.has_goal() => {}
            Kind::SameEnds if maze.start != maze.goal => return None,
            Kind::NoPath => {
                self.spec
                    .dirs
                    .iter()
                    .map(|dir| dir.step(maze.goal))
                    .for_each(|next| {
                        if maze.grid.contains(next) && next != maze.start {
                            maze.grid.set(next, false);
                        }
                    });
                return shortest_path(&maze, &self.spec.dirs)
                    .is_none()
                    .then_some(maze);
            }
            _ => self.connect(&mut maze),
        }
        Some(maze)
    }

    /// Carves depth-first between the cells of even row and column, then opens `loops` percent of
    /// the walls between them.
    fn carve(&mut self, (rows, cols): Size, loops: usize) -> Grid {
        let mut grid = Grid::walled(rows, cols);
        let mut stack = vec![(0, 0)];
        grid.set((0, 0), true);
        while let Some(&at) = stack.last() {
            let unvisited = |dir: &Dir| {
                Some(dir.step(dir.step(at)))
                    .is_some_and(|next| grid.contains(next) && !grid.is_open(next))
            };
            let choices: Vec<Dir> = Dir::STRAIGHT.into_iter().filter(unvisited).collect();
            if choices.is_empty() {
                stack.pop();
                continue;
            }
            let dir = choices[self.below(choices.len())];
            grid.set(dir.step(at), true);
            grid.set(dir.step(dir.step(at)), true);
            stack.push(dir.step(dir.step(at)));
        }
        for (row, col) in grid.points() {
            if (row + col) % 2 == 1 && self.below(100) < loops {
                grid.set((row, col), true);
            }
        }
        grid
    }

    /// Digs from each end towards the other, in ever longer stretches, until there is a path.
    fn connect(&mut self, maze: &mut Maze) {
        let (mut tips, mut stretch) = ([maze.goal, maze.start], 1);
        while shortest_path(maze, &Dir::STRAIGHT).is_none() {
            for _ in 0..1 + stretch / 4 {
                let [tip, target] = &mut tips;
                let vertical = tip.1 == target.1 || (tip.0 != target.0 && self.below(2) == 0);
                *tip = if vertical {
                    (tip.0 + (target.0 - tip.0).signum(), tip.1)
                } else {
                    (tip.0, tip.1 + (target.1 - tip.1).signum())
                };
                maze.grid.set(*tip, true);
            }
            tips.reverse();
            stretch += 1 + stretch / 4;
        }
    }
}

impl Spec {
    /// The width of the wall around the maze, which the ends `[1, 1]` and `[-2, -2]` imply too.
    pub(super) fn border(&self) -> usize {
        usize::from(
            self.has_border || (self.start == End::At(1, 1) && self.goal == End::At(-2, -2)),
        )
    }

    /// Puts the ends where this problem has them and opens them. `None` if its format cannot hold the maze.
    pub(super) fn fit(&self, mut maze: Maze) -> Option<Maze> {
        maze.start = self.start.fixed(&maze.grid).unwrap_or(maze.start);
        maze.goal = self.goal.fixed(&maze.grid).unwrap_or(maze.goal);
        for (point, end, needed) in [
            (&mut maze.start, self.start, self.has_start()),
            (&mut maze.goal, self.goal, self.has_goal()),
        ] {
            if needed || !matches!(end, End::At(..)) {
                maze.grid
                    .contains(*point)
                    .then(|| maze.grid.set(*point, true))?;
            } else {
                *point = (0, 0);
            }
        }
        let markers_clash = maze.start == maze.goal
            && self.start.marker().is_some()
            && self.goal.marker().is_some();
        (!markers_clash && self.check(&maze).is_ok()).then_some(maze)
    }
}
