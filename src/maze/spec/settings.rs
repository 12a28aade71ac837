//! The `[maze]` table as the author writes it. `docs/mazes.md` explains each key.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::model::{Method, Promise};
use crate::maze::io::Cases;
use crate::maze::rules::{MoveSet, Stride};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub(super) input: Option<String>,
    pub(super) cases: Cases,
    pub(super) numbers: BTreeMap<String, [i64; 2]>,
    pub(super) base: i32,
    pub(super) column_first: bool,

    pub(super) open: Option<CellList>,
    pub(super) wall: Option<CellList>,
    pub(super) values: Option<[i32; 2]>,
    pub(super) start: Option<WrittenEnd>,
    pub(super) goal: Option<WrittenEnd>,
    pub(super) several: Vec<EndName>,

    pub(super) moves: Option<MoveSet>,
    pub(super) stride: Stride,
    pub(super) extra_moves: Option<MoveSet>,

    pub(super) step_cost: Option<Costs>,
    pub(super) cell_cost: Option<Costs>,
    pub(super) start_costs: bool,
    pub(super) turn_cost: Option<WrittenAmount>,
    pub(super) extra_cost: Option<WrittenAmount>,
    pub(super) max_cost: Option<WrittenAmount>,

    pub(super) max_breaks: Option<WrittenAmount>,
    pub(super) breakable: Option<CellList>,
    pub(super) max_extra: Option<WrittenAmount>,
    pub(super) max_turns: Option<WrittenAmount>,
    pub(super) keys: Option<CellList>,
    pub(super) doors: Option<CellList>,
    pub(super) collect: bool,
    pub(super) portals: Option<CellList>,
    pub(super) optional_portals: bool,
    pub(super) portal_cost: Option<WrittenAmount>,
    pub(super) hazard: Option<String>,
    pub(super) safe_goal: bool,

    pub(super) solve: Method,
    pub(super) order: Option<String>,
    pub(super) modulo: Option<u32>,

    pub(super) output: Option<String>,
    pub(super) no_path: Option<String>,
    pub(super) point: Option<String>,
    pub(super) join: Option<String>,
    pub(super) move_names: BTreeMap<String, String>,
    pub(super) mark: Option<String>,
    pub(super) mark_ends: Vec<EndName>,
    pub(super) wall_distance: Option<String>,

    pub(super) promises: Option<Vec<Promise>>,
    pub(super) min_size: Option<usize>,
    pub(super) max_size: Option<usize>,
    pub(super) border: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected characters such as \"0.\", or a list such as [\"-1\"]"
)]
pub enum CellList {
    Characters(String),
    Words(Vec<String>),
    Numbers(Vec<i32>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a marker such as \"A\", a word such as \"border\", or [row, col]"
)]
pub enum WrittenEnd {
    Text(String),
    At([i32; 2]),
    InLayer([i32; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EndName {
    Start,
    Goal,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number from 0, or one of `numbers` such as \"K\" or \"T-1\""
)]
pub enum WrittenAmount {
    Number(u32),
    Named(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number from 0, a name, or a table such as { x = 2 }"
)]
pub enum Costs {
    All(WrittenAmount),
    Each(BTreeMap<String, WrittenAmount>),
}

/// A setting that cannot work.
#[derive(Debug)]
pub struct SettingError {
    pub key: &'static str,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, SettingError>;

pub fn refusal(key: &'static str, cause: impl Into<String>) -> SettingError {
    SettingError {
        key,
        cause: cause.into(),
    }
}

pub fn require(holds: bool, key: &'static str, cause: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(refusal(key, cause))
    }
}
