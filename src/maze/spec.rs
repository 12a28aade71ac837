//! The `[maze]` table: what the author wrote, and the checked form of it.

use serde::{Deserialize, Serialize};

use super::format::Format;
use super::grid::{Dir, Grid, MAX_CELLS, Maze, Point};
use super::template::Slot;
use crate::text::nearest;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    input: String,
    cases: Cases,
    open: String,
    wall: String,
    start: Option<End>,
    goal: Option<End>,
    base: i32,
    moves: usize,
    solve: Method,
    order: Option<String>,
    output: Option<String>,
    point: String,
    join: String,
    min_size: usize,
    max_size: Option<usize>,
    border: bool,
    no_path: String,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            input: "rows cols grid".into(),
            cases: Cases::One,
            open: "0.".into(),
            wall: "1#".into(),
            start: None,
            goal: None,
            base: 0,
            moves: 4,
            solve: Method::Bfs,
            order: None,
            output: None,
            point: "({row},{col})".into(),
            join: " ".into(),
            min_size: 1,
            max_size: None,
            border: false,
            no_path: "-1".into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cases {
    One,
    Counted,
    UntilZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Bfs,
    Dfs,
    All,
    Count,
    Regions,
    Flood,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected one marker character such as \"A\", or [row, col]"
)]
pub enum End {
    Marker(char),
    At(i64, i64),
    #[serde(skip_deserializing)]
    InInput,
}

impl End {
    /// Where a fixed end lies; negative numbers count from the far side.
    pub fn fixed(self, grid: &Grid) -> Option<Point> {
        let End::At(row, col) = self else { return None };
        let wrap = |index: i64, size: usize| {
            if index < 0 {
                index + size as i64
            } else {
                index
            }
        };
        Some((wrap(row, grid.rows), wrap(col, grid.cols)))
    }

