//! Refusing keys that cannot work together, each with its reason.

use super::model::{Method, Promise, Spec};
use super::settings::{EndName, Result, Settings, require};
use crate::maze::board::MAX_CELLS;
use crate::maze::io::{Field, Meaning, Slot};
use crate::maze::rules::{CellCost, End, Move, Stride, Zone};

pub fn check(spec: &Spec, settings: &Settings) -> Result<()> {
    keys_have_their_partners(spec, settings)?;
    rules_fit_together(spec)?;
    method_fits_the_rules(spec)?;
    output_has_one_meaning(spec)?;
    paths_can_be_read(spec)?;
    promises_can_be_kept(spec)
}

/// A key that would have no effect is more likely a mistake than a choice.
fn keys_have_their_partners(spec: &Spec, settings: &Settings) -> Result<()> {
    let rules = &spec.rules;
    let has_grid = spec.input.has(Field::Grid);
    let counts = matches!(spec.method, Method::Count | Method::CountShortest);
    let has_markers = |name| {
        if name == EndName::Start {
            rules.start
        } else {
            rules.goal
        }
        .marker()
        .is_some()
    };
    let partners = [
        (
            "extra_cost",
            settings.extra_cost.is_some(),
            settings.extra_moves.is_some(),
            "`extra_moves`",
        ),
        (
            "max_extra",
            rules.max_extra.is_some(),
            settings.extra_moves.is_some(),
            "`extra_moves`",
        ),
        (
            "breakable",
            !rules.breakable.is_empty(),
            rules.max_breaks.is_some(),
            "`max_breaks`",
        ),
        (
            "max_breaks",
            rules.max_breaks.is_some(),
            spec.input.can_hold_walls(),
            "walls",
        ),
        (
            "doors",
            !rules.doors.is_empty(),
            rules.doors.len() <= rules.keys.len(),
            "a key in `keys` for each door",
        ),
        ("collect", rules.collect, !rules.keys.is_empty(), "`keys`"),
        (
            "goal",
            rules.goal == End::Zone(Zone::Anywhere),
            rules.collect,
            "`collect`, if it is \"anywhere\"",
        ),
        (
            "optional_portals",
            settings.optional_portals,
            rules.portals.is_some(),
            "`portals`",
        ),
        (
            "portal_cost",
            settings.portal_cost.is_some(),
            rules.portals.is_some(),
            "`portals`",
        ),
        (
            "safe_goal",
            settings.safe_goal,
            rules.hazard.is_some(),
            "`hazard`",
        ),
        (
            "start_costs",
            rules.start_costs,
            rules.cell_cost != CellCost::Free,
            "`cell_cost`",
        ),
        (
            "several",
            true,
            settings.several.iter().all(|name| has_markers(*name)),
            "a marker for each end that it names",
        ),
        (
            "modulo",
            settings.modulo.is_some(),
            counts && spec.modulo != Some(0),
            "a `solve` that counts paths, and a number above 0",
        ),
        (
            "mark",
            settings.mark.is_some(),
            spec.output.has(Slot::Grid),
            "{grid} in `output`",
        ),
        (
            "mark_ends",
            !settings.mark_ends.is_empty(),
            spec.output.has(Slot::Grid),
            "{grid} in `output`",
        ),
        (
            "wall_distance",
            settings.wall_distance.is_some(),
            spec.method == Method::Distances,
            "solve = \"distances\"",
        ),
        (
            "output",
            settings.output.is_some(),
            spec.has_reference(),
            "another `solve` than \"solution\"",
        ),
        (
            "output",
            spec.output.has(Slot::Grid),
            has_grid,
            "`grid` in `input` for {grid}",
        ),
        (
            "keys",
            !rules.keys.is_empty(),
            has_grid,
            "`grid` in `input`",
        ),
        (
            "portals",
            rules.portals.is_some(),
            has_grid,
            "`grid` in `input`",
        ),
        (
            "hazard",
            settings.hazard.is_some(),
            has_grid,
            "`grid` in `input`",
        ),
        (
            "breakable",
            !rules.breakable.is_empty(),
            has_grid,
            "`grid` in `input`",
        ),
        (
            "stride",
            rules.stride == Stride::Value,
            has_grid,
            "`grid` in `input`",
        ),
        (
            "cell_cost",
            matches!(rules.cell_cost, CellCost::Value | CellCost::Listed(_)),
            has_grid,
            "`grid` in `input`",
        ),
    ];
    for (key, is_used, has_partner, partner) in partners {
        require(!is_used || has_partner, key, &format!("needs {partner}"))?;
    }
    Ok(())
}

