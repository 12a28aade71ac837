//! The cells that some simple path from start to goal can use.

use crate::maze::board::{Dir, Grid, PlainMaze};

/// The maze without its dead ends and side rooms, or `None` if the goal cannot be reached.
///
/// A cell lies on a simple path exactly if it shares a biconnected component with an imagined
/// edge from the goal to the start, so this is Tarjan's search, begun along that edge.
pub fn usable_part(maze: &PlainMaze, dirs: &[Dir]) -> Option<PlainMaze> {
    let (start, goal) = maze.open_ends()?;
    let grid = &maze.grid;
    if start == goal {
        return Some(PlainMaze {
            grid: Grid::from_fn(grid.rows, grid.cols, |point| point == maze.start),
            ..*maze
        });
    }
    struct Frame {
        cell: u32,
        lowest: u32,
        tried: u8,
    }
    let mut found_at = vec![0u32; grid.span()];
    (found_at[goal], found_at[start]) = (1, 2);
    let (mut clock, mut kept) = (2, vec![goal as u32, start as u32]);
    let mut stack = vec![Frame {
        cell: start as u32,
        lowest: 2,
        tried: 0,
    }];
    loop {
        let top = stack.last_mut()?;
        if let Some(&dir) = dirs.get(usize::from(top.tried)) {
            top.tried += 1;
            let next = grid.neighbour(top.cell as usize, dir);
            if found_at[next] != 0 {
                top.lowest = top.lowest.min(found_at[next]);
            } else if grid.bit(next) {
                clock += 1;
                found_at[next] = clock;
                kept.push(next as u32);
                stack.push(Frame {
                    cell: next as u32,
                    lowest: clock,
                    tried: 0,
                });
            }
            continue;
        }
        let done = stack.pop()?;
        match stack.last_mut() {
            Some(parent) if done.lowest < found_at[parent.cell as usize] => {
                parent.lowest = parent.lowest.min(done.lowest)
            }
            Some(_) => while kept.pop() != Some(done.cell) {},
            None if done.lowest == 1 => break,
            None => return None,
        }
    }
    let mut usable = Grid::walled(grid.rows, grid.cols);
    for cell in kept {
        usable.set_bit(cell as usize, true);
    }
    Some(PlainMaze {
        grid: usable,
        ..*maze
    })
}
