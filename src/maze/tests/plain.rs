//! The fast solvers for plain mazes against the textbook's.

use std::collections::VecDeque;

use fastrand::Rng;

use super::support::{answer, for_seeds, is_accepted, solved, spec};
use crate::maze::board::{Dir, Grid, Maze, PlainMaze, Role};
use crate::maze::generate::{Generator, Kind};
use crate::maze::rules::Rules;
use crate::maze::solve::{Marks, list_paths, shortest_path};

const WITH_ENDS: &str = "input = 'rows cols grid start goal'";

fn any_maze(rng: &mut Rng, side: usize) -> PlainMaze {
    let (rows, cols, walls) = (rng.usize(1..=side), rng.usize(1..=side), rng.u8(..50));
    let grid = Grid::from_fn(rows, cols, |_| rng.u8(..100) >= walls);
    let [start, goal] = [(); 2].map(|_| (rng.i64(0..rows as i64), rng.i64(0..cols as i64)));
    PlainMaze { grid, start, goal }
}

fn written(plain: &PlainMaze, example: &str) -> String {
    let mut maze = Maze::new(plain.grid.clone(), 1);
    maze.points_mut(Role::Start).push(plain.start);
    maze.points_mut(Role::Goal).push(plain.goal);
    let spec = spec(WITH_ENDS);
    spec.write(&[maze], &spec.style_of(example))
}

/// A queue of whole paths.
fn textbook_bfs(maze: &PlainMaze, order: &[Dir]) -> Option<Vec<Dir>> {
    let mut unseen = maze.grid.clone();
    let mut queue = VecDeque::from([(maze.start, Vec::new())]);
    while let Some((at, path)) = queue.pop_front() {
        if unseen.is_open(at) {
            unseen.set(at, false);
            if at == maze.goal {
                return Some(path);
            }
            let onward = |dir: &Dir| (dir.step(at), [&path[..], &[*dir]].concat());
            queue.extend(order.iter().map(onward));
        }
    }
    None
}

#[test]
fn the_fast_search_agrees_with_the_textbook() {
    for_seeds(120, |rng| {
        let maze = any_maze(rng, 150);
        let mut order = Dir::ALL[..if rng.bool() { 4 } else { 8 }].to_vec();
        rng.shuffle(&mut order);
        assert_eq!(shortest_path(&maze, &order), textbook_bfs(&maze, &order));
    });
}

#[test]
fn a_walk_is_accepted_exactly_if_it_is_a_shortest_path() {
    let spec = spec(WITH_ENDS);
    let mut other_right_paths = 0;
    for_seeds(2000, |rng| {
        let maze = any_maze(rng, 5);
        let Some(shortest) = textbook_bfs(&maze, &Dir::STRAIGHT) else {
            return;
        };
        let mut walk = shortest.clone();
        rng.shuffle(&mut walk);
        for _ in 0..rng.usize(..3) {
            walk.insert(rng.usize(..=walk.len()), rng.choice(Dir::STRAIGHT).unwrap());
        }
        let end = walk.iter().try_fold(maze.start, |at, dir| {
            Some(dir.step(at)).filter(|next| maze.grid.is_open(*next))
        });
        let is_right = end == Some(maze.goal) && walk.len() == shortest.len();
        other_right_paths += usize::from(is_right && walk != shortest);
        let letters: String = walk.iter().map(|dir| dir.name()).collect();
        let (input, output) = (written(&maze, ""), format!("{}\n{letters}", walk.len()));
        let verdict = is_accepted(&spec, &solved(&spec, &input), &output);
        assert_eq!(verdict, is_right, "{input}{output}");
    });
    assert!(other_right_paths > 20);
}

#[test]
fn wide_mazes_with_few_loops_are_counted() {
    let spec = spec(WITH_ENDS);
    for_seeds(40, |rng| {
        let mut generator = Generator::new(&spec, rng.u64(..));
        let mazes = generator.exactly(Kind::Loops, (13, 15)).unwrap().mazes;
        let rules = Rules::new(&spec.rules, &mazes[0]).unwrap();
        let every = list_paths(&rules, Marks::Cleared, u64::MAX).unwrap();
        let input = spec.write(&mazes, &spec.style_of(""));
        let counted = answer(&format!("{WITH_ENDS}\nsolve = 'count'"), &input);
        assert_eq!(counted.trim(), every.len().to_string(), "{input}");
    });
}

#[test]
fn packed_and_spaced_rows_read_alike() {
    for_seeds(40, |rng| {
        let maze = any_maze(rng, 150);
        for example in ["", "1 3\n0 0 1\n0 0 0 1\n", "1 3\n..#\n0 0 0 1\n"] {
            let read = spec(WITH_ENDS).read(&written(&maze, example)).unwrap();
            assert_eq!(read[0].grid, maze.grid);
        }
    });
}
