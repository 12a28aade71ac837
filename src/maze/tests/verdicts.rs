//! The judge against the oracle: on random combinations of rules and in each form of a path, it
//! takes the right paths and no others.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::oracle::{Exercise, Spot, Walk, World};
use super::support::{for_seeds, is_accepted};
use super::trial::Trial;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Letters,
    Words,
    Cells,
    CellsAndLetters,
    Grid,
}

impl Form {
    fn name(self, way: usize) -> String {
        match self {
            Form::Words => format!("go{}", "o".repeat(way)),
            _ => char::from(b'c' + way as u8).to_string(),
        }
    }

    fn settings(self, exercise: &Exercise, heading: &str) -> Option<String> {
        let offsets = BTreeSet::from_iter(exercise.steps.iter().map(|step| step.offset));
        let can_be_named = offsets.len() == exercise.steps.len();
        if !(can_be_named || matches!(self, Form::Cells | Form::Grid)) {
            return None;
        }
        let names = exercise.table_of_moves(|way| Some(format!("'{}'", self.name(way))));
        let (slots, names) = match self {
            Form::Letters | Form::Words => ("{moves}", &names[..]),
            Form::CellsAndLetters => ("{path}: {moves}", &names[..]),
            Form::Cells => ("{path}", "{}"),
            Form::Grid => ("{grid}", "{}"),
        };
        let [output, no_path] = [slots, "-1"].map(|text| format!("{heading}{text}"));
        Some(format!(
            "output = {output:?}\nno_path = {no_path:?}\nmove_names = {names}"
        ))
    }

    fn print(self, world: &World, walk: &Walk) -> String {
        let names = Vec::from_iter(walk.moves.iter().map(|way| self.name(*way)));
        let point = |[layer, row, col]: Spot| match world.exercise.has_layers {
            true => format!("({layer},{row},{col})"),
            false => format!("({row},{col})"),
        };
        let points = Vec::from_iter(walk.spots.iter().copied().map(point)).join(" ");
        match self {
            Form::Letters => names.concat(),
            Form::Words => names.join(" "),
            Form::Cells => points,
            Form::CellsAndLetters => format!("{points}: {}", names.concat()),
            Form::Grid => world.board.rows(|spot| {
                let keeps_marker = |end: Option<&Spot>, marker| {
                    end == Some(&spot) && world.cell(spot) == Some(marker)
                };
                walk.spots.contains(&spot)
                    && !keeps_marker(walk.spots.first(), 'S')
                    && !keeps_marker(walk.spots.last(), 'G')
            }),
        }
    }
}

/// Some of the right walks, or all of them where the method leaves no choice.
fn right_walks(world: &World) -> Option<Vec<Walk>> {
    let mut walks = match world.exercise.method {
        "bfs" | "any" => world.cheapest_walks()?,
        _ => world.simple_walks()?,
    };
    if world.exercise.is_ordered && world.exercise.method != "all" {
        walks.truncate(1);
    }
    Some(walks)
}

/// A walk that may stop anywhere, pass a goal, or make one move against the rules.
fn any_walk(rng: &mut Rng, world: &World) -> Option<Walk> {
    let (mut walk, steps) = (rng.choice(world.beginnings())?, &world.exercise.steps);
    for _ in 0..rng.usize(..12) {
        let way = rng.usize(..steps.len());
        if let Some(next) = world.step(&walk, way) {
            walk = next;
        } else if rng.u8(..8) == 0 && world.cell(walk.now.at).is_some() {
            walk.now.at = [0, 1, 2].map(|axis| walk.now.at[axis] + steps[way].offset[axis]);
            walk.moves.push(way);
            walk.spots.push(walk.now.at);
        }
        if world.is_done(&walk.now) && rng.u8(..4) > 0 {
            break;
        }
    }
    Some(walk)
}

/// Each walk to a goal that keeps the rules and is printed like `shown`.
fn readings(world: &World, form: Form, shown: &Walk) -> Vec<Walk> {
    let mut walks = world.beginnings();
    walks.retain(|walk| walk.spots[0] == shown.spots[0]);
    for (way, spot) in shown.moves.iter().zip(&shown.spots[1..]) {
        walks = walks
            .iter()
            .flat_map(|walk| world.continuations(walk))
            .collect();
        walks.retain(|walk| {
            (form == Form::Cells || walk.moves.last() == Some(way))
                && (matches!(form, Form::Letters | Form::Words) || walk.now.at == *spot)
        });
    }
    walks.retain(|walk| world.is_done(&walk.now));
    walks
}

