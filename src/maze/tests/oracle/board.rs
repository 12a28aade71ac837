//! A small random maze for an exercise, and its text.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::exercise::Exercise;

/// Layer, row and column.
pub type Spot = [i64; 3];

pub struct Board {
    pub size: Spot,
    pub cells: BTreeMap<Spot, char>,
    /// A list may name a cell twice.
    pub listed_starts: Vec<Spot>,
    pub listed_goals: Vec<Spot>,
}

impl Board {
    pub fn any(rng: &mut Rng, exercise: &Exercise, side: i64) -> Board {
        let layers = if exercise.has_layers {
            rng.i64(1..=3)
        } else {
            1
        };
        let side = if layers > 1 { side - 1 } else { side };
        let size = [
            layers,
            rng.i64(1..=side).max(rng.i64(1..=side)),
            rng.i64(2..=side),
        ];
        let mut spots = Vec::new();
        for layer in 0..size[0] {
            for row in 0..size[1] {
                spots.extend((0..size[2]).map(|col| [layer, row, col]));
            }
        }
        let ground = ground(rng, exercise);
        let cells = spots
            .iter()
            .map(|spot| (*spot, *rng.choice(&ground).unwrap()));
        let mut cells: BTreeMap<Spot, char> = cells.collect();
        let [listed_starts, listed_goals] = [(); 2]
            .map(|_| Vec::from_iter((0..rng.usize(1..4)).map(|_| *rng.choice(&spots).unwrap())));
        rng.shuffle(&mut spots);
        cells.extend(spots.into_iter().zip(things(rng, exercise).chars()));
        Board {
            size,
            cells,
            listed_starts,
            listed_goals,
        }
    }

    pub fn text(&self, exercise: &Exercise) -> String {
        let numbers = |spot: &Spot| {
            let numbers = spot.map(|number| number.to_string());
            numbers[usize::from(!exercise.has_layers)..].join(" ")
        };
        let mut text = format!("{} 2\n{}\n", numbers(&self.size), self.rows(|_| false));
        for (end, list) in [
            (exercise.start, &self.listed_starts),
            (exercise.goal, &self.listed_goals),
        ] {
            if end == "listed" {
                text += &format!("{}\n", list.len());
                text.extend(list.iter().map(|spot| numbers(spot) + "\n"));
            }
        }
        text
    }

    pub fn rows(&self, is_marked: impl Fn(Spot) -> bool) -> String {
        let shown = |(spot, cell): (&Spot, &char)| if is_marked(*spot) { '*' } else { *cell };
        let cells: Vec<char> = self.cells.iter().map(shown).collect();
        let rows = cells.chunks(self.size[2] as usize).map(String::from_iter);
        Vec::from_iter(rows).join("\n")
    }
}

/// What any cell may be, each as often as it is listed.
fn ground(rng: &mut Rng, exercise: &Exercise) -> Vec<char> {
    let mut ground = if exercise.has_digits() {
        "01111223"
    } else {
        "........"
    }
    .to_owned();
    let walls = rng.usize(..5);
    ground += &"#".repeat(walls);
    if exercise.max_breaks.is_some() {
        ground += if exercise.all_walls_break {
            "###"
        } else {
            "++++"
        };
    }
    if exercise.cell_cost == "listed" {
        ground += "xxx";
    }
    if exercise.has_keys {
        ground += "AB";
    }
    ground.chars().collect()
}

/// What is put on cells of its own, for as long as there is room.
fn things(rng: &mut Rng, exercise: &Exercise) -> String {
    let mut things = String::new();
    let mut some = |cell: &str, is_used: bool, counts: &[usize]| {
        if is_used {
            things += &cell.repeat(*rng.choice(counts).unwrap());
        }
    };
    some("S", exercise.start == "S", &[1]);
    some("G", exercise.goal == "G", &[1]);
    some("S", exercise.start == "several", &[0, 1, 2, 2, 3]);
    some("G", exercise.goal == "several", &[0, 1, 2, 2, 3]);
    some("F", exercise.has_hazard, &[0, 1, 1, 1, 2]);
    for key in ["a", "b"] {
        some(key, exercise.has_keys, &[0, 1, 1, 2]);
    }
    let most_twins = if exercise.optional_portals { 3 } else { 2 };
    for portal in ["p", "q"] {
        some(
            portal,
            exercise.portal_cost.is_some(),
            &[0, 1, 2, most_twins],
        );
    }
    things
}
