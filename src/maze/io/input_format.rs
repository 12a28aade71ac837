//! How a problem's inputs are laid out.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::alphabet::Alphabet;
use crate::maze::board::{Cell, Role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cases {
    #[default]
    One,
    Counted,
    UntilZeros,
    UntilEnd,
}

/// Cells that an input lists by their coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum List {
    Walls,
    Open,
    Of(Role),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Field {
    Layers,
    Rows,
    Cols,
    /// Both rows and columns.
    Size,
    Grid,
    One(Role),
    Count(List),
    List(List),
    /// A place among the named numbers.
    Number(usize),
}

impl Field {
    pub const NAMED: [(&str, Field); 20] = [
        ("layers", Field::Layers),
        ("rows", Field::Rows),
        ("cols", Field::Cols),
        ("size", Field::Size),
        ("grid", Field::Grid),
        ("start", Field::One(Role::Start)),
        ("goal", Field::One(Role::Goal)),
        ("hazard", Field::One(Role::Hazard)),
        ("wall_count", Field::Count(List::Walls)),
        ("walls", Field::List(List::Walls)),
        ("open_count", Field::Count(List::Open)),
        ("opens", Field::List(List::Open)),
        ("start_count", Field::Count(List::Of(Role::Start))),
        ("starts", Field::List(List::Of(Role::Start))),
        ("goal_count", Field::Count(List::Of(Role::Goal))),
        ("goals", Field::List(List::Of(Role::Goal))),
        ("hazard_count", Field::Count(List::Of(Role::Hazard))),
        ("hazards", Field::List(List::Of(Role::Hazard))),
        ("query_count", Field::Count(List::Of(Role::Query))),
        ("queries", Field::List(List::Of(Role::Query))),
    ];

    pub fn name(self) -> &'static str {
        Field::NAMED
            .iter()
            .find(|(_, field)| *field == self)
            .map_or("a named number", |(name, _)| name)
    }

    pub fn is_size(self) -> bool {
        matches!(
            self,
            Field::Layers | Field::Rows | Field::Cols | Field::Size
        )
    }

    /// Whether it is one number.
    pub fn is_number(self) -> bool {
        self.is_size() || matches!(self, Field::Count(_) | Field::Number(_))
    }

    /// Whether it says which cells are walls.
    pub fn is_board(self) -> bool {
        matches!(self, Field::Grid | Field::List(List::Walls | List::Open))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct NamedNumber {
    pub name: String,
    /// What the problem promises of it.
    pub range: RangeInclusive<i64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct InputFormat {
    pub fields: Vec<Field>,
    pub cases: Cases,
    pub numbers: Vec<NamedNumber>,
    pub alphabet: Alphabet,
    /// Whether a maze needs its cells, and not only which of them are walls.
    pub keeps_cells: bool,
    /// The number of the first layer, row and column.
    pub base: i64,
    pub column_first: bool,
}

impl InputFormat {
    pub fn has(&self, field: Field) -> bool {
        self.fields.contains(&field)
    }

    /// How many numbers make a cell's coordinates.
    pub fn dimensions(&self) -> usize {
        if self.has(Field::Layers) { 3 } else { 2 }
    }

    pub fn can_hold_walls(&self) -> bool {
        let has_wall_cells = !self.alphabet.wall.is_empty() || !self.alphabet.breakable.is_empty();
        self.fields
            .iter()
            .any(|field| field.is_board() && (has_wall_cells || *field != Field::Grid))
    }
}

/// What a format leaves open, and new inputs copy from an old one.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// The cells that stand for open and for wall, where the problem has a choice.
    pub open: Option<Cell>,
    pub wall: Option<Cell>,
    pub is_spaced: bool,
    /// For each field, whether the next is on the same line.
    pub shares_line: Vec<bool>,
    pub blank_after_layers: bool,
    pub blank_between_mazes: bool,
}

impl Style {
    /// For a problem that has no input yet.
    pub fn usual(format: &InputFormat) -> Style {
        let is_point = |field: &Field| matches!(field, Field::One(_));
        let shares_line = |(index, field): (usize, &Field)| {
            format.fields.get(index + 1).is_some_and(|next| {
                (field.is_number() && next.is_number()) || (is_point(field) && is_point(next))
            })
        };
        Style {
            open: format.alphabet.open.first().copied(),
            wall: format.alphabet.wall.first().copied(),
            is_spaced: format.alphabet.has_long_cells(),
            shares_line: format.fields.iter().enumerate().map(shares_line).collect(),
            blank_after_layers: false,
            blank_between_mazes: !format.has(Field::Rows) && !format.has(Field::Size),
        }
    }
}