/// `None` where the keys leave it open: a very long walk, and one that wanders at no cost.
fn is_right(world: &World, form: Form, right: &[Walk], walk: &Walk) -> Option<bool> {
    let text = form.print(world, walk);
    if right.iter().any(|right| form.print(world, right) == text) {
        return Some(true);
    }
    let readings = readings(world, form, walk);
    let is_cheapest = |walk: &Walk| right.first().is_some_and(|best| best.cost == walk.cost);
    match world.exercise.method {
        "any" if walk.moves.len() > world.board.cells.len() => readings.is_empty().then_some(false),
        "any" => Some(!readings.is_empty()),
        "bfs" if !world.exercise.is_ordered && readings.iter().any(is_cheapest) => None,
        _ => Some(false),
    }
}

/// Outputs for one maze, each with whether it is right. The first is.
fn outputs(rng: &mut Rng, world: &World, form: Form) -> Option<Vec<(String, bool)>> {
    let right = right_walks(world)?;
    let mut texts = Vec::from_iter(right.iter().map(|walk| form.print(world, walk)));
    let mut seen = BTreeSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    let others = Vec::from_iter((0..20).filter_map(|_| any_walk(rng, world)));
    let others = others.iter().filter_map(|walk| {
        Some((
            form.print(world, walk),
            is_right(world, form, &right, walk)?,
        ))
    });
    let mut outputs = vec![("-1".to_owned(), right.is_empty())];
    if world.exercise.method == "all" && !right.is_empty() {
        let whole = texts.join("\n");
        let added = others.filter(|(text, _)| !text.is_empty());
        outputs.extend(added.map(|(text, _)| (format!("{whole}\n{text}"), false)));
        outputs.insert(0, (whole.clone(), true));
        rng.shuffle(&mut texts);
        let shuffled = texts.join("\n");
        outputs.push((
            shuffled.clone(),
            !world.exercise.is_ordered || shuffled == whole,
        ));
        if texts.len() > 1 {
            outputs.push((texts[1..].join("\n"), false));
        }
    } else {
        rng.shuffle(&mut texts);
        outputs.splice(..0, texts.into_iter().take(10).map(|text| (text, true)));
        outputs.extend(others);
    }
    Some(outputs)
}

fn hold(method: &'static str, side: i64, forms: &[Form]) {
    let mut verdicts = [0; 2];
    for_seeds(200, |rng| {
        let form = *rng.choice(forms).unwrap();
        let heading = rng.choice(["", "Maze\n", "Maze\n"]).unwrap();
        let trial = Trial::any(rng, method, side, |exercise| {
            form.settings(exercise, heading)
        });
        let [Some(first), Some(second)] = trial
            .worlds
            .each_ref()
            .map(|world| outputs(rng, world, form))
        else {
            return;
        };
        let accepts = |output: &str| is_accepted(&trial.spec, &trial.solved, output);
        assert!(
            accepts(&trial.answer()),
            "{trial}\nits own answer:\n{}",
            trial.answer()
        );
        let pairs = first.iter().map(|one| [one, &second[0]]);
        for [one, other] in pairs.chain(second.iter().map(|other| [&first[0], other])) {
            let is_right = one.1 && other.1;
            // With nothing between them, part of one answer can be taken for the other's.
            if heading.is_empty() && !is_right {
                continue;
            }
            let output = format!("{heading}{}\n{heading}{}\n", one.0, other.0);
            assert_eq!(accepts(&output), is_right, "{trial}\nthe output:\n{output}");
            verdicts[usize::from(is_right)] += 1;
        }
    });
    assert!(verdicts.iter().all(|count| *count > 200), "{verdicts:?}");
}

const LISTS: [Form; 4] = [
    Form::Letters,
    Form::Words,
    Form::Cells,
    Form::CellsAndLetters,
];

#[test]
fn cheapest_paths() {
    hold("bfs", 5, &LISTS);
}

#[test]
fn drawn_paths() {
    hold("bfs", 5, &[Form::Grid]);
}

#[test]
fn any_walks() {
    hold("any", 4, &LISTS);
}

#[test]
fn simple_paths() {
    hold("dfs", 3, &[&LISTS[..], &[Form::Grid]].concat());
}

#[test]
fn lists_of_all_paths() {
    hold("all", 3, &LISTS);
}
