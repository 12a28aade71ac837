//! The keys that say how answers are printed.

use super::cells;
use super::model::Method;
use super::settings::{EndName, Result, Settings, refusal, require};
use crate::maze::io::{Marking, OutputFormat, Piece, Slip, Slot, parse};
use crate::maze::rules::RuleSet;

const PATH_SLOTS: [Slot; 5] = [
    Slot::Steps,
    Slot::Cells,
    Slot::Cost,
    Slot::Moves,
    Slot::Path,
];

fn allowed_slots(method: Method) -> Vec<Slot> {
    use Slot::*;
    let own: &[&[Slot]] = match method {
        Method::Bfs | Method::Any | Method::Dfs => &[&PATH_SLOTS, &[Grid, Open]],
        Method::All => &[&PATH_SLOTS, &[Count]],
        Method::Count | Method::CountShortest => &[&[Count]],
        Method::Farthest | Method::Spread => &[&[Steps, Cells, Cost]],
        Method::Distances => &[&[Distances]],
        Method::Flood => &[&[Count, Cells, Grid, Open]],
        Method::Regions | Method::Enclosed => &[&[
            Count,
            Cells,
            Regions,
            Largest,
            Smallest,
            Sizes,
            SizesDescending,
            Grid,
            Open,
        ]],
        Method::Solution => &[],
    };
    [own.concat(), vec![Case]].concat()
}

fn usual_template(method: Method, rules: &RuleSet) -> &'static str {
    let plain_moves = rules
        .plain_dirs()
        .filter(|_| !rules.several_starts)
        .map(|dirs| dirs.len());
    match (method, plain_moves) {
        (Method::Bfs, Some(4)) => "{steps}\n{moves}",
        (Method::Bfs, Some(_)) => "{steps}\n{path}",
        (Method::Bfs | Method::Farthest | Method::Spread, _) => "{cost}",
        (Method::Dfs | Method::All | Method::Any, Some(4)) => "{moves}",
        (Method::Dfs | Method::All | Method::Any, _) => "{path}",
        (Method::Distances, _) => "{distances}",
        (Method::Solution, _) => "{case}",
        _ => "{count}",
    }
}

pub fn read(settings: &Settings, rules: &RuleSet, has_layers: bool) -> Result<OutputFormat> {
    let method = settings.solve;
    let template = settings
        .output
        .as_deref()
        .unwrap_or(usual_template(method, rules));
    let lines: Vec<&str> = template
        .trim_end_matches('\n')
        .split_inclusive('\n')
        .collect();
    require(!lines.is_empty(), "output", "is empty")?;
    let allowed = allowed_slots(method);
    let pieces = |text: &str| parse(text, &allowed).map_err(|cause| refusal("output", cause));
    let mut repeats = Vec::new();
    for line in &lines {
        repeats.push(
            method != Method::All
                || pieces(line)?
                    .iter()
                    .any(|piece| PATH_SLOTS.iter().any(|slot| piece.uses(*slot))),
        );
    }
    let first = repeats
        .iter()
        .position(|repeats| *repeats)
        .unwrap_or(lines.len());
    let end = repeats
        .iter()
        .rposition(|repeats| *repeats)
        .map_or(first, |last| last + 1);
    let footer = if end < lines.len() {
        format!("\n{}", lines[end..].concat())
    } else {
        String::new()
    };
    let no_path = settings
        .no_path
        .as_deref()
        .unwrap_or("-1")
        .trim_end_matches('\n');
    let format = OutputFormat {
        header: pieces(&lines[..first].concat())?,
        body: pieces(lines[first..end].concat().trim_end_matches('\n'))?,
        footer: pieces(&footer)?,
        no_path: parse(no_path, &[Slot::Case]).map_err(|cause| refusal("no_path", cause))?,
        point: point(settings, has_layers)?,
        join: settings.join.clone().unwrap_or_else(|| " ".into()),
        base: settings.base.into(),
        marking: Marking {
            cell: cells::one("mark", settings.mark.as_deref().unwrap_or("*"))?,
            covers_start: settings.mark_ends.contains(&EndName::Start),
            covers_goal: settings.mark_ends.contains(&EndName::Goal),
        },
        wall_distance: settings.wall_distance.clone(),
        slip: Slip::default(),
    };
    check_readable(&format)?;
    Ok(format)
}

fn point(settings: &Settings, has_layers: bool) -> Result<Vec<Piece>> {
    let (usual, slots): (_, &[Slot]) = match has_layers {
        true => (
            "({layer},{row},{col})",
            &[Slot::Layer, Slot::Row, Slot::Col],
        ),
        false => ("({row},{col})", &[Slot::Row, Slot::Col]),
    };
    let pieces = parse(settings.point.as_deref().unwrap_or(usual), slots)
        .map_err(|cause| refusal("point", cause))?;
    let is_there_once = |slot: &Slot| pieces.iter().filter(|piece| piece.uses(*slot)).count() == 1;
    let numbers = pieces
        .iter()
        .filter(|piece| matches!(piece, Piece::Number(_)))
        .count();
    require(
        slots.iter().all(is_there_once) && numbers == slots.len(),
        "point",
        &format!("needs the slots of \"{usual}\", once each"),
    )?;
    Ok(pieces)
}

/// A contestant's path must be readable again.
fn check_readable(format: &OutputFormat) -> Result<()> {
    for slot in [Slot::Moves, Slot::Path, Slot::Grid] {
        require(
            format.body.iter().filter(|piece| piece.uses(slot)).count() <= 1,
            "output",
            "prints the path twice",
        )?;
    }
    let two_points = [
        &format.point[..],
        &[Piece::Text(format.join.clone())],
        &format.point,
    ]
    .concat();
    require(
        numbers_are_parted(&two_points),
        "point",
        "needs something other than a digit around each number, here or in `join`",
    )?;
    let all = format
        .header
        .iter()
        .chain(&format.body)
        .chain(&format.footer);
    let with_points = all.flat_map(|piece| {
        if piece.uses(Slot::Path) {
            &format.point[..]
        } else {
            std::slice::from_ref(piece)
        }
    });
    let lists_paths = format.has(Slot::Moves) || format.has(Slot::Path);
    require(
        !lists_paths || numbers_are_parted(&with_points.cloned().collect::<Vec<_>>()),
        "output",
        "needs something other than a digit between its numbers",
    )
}

/// Whether a reader can tell where each number ends.
fn numbers_are_parted(pieces: &[Piece]) -> bool {
    let may_be_empty =
        |piece: &Piece| piece.uses(Slot::Moves) || *piece == Piece::Text(String::new());
    let pieces: Vec<&Piece> = pieces.iter().filter(|piece| !may_be_empty(piece)).collect();
    let is_number = |piece: &Piece| matches!(piece, Piece::Number(_));
    let begins_with_digit = |piece: &Piece| matches!(piece, Piece::Text(text) if text.starts_with(|c: char| c.is_ascii_digit()));
    !pieces
        .windows(2)
        .any(|pair| is_number(pair[0]) && (is_number(pair[1]) || begins_with_digit(pair[1])))
}
