//! An exercise, checked and ready to use.

use serde::{Deserialize, Serialize};

use crate::maze::board::{Cell, MAX_CELLS, Maze};
use crate::maze::io::{self, Field, InputFormat, OutputFormat, ReadError, Slot, Style};
use crate::maze::rules::{End, RuleSet};

/// What is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// A path of least cost.
    #[default]
    #[serde(alias = "shortest")]
    Bfs,
    /// Any walk that keeps the rules.
    Any,
    /// A simple path.
    Dfs,
    All,
    Count,
    CountShortest,
    /// The greatest least cost of any cell that can be reached.
    Farthest,
    /// The same, but there is no answer unless every open cell can be reached.
    Spread,
    Distances,
    Flood,
    Regions,
    Enclosed,
    /// Whatever the author's own program prints.
    Solution,
}

impl Method {
    pub fn finds_paths(self) -> bool {
        matches!(self, Method::Bfs | Method::Any | Method::Dfs | Method::All)
    }

    pub fn has_goal(self) -> bool {
        self.finds_paths() || matches!(self, Method::Count | Method::CountShortest)
    }

    pub fn has_start(self) -> bool {
        !matches!(self, Method::Regions | Method::Solution)
    }

    /// Whether contestants try path after path.
    pub fn backtracks(self) -> bool {
        matches!(self, Method::Count | Method::All)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    Path,
    OpenEnds,
    OpenStart,
    DistinctEnds,
    /// All open cells are one region.
    Connected,
    /// The answer has exactly one region.
    OneRegion,
    /// The keys are the first few, each once and each with one door.
    PairedKeys,
}

/// What the statement guarantees of every input.
#[derive(Clone, Debug, Serialize)]
pub struct Promises {
    pub listed: Vec<Promise>,
    pub min_size: usize,
    pub max_size: Option<usize>,
    /// Walls all around.
    pub border: bool,
}

impl Promises {
    pub fn has(&self, promise: Promise) -> bool {
        self.listed.contains(&promise)
    }

    /// As the settings would list them.
    pub fn names(&self) -> String {
        serde_json::to_string(&self.listed)
            .expect("promises are plain data")
            .replace(',', ", ")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Spec {
    pub(in crate::maze) input: InputFormat,
    pub(in crate::maze) rules: RuleSet,
    pub(in crate::maze) method: Method,
    /// Whether only the first path in the order of the moves is right.
    pub(in crate::maze) is_ordered: bool,
    pub(in crate::maze) modulo: Option<u64>,
    pub(in crate::maze) output: OutputFormat,
    /// Whether each open cell and each wall means something of its own, to the author's solution.
    pub(in crate::maze) cells_differ: bool,
    pub promises: Promises,
}

impl Spec {
    pub fn read(&self, text: &str) -> Result<Vec<Maze>, ReadError> {
        Ok(io::read(&self.input, &self.rules, text)?.mazes)
    }

    pub fn write(&self, mazes: &[Maze], style: &Style) -> String {
        io::write(&self.input, mazes, style)
    }

    /// The style of `example`, or the usual one if that is not an input of this problem.
    pub fn style_of(&self, example: &str) -> Style {
        let format = InputFormat {
            keeps_cells: true,
            ..self.input.clone()
        };
        let Ok(io::Input { mazes, style }) = io::read(&format, &self.rules, example) else {
            return Style::usual(&format);
        };
        let uses = |cell: &Cell| {
            mazes
                .iter()
                .flat_map(|maze| &maze.cells)
                .filter(|other| *other == cell)
                .count()
        };
        let commonest = |cells: &[Cell]| cells.iter().rev().copied().max_by_key(uses);
        let alphabet = &format.alphabet;
        let open = commonest(&alphabet.open);
        // An example without walls still shows which pair of characters is in use.
        let partner = alphabet
            .open
            .iter()
            .position(|cell| Some(*cell) == open)
            .and_then(|place| alphabet.wall.get(place));
        let walls: Vec<Cell> = partner.into_iter().chain(&alphabet.wall).copied().collect();
        Style {
            open,
            wall: commonest(&walls),
            ..style
        }
    }

    /// False if the answers are the author's solution's.
    pub fn has_reference(&self) -> bool {
        self.method != Method::Solution
    }

    pub fn has_space_cells(&self) -> bool {
        self.input.alphabet.has_space_cells()
    }

    /// Whether blank lines are part of the input's layout.
    pub fn has_layers(&self) -> bool {
        self.input.has(Field::Layers)
    }

    /// Whether the answer is always one of two texts.
    pub fn is_yes_or_no(&self) -> bool {
        let says_something =
            |piece: &io::Piece| !matches!(piece, io::Piece::Text(_)) && !piece.uses(Slot::Case);
        self.has_reference() && !self.output.body.iter().any(says_something)
    }

    /// Whether a maze of this size may be a case of the problem.
    pub fn check_size(&self, rows: usize, cols: usize) -> anyhow::Result<()> {
        let Promises {
            min_size, max_size, ..
        } = self.promises;
        anyhow::ensure!(
            (rows as u64).saturating_mul(cols as u64) <= MAX_CELLS,
            "a maze has at most {MAX_CELLS} cells"
        );
        anyhow::ensure!(
            max_size.is_none_or(|side| rows.max(cols) <= side),
            "{rows} x {cols} is past the problem's `max_size`"
        );
        anyhow::ensure!(
            rows.min(cols) >= min_size,
            "{rows} x {cols} is below the problem's `min_size`"
        );
        anyhow::ensure!(
            rows == cols || !self.is_square(),
            "this problem's mazes are square"
        );
        Ok(())
    }

    pub(in crate::maze) fn is_square(&self) -> bool {
        self.input.has(Field::Size)
    }

    pub(in crate::maze) fn prints_path(&self) -> bool {
        self.method.finds_paths()
            && [Slot::Moves, Slot::Path, Slot::Grid]
                .iter()
                .any(|slot| self.output.has(*slot))
    }

    /// The width of the wall around the maze, which the ends `[1, 1]` and `[-2, -2]` imply too.
    pub(in crate::maze) fn border(&self) -> usize {
        usize::from(
            self.promises.border
                || (self.rules.start == End::at(1, 1) && self.rules.goal == End::at(-2, -2)),
        )
    }
}
