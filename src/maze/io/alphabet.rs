//! The cells that an input may hold.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::maze::board::{Cell, Role};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// Open, whatever else the rules make of it.
    Open,
    Wall,
    Marker(Role),
}

#[derive(Clone, Debug, Serialize)]
pub struct Alphabet {
    /// Cells that are only open, and cells that are only walls.
    pub open: Vec<Cell>,
    pub wall: Vec<Cell>,
    /// Keys, doors, portals and cells with a cost.
    pub special: Vec<Cell>,
    pub breakable: Vec<Cell>,
    /// If start and goal have the same marker, the first is the start.
    pub markers: Vec<(Cell, Role)>,
    /// Numbers that are open cells.
    pub values: Option<RangeInclusive<i32>>,
}

impl Alphabet {
    pub fn meaning(&self, cell: Cell) -> Option<Meaning> {
        if let Some((_, role)) = self.markers.iter().find(|(marker, _)| *marker == cell) {
            return Some(Meaning::Marker(*role));
        }
        if self.wall.contains(&cell) || self.breakable.contains(&cell) {
            return Some(Meaning::Wall);
        }
        let is_value = self
            .values
            .as_ref()
            .zip(cell.number())
            .is_some_and(|(values, number)| values.contains(&number));
        (is_value || self.open.contains(&cell) || self.special.contains(&cell))
            .then_some(Meaning::Open)
    }

    pub fn marker(&self, role: Role) -> Option<Cell> {
        self.markers
            .iter()
            .find(|(_, own)| *own == role)
            .map(|(marker, _)| *marker)
    }

    fn listed(&self) -> impl Iterator<Item = Cell> {
        let markers = self.markers.iter().map(|(marker, _)| marker);
        self.open
            .iter()
            .chain(&self.wall)
            .chain(&self.special)
            .chain(&self.breakable)
            .chain(markers)
            .copied()
    }

    /// Whether some cell takes several characters, so that cells must have spaces between them.
    pub fn has_long_cells(&self) -> bool {
        let has_long_values = self
            .values
            .as_ref()
            .is_some_and(|values| *values.start() < 0 || *values.end() > 9);
        has_long_values || self.listed().any(|cell| cell.character().is_none())
    }

    pub fn has_space_cells(&self) -> bool {
        self.meaning(Cell::of_char(' ')).is_some()
    }

    /// For a message about a cell that is none of these.
    pub fn describe(&self) -> String {
        let gap = if self.has_long_cells() { " " } else { "" };
        let spell = |cells: &[Cell]| {
            cells
                .iter()
                .map(Cell::to_string)
                .collect::<Vec<_>>()
                .join(gap)
        };
        let mut open = format!("{:?}", spell(&[&self.open[..], &self.special].concat()));
        if let Some(values) = &self.values {
            open += &format!(" and {} to {}", values.start(), values.end());
        }
        format!(
            "open ({open}) nor a wall ({:?})",
            spell(&[&self.wall[..], &self.breakable].concat())
        )
    }
}
