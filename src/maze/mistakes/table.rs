//! The table of known mistakes, and how each changes the reference.

use strum::IntoEnumIterator;

use super::mistake::Mistake;
use super::variation::{Quirk, Variation, Walls};
use crate::maze::board::{Dir, Role};
use crate::maze::io::{Cases, Field, Piece, Slot};
use crate::maze::rules::{Amount, CellCost, End, Move, RuleSet};
use crate::maze::solve::Marks;
use crate::maze::spec::{Method, Promise, Spec};

/// Longer lists of moves are written as loops, which skip none.
const MOST_MOVES_TO_MISS: usize = 12;

/// Every variation that this problem's contestants could be running.
pub fn variations(spec: &Spec) -> Vec<Variation> {
    if !spec.has_reference() {
        return Vec::new();
    }
    let mut all = Vec::new();
    for mistake in Mistake::iter() {
        let mut ways = Ways {
            spec,
            mistake,
            made: Vec::new(),
        };
        ways.make();
        all.extend(
            ways.made
                .into_iter()
                .flat_map(|variation| in_each_order(spec, variation)),
        );
    }
    let lazy = |quirk| Variation {
        mistake: None,
        spec: spec.clone(),
        quirk,
        is_essential: false,
    };
    all.extend([Quirk::AlwaysNoPath, Quirk::Silent].map(lazy));
    all
}

impl Mistake {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The ways of making one mistake in one problem.
struct Ways<'a> {
    spec: &'a Spec,
    mistake: Mistake,
    made: Vec<Variation>,
}

