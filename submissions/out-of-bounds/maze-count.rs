//! Looks at a neighbour without checking that it is inside the maze.

fn paths(maze: &[&[u8]], row: usize, col: usize) -> u32 {
    match maze[row][col] {
        b'1' => 0,
        _ if row + 1 == maze.len() && col + 1 == maze[0].len() => 1,
        _ => paths(maze, row + 1, col) + paths(maze, row, col + 1),
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(
        "{}",
        paths(
            &input
                .split_whitespace()
                .skip(2)
                .map(str::as_bytes)
                .collect::<Vec<_>>(),
            0,
            0
        )
    );
}