    pub fn marker(self) -> Option<char> {
        if let End::Marker(marker) = self {
            Some(marker)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Field {
    Rows,
    Cols,
    Size,
    Grid,
    Start,
    Goal,
    WallCount,
    Walls,
}

const FIELDS: [(&str, Field); 8] = [
    ("rows", Field::Rows),
    ("cols", Field::Cols),
    ("size", Field::Size),
    ("grid", Field::Grid),
    ("start", Field::Start),
    ("goal", Field::Goal),
    ("wall_count", Field::WallCount),
    ("walls", Field::Walls),
];

#[derive(Clone, Debug, Serialize)]
pub struct Spec {
    pub(super) fields: Vec<Field>,
    pub(super) cases: Cases,
    pub(super) open: Vec<char>,
    pub(super) wall: Vec<char>,
    pub(super) start: End,
    pub(super) goal: End,
    pub(super) method: Method,
    /// The moves, in the order that the reference tries them.
    pub(super) dirs: Vec<Dir>,
    /// Whether only the first path in that order is right.
    pub(super) ordered: bool,
    pub(super) format: Format,
    pub(super) min_size: usize,
    pub(super) max_size: Option<usize>,
    /// Whether walls are promised all around.
    pub(super) has_border: bool,
}

/// A setting that cannot work: its key and the cause.
pub type SettingError = (&'static str, String);

pub(super) fn require(holds: bool, key: &'static str, cause: &str) -> Result<(), SettingError> {
    if holds {
        Ok(())
    } else {
        Err((key, cause.to_owned()))
    }
}

impl Spec {
    pub fn new(settings: &Settings) -> Result<Spec, SettingError> {
        let (method, fields) = (settings.solve, parse_fields(&settings.input)?);
        require(matches!(settings.moves, 4 | 8), "moves", "must be 4 or 8")?;
        let end = |key, given: Option<End>, field, default| {
            require(
                given.is_none() || !fields.contains(&field),
                key,
                "is also a field of `input`; keep one of the two",
            )?;
            require(
                given.and_then(End::marker).is_none() || fields.contains(&Field::Grid),
                key,
                "a marker needs `grid` in `input`",
            )?;
            Ok::<_, SettingError>(if fields.contains(&field) {
                End::InInput
            } else {
                given.unwrap_or(default)
            })
        };
        let default_output = match (method, settings.moves) {
            (Method::Bfs, 4) => "{steps}\n{moves}",
            (Method::Bfs, _) => "{steps}\n{path}",
            (Method::Dfs | Method::All, 4) => "{moves}",
            (Method::Dfs | Method::All, _) => "{path}",
            _ => "{count}",
        };
        let output = settings.output.as_deref().unwrap_or(default_output);
        let spec = Spec {
            cases: settings.cases,
            open: settings.open.chars().collect(),
            wall: settings.wall.chars().collect(),
            start: end("start", settings.start, Field::Start, End::At(0, 0))?,
            goal: end("goal", settings.goal, Field::Goal, End::At(-1, -1))?,
            method,
            dirs: parse_order(settings.order.as_deref(), &Dir::ALL[..settings.moves])?,
            ordered: settings.order.is_some(),
            format: Format::new(
                method,
                output,
                &settings.point,
                &settings.join,
                &settings.no_path,
                settings.base.into(),
            )?,
            min_size: settings.min_size,
            max_size: settings.max_size,
            has_border: settings.border,
            fields,
        };
        spec.check_cells()?;
        require(
            spec.dirs.len() == 4 || !spec.format.has(Slot::Moves),
            "output",
            "{moves} is not available with 8 moves; use {path}",
        )?;
        require(
            method != Method::Dfs || spec.ordered || spec.prints_path(),
            "solve",
            "\"dfs\" needs an `order`, or {moves} or {path} in `output`",
        )?;
        let sized_first = matches!(spec.fields[0], Field::Rows | Field::Cols | Field::Size);
        require(
            spec.cases != Cases::UntilZeros || sized_first,
            "cases",
            "\"until-zeros\" needs `input` to begin with a size",
        )?;
        require(
            spec.max_size
                .is_none_or(|side| (1..=MAX_CELLS as usize).contains(&side)),
            "max_size",
            "must be from 1 to 100000000",
        )?;
        require(
            (1..=spec.max_size.unwrap_or(10_000).min(10_000)).contains(&spec.min_size),
            "min_size",
            "must be from 1 to `max_size`",
        )?;
        let is_on_edge = |end| matches!(end, End::At(0 | -1, _) | End::At(_, 0 | -1));
        let has_end_on_edge = (spec.has_start() && is_on_edge(spec.start))
            || (spec.has_goal() && is_on_edge(spec.goal));
        require(
            !spec.has_border || !has_end_on_edge,
            "border",
            "the start or the goal would be in the border; set `start` and `goal`",
        )?;
        Ok(spec)
    }

    fn check_cells(&self) -> Result<(), SettingError> {
        require(
            !self.open.is_empty(),
            "open",
            "needs at least one character",
        )?;
        require(
            !self.wall.is_empty(),
            "wall",
            "needs at least one character",
        )?;
        if let Some(both) = self.open.iter().find(|cell| self.wall.contains(cell)) {
            return Err((
                "open",
                format!(
                    "{both:?} is both open and a wall; set `open` and `wall` so that they do not overlap"
                ),
            ));
        }
        for (key, end) in [("start", self.start), ("goal", self.goal)] {
            require(
                end.marker()
                    .is_none_or(|marker| !self.wall.contains(&marker)),
                key,
                "this marker is also a wall character",
            )?;
        }
        require(
            self.start.marker().is_none() || self.start != self.goal,
            "goal",
            "start and goal need different markers",
        )
    }

    pub fn has_space_cells(&self) -> bool {
        self.open.contains(&' ') || self.wall.contains(&' ')
    }

    /// Whether a maze of this size may be a case of the problem.
    pub fn check_size(&self, (rows, cols): (usize, usize)) -> anyhow::Result<()> {
        anyhow::ensure!(
            (rows as u64).saturating_mul(cols as u64) <= MAX_CELLS,
            "a maze has at most {MAX_CELLS} cells"
        );
        anyhow::ensure!(
            self.max_size.is_none_or(|side| rows.max(cols) <= side),
            "{rows} x {cols} is past the problem's `max_size`"
        );
        anyhow::ensure!(
            rows.min(cols) >= self.min_size,
            "{rows} x {cols} is below the problem's `min_size`"
        );
        anyhow::ensure!(
            rows == cols || !self.is_square(),
            "this problem's mazes are square"
        );
        Ok(())
    }

    /// Whether a maze keeps the promises of the settings.
    pub fn check(&self, maze: &Maze) -> anyhow::Result<()> {
        let grid = &maze.grid;
        self.check_size((grid.rows, grid.cols))?;
        anyhow::ensure!(
            !self.has_border
                || grid
                    .points()
                    .all(|point| grid.is_inner(point) || !grid.is_open(point)),
            "its border is not all walls"
        );
        Ok(())
    }

    pub(super) fn prints_path(&self) -> bool {
        self.format.has(Slot::Moves) || self.format.has(Slot::Path)
    }

    pub(super) fn has_start(&self) -> bool {
        self.method != Method::Regions
    }

    pub(super) fn has_goal(&self) -> bool {
        !matches!(self.method, Method::Regions | Method::Flood)
    }

    pub(super) fn is_square(&self) -> bool {
        self.fields.contains(&Field::Size)
    }
}

fn parse_fields(input: &str) -> Result<Vec<Field>, SettingError> {
    let mut fields = Vec::new();
    for word in input.split_whitespace() {
        let Some(&(_, field)) = FIELDS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word))
        else {
            let nearest = nearest(word, FIELDS.map(|(name, _)| name)).unwrap_or_default();
            return Err((
                "input",
                format!("unknown field `{word}`; the nearest known field is `{nearest}`"),
            ));
        };
        require(
            !fields.contains(&field),
            "input",
            &format!("`{word}` appears twice"),
        )?;
        fields.push(field);
    }
    let place = |field| fields.iter().position(|&listed| listed == field);
    let has = |field| place(field).is_some();
    let sized = has(Field::Size) || (has(Field::Rows) && has(Field::Cols));
    require(
        has(Field::Grid) != has(Field::Walls),
        "input",
        "needs either `grid` or `walls`",
    )?;
    require(
        !has(Field::Size) || !(has(Field::Rows) || has(Field::Cols)),
        "input",
        "`size` stands for both `rows` and `cols`",
    )?;
    require(
        has(Field::Grid) || sized,
        "input",
        "`walls` needs `size`, or `rows` and `cols`",
    )?;
    require(
        has(Field::Walls) == has(Field::WallCount),
        "input",
        "`wall_count` and `walls` go together",
    )?;
    let cells = place(Field::Grid).or(place(Field::Walls));
    let counts_first = [Field::Rows, Field::Cols, Field::Size, Field::WallCount]
        .iter()
        .all(|&field| place(field) < cells);
    require(
        counts_first,
        "input",
        "sizes and `wall_count` must come before `grid` or `walls`",
    )?;
    Ok(fields)
}

fn parse_order(order: Option<&str>, moves: &[Dir]) -> Result<Vec<Dir>, SettingError> {
    let Some(order) = order.map(str::to_uppercase) else {
        return Ok(moves.to_vec());
    };
    let words = order.split([' ', ',', '<']).filter(|word| !word.is_empty());
    let names: Vec<&str> = if moves.len() == 4 {
        words
            .flat_map(|word| word.split_inclusive(|_| true))
            .collect()
    } else {
        words.collect()
    };
    let dirs: Vec<Dir> = names
        .iter()
        .filter_map(|name| moves.iter().copied().find(|dir| dir.name() == *name))
        .collect();
    let example = if moves.len() == 4 {
        "DLRU"
    } else {
        "U UR R DR D DL L UL"
    };
    let complete = names.len() == moves.len() && moves.iter().all(|dir| dirs.contains(dir));
    require(
        complete,
        "order",
        &format!("must name each move once, such as \"{example}\""),
    )?;
    Ok(dirs)
}