impl Ways<'_> {
    fn add(&mut self, applies: bool, quirk: Quirk, change: impl FnOnce(&mut Spec)) {
        if applies {
            let mut spec = self.spec.clone();
            change(&mut spec);
            self.made.push(Variation {
                mistake: Some(self.mistake),
                spec,
                quirk,
                is_essential: true,
            });
        }
    }

    fn quirk(&mut self, applies: bool, quirk: Quirk) {
        self.add(applies, quirk, |_| {});
    }

    /// Nearly any case catches it, so none is made for it.
    fn blatant(&mut self, applies: bool, quirk: Quirk) {
        self.quirk(applies, quirk);
        self.made
            .iter_mut()
            .for_each(|made| made.is_essential = false);
    }

    fn rule(&mut self, applies: bool, change: impl FnOnce(&mut RuleSet)) {
        self.add(applies, Quirk::None, |spec| change(&mut spec.rules));
    }

    fn make(&mut self) {
        let (spec, rules, method) = (self.spec, &self.spec.rules, self.spec.method);
        let backtracks = method.backtracks() && !rules.is_one_way();
        match self.mistake {
            Mistake::DfsForBfs => {
                let applies = method == Method::Bfs
                    && rules.plain_dirs().is_some()
                    && !rules.several_starts
                    && !spec.is_yes_or_no();
                self.add(applies, Quirk::None, |spec| spec.method = Method::Dfs);
                self.quirk(applies, Quirk::StackForQueue);
            }
            Mistake::OffByOne => self.off_by_one(),
            Mistake::WrongOrder => self.quirk(
                spec.is_ordered && (spec.prints_path() || method == Method::Dfs),
                Quirk::None,
            ),
            Mistake::RightDownOnly => {
                let applies = rules.has_straight_moves_only()
                    && !matches!(method, Method::Regions | Method::Enclosed);
                self.rule(applies, |rules| {
                    rules.retain_moves(|one| one.rows + one.cols > 0)
                });
            }
            Mistake::MissingDirection => self.missing_direction(),
            Mistake::FirstMazeOnly => {
                self.blatant(spec.input.cases != Cases::One, Quirk::FirstMazeOnly)
            }
            // Elsewhere this is a program that always prints the same.
            Mistake::IgnoresWalls => self.blatant(
                method.has_goal() && !spec.is_yes_or_no(),
                Quirk::Walls(Walls::Ignored),
            ),
            Mistake::InvertedWalls => {
                self.blatant(!rules.has_state(), Quirk::Walls(Walls::Inverted))
            }
            Mistake::UnreachableEdge => {
                for (row, col) in [(true, false), (false, true), (true, true)] {
                    self.blatant(true, Quirk::Walls(Walls::OnFirst { row, col }));
                    self.blatant(true, Quirk::Walls(Walls::OnLast { row, col }));
                }
            }
            Mistake::NegativeIndex => self.blatant(
                rules.plain_dirs().is_some() && method == Method::Bfs && !spec.prints_path(),
                Quirk::WrapsRound,
            ),
            Mistake::OppositeLetters => self.opposite_letters(),
            Mistake::SwappedAxes => self.swapped_axes(),
            Mistake::IgnoresNoPath => self.ignores_no_path(),
            Mistake::NeverUnmarks => {
                self.quirk(backtracks, Quirk::Backtracks(Marks::Kept));
                self.quirk(backtracks, Quirk::GoalStaysMarked);
            }
            Mistake::StartNotMarked => {
                self.quirk(backtracks, Quirk::Backtracks(Marks::StartForgotten))
            }
            Mistake::ReversedPath => {
                let applies =
                    spec.prints_path() && method != Method::All && !spec.output.has(Slot::Grid);
                self.add(applies, Quirk::OnlyPrinting, |spec| {
                    spec.output.slip.is_reversed = true
                });
            }
            Mistake::WrongNeighbours => self.wrong_neighbours(),
            Mistake::IgnoresWalledEnd => self.quirk(
                !spec.promises.has(Promise::OpenEnds) && method.has_start(),
                Quirk::EndsAlwaysOpen,
            ),
            Mistake::IgnoresCosts => {
                self.rule(!rules.counts_steps() && !method.backtracks(), |rules| {
                    rules.move_costs.fill(Amount::of(1));
                    (rules.cell_cost, rules.turn_cost) = (CellCost::Free, Amount::of(0));
                })
            }
            Mistake::BfsForDijkstra => self.quirk(
                !rules.counts_steps() && method == Method::Bfs && !spec.prints_path(),
                Quirk::FewestMovesFirst,
            ),
            Mistake::StartCost => self.rule(rules.cell_cost == CellCost::Value, |rules| {
                rules.start_costs ^= true
            }),
            Mistake::VisitedWithoutState => self.quirk(rules.has_state(), Quirk::VisitsCellsOnce),
            Mistake::WrongBudget => self.wrong_budget(),
            Mistake::IgnoresDoors => {
                self.rule(!rules.doors.is_empty(), |rules| rules.doors.clear())
            }
            Mistake::IgnoresPortals => {
                self.rule(rules.portals.is_some(), |rules| rules.portals = None);
                let is_forced = rules
                    .portals
                    .as_ref()
                    .is_some_and(|portals| !portals.is_optional);
                self.rule(is_forced && !spec.prints_path(), |rules| {
                    rules
                        .portals
                        .iter_mut()
                        .for_each(|portals| portals.is_optional = true)
                });
            }
            Mistake::IgnoresHazard => self.rule(rules.hazard.is_some(), |rules| {
                rules
                    .hazard
                    .iter_mut()
                    .for_each(|hazard| hazard.spreads = false)
            }),
            Mistake::HazardTie => self.rule(rules.hazard.is_some(), |rules| {
                rules
                    .hazard
                    .iter_mut()
                    .for_each(|hazard| hazard.allows_ties = true)
            }),
            Mistake::UnreachedHazard => self.rule(
                rules.hazard.is_some_and(|hazard| !hazard.spares_goals),
                |rules| {
                    rules
                        .hazard
                        .iter_mut()
                        .for_each(|hazard| hazard.shuts_the_unreached = true)
                },
            ),
            Mistake::FirstEndOnly => {
                self.quirk(rules.hazard.is_some(), Quirk::FirstOnly(Role::Hazard));
                self.quirk(
                    rules.several_starts && method.has_start(),
                    Quirk::FirstOnly(Role::Start),
                );
                self.quirk(
                    rules.several_goals && method.has_goal(),
                    Quirk::FirstOnly(Role::Goal),
                );
            }
        }
    }

    fn opposite_letters(&mut self) {
        let applies =
            self.spec.output.has(Slot::Moves) && self.spec.rules.has_straight_moves_only();
        for (rows, cols) in [(-1, 1), (1, -1), (-1, -1)] {
            let moves = &self.spec.rules.moves;
            let name_of = |one: &Move| {
                let opposite = [0, one.rows * rows, one.cols * cols];
                moves
                    .iter()
                    .find(|other| other.offset() == opposite)?
                    .name
                    .clone()
            };
            self.add(applies, Quirk::None, |spec| {
                spec.rules
                    .moves
                    .iter_mut()
                    .for_each(|one| one.name = name_of(one))
            });
        }
        self.made
            .iter_mut()
            .for_each(|made| made.is_essential = false);
    }

    fn missing_direction(&mut self) {
        let (spec, moves) = (self.spec, &self.spec.rules.moves);
        let applies = (2..=MOST_MOVES_TO_MISS).contains(&moves.len())
            && !matches!(spec.method, Method::Regions | Method::Enclosed);
        for missing in moves {
            self.rule(applies, |rules| rules.retain_moves(|one| one != missing));
        }
    }

    fn off_by_one(&mut self) {
        let (output, method) = (&self.spec.output, self.spec.method);
        let counts_steps = output.has(Slot::Steps)
            || (output.has(Slot::Cost) && self.spec.rules.counts_steps())
            || method == Method::Distances;
        let counts_cells =
            (output.has(Slot::Cells) && method.finds_paths()) || method == Method::Flood;
        self.add(counts_steps || counts_cells, Quirk::OnlyPrinting, |spec| {
            spec.output.slip.miscount = if counts_steps { 1 } else { -1 }
        });
        self.add(output.has(Slot::Path), Quirk::OnlyPrinting, |spec| {
            spec.output.base += if output.base == 0 { 1 } else { -1 }
        });
    }

    fn swapped_axes(&mut self) {
        let spec = self.spec;
        if spec.has_layers() {
            return;
        }
        self.add(
            spec.prints_path() && !spec.output.has(Slot::Grid),
            Quirk::OnlyPrinting,
            print_transposed,
        );
        self.quirk(
            spec.rules.start == End::InInput || spec.rules.goal == End::InInput,
            Quirk::EndsTransposed,
        );
        self.quirk(
            [Field::Rows, Field::Cols, Field::Grid]
                .iter()
                .all(|field| spec.input.has(*field)),
            Quirk::SizesSwapped,
        );
    }

    fn ignores_no_path(&mut self) {
        let applies = self.spec.method.finds_paths() && !self.spec.promises.has(Promise::Path);
        self.quirk(applies, Quirk::WithoutPath(None));
        // For a yes or a no, these would be a program that always says yes.
        for length in [
            0,
            -1,
            i32::MAX.into(),
            1_000_000_000,
            0x3f3f_3f3f,
            99_999_999,
            999_999,
        ] {
            self.quirk(
                applies && !self.spec.is_yes_or_no(),
                Quirk::WithoutPath(Some(length)),
            );
        }
    }

    fn wrong_neighbours(&mut self) {
        let (rules, method) = (&self.spec.rules, self.spec.method);
        let count = rules.moves.len();
        let are_usual = matches!(count, 4 | 8)
            && rules.moves.iter().all(|one| {
                one.dir()
                    .is_some_and(|dir| Dir::ALL[..count].contains(&dir))
            });
        let is_about_regions = matches!(method, Method::Regions | Method::Enclosed | Method::Flood);
        self.rule(
            are_usual
                && (is_about_regions
                    || (method == Method::Bfs && (count == 8 || !self.spec.prints_path()))),
            |rules| {
                rules.moves = Dir::ALL[..12 - count]
                    .iter()
                    .copied()
                    .map(Move::of)
                    .collect();
                rules.move_costs = vec![rules.move_costs[0]; rules.moves.len()];
            },
        );
    }

    fn wrong_budget(&mut self) {
        type Limit = fn(&mut RuleSet) -> &mut Option<Amount>;
        let limits: [Limit; 4] = [
            |rules| &mut rules.max_breaks,
            |rules| &mut rules.max_extra,
            |rules| &mut rules.max_turns,
            |rules| &mut rules.max_cost,
        ];
        for limit in limits {
            let is_set = limit(&mut self.spec.rules.clone()).is_some();
            for by in [1, -1] {
                self.rule(is_set, |rules| {
                    limit(rules).iter_mut().for_each(|amount| amount.plus += by)
                });
            }
        }
    }
}

