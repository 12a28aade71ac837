"""Makes the workspaces that the benchmark times."""

import random
import zipfile
from collections.abc import Callable
from pathlib import Path

Source = Callable[[int], str]


def cpp(number: int) -> str:
    return f"""#include <bits/stdc++.h>
using namespace std;
int main() {{
    vector<long long> v(2);
    cin >> v[0] >> v[1];
    map<int, long long> sums;
    sums[{number}] = accumulate(v.begin(), v.end(), 0LL);
    cout << sums[{number}] << endl;
}}
"""


def small_cpp(number: int) -> str:
    return f"""#include <iostream>
int main() {{ long long a{number}, b; std::cin >> a{number} >> b; std::cout << a{number} + b << std::endl; }}
"""


def c(number: int) -> str:
    return f"""#include <stdio.h>
int main(void) {{ long a{number}, b; if (scanf("%ld %ld", &a{number}, &b) == 2) printf("%ld\\n", a{number} + b); }}
"""


HEADER_USES = {
    "vector": "vector<long> v{a, b}; a = v[0];",
    "string": 'string s = "x"; s += s; a += s.size() - 2;',
    "algorithm": "if (max(a, b) == a) swap(a, b);",
    "queue": "queue<long> q; q.push(a); a = q.front();",
    "map": "map<int, long> m; m[0] = a; a = m[0];",
    "cstdio": "fflush(stdout);",
    "cstring": "long c; memcpy(&c, &a, sizeof c); a = c;",
    "cmath": "a = lround(fabs(a));",
    "set": "set<long> t{a}; a = *t.begin();",
    "stack": "stack<long> k; k.push(a); a = k.top();",
    "climits": "if (a == LONG_MAX) return 1;",
    "iomanip": "cout << setw(1);",
}


def ordinary_cpp(number: int) -> str:
    """`iostream` and 3 to 6 of twelve other headers, drawn evenly and shuffled. It uses them all."""
    rng = random.Random(number)
    others = rng.sample(sorted(HEADER_USES), rng.randint(3, 6))
    headers = rng.sample(["iostream", *others], len(others) + 1)
    includes = "".join(f"#include <{header}>\n" for header in headers)
    uses = "".join(f"    {HEADER_USES[header]}\n" for header in others)
    return f"""{includes}using namespace std;
int main() {{
    long a, b, zero{number} = 0;
    cin >> a >> b;
{uses}    cout << a + b + zero{number} << endl;
}}
"""


def endless_c(number: int) -> str:
    return f"int main(void) {{ for (volatile int n{number} = 0;; n{number} = 1); }}\n"


JAVA_STYLES = [
    "Scanner in = new Scanner(System.in); System.out.println(in.nextLong() + in.nextLong());",
    """StringTokenizer words = new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine());
        Queue<Long> queue = new ArrayDeque<>();
        while (words.hasMoreTokens()) queue.add(Long.parseLong(words.nextToken()));
        System.out.println(queue.poll() + queue.poll());""",
    """Scanner in = new Scanner(System.in);
        List<Integer> numbers = new ArrayList<>();
        while (in.hasNextInt()) numbers.add(in.nextInt());
        numbers.sort((a, b) -> a - b);
        System.out.printf("%d%n", numbers.get(0) + numbers.get(1));""",
    """String[] words = new Scanner(System.in).nextLine().split(" ");
        System.out.print((Long.parseLong(words[0]) + Long.parseLong(words[1])) + "\\n");""",
]


def java(number: int) -> str:
    return f"""import java.io.*;
import java.util.*;

public class Main {{
    static int student = {number};

    public static void main(String[] args) throws IOException {{
        {JAVA_STYLES[number % len(JAVA_STYLES)]}
    }}
}}
"""


PYTHON_STYLES = [
    "a, b = map(int, input().split())\nprint(a + b)",
    "import sys\n\ndef main():\n    print(sum(int(word) for word in sys.stdin.read().split()))\n\nmain()",
    "from collections import deque\n\nqueue = deque(map(int, input().split()))\nprint(queue.popleft() + queue.pop())",
    "import heapq\nimport sys\n\nheap = sorted(map(int, sys.stdin.readline().split()))\n"
    "print(heapq.heappop(heap) + heapq.heappop(heap))",
]


def python(number: int) -> str:
    return f"{PYTHON_STYLES[number % len(PYTHON_STYLES)]}\nstudent = {number}\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def sum_cases(folder: Path, count: int) -> None:
    for case in range(count):
        write(folder / f"{case}.in", f"{case} {case * 7}\n")
        write(folder / f"{case}.ans", f"{case * 8}\n")


