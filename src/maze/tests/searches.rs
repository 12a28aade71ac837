//! Each solver against exhaustive search, on random combinations of rules.

use super::oracle::World;
use super::support::for_seeds;
use super::trial::Trial;

/// `expected` gives `None` for a maze that has too many walks to try.
fn hold(method: &'static str, side: i64, more: &str, expected: impl Fn(&World) -> Option<String>) {
    let mut compared = 0;
    for_seeds(300, |rng| {
        let trial = Trial::any(rng, method, side, |_| Some(more.to_owned()));
        if let [Some(first), Some(second)] = trial.worlds.each_ref().map(&expected) {
            assert_eq!(trial.answer(), format!("{first}\n{second}\n"), "{trial}");
            compared += 1;
        }
    });
    assert!(compared > 150);
}

fn or_no_path(cost: Option<u64>) -> String {
    cost.map_or("-1".into(), |cost| cost.to_string())
}

#[test]
fn least_cost() {
    hold("bfs", 6, "output = '{cost}'", |world| {
        Some(or_no_path(world.least_cost()))
    });
}

#[test]
fn count_of_simple_paths() {
    hold("count", 3, "", |world| {
        Some(world.simple_walks()?.len().to_string())
    });
}

#[test]
fn count_of_simple_paths_with_a_modulo() {
    hold("count", 3, "modulo = 5", |world| {
        Some((world.simple_walks()?.len() % 5).to_string())
    });
}

#[test]
fn count_of_shortest_paths() {
    hold("count-shortest", 5, "modulo = 7", |world| {
        Some((world.cheapest_walks()?.len() % 7).to_string())
    });
}

#[test]
fn farthest() {
    hold("farthest", 5, "", |world| {
        Some(or_no_path(world.distances().into_values().max()))
    });
}

#[test]
fn spread() {
    hold("spread", 4, "", |world| {
        let distances = world.distances();
        let is_left = |spot| world.is_open(spot) && !distances.contains_key(&spot);
        let last = distances.values().copied().max().unwrap_or(0);
        Some(or_no_path((!world.spots().any(is_left)).then_some(last)))
    });
}

#[test]
fn distances() {
    hold("distances", 5, "wall_distance = 'W'", |world| {
        let distances = world.distances();
        let entry = |spot| match distances.get(&spot) {
            None if !world.is_open(spot) => "W".into(),
            distance => or_no_path(distance.copied()),
        };
        let entries: Vec<String> = world.spots().map(entry).collect();
        let rows = entries
            .chunks(world.board.size[2] as usize)
            .map(|row| row.join(" "));
        Some(Vec::from_iter(rows).join("\n"))
    });
}

#[test]
fn flood() {
    hold("flood", 5, "output = \"{count}\\n{grid}\"", |world| {
        let reached = world.touched();
        let rows = world
            .board
            .rows(|spot| reached.contains(&spot) && world.cell(spot) != Some('S'));
        Some(format!("{}\n{rows}", reached.len()))
    });
}

#[test]
fn regions_and_enclosed_cells() {
    for method in ["regions", "enclosed"] {
        hold(
            method,
            5,
            "output = '{regions} {cells} {largest}: {sizes}'",
            |world| {
                let sizes = world.unreached_regions();
                let (cells, largest) = (sizes.iter().sum::<usize>(), sizes.last().unwrap_or(&0));
                let listed = Vec::from_iter(sizes.iter().map(usize::to_string)).join(" ");
                Some(format!("{} {cells} {largest}: {listed}", sizes.len()))
            },
        );
    }
}
