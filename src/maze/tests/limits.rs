//! Work that is too much is refused.

use super::support::{answer, open_maze, spec};
use crate::maze::solve::{Solution, Visits, solve, solve_one};

fn refusal(settings: &str, input: &str) -> String {
    let spec = spec(settings);
    let error = solve(&spec, spec.read(input).unwrap()).err();
    format!("{:#}", error.expect("it is refused"))
}

#[test]
fn hopeless_counting_is_refused() {
    for settings in ["solve = 'count'", "solve = 'all'"] {
        assert!(refusal(settings, &open_maze(50, 50)).contains("too wide"));
    }
}

#[test]
fn a_count_with_too_many_digits_is_refused_unless_it_has_a_modulo() {
    let count = |settings, cols| {
        let spec = spec(settings);
        let maze = &spec.read(&open_maze(2, cols)).unwrap()[0];
        solve_one(&spec, maze, 100_000, Visits::Pruned).map_err(|error| error.to_string())
    };
    assert!(count("solve = 'count'", 3000).is_ok());
    assert!(
        count("solve = 'count'", 20_000)
            .unwrap_err()
            .contains("`modulo`")
    );
    let power = (1..20_000).fold(1u64, |power, _| power * 2 % 1_000_000_007);
    assert_eq!(
        count("solve = 'count'\nmodulo = 1000000007", 20_000),
        Ok(Solution::Count(power.to_string()))
    );
}

#[test]
fn too_many_states_are_refused_before_any_search() {
    // The goal is next to the start, so a search would have succeeded.
    let keys = "abcdefghijklmnop";
    let with_keys = open_maze(60, 60).replacen(&"0".repeat(16), keys, 1);
    for (rule, input, combinations) in [
        (format!("keys = '{keys}'"), with_keys, 65536),
        ("max_breaks = 9999".into(), open_maze(200, 200), 10000),
        (
            "max_breaks = 99\nmax_turns = 99".into(),
            open_maze(100, 100),
            50000,
        ),
    ] {
        let refusal = refusal(&format!("goal = [0, 1]\n{rule}"), &input);
        let reason = format!(
            "with {combinations} combinations of keys, heading and budgets on each, are past the limit"
        );
        assert!(refusal.contains(&reason), "{refusal}");
    }
}

#[test]
fn a_budget_that_no_path_could_use_up_takes_no_states() {
    let settings = "max_breaks = 1000000000\noutput = '{steps}'";
    assert_eq!(answer(settings, "1 4\n0110\n"), "3\n");
}