fn rules_fit_together(spec: &Spec) -> Result<()> {
    let rules = &spec.rules;
    let is_met_on_the_way =
        rules.max_breaks.is_some() || rules.portals.is_some() || rules.hazard.is_some();
    require(
        rules.stride != Stride::Roll || !is_met_on_the_way,
        "stride",
        "rolling has no rule for breaking walls, portals or a hazard on the way",
    )?;
    require(
        rules.stride != Stride::Value || rules.goal != End::Zone(Zone::Outside),
        "goal",
        "a jump by a cell's number never leaves the grid",
    )?;
    let shares_a_marker = rules.start.marker().is_some() && rules.start == rules.goal;
    require(
        !shares_a_marker || !rules.several_starts,
        "several",
        "where both ends have one marker, the first is the only start",
    )?;
    let is_free = spec
        .input
        .alphabet
        .values
        .as_ref()
        .is_none_or(|values| *values.start() >= 0 || rules.cell_cost != CellCost::Value);
    require(
        is_free,
        "values",
        "a cost cannot be negative; a negative number can be a `wall`",
    )
}

fn method_fits_the_rules(spec: &Spec) -> Result<()> {
    let rules = &spec.rules;
    let depends_on_time = rules.hazard.is_some() || rules.max_cost.is_some();
    let has_memory = rules.has_state() || rules.portals.is_some() || depends_on_time;
    let (holds, cause) = match spec.method {
        Method::Count if rules.is_one_way() => (
            !depends_on_time,
            "counting has no rule for a hazard or `max_cost`",
        ),
        Method::Dfs | Method::All | Method::Count => (
            !has_memory,
            "a simple path never returns to a cell, so it has no rule for keys, budgets, turns, portals, a hazard or `max_cost`",
        ),
        Method::CountShortest => (
            rules.has_no_free_moves(),
            "with moves that cost nothing there may be no end of shortest paths",
        ),
        Method::Regions | Method::Enclosed => (
            rules.is_symmetric(),
            "regions need moves that can be taken back, and no rules but walls",
        ),
        _ => (true, ""),
    };
    require(holds, "solve", cause)?;
    require(
        !rules.collect || spec.method.has_goal(),
        "collect",
        "this `solve` has no goal",
    )
}

fn output_has_one_meaning(spec: &Spec) -> Result<()> {
    let (rules, output) = (&spec.rules, &spec.output);
    let has_length = output.has(Slot::Steps) || output.has(Slot::Cells);
    let is_about_least_cost =
        matches!(spec.method, Method::Bfs | Method::Farthest | Method::Spread);
    require(
        !is_about_least_cost || !has_length || rules.counts_steps() || spec.prints_path(),
        "output",
        "the cheapest paths may differ in length; print {cost}, or the path as well",
    )?;
    require(
        spec.method != Method::Dfs || spec.is_ordered || spec.prints_path(),
        "solve",
        "\"dfs\" needs an `order`, or {moves} or {path} in `output`",
    )?;
    require(
        spec.method != Method::Any || spec.prints_path(),
        "solve",
        "\"any\" needs {moves} or {path} in `output`",
    )?;
    require(
        spec.method != Method::All || spec.prints_path(),
        "output",
        "\"all\" needs {moves} or {path}; for their number use solve = \"count\"",
    )?;
    require(
        spec.method != Method::Any || !spec.is_ordered,
        "order",
        "\"any\" takes every path, so it has no order",
    )?;
    if spec.is_ordered && spec.method == Method::Bfs && spec.prints_path() {
        require(
            rules.has_no_free_moves(),
            "order",
            "with moves that cost nothing there may be no first path",
        )?;
    }
    Ok(())
}

