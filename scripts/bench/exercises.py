"""The largest input of an exercise from each family of the catalogue, and a class with bugs."""

import random
from collections.abc import Callable
from pathlib import Path

from workloads import write

Grid = list[list[str]]


def cells(rows: int, cols: int, weights: dict[str, float]) -> Grid:
    dice = random.Random(rows * cols)
    return [dice.choices(list(weights), list(weights.values()), k=cols) for _ in range(rows)]


def text(header: str, grid: Grid, between: str = "") -> str:
    return "".join(f"{line}\n" for line in [header, *map(between.join, grid)])


def with_open_corners(grid: Grid, open_cell: str) -> Grid:
    for row in grid[:5]:
        row[:5] = open_cell * 5
    for row in grid[-5:]:
        row[-5:] = open_cell * 5
    return grid


def fire() -> str:
    """The only way out is far from the start, so most of the grid is searched."""
    grid = with_open_corners(cells(1000, 1000, {".": 75, "#": 25}), ".")
    grid[0] = grid[-1] = ["#"] * 1000
    for row in grid[:-3]:
        row[0] = row[-1] = "#"
    for row in grid[1:30]:
        row[1:30] = "." * 29
    grid[1][1], grid[25][25] = "F", "J"
    return text("1\n1000 1000", grid)


# By the name of the template, which is that of its baseline too.
INPUTS: dict[str, Callable[[], str]] = {
    "kattis-grid": lambda: text("500 500", with_open_corners(cells(500, 500, dict.fromkeys("123456789", 1)), "1")),
    "luogu-p1443": lambda: "400 400 1 1\n",
    "abc176-d": lambda: text(
        "1000 1000\n1 1\n1000 1000", with_open_corners(cells(1000, 1000, {".": 50, "#": 50}), ".")
    ),
    "boj-14442": lambda: text("1000 1000 10", with_open_corners(cells(1000, 1000, {"0": 65, "1": 35}), "0")),
    "uva-11624": fire,
    "boj-7569": lambda: text("100 100 100", cells(10_000, 100, {"0": 95, "-1": 5, "1": 0.001}), " "),
    "boj-1926": lambda: text("500 500", cells(500, 500, {"0": 45, "1": 55}), " "),
}

# By extension: a right program, and the changes that each make it wrong.
BFS: dict[str, tuple[str, list[tuple[str, str]]]] = {
    "py": (
        """rows, cols = map(int, input().split())
grid, steps, todo = [input() for _ in range(rows)], {(0, 0): 0}, [(0, 0)]
while todo:
    r, c = todo.pop(0)
    for a, b in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
        if 0 <= a < rows and 0 <= b < cols and grid[a][b] == "0" and (a, b) not in steps:
            steps[a, b] = steps[r, c] + 1
            todo.append((a, b))
print(steps.get((rows - 1, cols - 1), -1))
# student""",
        [("pop(0)", "pop()"), ("(r - 1, c), ", ""), ("): 0}", "): 1}"), ("), -1))", "), 0))")],
    ),
    "cpp": (
        """#include <bits/stdc++.h>
int main() {
  int rows, cols; std::cin >> rows >> cols;
  std::vector<std::string> grid(rows); for (auto &row : grid) std::cin >> row;
  std::vector<int> steps(rows * cols, -1); steps[0] = 0;
  for (std::deque<int> todo{0}; !todo.empty();) {
    int at = todo.front(), r = at / cols, c = at % cols; todo.pop_front();
    for (auto [a, b] : {std::pair{r + 1, c}, {r - 1, c}, {r, c + 1}, {r, c - 1}})
      if (a >= 0 && b >= 0 && a < rows && b < cols && grid[a][b] == '0' && steps[a * cols + b] < 0)
        steps[a * cols + b] = steps[at] + 1, todo.push_back(a * cols + b);
  }
  std::cout << steps.back();
}
// student""",
        [("push_back", "push_front"), ("{r - 1, c}, ", ""), ("steps[0] = 0", "steps[0] = 1"), ("== '0'", "!= 1")],
    ),
}


def failing_class(folder: Path, extension: str) -> Path:
    write(folder / "problems/p/problem.toml", '[maze]\noutput = "{steps}"\n')
    right, bugs = BFS[extension]
    for student in range(100):
        source = right.replace(*bugs[student % len(bugs)]) if student < 40 else right
        write(folder / f"submissions/s{student}/p.{extension}", f"{source} {student}\n")
    return folder
