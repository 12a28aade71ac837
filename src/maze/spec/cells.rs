//! The keys that name cells.

use super::settings::{CellList, Result, Settings, refusal, require};
use crate::maze::board::{Cell, Role};
use crate::maze::io::Alphabet;
use crate::maze::rules::{CellCost, RuleSet, Stride};

pub fn one(key: &'static str, token: &str) -> Result<Cell> {
    Cell::of_token(token).ok_or_else(|| refusal(key, format!("{token:?} is not a cell: a character, a whole number, or up to four ASCII characters")))
}

pub fn list(key: &'static str, written: &Option<CellList>) -> Result<Vec<Cell>> {
    match written {
        None => Ok(Vec::new()),
        Some(CellList::Characters(characters)) => {
            Ok(characters.chars().map(Cell::of_char).collect())
        }
        Some(CellList::Words(words)) => words.iter().map(|word| one(key, word)).collect(),
        Some(CellList::Numbers(numbers)) => numbers
            .iter()
            .map(|number| one(key, &number.to_string()))
            .collect(),
    }
}

/// Cells that one key gives a meaning.
struct Use {
    key: &'static str,
    cells: Vec<Cell>,
}

pub fn alphabet(settings: &Settings, rules: &RuleSet) -> Result<Alphabet> {
    let hazard = settings
        .hazard
        .as_deref()
        .map(|marker| one("hazard", marker))
        .transpose()?;
    let markers = [
        (rules.start.marker(), Role::Start),
        (rules.goal.marker(), Role::Goal),
        (hazard, Role::Hazard),
    ];
    let markers: Vec<(Cell, Role)> = markers
        .into_iter()
        .filter_map(|(marker, role)| Some((marker?, role)))
        .collect();
    let things = [
        Use {
            key: "keys",
            cells: rules.keys.clone(),
        },
        Use {
            key: "doors",
            cells: rules.doors.clone(),
        },
        Use {
            key: "portals",
            cells: rules
                .portals
                .iter()
                .flat_map(|portals| portals.cells.clone())
                .collect(),
        },
    ];
    let costly: Vec<Cell> = match &rules.cell_cost {
        CellCost::Listed(costs) => costs.iter().map(|(cell, _)| *cell).collect(),
        _ => Vec::new(),
    };
    let needs_values = rules.cell_cost == CellCost::Value || rules.stride == Stride::Value;
    let values = settings
        .values
        .or(needs_values.then_some([0, 9]))
        .map(|[low, high]| low..=high);
    require(
        values.as_ref().is_none_or(|values| !values.is_empty()),
        "values",
        "needs [lowest, highest]",
    )?;

    let mut alphabet = Alphabet {
        open: list("open", &settings.open)?,
        wall: list("wall", &settings.wall)?,
        special: things
            .iter()
            .flat_map(|thing| thing.cells.clone())
            .collect(),
        breakable: rules.breakable.clone(),
        markers,
        values,
    };
    add_defaults(&mut alphabet, settings, &costly);
    check_overlaps(&alphabet, &things, settings)?;
    for cell in costly {
        require(
            alphabet.markers.iter().all(|(marker, _)| *marker != cell),
            "cell_cost",
            "a marker cannot have a cost",
        )?;
        if alphabet.meaning(cell).is_none() {
            alphabet.special.push(cell);
        }
    }
    require(
        !alphabet.open.is_empty() || !alphabet.special.is_empty() || alphabet.values.is_some(),
        "open",
        "needs at least one character",
    )?;
    require(
        !alphabet.has_long_cells() || !alphabet.has_space_cells(),
        "open",
        "a space cannot be a cell where cells have spaces between them",
    )?;
    Ok(alphabet)
}

/// `0` and `.` are open and `1` and `#` are walls, unless other keys have taken them.
fn add_defaults(alphabet: &mut Alphabet, settings: &Settings, costly: &[Cell]) {
    if alphabet.values.is_some() {
        return;
    }
    let taken = Alphabet {
        open: Vec::new(),
        wall: Vec::new(),
        ..alphabet.clone()
    };
    let free = |usual: &str| {
        usual
            .chars()
            .map(Cell::of_char)
            .filter(|cell| taken.meaning(*cell).is_none())
            .collect::<Vec<_>>()
    };
    if settings.open.is_none() {
        alphabet.open = free("0.");
    }
    // A wall that only costs something, and cannot be broken, is no wall at all.
    let is_priced =
        settings.max_breaks.is_none() && free("1#").iter().any(|cell| costly.contains(cell));
    if settings.wall.is_none() && !is_priced {
        alphabet.wall = free("1#");
    }
}

fn check_overlaps(alphabet: &Alphabet, things: &[Use], settings: &Settings) -> Result<()> {
    if let Some(both) = alphabet
        .open
        .iter()
        .find(|cell| alphabet.wall.contains(cell) || alphabet.breakable.contains(cell))
    {
        let key = if settings.open.is_some() {
            "open"
        } else {
            "wall"
        };
        return Err(refusal(
            key,
            format!(
                "'{both}' is both open and a wall; set `open` and `wall` so that they do not overlap"
            ),
        ));
    }
    let mut seen: Vec<(Cell, &str)> = alphabet
        .wall
        .iter()
        .chain(&alphabet.breakable)
        .map(|cell| (*cell, "wall"))
        .collect();
    let markers = alphabet
        .markers
        .iter()
        .map(|(marker, role)| (*marker, role.name()));
    let others = things
        .iter()
        .flat_map(|thing| thing.cells.iter().map(|cell| (*cell, thing.key)));
    for (cell, key) in markers.chain(others) {
        // One marker may stand for both ends.
        if let Some((_, other)) = seen
            .iter()
            .find(|(known, other)| *known == cell && [*other, key] != ["start", "goal"])
        {
            return Err(refusal(key, format!("'{cell}' is already in `{other}`")));
        }
        seen.push((cell, key));
    }
    Ok(())
}
