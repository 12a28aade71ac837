//! A BFS that never marks a cell as visited, so that its queue of paths outgrows the memory.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let maze: Vec<&[u8]> = input
        .split_whitespace()
        .skip(2)
        .map(str::as_bytes)
        .collect();
    let mut level = vec![(0usize, 0usize, [0u8; 2500], 0)];
    while !level.is_empty() {
        let mut next = Vec::new();
        for &(row, col, mut path, steps) in &level {
            if (row + 1, col + 1) == (maze.len(), maze[0].len()) {
                return println!("{steps}\n{}", String::from_utf8_lossy(&path[..steps]));
            }
            let (left, up) = (col.wrapping_sub(1), row.wrapping_sub(1));
            for (letter, row, col) in [
                (b'D', row + 1, col),
                (b'L', row, left),
                (b'R', row, col + 1),
                (b'U', up, col),
            ] {
                path[steps] = letter;
                if maze.get(row).and_then(|cells| cells.get(col)) == Some(&b'0') {
                    next.push((row, col, path, steps + 1));
                }
            }
        }
        level = next;
    }
    println!("-1");
}
