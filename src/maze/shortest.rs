//! Breadth-first search.

use super::grid::{Dir, Grid, Maze};

/// The shortest path that comes first when moves are ranked as in `order`.
pub fn shortest_path(maze: &Maze, order: &[Dir]) -> Option<Vec<Dir>> {
    let (start, goal) = maze.open_ends()?;
    let offsets: Vec<isize> = order.iter().map(|&dir| maze.grid.offset(dir)).collect();
    let labels = match offsets[..] {
        // A fixed count lets the compiler unroll the loop over the moves.
        [a, b, c, d] => label_from_goal(&maze.grid, goal, start, [a, b, c, d]),
        _ => label_from_goal(&maze.grid, goal, start, &offsets[..]),
    }?;
    let (mut path, mut at) = (Vec::new(), start);
    let mut label = labels.get(start);
    while at != goal {
        label = [0, 3, 1, 2][label];
        let mut choice = 0;
        for (rank, &offset) in offsets.iter().enumerate().rev() {
            choice = std::hint::select_unpredictable(labels.get(at.wrapping_add_signed(offset)) == label, rank, choice);
        }
        path.push(order[choice]);
        at = at.wrapping_add_signed(offsets[choice]);
    }
    Some(path)
}

/// Two bits a cell: 0 if not reached, else 1 + its distance from the goal modulo 3. Neighbours'
/// distances differ by at most one, so that is enough to tell which of them is nearer.
struct Labels(Vec<u8>);

impl Labels {
    fn get(&self, cell: usize) -> usize {
        usize::from(self.0[cell / 4] >> (cell % 4 * 2) & 3)
    }
}

/// Plain BFS loses its time to mispredicted branches and cache misses. This one keeps three bits a
/// cell and queues every neighbour, moving the tail on only if the neighbour was new.
fn label_from_goal(grid: &Grid, goal: usize, start: usize, offsets: impl AsRef<[isize]>) -> Option<Labels> {
    const BATCH: usize = 256;
    let offsets = offsets.as_ref();
    let mut unseen = grid.clone();
    let mut labels = Labels(vec![0; grid.span() / 4]);
    unseen.take(goal);
    let unseen = &mut unseen.words[..];
    // An entry is a cell's index times 4, plus its label.
    let mut queue = vec![goal as u32 * 4 + 1];
    let (mut head, mut tail) = (0, 1);
    loop {
        if head > tail - head {
            queue.copy_within(head..tail, 0);
            (head, tail) = (0, tail - head);
        }
        queue.resize(queue.len().max(tail + BATCH * offsets.len() + 1), 0);
        for _ in 0..BATCH {
            if head == tail {
                return None;
            }
            let (cell, label) = (queue[head] as usize / 4, queue[head] % 4);
            head += 1;
            labels.0[cell / 4] |= (label as u8) << (cell % 4 * 2);
            if cell == start {
                return Some(labels);
            }
            let next_label = 0b01_11_10_00 >> (label * 2) & 3;
            for &offset in offsets {
                let next = cell.wrapping_sub(offset as usize);
                let word = unseen[next / 64];
                unseen[next / 64] = word & !(1 << (next % 64));
                queue[tail] = next as u32 * 4 + next_label;
                tail += (word >> (next % 64) & 1) as usize;
            }
        }
    }
}
