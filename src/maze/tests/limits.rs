//! Work that is too much is refused.

use super::support::{open_maze, spec};
use crate::maze::solve;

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
