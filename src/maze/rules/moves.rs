//! The moves that an exercise allows.

use serde::{Deserialize, Serialize};

use crate::maze::board::{Dir, Point};

const MOST_MOVES: usize = 120;
const LONGEST_MOVE: i64 = 50;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Move {
    pub layers: i64,
    pub rows: i64,
    pub cols: i64,
    /// What `{moves}` prints for it, if anything.
    pub name: Option<String>,
    /// One of `extra_moves`.
    pub is_extra: bool,
}

/// How far one move goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stride {
    #[default]
    One,
    /// As many times as the number on the cell that it leaves, over whatever lies between.
    Value,
    /// Until a wall or the edge stops it.
    Roll,
}

/// As it is written in the settings.
#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected 4, 6, 8, \"knight\", \"diagonal\", \"within 2\", letters such as \"DR\", or a list of [rows, cols]"
)]
pub enum MoveSet {
    Count(u32),
    Named(String),
    Offsets(Vec<Vec<i64>>),
}

impl Move {
    pub fn new(layers: i64, (rows, cols): Point) -> Move {
        let mut made = Move {
            layers,
            rows,
            cols,
            name: None,
            is_extra: false,
        };
        made.name = made.usual_name().map(str::to_owned);
        made
    }

    pub fn of(dir: Dir) -> Move {
        Move::new(0, dir.offset())
    }

    pub fn dir(&self) -> Option<Dir> {
        Dir::ALL
            .into_iter()
            .find(|dir| self.layers == 0 && dir.offset() == (self.rows, self.cols))
    }

    /// The name that the settings know it by.
    pub fn usual_name(&self) -> Option<&'static str> {
        match (self.layers, self.rows, self.cols) {
            (1, 0, 0) => Some("NEXT"),
            (-1, 0, 0) => Some("PREV"),
            _ => self.dir().map(Dir::name),
        }
    }

    /// For a message.
    pub fn label(&self) -> String {
        self.name
            .clone()
            .unwrap_or_else(|| format!("{:+},{:+}", self.rows, self.cols))
    }

    pub fn offset(&self) -> [i64; 3] {
        [self.layers, self.rows, self.cols]
    }

    pub fn is_opposite_of(&self, other: &Move) -> bool {
        self.offset() == other.offset().map(|length| -length)
    }

    /// Whether it goes to a cell that shares a side with its own.
    pub fn is_straight(&self) -> bool {
        self.offset().iter().map(|length| length.abs()).sum::<i64>() == 1
    }
}

impl MoveSet {
    /// An `Err` says what is wrong with it.
    pub fn moves(&self) -> Result<Vec<Move>, String> {
        let moves = match self {
            MoveSet::Count(4) => Dir::STRAIGHT.map(Move::of).into(),
            MoveSet::Count(6) => Dir::STRAIGHT
                .map(Move::of)
                .into_iter()
                .chain(between_layers())
                .collect(),
            MoveSet::Count(8) => Dir::ALL.map(Move::of).into(),
            MoveSet::Count(_) => return Err("must be 4, 6 or 8, if it is a number".into()),
            MoveSet::Named(name) => named(name)?,
            MoveSet::Offsets(offsets) => offsets
                .iter()
                .map(|offset| of_offset(offset))
                .collect::<Result<_, _>>()?,
        };
        if moves.is_empty() || moves.len() > MOST_MOVES {
            return Err(format!("needs from 1 to {MOST_MOVES} moves"));
        }
        if (1..moves.len()).any(|index| moves[..index].contains(&moves[index])) {
            return Err("has the same move twice".into());
        }
        Ok(moves)
    }
}

fn between_layers() -> [Move; 2] {
    [1, -1].map(|layers| Move::new(layers, (0, 0)))
}

fn within(reach: i64) -> impl Iterator<Item = Point> {
    let square =
        (-reach..=reach).flat_map(move |rows| (-reach..=reach).map(move |cols| (rows, cols)));
    square.filter(|offset| *offset != (0, 0))
}

fn named(name: &str) -> Result<Vec<Move>, String> {
    let flat = |offset| Move::new(0, offset);
    let lower = name.to_lowercase();
    if lower == "knight" {
        return Ok(within(2)
            .filter(|(rows, cols)| (rows * cols).abs() == 2)
            .map(flat)
            .collect());
    }
    if lower == "diagonal" {
        return Ok(Dir::ALL[4..].iter().copied().map(Move::of).collect());
    }
    if let Some(reach) = lower.strip_prefix("within ") {
        let reach = reach
            .trim()
            .parse()
            .ok()
            .filter(|reach| (1..=5).contains(reach));
        return Ok(
            within(reach.ok_or("\"within\" takes a number from 1 to 5")?)
                .map(flat)
                .collect(),
        );
    }
    let known: Vec<Move> = Dir::ALL
        .map(Move::of)
        .into_iter()
        .chain(between_layers())
        .collect();
    let listed = by_names(name, &known).ok_or_else(|| {
        format!("\"{name}\" is not \"knight\", \"diagonal\", \"within 2\", or directions such as \"DR\" or \"D R DR\"")
    })?;
    Ok(listed
        .into_iter()
        .map(|index| known[index].clone())
        .collect())
}

/// The places in `moves` of those that a text names: words with gaps between them, or else letters.
pub fn by_names(text: &str, moves: &[Move]) -> Option<Vec<usize>> {
    let find = |word: &str| {
        let is_called = |name: Option<&str>| {
            name.is_some_and(|name| name.to_lowercase() == word.to_lowercase())
        };
        let by_own_name = moves.iter().position(|one| is_called(one.name.as_deref()));
        by_own_name.or_else(|| moves.iter().position(|one| is_called(one.usual_name())))
    };
    let words = text.split([' ', ',', '<']).filter(|word| !word.is_empty());
    let as_letters = || {
        words
            .clone()
            .flat_map(|word| word.split_inclusive(|_| true))
            .map(find)
            .collect()
    };
    if words.clone().count() == 1 {
        return as_letters();
    }
    words
        .clone()
        .map(find)
        .collect::<Option<_>>()
        .or_else(as_letters)
}

fn of_offset(offset: &[i64]) -> Result<Move, String> {
    if offset
        .iter()
        .any(|length| length.unsigned_abs() > LONGEST_MOVE as u64)
        || offset.iter().all(|length| *length == 0)
    {
        return Err(format!(
            "a move goes somewhere, and at most {LONGEST_MOVE} cells"
        ));
    }
    match *offset {
        [rows, cols] => Ok(Move::new(0, (rows, cols))),
        [layers, rows, cols] => Ok(Move::new(layers, (rows, cols))),
        _ => Err("a move is [rows, cols] or [layers, rows, cols]".into()),
    }
}