fn paths_can_be_read(spec: &Spec) -> Result<()> {
    if !spec.prints_path() {
        return Ok(());
    }
    let (rules, output) = (&spec.rules, &spec.output);
    if output.has(Slot::Moves) {
        let names: Vec<_> = rules.moves.iter().map(|one| &one.name).collect();
        let are_distinct = (0..names.len())
            .all(|index| names[index].is_some() && !names[..index].contains(&names[index]));
        require(
            are_distinct,
            "output",
            "{moves} needs a name of its own for each move; give `move_names`, or use {path}",
        )?;
        let labels: Vec<String> = rules.moves.iter().map(Move::label).collect();
        let begins_another = |label: &String| {
            labels
                .iter()
                .any(|other| other != label && other.starts_with(label))
        };
        require(
            !output.join.is_empty() || !labels.iter().any(begins_another),
            "join",
            "cannot be empty where one move's name begins with another's",
        )?;
        let mut pieces = output
            .body
            .iter()
            .take_while(|piece| !piece.uses(Slot::Moves));
        let follows_the_path = pieces.any(|piece| piece.uses(Slot::Path));
        let has_one_start = !rules.several_starts && !matches!(rules.start, End::Zone(_));
        require(
            has_one_start || follows_the_path,
            "output",
            "{moves} does not say which start it is from; print {path} before it, or in its place",
        )?;
    }
    require(
        !output.has(Slot::Path) || !spec.has_layers() || rules.goal != End::Zone(Zone::Outside),
        "output",
        "{path} cannot name a cell outside a maze with layers; use {moves}",
    )?;
    if let Some(portals) = &rules.portals {
        let prints_cells = output.has(Slot::Path) || output.has(Slot::Grid);
        require(
            !portals.is_optional && !prints_cells,
            "output",
            "a path through portals can be printed only as {moves}, and only if jumps are forced",
        )?;
    }
    if output.has(Slot::Grid) {
        drawings_can_be_read(spec)?;
    }
    Ok(())
}

/// A drawing has no order, so it is judged by searching the marked cells.
fn drawings_can_be_read(spec: &Spec) -> Result<()> {
    let (rules, output) = (&spec.rules, &spec.output);
    require(
        !output.has(Slot::Moves) && !output.has(Slot::Path),
        "output",
        "takes {grid} or the path itself, not both",
    )?;
    let alphabet = &spec.input.alphabet;
    require(
        matches!(
            alphabet.meaning(output.marking.cell),
            None | Some(Meaning::Marker(_))
        ),
        "mark",
        "is already a cell of the maze",
    )?;
    require(
        alphabet.has_long_cells() || output.marking.cell.character().is_some(),
        "mark",
        "must be one character, like the cells",
    )?;
    require(
        spec.method == Method::Bfs || spec.is_ordered,
        "output",
        "{grid} needs a shortest path, or an `order`",
    )?;
    let is_shortcut_cheaper = rules.has_no_free_moves()
        && !rules.has_headings()
        && rules
            .move_costs
            .iter()
            .all(|cost| *cost == rules.move_costs[0]);
    let shows_the_path = rules.keys.is_empty()
        && rules.stride != Stride::Roll
        && (rules.counts_steps() || is_shortcut_cheaper);
    require(
        shows_the_path,
        "output",
        "with these rules a drawing does not show which path was taken; use {path} or {moves}",
    )
}

fn promises_can_be_kept(spec: &Spec) -> Result<()> {
    let (rules, promises) = (&spec.rules, &spec.promises);
    require(
        promises
            .max_size
            .is_none_or(|side| (1..=MAX_CELLS as usize).contains(&side)),
        "max_size",
        "must be from 1 to 100000000",
    )?;
    require(
        (1..=promises.max_size.unwrap_or(10_000).min(10_000)).contains(&promises.min_size),
        "min_size",
        "must be from 1 to `max_size`",
    )?;
    let is_on_edge = |end| {
        matches!(
            end,
            End::At { row: 0 | -1, .. } | End::At { col: 0 | -1, .. } | End::Zone(_)
        ) && end != End::Zone(Zone::Anywhere)
    };
    require(
        !promises.border || !(is_on_edge(rules.start) || is_on_edge(rules.goal)),
        "border",
        "the start or the goal would be in the border; set `start` and `goal`",
    )?;
    require(
        !promises.border || spec.input.can_hold_walls(),
        "border",
        "needs walls",
    )?;
    require(
        !promises.has(Promise::PairedKeys) || !rules.keys.is_empty(),
        "promises",
        "\"paired-keys\" needs `keys`",
    )?;
    let has_regions = matches!(spec.method, Method::Regions | Method::Enclosed);
    require(
        !promises.has(Promise::OneRegion) || has_regions,
        "promises",
        "\"one-region\" needs solve = \"regions\" or \"enclosed\"",
    )
}
