//! BFS that tries D, L, R, U, with each cell's whole path in the queue.

use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut maze: Vec<Vec<u8>> = input.split_whitespace().skip(2).map(Vec::from).collect();
    let goal = (maze.len() - 1, maze[0].len() - 1);
    let mut queue = VecDeque::from([(0usize, 0usize, String::new())]);
    while let Some((row, col, path)) = queue.pop_front() {
        match maze.get_mut(row).and_then(|cells| cells.get_mut(col)) {
            Some(cell) if *cell == b'0' => *cell = b'1',
            _ => continue,
        }
        if (row, col) == goal {
            return println!("{}\n{path}", path.len());
        }
        for (letter, down, right) in [('D', 1, 0), ('L', 0, -1), ('R', 0, 1), ('U', -1, 0)] {
            queue.push_back((
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
                format!("{path}{letter}"),
            ));
        }
    }
    println!("-1");
}
