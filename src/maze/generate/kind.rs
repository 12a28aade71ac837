//! The kinds of maze that can be asked for.

use crate::maze::board::Role;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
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
    /// The goal cannot be reached
    NoPath,
    /// The start is the goal
    SameEnds,
    /// The start is a wall, if `promises` allow it
    WalledStart,
    /// The goal is a wall, if `promises` allow it
    WalledGoal,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn walled_end(self) -> Option<Role> {
        match self {
            Kind::WalledStart => Some(Role::Start),
            Kind::WalledGoal => Some(Role::Goal),
            _ => None,
        }
    }
}

/// Rows and columns.
pub type Size = (usize, usize);

pub fn parse_size(text: &str) -> Result<Size, &'static str> {
    let (rows, cols) = text.split_once(['x', 'X']).unwrap_or((text, text));
    rows.parse()
        .ok()
        .zip(cols.parse().ok())
        .filter(|&(rows, cols)| rows > 0 && cols > 0)
        .ok_or("expected a side such as 20, or rows and columns such as 10x30")
}
