#!/usr/bin/env python3
"""Times mazejudge beside its peers, on workloads of its own making. Prints a Markdown table."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
import exercises  # noqa: E402
import workloads as make  # noqa: E402

PROJECT = Path(__file__).resolve().parents[2]
JUDGE = f"{PROJECT}/target/release/mazejudge -j2"
BASELINES = PROJECT / "scripts/bench/baselines"
COLD = f"rm -rf .cache; {JUDGE} grade --must-pass"
PEERS = ["problemtools", "bapctools", "online-judge-tools", "graphillion"]


@dataclass
class Bench:
    root: Path
    repeats: int
    has_peers: bool
    # Seconds after which no further round begins.
    patience: float

    def run(self, command: str, folder: Path, code: int = 0) -> tuple[float, float]:
        """Wall seconds, and the peak MiB of the largest process."""
        environment = os.environ | {"XDG_CACHE_HOME": str(folder / ".cache")}
        peak, log = self.root / "peak", self.root / "log"
        with log.open("w") as output:
            began = time.perf_counter()
            timed = ["time", "-q", "-f%M", "-o", str(peak), "sh", "-ec", command]
            ended = subprocess.run(timed, cwd=folder, env=environment, stdout=output, stderr=output, check=False)
            seconds = time.perf_counter() - began
        if ended.returncode != code:
            sys.exit(f"`{command}` ended with {ended.returncode}:\n{log.read_text(errors='replace')[-2000:]}")
        return seconds, int(peak.read_text()) / 1024

    def compare(self, work: str, folder: Path, ours: str, peers: dict[str, str] | None = None, code: int = 0) -> None:
        """Takes turns between the commands, so that a busy spell falls on all of them."""
        commands = {"": ours} | (peers or {})
        rounds: list[dict[str, tuple[float, float]]] = []
        began = time.monotonic()
        while len(rounds) < self.repeats and (not rounds or time.monotonic() - began < self.patience):
            rounds.append({name: self.run(command, folder, 0 if name else code) for name, command in commands.items()})
        median = {name: statistics.median(row[name][0] for row in rounds) for name in commands}
        against = "; ".join(f"{name} {median[name]:.3g} s, {median[name] / median['']:.2f}x" for name in peers or {})
        print(f"| {work} | {median['']:.3g} s | {max(row[''][1] for row in rounds):.0f} | {against} |", flush=True)

    def peer(self, package: str) -> Path:
        """The `bin` folder of a peer. Each has an environment of its own, kept between runs."""
        environment = PROJECT / "target/peers" / package
        if not (environment / "installed").exists():
            subprocess.run([sys.executable, "-m", "venv", environment], check=True)
            subprocess.run([environment / "bin/pip", "install", "-q", package], check=True)
            (environment / "installed").touch()
        return environment / "bin"


def bare_loop(build: str, run: str) -> str:
    """No sandbox and no limits: builds two at a time, then runs two at a time and compares."""
    pairs = "for s in submissions/*; do for i in problems/p0/*.in; do echo $s ${i%.in}; done; done"
    builds = f"ls -d submissions/* | xargs -P2 -n1 sh -c 'mkdir -p out/$0; {build}'; " if build else ""
    return f"{builds}{pairs} | xargs -P2 -n2 sh -c '{run} < $1.in | cmp -s - $1.ans'"


CPP_BUILD = "g++ -O2 $0/p0.cpp -o out/$0/a"
CPP_LOOP = {"bare loop": bare_loop(CPP_BUILD, "out/$0/a")}


def cpp_class(bench: Bench) -> None:
    folder = make.programs(bench.root / "cpp", make.cpp, "cpp", 40, 50)
    peers = dict(CPP_LOOP)
    if bench.has_peers:
        make.icpc_package(folder / "legacy", 40, 50, "legacy")
        make.icpc_package(folder / "current", 40, 50, "2025-09")
        for case in (folder / "problems/p0").iterdir():
            make.write(folder / "test" / case.name.replace(".ans", ".out"), case.read_text())
        # A fresh entry keeps `oj` from asking the network for updates.
        checked = {"time": int(time.time()), "version": "0"}
        entries = {name: checked for name in ("online-judge-tools", "online-judge-api-client")}
        make.write(folder / "oj/online-judge-tools/pypi.json", str(entries).replace("'", '"'))
        oj = f"XDG_CACHE_HOME=$PWD/oj {bench.peer('online-judge-tools')}/oj test -j2 -t5 -c out/$s/a"
        peers |= {
            "problemtools": f"{bench.peer('problemtools')}/verifyproblem -t5 -j2 legacy/sum -p submissions"
            " | grep -c 'OK: AC' | grep -x 40",
            "BAPCtools": f"cd current/sum; TMPDIR=$(mktemp -d -p {folder}) {bench.peer('bapctools')}/bt run -B -j2 -G"
            " 2>&1 | grep -c ' AC ' | grep -x 40",
            "oj": f"ls -d submissions/* | xargs -P2 -n1 sh -c '{CPP_BUILD}'; for s in submissions/*; do {oj}; done",
        }
    bench.compare("40 C++ programs x 50 cases, empty cache", folder, COLD, peers)


def tiny_cases(bench: Bench) -> None:
    folder = make.programs(bench.root / "tiny", make.small_cpp, "cpp", 1, 5000)
    bench.compare("1 C++ program x 5,000 tiny cases, empty cache", folder, COLD, CPP_LOOP)


def rerun(bench: Bench) -> None:
    folder = make.programs(bench.root / "rerun", make.cpp, "cpp", 4, 200)
    bench.run(COLD, folder)
    bench.compare("4 C++ programs x 200 cases, nothing changed", folder, f"{JUDGE} grade --must-pass", CPP_LOOP)


def spacing(bench: Bench) -> None:
    diff = {"`diff -w`": "diff -w problems/p/1.ans submissions/a/p/1.out"}
    folder = make.respaced_answer(bench.root / "spacing", "  ", " \n", 1_060_000)
    bench.compare("a 50 MB answer that differs only in spacing", folder, COLD, diff)


def large_answer(bench: Bench) -> None:
    diff = {"`diff -w`": "diff -w problems/p/1.ans submissions/a/p/1.out"}
    for megabytes in (5, 49):
        folder = make.respaced_answer(bench.root / f"answer{megabytes}", " ", " \r\n", megabytes * 20_300)
        bench.compare(f"a {megabytes} MB answer with CRLF and trailing spaces", folder, COLD, diff)


def ordinary_cpp(bench: Bench) -> None:
    folder = make.programs(bench.root / "ordinary", make.ordinary_cpp, "cpp", 40, 20)
    bench.compare("40 C++ programs x 20 cases, each with 4 to 7 headers, empty cache", folder, COLD, CPP_LOOP)


def endless_loops(bench: Bench) -> None:
    students, cases, jobs = 2, 10, 2
    folder = make.programs(bench.root / "endless", make.endless_c, "c", students, cases)
    make.write(folder / "problems/p0/problem.toml", "time_limit = 1\n")
    grade = f"rm -rf .cache; {JUDGE} grade --json out.json"
    limits = {"the time limits alone": f"sleep {students * cases / jobs}"}
    bench.compare(f"{students} endless loops x {cases} cases of 1 s, empty cache", folder, grade, limits)
    bench.run(f"test $(grep -o TLE out.json | wc -l) -ge {students * cases}", folder)


def java_class(bench: Bench) -> None:
    folder = make.programs(bench.root / "java", make.java, "java", 20, 20)
    loop = bare_loop("javac -d out/$0 $0/Main.java", "java -cp out/$0 Main")
    bench.compare("20 Java programs x 20 cases, empty cache", folder, COLD, {"bare loop": loop})


def python_class(bench: Bench) -> None:
    folder = make.programs(bench.root / "python", make.python, "py", 40, 50)
    # The real interpreter, since a shim such as pyenv's would flatter us.
    make.write(folder / "mazejudge.toml", f"[language.python]\ntool = ['{sys.executable}']\n")
    loop = bare_loop("", f"{sys.executable} $0/p0.py")
    bench.compare("40 Python programs x 50 cases, empty cache", folder, COLD, {"bare loop": loop})


def scale(bench: Bench) -> None:
    for students in (30, 300):
        folder = make.programs(bench.root / f"scale{students}", make.c, "c", students, 100, problems=10)
        bench.compare(f"{students} contestants x 10 C programs x 100 cases, empty cache", folder, COLD)
        bench.compare("the same again, with `--json`", folder, f"{JUDGE} grade --must-pass --json out.json")


def answers(bench: Bench) -> None:
    for students in (30, 300):
        folder = make.answer_files(bench.root / f"answers{students}", students)
        make.zip_submissions(folder)
        bench.compare(f"{students} contestants x 5 problems x 50 answer files", folder, f"{JUDGE} grade")
        bench.compare("the same from a zip", folder, f"{JUDGE} grade --submissions class.zip")
        bench.compare("the same with `--html`", folder, f"{JUDGE} grade --html site")
        reports = "--json a.json --csv a.csv --junit a.xml --feedback notes"
        bench.compare("the same with JSON, CSV, JUnit and feedback", folder, f"{JUDGE} grade {reports}")


def layouts(bench: Bench) -> None:
    for layout in make.LAYOUTS:
        for students in (300, 3000):
            folder = make.platform_class(bench.root / f"{layout}{students}", layout, students)
            grade = f"{JUDGE} grade --submissions class.zip --must-pass --csv grades.csv"
            bench.compare(f"{students} students x 10 answer files, layout `{layout}`", folder, grade)


def solver(bench: Bench) -> None:
    folder = bench.root / "solver"
    make.write(folder / "p/problem.toml", '[maze]\norder = "DLRU"\n')
    bench.run(f"g++ -O2 -o baseline {BASELINES}/plain.cpp", folder)
    peers = {"plain BFS in C++": "./baseline < maze.txt > theirs.txt"}
    for walls in (0, 30, 37, None):
        if walls is None:
            bench.run(f"{JUDGE} gen p --kind perfect --size 4095 --seed 0; mv p/cases/*.in maze.txt", folder)
        else:
            make.write(folder / "maze.txt", make.random_maze(4096, walls))
        work = f"`solve`, 16 million cells, {'corridors' if walls is None else f'{walls}% walls'}"
        bench.compare(work, folder, f"{JUDGE} solve p < maze.txt > ours.txt", peers)
        bench.run("test $(wc -c < ours.txt) -gt 8000; cmp ours.txt theirs.txt", folder)


def families(bench: Bench) -> None:
    for name, largest_input in exercises.INPUTS.items():
        folder = bench.root / name
        make.write(folder / "maze.txt", largest_input())
        bench.run(f"{JUDGE} new p --template {name}; g++ -O2 -o baseline {BASELINES}/{name}.cpp", folder)
        peers = {"C++": "./baseline < maze.txt > theirs.txt"}
        bench.compare(f"`solve`, the largest input of `{name}`", folder, f"{JUDGE} solve p maze.txt > ours.txt", peers)
        bench.run("cmp ours.txt theirs.txt", folder)


def counterexamples(bench: Bench) -> None:
    for extension in exercises.BFS:
        folder = exercises.failing_class(bench.root / extension, extension)
        bench.run(f"{JUDGE} gen p --seed 1", folder)
        grade = f"rm -rf .cache; {JUDGE} grade"
        work = f"100 `.{extension}` programs, 40 of them wrong, with `--feedback`"
        bench.compare(work, folder, f"{grade} --feedback notes", {"without it": grade})
        bench.run("test $(grep -l 'A small input' notes/*.txt | wc -l) = 40", folder)


def count(bench: Bench) -> None:
    folder = bench.root / "count"
    make.write(folder / "p/problem.toml", '[maze]\nsolve = "count"\n')
    for side in (12, 13):
        make.write(folder / "maze.txt", make.random_maze(side, 0))
        cells = range(1, side * side + 1)
        edges = sorted([(n, n + 1) for n in cells if n % side] + [(n, n + side) for n in cells[:-side]])
        script = f"from graphillion import GraphSet as G\nG.set_universe({edges}, traversal='as-is')\n"
        script += f"print(G.paths(1, {side * side}).len())\n"
        make.write(folder / "peer.py", script)
        peers = {}
        if bench.has_peers:
            peers["Graphillion"] = f"ulimit -v 8000000; {bench.peer('graphillion')}/python peer.py > theirs.txt"
        bench.compare(f"`count`, open {side} x {side}", folder, f"{JUDGE} solve p maze.txt > ours.txt", peers)
        bench.run("cmp ours.txt theirs.txt" if peers else "test -s ours.txt", folder)


def authoring(bench: Bench) -> None:
    folder = bench.root / "authoring"
    shutil.copytree(PROJECT / "problems", folder / "problems")
    bench.compare("`verify --strict`, bundled problems, empty cache", folder, f"{JUDGE} verify --strict --no-cache")
    for side in (100, 1000):
        make.write(folder / f"p{side}/problem.toml", f'[maze]\norder = "DLRU"\nmax_size = {side}\n')
        bench.compare(f"`gen`, `max_size` {side}", folder, f"rm -rf p{side}/cases; {JUDGE} gen p{side} --seed 0")
        bench.compare("`verify --strict` on that", folder, f"{JUDGE} verify --strict --no-cache p{side}")
    stress = f"{JUDGE} stress --seed 0 --no-cache problems/maze-shortest"
    bench.compare("`stress`, 1,000 inputs, C", folder, f"{stress} problems/maze-shortest/submissions/accepted")
    wrong = PROJECT / "submissions/wrong-order/maze-shortest.c"
    bench.compare("`stress`, finding and shrinking a wrong order", folder, f"{stress} {wrong}", code=1)


def planning(bench: Bench) -> None:
    for students in (300, 3000):
        folder = make.programs(bench.root / f"plan{students}", make.ordinary_cpp, "cpp", students, 10)
        make.write(folder / "problems/p0/problem.toml", 'forbid = ["std::queue", "qsort"]\n')
        make.write(folder / "a.csv", "student,add\n" + "".join(f"s{n},1\n" for n in range(students)))
        work = f"`--dry-run` with `forbid` and adjustments, {students} C++ programs"
        bench.compare(work, folder, f"{JUDGE} grade --dry-run --adjustments a.csv")


def self_test(bench: Bench) -> None:
    shutil.copytree(PROJECT / "problems", bench.root / "problems")
    right = "problems/maze-shortest/submissions/accepted/solution.c"
    wrong = PROJECT / "submissions/dfs-not-shortest/maze-shortest.c"
    test = f"{JUDGE} test maze-shortest"
    bench.run(f"{test} {right}; cp {right} new.c", bench.root)
    compiler = {"compiling alone": "gcc -O2 new.c -o new"}
    bench.compare("`test`, a changed C program", bench.root, f"date +//%N >> new.c; {test} new.c", compiler)
    bench.compare("`test`, nothing changed", bench.root, f"{test} {right}")
    bench.compare("`test` with a counterexample, empty cache", bench.root, f"{test} {wrong} --no-cache", code=1)


def recipes(bench: Bench) -> None:
    for count in (20, 200):
        folder = bench.root / f"recipes{count}"
        bench.run(f"{JUDGE} new {folder}/problems/p --seed 1", bench.root)
        settings = folder / "problems/p/problem.toml"
        lines = ", ".join(f'"{("random", "perfect", "loops")[n % 3]}"' for n in range(count))
        make.write(settings, f"seed = 1\ngenerate = [{lines}]\n{settings.read_text()}")
        verify = f"{JUDGE} verify"
        bench.compare(f"`verify` with {count} recipes, empty cache", folder, f"rm -rf .cache; {verify}")
        bench.compare("the same again", folder, verify)
        for form in ("student", "icpc"):
            bench.compare(f"`export --to {form}` of that", folder, f"rm -rf out; {JUDGE} export p --to {form} out")


def groups(bench: Bench) -> None:
    for count in (200, 2000, 20000):
        folder = make.chained_groups(bench.root / f"groups{count}", count)
        bench.compare(f"{count} groups with chained `requires`", folder, f"{JUDGE} grade --must-pass --csv a.csv")


BENCHMARKS: list[Callable[[Bench], None]] = [
    cpp_class, tiny_cases, rerun, spacing, python_class, java_class, ordinary_cpp, endless_loops, large_answer, scale,
    answers, layouts, solver, families, counterexamples, count, authoring, planning, self_test, recipes, groups,
]  # fmt: skip


def main() -> None:
    names = [benchmark.__name__ for benchmark in BENCHMARKS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"some of: {' '.join(names)}")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--patience", type=float, default=10, help="seconds after which no further round begins")
    parser.add_argument("--no-peers", action="store_true", help=f"do not install and time {', '.join(PEERS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - set(names):
        parser.error(f"no benchmark named {', '.join(unknown)}")
    subprocess.run(["cargo", "build", "--release", "--locked", "-q"], cwd=PROJECT, check=True)
    print("| Work | mazejudge | Peak MiB | Peers, and how many times as long they take |\n|---|--:|--:|---|")
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in (arguments.only or names):
            with tempfile.TemporaryDirectory(prefix="mazejudge-bench-") as root:
                benchmark(Bench(Path(root), arguments.repeats, not arguments.no_peers, arguments.patience))


if __name__ == "__main__":
    main()
