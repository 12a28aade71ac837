//! The mistakes that have a name.

use serde::Serialize;

use crate::message::Topic;

/// As a message, each is its advice.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::VariantNames,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(tag = "id", rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mistake {
    DfsForBfs,
    OffByOne,
    WrongOrder,
    RightDownOnly,
    MissingDirection,
    SwappedAxes,
    IgnoresNoPath,
    NeverUnmarks,
    StartNotMarked,
    ReversedPath,
    WrongNeighbours,
    IgnoresWalledEnd,
    IgnoresCosts,
    BfsForDijkstra,
    StartCost,
    VisitedWithoutState,
    WrongBudget,
    IgnoresDoors,
    IgnoresPortals,
    IgnoresHazard,
    HazardTie,
    UnreachedHazard,
    FirstEndOnly,
    FirstMazeOnly,
    IgnoresWalls,
    InvertedWalls,
    UnreachableEdge,
    NegativeIndex,
    OppositeLetters,
}

impl Topic for Mistake {}
