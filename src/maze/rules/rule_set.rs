//! An exercise's rules, apart from any one maze. Each is independent of the others.

use serde::Serialize;

use super::ends::End;
use super::moves::{Move, Stride};
use crate::maze::board::{Cell, Dir, Maze, PlainMaze, Role};

/// A number in the settings, which may depend on one of the input's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Amount {
    /// A place among the maze's named numbers.
    pub named: Option<usize>,
    pub plus: i64,
}

impl Amount {
    pub const fn of(plus: i64) -> Amount {
        Amount { named: None, plus }
    }

    pub fn in_maze(self, maze: &Maze) -> i64 {
        self.named
            .map_or(0, |place| maze.numbers[place])
            .saturating_add(self.plus)
    }
}

/// What entering a cell adds to the cost of a move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum CellCost {
    Free,
    Each(Amount),
    /// The number on the cell.
    Value,
    Listed(Vec<(Cell, Amount)>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Portals {
    pub cells: Vec<Cell>,
    /// Whether jumping is a move that one may make, and not what happens on entering.
    pub is_optional: bool,
    pub cost: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hazard {
    pub spares_goals: bool,
    /// Whether a cell may be entered at the moment that the hazard reaches it.
    pub allows_ties: bool,
    pub spreads: bool,
    /// A mistake: a cell that the hazard never reaches counts as lost from the beginning.
    pub shuts_the_unreached: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RuleSet {
    pub start: End,
    pub goal: End,
    pub several_starts: bool,
    pub several_goals: bool,

    /// In the order that the reference tries them, the extra ones last.
    pub moves: Vec<Move>,
    pub stride: Stride,

    /// For each move.
    pub move_costs: Vec<Amount>,
    pub cell_cost: CellCost,
    pub start_costs: bool,
    pub turn_cost: Amount,
    pub max_cost: Option<Amount>,

    pub max_breaks: Option<Amount>,
    /// The walls that can be broken, if not all.
    pub breakable: Vec<Cell>,
    pub max_extra: Option<Amount>,
    pub max_turns: Option<Amount>,

    pub keys: Vec<Cell>,
    /// Each is opened by the key in the same place.
    pub doors: Vec<Cell>,
    /// Whether a goal counts only with every key of the maze.
    pub collect: bool,
    pub portals: Option<Portals>,
    pub hazard: Option<Hazard>,
}

impl RuleSet {
    /// Whether a path's cost is its number of moves.
    pub fn counts_steps(&self) -> bool {
        let portals_fit = self
            .portals
            .as_ref()
            .is_none_or(|portals| portals.cost == Amount::of(portals.is_optional.into()));
        self.move_costs.iter().all(|cost| *cost == Amount::of(1))
            && self.cell_cost == CellCost::Free
            && self.turn_cost == Amount::of(0)
            && portals_fit
    }

    /// Whether every move costs something, whatever the input.
    pub fn has_no_free_moves(&self) -> bool {
        let is_positive = |amount: &Amount| amount.named.is_none() && amount.plus > 0;
        let cells_cost = matches!(&self.cell_cost, CellCost::Each(amount) if is_positive(amount));
        let portals_cost = self
            .portals
            .as_ref()
            .is_none_or(|portals| !portals.is_optional || is_positive(&portals.cost));
        (cells_cost || self.move_costs.iter().all(is_positive)) && portals_cost
    }

    pub fn has_headings(&self) -> bool {
        self.max_turns.is_some() || self.turn_cost != Amount::of(0)
    }

    /// Whether what one may do on a cell depends on how one got there.
    pub fn has_state(&self) -> bool {
        self.max_breaks.is_some()
            || self.max_extra.is_some()
            || self.has_headings()
            || !self.keys.is_empty()
    }

    /// Whether only walls matter, and each move can be taken back.
    pub fn is_symmetric(&self) -> bool {
        self.is_walls_only()
            && self
                .moves
                .iter()
                .all(|one| self.moves.iter().any(|other| other.is_opposite_of(one)))
    }

    /// Whether a move is barred by nothing but a wall or the edge, and lands where its offset says.
    pub fn is_walls_only(&self) -> bool {
        !self.has_state()
            && self.stride == Stride::One
            && self.portals.is_none()
            && self.hazard.is_none()
            && self.max_cost.is_none()
    }

    /// Whether two moves from one cell may end on the same cell.
    pub fn has_lookalike_moves(&self) -> bool {
        let are_alike = |one: &Move, other: &Move| match self.stride {
            Stride::One => one.offset() == other.offset(),
            _ => one.offset().map(i64::signum) == other.offset().map(i64::signum),
        };
        let mut moves = self.moves.iter().enumerate();
        moves.any(|(place, one)| {
            self.moves[..place]
                .iter()
                .any(|other| are_alike(one, other))
        })
    }

    /// Whether no walk can return to a cell.
    pub fn is_one_way(&self) -> bool {
        let goes = |signs: [i64; 3]| {
            self.moves.iter().all(|one| {
                [
                    one.layers * signs[0],
                    one.rows * signs[1],
                    one.cols * signs[2],
                ] > [0; 3]
            })
        };
        self.portals.is_none()
            && (0..8).any(|bits| goes([4, 2, 1].map(|bit| if bits & bit == 0 { 1 } else { -1 })))
    }

    /// The moves as directions, if they are the usual four or eight and only walls matter.
    pub fn plain_dirs(&self) -> Option<Vec<Dir>> {
        let dirs: Vec<Dir> = self.moves.iter().map(Move::dir).collect::<Option<_>>()?;
        let usual = Dir::ALL
            .get(..dirs.len())
            .filter(|usual| matches!(usual.len(), 4 | 8))?;
        let has_zone = [self.start, self.goal]
            .iter()
            .any(|end| matches!(end, End::Zone(_)));
        (usual.iter().all(|dir| dirs.contains(dir))
            && self.is_walls_only()
            && self.counts_steps()
            && !has_zone)
            .then_some(dirs)
    }

    /// The maze for the fast solvers, if they can do it.
    pub fn as_plain(&self, maze: &Maze) -> Option<(PlainMaze, Vec<Dir>)> {
        let (&[start], &[goal], 1) = (
            maze.points(Role::Start),
            maze.points(Role::Goal),
            maze.layers,
        ) else {
            return None;
        };
        let dirs = self.plain_dirs()?;
        Some((
            PlainMaze {
                grid: maze.grid.clone(),
                start,
                goal,
            },
            dirs,
        ))
    }

    /// Whether the moves are down, left, right and up, and no others.
    pub fn has_straight_moves_only(&self) -> bool {
        self.moves.len() == 4
            && self
                .moves
                .iter()
                .all(|one| one.layers == 0 && one.is_straight())
    }

    /// The letter of each move, if each has one ASCII letter for a name.
    pub fn move_letters(&self) -> Option<Vec<u8>> {
        self.moves
            .iter()
            .map(|one| {
                if let [letter] = one.name.as_ref()?.as_bytes() {
                    Some(*letter)
                } else {
                    None
                }
            })
            .collect()
    }

    /// Whether names of moves need something between them.
    pub fn moves_are_words(&self) -> bool {
        self.moves.iter().any(|one| one.label().chars().count() > 1)
    }

    /// The moves' names in their order, for a message.
    pub fn order(&self) -> String {
        self.moves
            .iter()
            .map(Move::label)
            .collect::<Vec<_>>()
            .join(if self.moves_are_words() { " " } else { "" })
    }

    /// Keeps the moves for which `keep` holds.
    pub fn retain_moves(&mut self, keep: impl Fn(&Move) -> bool) {
        let kept: Vec<usize> = (0..self.moves.len())
            .filter(|&index| keep(&self.moves[index]))
            .collect();
        self.reorder_moves(&kept);
    }

    /// `order` has places in the present list.
    pub fn reorder_moves(&mut self, order: &[usize]) {
        self.move_costs = order.iter().map(|&index| self.move_costs[index]).collect();
        self.moves = order
            .iter()
            .map(|&index| self.moves[index].clone())
            .collect();
    }
}
