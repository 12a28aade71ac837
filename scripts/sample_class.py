#!/usr/bin/env python3
"""Writes class.zip and worksheet.csv: a made-up Moodle export of 100 submissions to maze-shortest."""

import csv
import io
import random
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]

PYTHON = """import sys
from collections import deque

rows, cols, *maze = sys.stdin.read().split()
goal = (int(rows) - 1, int(cols) - 1)
steps = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}
queue, seen = deque([(0, 0, "")]), set()
while queue:
    row, col, path = queue.popleft()
    if not (0 <= row <= goal[0] and 0 <= col <= goal[1]) or maze[row][col] == "1" or (row, col) in seen:
        continue
    seen.add((row, col))
    if (row, col) == goal:
        print(len(path))
        print(path)
        break
    queue.extend((row + steps[move][0], col + steps[move][1], path + move) for move in "DLRU")
else:
    print(-1)
"""

JAVA = """import java.util.*;

public class Maze {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int rows = in.nextInt(), cols = in.nextInt();
        String cells = "";
        while (in.hasNext()) cells += in.next();
        String[] path = new String[rows * cols];
        path[0] = "";
        for (Queue<Integer> queue = new ArrayDeque<>(List.of(0)); !queue.isEmpty();) {
            int at = queue.remove();
            for (char move : "DLRU".toCharArray()) {
                int row = at / cols + "U D".indexOf("DU".indexOf(move) < 0 ? ' ' : move) - 1;
                int col = at % cols + "L R".indexOf("LR".indexOf(move) < 0 ? ' ' : move) - 1, next = row * cols + col;
                if (row < 0 || col < 0 || row == rows || col == cols) continue;
                if (cells.charAt(next) == '0' && path[next] == null && queue.add(next)) path[next] = path[at] + move;
            }
        }
        String best = path[rows * cols - 1];
        System.out.println(best == null ? "-1" : best.length() + "\\n" + best);
    }
}
"""


def bundled(path: str) -> str:
    return (PROJECT / path).read_text()


def zipped(name: str, text: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, text)
        archive.writestr("__MACOSX/._project", "")
    return buffer.getvalue()


def kinds() -> list[tuple[int, str, str | bytes]]:
    """How many students hand in each kind of file."""
    c = bundled("problems/maze-shortest/submissions/accepted/solution.c")
    return [
        (22, "homework3.py", PYTHON),
        (14, "maze.c", c),
        (6, "Main (1).cpp", c.replace("\n", "\r\n").encode("utf-8-sig")),
        (3, "迷宫.py", PYTHON.encode("utf-16")),
        (9, "project.zip", zipped("project/src/Main.java", JAVA)),
        (3, "main.rs", bundled("submissions/correct/maze-shortest.rs")),
        (11, "dfs.c", bundled("submissions/dfs-not-shortest/maze-shortest.c")),
        (8, "bfs.c", bundled("submissions/wrong-order/maze-shortest.c")),
        (6, "hw.py", PYTHON.replace("len(path)", "len(path) + 1")),
        (4, "solution.py", PYTHON.replace('"DLRU"', '"DR"')),
        (3, "maze.py", PYTHON.replace("print(-1)", "pass")),
        (3, "final.py", PYTHON.replace("0 <= row <= goal[0] and ", "")),
        (2, "main.rs", bundled("submissions/never-marks/maze-shortest.rs")),
        (3, "maze.c", bundled("submissions/missing-semicolon/maze-dfs.c")),
        (2, "report.pdf", b"%PDF-1.7\n"),
        (1, "code.rar", b"Rar!\x1a\x07\x00"),
    ]


def status(participant: int) -> str:
    if participant > 5100:
        return "No submission"
    return "Submitted for grading" + (" - 1 day 2 hours late" if participant in (5001, 5003) else "")


def main() -> None:
    files = [(name, content) for count, name, content in kinds() for _ in range(count)]
    rng = random.Random(1)
    files.sort(key=lambda _: rng.random())
    # Two more are enrolled than hand something in.
    students = [(f"{'学生' if number % 9 == 0 else 'Student'} {number:03}", 5000 + number) for number in range(1, 103)]
    with zipfile.ZipFile("class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for (student, participant), (name, content) in zip(students, files, strict=False):
            archive.writestr(f"{student}_{participant}_assignsubmission_file/{name}", content)
    with open("worksheet.csv", "w", encoding="utf-8-sig", newline="") as sheet:
        rows = csv.writer(sheet)
        titles = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments"
        rows.writerow(titles.split(","))
        for student, participant in students:
            rows.writerow([f"Participant {participant}", student, status(participant), "", "20.00", "-", ""])


if __name__ == "__main__":
    main()