fn print_transposed(spec: &mut Spec) {
    let right = spec.rules.moves.clone();
    for one in &mut spec.rules.moves {
        if let Some(mirror) = right
            .iter()
            .find(|other| [other.rows, other.cols] == [one.cols, one.rows])
        {
            one.name = mirror.name.clone();
        }
    }
    for piece in &mut spec.output.point {
        if let Piece::Number(number) = piece {
            number.slot = if number.slot == Slot::Row {
                Slot::Col
            } else {
                Slot::Row
            };
        }
    }
}

/// The variation in each order of the four moves that could show in what it prints.
fn in_each_order(spec: &Spec, variation: Variation) -> Vec<Variation> {
    let must_differ = variation.mistake == Some(Mistake::WrongOrder);
    let searches_otherwise = must_differ || variation.mistake == Some(Mistake::DfsForBfs);
    let order_shows = variation.quirk == Quirk::Backtracks(Marks::Kept) || spec.prints_path();
    let mut all = Vec::from_iter((!must_differ).then(|| variation.clone()));
    let count = variation.spec.rules.moves.len();
    if spec.rules.has_straight_moves_only()
        && count <= 4
        && (searches_otherwise || (order_shows && !spec.is_ordered))
    {
        for order in permutations(count).into_iter().skip(1) {
            let mut other = Variation {
                is_essential: searches_otherwise,
                ..variation.clone()
            };
            other.spec.rules.reorder_moves(&order);
            if other.quirk == Quirk::OnlyPrinting {
                other.quirk = Quirk::None;
            }
            all.push(other);
        }
    }
    all
}

/// The first leaves everything in its place.
fn permutations(count: usize) -> Vec<Vec<usize>> {
    let sequences = (0..count.pow(count as u32)).map(|code| {
        (0..count as u32)
            .rev()
            .map(|place| code / count.pow(place) % count)
            .collect::<Vec<_>>()
    });
    sequences
        .filter(|order| (0..count).all(|place| order.contains(&place)))
        .collect()
}

#[test]
fn each_mistake_has_its_advice() {
    crate::message::assert_has_words::<Mistake>();
}