def programs(root: Path, source: Source, extension: str, students: int, cases: int, problems: int = 1) -> Path:
    """Every program is different, so that none shares a build."""
    for problem in range(problems):
        sum_cases(root / f"problems/p{problem}", cases)
        for student in range(students):
            name = "Main" if extension == "java" else f"p{problem}"
            write(root / f"submissions/s{student}/{name}.{extension}", source(student * problems + problem))
    return root


def icpc_package(root: Path, students: int, cases: int, version: str) -> Path:
    """The C++ class as a package, whose accepted solutions are the students."""
    package = root / "sum"
    sum_cases(package / "data/secret", cases)
    settings = "name: Sum\n"
    if version != "legacy":
        settings += f"problem_format_version: {version}\nuuid: 5ca6ba5b-0000-4eff-8aa7-d967cbc4375e\n"
        settings += "limits:\n  time_limit: 5\n"
    write(package / "problem.yaml", settings)
    for student in range(students):
        write(package / f"submissions/accepted/s{student}.cpp", cpp(student))
    return package


def answer_files(root: Path, students: int) -> Path:
    """Five maze problems of 50 cases, with one answer in five wrong."""
    rng = random.Random(1)
    for problem in range(5):
        write(root / f"problems/p{problem}/problem.toml", "[maze]\n")
        for case in range(50):
            side = 5 + case
            write(root / f"problems/p{problem}/{case}.in", f"{side} {side}\n" + ("0" * side + "\n") * side)
            for student in range(students):
                moves = rng.sample("DR" * (side - 1), 2 * side - 2)
                if rng.random() < 0.2:
                    moves[rng.randrange(len(moves))] = "U"
                write(root / f"submissions/s{student}/p{problem}/{case}.out", f"{len(moves)}\n{''.join(moves)}\n")
    return root


def chained_groups(root: Path, count: int) -> Path:
    """Each group has one case, and requires the group before it."""
    settings = ""
    for number in range(count):
        for path in (f"problems/p/{number}.in", f"problems/p/{number}.ans", f"submissions/a/p/{number}.out"):
            write(root / path, "1\n")
        requires = f'requires = ["g{number - 1}"]\n' if number else ""
        settings += f'[[group]]\nname = "g{number}"\ncases = "{number}"\npoints = 1\n{requires}'
    write(root / "problems/p/problem.toml", settings)
    return root


def zip_submissions(root: Path) -> None:
    with zipfile.ZipFile(root / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in (root / "submissions").rglob("*.out"):
            archive.write(path, path.relative_to(root / "submissions"))


def respaced_answer(root: Path, separator: str, line_end: str, lines: int) -> Path:
    rng = random.Random(1)
    rows = [[str(rng.randrange(10 ** rng.randint(1, 9))) for _ in range(8)] for _ in range(lines)]
    write(root / "problems/p/1.in", "")
    write(root / "problems/p/1.ans", "".join(" ".join(row) + "\n" for row in rows))
    write(root / "submissions/a/p/1.out", "".join(separator.join(row) + line_end for row in rows))
    return root


def random_maze(side: int, percent_walls: int) -> str:
    """The two corners are cleared, so that both ends join the large open region."""
    rng = random.Random(1)
    cell = bytes(ord("1") if byte < percent_walls * 2.56 else ord("0") for byte in range(256))
    rows = [bytearray(rng.randbytes(side).translate(cell)) for _ in range(side)]
    corner = min(side, 64)
    for row in range(corner):
        rows[row][:corner] = rows[-1 - row][-corner:] = b"0" * corner
    return f"{side} {side}\n" + "".join(row.decode() + "\n" for row in rows)


LAYOUTS = {
    "folders": "class/student{n}/{file}",
    "flat": "class/student{n}_{file}",
    "moodle": "Student {n}_{n}_assignsubmission_file/{file}",
    "canvas": "student{n}_{n}_{upload}_{file}",
    "blackboard": "Lab_s{n}_attempt_2026-10-02-09-00-00_{file}",
    "brightspace": "{n}-900 - Student {n} - Oct 2, 2026 915 PM - {file}",
    "ilias": "Sheet 1/Submissions/Student_No_s{n}_{n}/{file}",
}


def platform_class(folder: Path, layout: str, students: int) -> Path:
    """Ten problems of one case each, and a zip in which everyone has answered them all."""
    for problem in range(10):
        write(folder / f"problems/p{problem}/1.in", "")
        write(folder / f"problems/p{problem}/1.ans", f"{problem}\n")
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for n in range(1, students + 1):
            for problem in range(10):
                name = LAYOUTS[layout].format(n=n, upload=10**6 + 10 * n + problem, file=f"p{problem}.out")
                archive.writestr(name, f"{problem}\n")
            if layout == "blackboard":
                archive.writestr(f"Lab_s{n}_attempt_2026-10-02-09-00-00.txt", f"Name: Student (s{n})\n")
    return folder
