//! What can be wrong with an answer to a maze.

use serde::Serialize;

use crate::message::{Message, Topic};
use crate::picture::Picture;

#[derive(Debug)]
pub struct Fault {
    pub message: Message,
    pub picture: Option<Box<Picture>>,
}

/// Cells are named as the problem numbers them, and quotations come with their marks.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum PathFault {
    InMaze {
        number: usize,
        fault: Message,
    },
    InPath {
        number: usize,
        fault: Message,
    },
    // The form of the output.
    PathExpected {
        line: usize,
        wanted: Message,
        found: Message,
    },
    WantedNumber {
        of: Message,
    },
    WantedLetters {
        letters: String,
    },
    WantedWords {
        words: String,
    },
    WantedCell {
        example: String,
    },
    WantedJoin {
        join: String,
    },
    WantedGridCell {
        cell: String,
        at: String,
    },
    NothingMore,
    SpacedMoves,
    TwoPaths,
    // Whether there is a path.
    NoPathExists {
        answer: String,
        found: Message,
    },
    PathExists {
        steps: usize,
    },
    // One move.
    WrongStart {
        first: String,
        start: String,
    },
    NotAStart {
        first: String,
    },
    StartIsWall {
        at: String,
    },
    StartIsBarred {
        at: String,
    },
    Jump {
        number: usize,
        from: String,
        to: String,
    },
    BadMove {
        number: usize,
        name: String,
        fault: Message,
    },
    LeavesMaze {
        at: String,
    },
    IntoWall {
        at: String,
    },
    VisitsAgain {
        at: String,
    },
    LockedDoor {
        door: String,
        at: String,
        key: String,
    },
    IntoHazard {
        at: String,
        time: u32,
    },
    NoBreaksLeft {
        at: String,
    },
    NoExtraLeft,
    NoTurnsLeft,
    PastMaxCost {
        most: i64,
    },
    Stuck {
        at: String,
    },
    // The whole path.
    WrongEnd {
        at: String,
        steps: usize,
        goal: String,
    },
    NotAGoal {
        at: String,
        steps: usize,
    },
    PastAGoal {
        at: String,
    },
    KeyNotCollected {
        key: String,
    },
    TooManySteps {
        most: usize,
    },
    NotShortest {
        steps: usize,
        shortest: usize,
    },
    NotCheapest {
        cost: u64,
        cheapest: u64,
    },
    NotFirst {
        kind: &'static str,
        order: String,
        number: usize,
        theirs: String,
        right: String,
    },
    NotTheFirstStart {
        start: String,
    },
    MarksDoNotJoin,
    MarksOffPath {
        at: String,
    },
    WrongNumber {
        said: i64,
        actual: i64,
        of: Message,
    },
    WrongPathCount {
        said: i64,
        actual: i64,
    },
    WrongFigure {
        said: i64,
        actual: i64,
    },
    OfSteps,
    OfCells,
    OfCost,
    OfPaths,
    OfOther,
    // A list of paths.
    ListedBefore {
        number: usize,
    },
    OutOfPlace {
        number: usize,
        order: String,
    },
    PathMissing {
        listed: usize,
        all: usize,
        missing: String,
    },
}

impl Topic for PathFault {}

/// What a symbol in a picture stands for.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord, Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
#[expect(clippy::enum_variant_names, reason = "they are the ids of messages")]
pub enum Legend {
    LegendWall,
    LegendBreakable,
    LegendStart,
    LegendGoal,
    LegendHazard,
    LegendKey,
    LegendDoor,
    LegendPortal,
}

impl Topic for Legend {}

#[test]
fn all_have_words() {
    crate::message::assert_has_words::<PathFault>();
    crate::message::assert_has_words::<Legend>();
}
