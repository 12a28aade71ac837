//! Breadth-first search on 8 x 8 bitboards, which moves all of a tile's frontier in one step.
//!
//! It runs from the goal and gives each cell a label: 0 if not reached, else 1 + its distance
//! modulo 3. Neighbours' distances differ by at most one, so that tells which of them is nearer.

use crate::maze::board::{Dir, Grid, PlainMaze, Point};

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Tile {
    unseen: u64,
    /// Reached in the level that is being made.
    arriving: u64,
    /// The two bits of each cell's label.
    label: [u64; 2],
}

/// With a border of walled tiles.
struct Tiles {
    tiles: Vec<Tile>,
    width: usize,
}

/// Whether fronts will be broad enough for tiles to pay. In corridors they hold one cell each.
pub fn suit(grid: &Grid) -> bool {
    let samples = (0..256).map(|sample| {
        (
            (sample * grid.rows / 256) as i64,
            (sample * 7919 % grid.cols) as i64,
        )
    });
    let is_room = |&(row, col): &Point| {
        [(0, 0), (0, 1), (1, 0), (1, 1)]
            .iter()
            .all(|(down, across)| grid.is_open((row + down, col + across)))
    };
    grid.rows.min(grid.cols) >= 64 && samples.filter(is_room).count() >= 12
}

/// From the start, always takes the first move in `order` that gets nearer to the goal.
pub fn shortest_path(maze: &PlainMaze, order: &[Dir]) -> Option<Vec<Dir>> {
    let tiles = Tiles::label_from_goal(&maze.grid, maze.goal, maze.start)?;
    let (mut path, mut at, mut label) = (Vec::new(), maze.start, tiles.label(maze.start));
    while at != maze.goal {
        label = (label + 1) % 3 + 1;
        let dir = *order
            .iter()
            .find(|dir| tiles.label(dir.step(at)) == label)?;
        path.push(dir);
        at = dir.step(at);
    }
    Some(path)
}

impl Tiles {
    fn new(grid: &Grid) -> Tiles {
        let width = grid.cols.div_ceil(8) + 1;
        let count = (grid.rows.div_ceil(8) + 2) * width + 1;
        let mut tiles = vec![Tile::default(); count];
        for row in 0..grid.rows {
            let band = &mut tiles[(row / 8 + 1) * width + 1..][..width - 1];
            for (run, col) in band.chunks_mut(8).zip((0..).step_by(64)) {
                let open = grid.run(grid.index((row as i64, col as i64)))
                    & u64::MAX >> 64usize.saturating_sub(grid.cols - col);
                for (tile, cells) in run.iter_mut().zip(open.to_le_bytes()) {
                    tile.unseen |= u64::from(cells) << (row % 8 * 8);
                }
            }
        }
        Tiles { tiles, width }
    }

    /// The tile and the bit of a cell, which may be one step outside the grid.
    fn locate(&self, (row, col): Point) -> (usize, u64) {
        let (row, col) = ((row + 8) as usize, (col + 8) as usize);
        (row / 8 * self.width + col / 8, 1 << (row % 8 * 8 + col % 8))
    }

    fn label(&self, point: Point) -> u32 {
        let (tile, bit) = self.locate(point);
        let [low, high] = self.tiles[tile]
            .label
            .map(|plane| u32::from(plane & bit != 0));
        low + 2 * high
    }

    /// Labels cells by their distance from `goal` in four directions, until `start` has its label.
    fn label_from_goal(grid: &Grid, goal: Point, start: Point) -> Option<Tiles> {
        let mut board = Tiles::new(grid);
        let ((first, bit), width) = (board.locate(goal), board.width);
        board.tiles[first].arriving = bit;
        let (mut frontier, mut reached, mut count) = (Vec::new(), vec![first], 1);
        for label in [[u64::MAX, 0], [0, u64::MAX], [u64::MAX; 2]]
            .into_iter()
            .cycle()
        {
            frontier.clear();
            frontier.extend(reached[..count].iter().map(|&at| {
                let tile = &mut board.tiles[at];
                let cells = std::mem::take(&mut tile.arriving);
                tile.unseen ^= cells;
                tile.label = [0, 1].map(|plane| tile.label[plane] | cells & label[plane]);
                (at, cells)
            }));
            if count == 0 || board.label(start) != 0 {
                break;
            }
            reached.resize(reached.len().max(count * 5 + 1), 0);
            count = spread(&mut board.tiles, width, &frontier, &mut reached);
        }
        (board.label(start) != 0).then_some(board)
    }
}

/// Moves the frontier one step. Lists the tiles that it arrives in, and returns their number.
fn spread(
    tiles: &mut [Tile],
    width: usize,
    frontier: &[(usize, u64)],
    reached: &mut [usize],
) -> usize {
    let mut count = 0;
    for &(at, cells) in frontier {
        let mut arrive = |next: usize, cells: u64| {
            let tile = &mut tiles[next];
            let fresh = cells & tile.unseen;
            // Written either way and kept only if new, which needs no branch.
            reached[count] = next;
            count += usize::from((tile.arriving == 0) & (fresh != 0));
            tile.arriving |= fresh;
        };
        arrive(at + width, cells >> 56);
        arrive(at - 1, (cells & LEFT_COLUMN) << 7);
        arrive(
            at,
            cells << 8 | cells >> 8 | (cells & !RIGHT_COLUMN) << 1 | (cells & !LEFT_COLUMN) >> 1,
        );
        arrive(at + 1, (cells & RIGHT_COLUMN) >> 7);
        arrive(at - width, cells << 56);
    }
    count
}
