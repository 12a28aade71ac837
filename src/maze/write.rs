//! Writing mazes in a problem's own input format.

use super::grid::{Maze, Point};
use super::spec::{Cases, Field, Spec};

/// `example` is an existing input, whose cell characters and row spacing are copied.
pub fn write(spec: &Spec, mazes: &[Maze], example: &str) -> String {
    let style = Style::of(spec, example);
    let mut out = if spec.cases == Cases::Counted {
        format!("{}\n", mazes.len())
    } else {
        String::new()
    };
    let has_height = spec
        .fields
        .iter()
        .any(|field| matches!(field, Field::Rows | Field::Size));
    for (index, maze) in mazes.iter().enumerate() {
        out.push_str(if index > 0 && !has_height { "\n" } else { "" });
        write_maze(&mut out, spec, maze, &style);
    }
    if spec.cases == Cases::UntilZeros {
        let zeros = spec
            .fields
            .iter()
            .take_while(|field| is_count(field))
            .map(|_| "0");
        out += &(zeros.collect::<Vec<_>>().join(" ") + "\n");
    }
    out
}

fn is_count(field: &Field) -> bool {
    matches!(
        field,
        Field::Rows | Field::Cols | Field::Size | Field::WallCount
    )
}

struct Style {
    open: char,
    wall: char,
    spaced: bool,
    /// Whether start and goal share a line.
    ends_together: bool,
}

impl Style {
    fn of(spec: &Spec, example: &str) -> Style {
        let markers = [spec.start.marker(), spec.goal.marker()];
        let is_cell = |c: char| {
            spec.open.contains(&c) || spec.wall.contains(&c) || markers.contains(&Some(c))
        };
        let (rows, numbers): (Vec<&str>, Vec<&str>) = example
            .lines()
            .take(500)
            .map(str::trim_end)
            .partition(|line| line.chars().all(|c| is_cell(c) || c == ' '));
        let commonest = |cells: &[char]| {
            let plain = cells
                .iter()
                .rev()
                .filter(|&&cell| !markers.contains(&Some(cell)));
            *plain
                .max_by_key(|&&cell| {
                    rows.iter()
                        .map(|row| row.matches(cell).count())
                        .sum::<usize>()
                })
                .unwrap_or(&cells[0])
        };
        let open = commonest(&spec.open);
        // An example without walls still shows which pair of characters is in use.
        let partner = spec
            .open
            .iter()
            .position(|&cell| cell == open)
            .and_then(|place| spec.wall.get(place));
        let wall = commonest(
            &partner
                .into_iter()
                .chain(&spec.wall)
                .copied()
                .collect::<Vec<_>>(),
        );
        let packed = rows
            .iter()
            .any(|row| row.split(' ').any(|run| run.chars().count() > 2));
        let spaced = !is_cell(' ')
            && !packed
            && rows.iter().filter(|row| row.contains(' ')).count() * 2 > rows.len();
        let ends_together = example.is_empty()
            || numbers.iter().chain(&rows).any(|line| {
                line.split_whitespace().count() == 4 && (!spaced || numbers.contains(line))
            });
        Style {
            open,
            wall,
            spaced,
            ends_together,
        }
    }
}

fn write_maze(out: &mut String, spec: &Spec, maze: &Maze, style: &Style) {
    let grid = &maze.grid;
    let point =
        |(row, col): Point| format!("{} {}", row + spec.format.base, col + spec.format.base);
    let walls = || grid.points().filter(|&cell| !grid.is_open(cell));
    let cell = |at: Point| {
        let ends = [(maze.start, spec.start), (maze.goal, spec.goal)];
        let marker = ends
            .into_iter()
            .find_map(|(place, end)| end.marker().filter(|_| place == at));
        marker.unwrap_or(if grid.is_open(at) {
            style.open
        } else {
            style.wall
        })
    };
    for (index, field) in spec.fields.iter().enumerate() {
        match field {
            Field::Rows | Field::Size => *out += &grid.rows.to_string(),
            Field::Cols => *out += &grid.cols.to_string(),
            Field::WallCount => *out += &walls().count().to_string(),
            Field::Start => *out += &point(maze.start),
            Field::Goal => *out += &point(maze.goal),
            Field::Walls => walls().for_each(|wall| *out += &(point(wall) + "\n")),
            Field::Grid => {
                for at in grid.points() {
                    out.push(cell(at));
                    out.extend(if at.1 + 1 == grid.cols as i64 {
                        Some('\n')
                    } else {
                        style.spaced.then_some(' ')
                    });
                }
            }
        }
        let is_end = |field: &Field| matches!(field, Field::Start | Field::Goal);
        let shares_line = |next: &Field| {
            (is_count(field) && is_count(next))
                || (is_end(field) && is_end(next) && style.ends_together)
        };
        if !out.ends_with('\n') {
            out.push(if spec.fields.get(index + 1).is_some_and(shares_line) {
                ' '
            } else {
                '\n'
            });
        }
    }
}
