//! Short ways from settings and text to answers and verdicts.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::maze::{Maze, Settings, Solved, Spec, judge, solve};
use crate::text::tokens;

/// An `Err` is the key at fault.
pub fn try_spec(settings: &str) -> Result<Spec, &'static str> {
    Spec::try_from(&toml::from_str::<Settings>(settings).unwrap()).map_err(|error| error.key)
}

pub fn spec(settings: &str) -> Spec {
    try_spec(settings).unwrap()
}

pub fn solved(spec: &Spec, input: &str) -> Solved {
    solve(spec, spec.read(input).unwrap()).unwrap()
}

pub fn answer(settings: &str, input: &str) -> String {
    let spec = spec(settings);
    solved(&spec, input).answer(&spec)
}

/// As the default comparison of tokens would have it.
pub fn is_accepted(spec: &Spec, solved: &Solved, output: &str) -> bool {
    judge(spec, solved, output.as_bytes()).is_ok_and(|expected| {
        let expected = expected.unwrap_or_else(|| solved.answer(spec).into());
        tokens(&expected).eq(tokens(output.as_bytes()))
    })
}

pub fn open_maze(rows: usize, cols: usize) -> String {
    format!("{rows} {cols}\n{}", ("0".repeat(cols) + "\n").repeat(rows))
}

/// Runs `round` with one seed after another. `FUZZ_SECONDS` makes it go on for that long.
pub fn for_seeds(rounds: u64, mut round: impl FnMut(&mut Rng)) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let until = Instant::now() + Duration::from_secs(seconds);
    let seeds = (0..).take_while(|&seed| seed < rounds || Instant::now() < until);
    let done = seeds.inspect(|&seed| round(&mut Rng::with_seed(seed)));
    println!("{} rounds", done.count());
}

/// The text, and which cells are open or ends: all but the traces of how the mazes were written.
pub fn content(spec: &Spec, mazes: &[Maze]) -> impl PartialEq + Debug + use<> {
    let parts = mazes.iter().map(|maze| {
        let mut marked = maze.marked.clone();
        marked.iter_mut().for_each(|points| points.sort_unstable());
        (maze.grid.clone(), maze.layers, maze.numbers.clone(), marked)
    });
    (spec.write(mazes, &spec.style_of("")), Vec::from_iter(parts))
}
