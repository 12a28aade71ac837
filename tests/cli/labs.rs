//! Drivers, projects and the rules of a lab.

use crate::workspace::{Workspace, assert_has, has};

const C_DRIVER: &str = "#include <stdio.h>\n#include \"sum.h\"\n\
    int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", sum(a, b)); }\n";
const PYTHON_DRIVER: &str =
    "import sys\nfrom adder import add\nprint(add(*map(int, sys.stdin.read().split())))\n";
const C_SUM: &str = "int sum(int a, int b) { return a + b; }\n";
const C_PROGRAM: &str = "#include <stdio.h>\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const PYTHON_ADD: &str = "def add(a, b): return a + b\n";

fn function_lab() -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write_all(
        "problems/p/include",
        &[
            ("C/main.c", C_DRIVER),
            ("C/sum.h", "int sum(int a, int b);\n"),
            ("python/main.py", PYTHON_DRIVER),
        ],
    );
    workspace
}

#[test]
fn a_driver_calls_the_students_functions_whatever_else_is_handed_in() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let workspace = function_lab();
    let with_main = format!("{C_SUM}int main(void) {{ return 7; }}\n");
    workspace.write("submissions/copied-driver/main.c", C_PROGRAM);
    workspace.write("submissions/with-test/try.py", "import adder\nprint(3)\n");
    workspace.write(
        "submissions/two-files/b.c",
        "int plus(int a, int b) { return a + b; }\n",
    );
    let calls_plus = "int plus(int, int);\nint sum(int a, int b) { return plus(a, b); }\n";
    let results = workspace.expect(&[
        ("plain", "p.c", C_SUM, "AC"),
        ("own-main", "p.c", &with_main, "AC"),
        ("all-in-main", "main.c", &with_main, "AC"),
        (
            "copied-driver",
            "p.c",
            "int sum(int a, int b) { return 0; }\n",
            "WA",
        ),
        ("only-main", "p.c", C_PROGRAM, "CE"),
        ("two-files", "a.c", calls_plus, "AC"),
        ("named", "adder.py", PYTHON_ADD, "AC"),
        ("misnamed", "Lab 3 (1).py", PYTHON_ADD, "AC"),
        ("with-test", "adder.py", PYTHON_ADD, "AC"),
        ("no-driver", "p.js", "console.log(3)", "CE"),
    ]);
    assert_has(
        &results.said,
        &[
            "copied-driver / p: main.c was changed",
            "1 submission needs review",
        ],
    );
    assert_eq!(results.of("with-test")["file"], "adder.py");
    assert_has(&results.said, &["takes only c, python"]);
}

#[test]
fn a_crash_under_a_driver_is_placed_in_the_students_file() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = function_lab();
    workspace.write(
        "submissions/a/lab.py",
        "def add(a, b):\n    return a // 0\n",
    );
    let results = workspace.grade("--feedback notes", 0);
    assert_eq!(
        results.of("a")["location"],
        serde_json::json!({"file": "lab.py", "line": 2})
    );
}

#[test]
fn a_fault_in_the_teachers_files_is_a_judge_error() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    let without_semicolon = C_DRIVER.replace("a, b;", "a, b");
    let misspelt = C_DRIVER.replace("sum(a", "smu(a");
    for (file, text, has_solution, student) in [
        ("C/main.c", &*without_semicolon, false, ("p.c", C_SUM)),
        ("C/sum.h", "int sum(int a, int b", false, ("p.c", C_SUM)),
        ("C/main.c", &misspelt, true, ("p.c", C_SUM)),
        (
            "python/main.py",
            "from adder import add\nprint(add(1, 2)",
            false,
            ("p.py", PYTHON_ADD),
        ),
        (
            "python/main.py",
            "from adder import add\npirnt(add(1, 2))",
            false,
            ("p.py", PYTHON_ADD),
        ),
        ("pyhton/main.py", PYTHON_DRIVER, false, ("p.py", PYTHON_ADD)),
    ] {
        let workspace = function_lab();
        workspace.write(&format!("problems/p/include/{file}"), text);
        if has_solution {
            workspace.write("problems/p/submissions/accepted/a.c", C_SUM);
        }
        let results = workspace.expect(&[("a", student.0, student.1, "JE")]);
        assert_has(&results.said, &["include/"]);
    }
}

#[test]
fn a_project_is_built_by_its_own_makefile_with_its_data() {
    if !has(&["gcc", "make"]) {
        return;
    }
    let workspace = Workspace::with_sum("build = ['make']\nrun = ['./adder']\n");
    let reads_data = "#include <stdio.h>\nint main(void) { int a, b, c = 9; FILE *f = fopen(\"data/zero.bin\", \"rb\");\n\
        if (f) c = fgetc(f); scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + c); }\n";
    let makefile = "adder: src/Add.c\r\n\tcc -o adder src/Add.c\r\n";
    workspace.write_all(
        "submissions",
        &[
            ("nested/lab/Makefile", makefile),
            ("nested/lab/data/zero.bin", "\0\r\n"),
            ("nested/lab/adder", "\x7fELF built at home"),
            ("other-name/Makefile", "sum: p.c\n\tcc -o sum p.c\n"),
        ],
    );
    let results = workspace.expect(&[
        ("nested", "lab/src/Add.c", reads_data, "AC"),
        ("other-name", "p.c", C_PROGRAM, "CE"),
        ("no-makefile", "p.c", C_PROGRAM, "CE"),
    ]);
    assert_has(&results.said, &["did not make ./adder"]);
    workspace.write(
        "problems/p/problem.toml",
        "build = ['no-such-tool']\nrun = ['./adder']\n",
    );
    assert_eq!(workspace.grade("", 2).of("nested")["verdict"], "JE");
}

#[test]
fn a_problem_may_name_only_how_a_program_starts() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("run = ['python3', 'start.py', 'words.txt']\n");
    workspace.write("submissions/a/hw/words.txt", "0\r\n");
    let source =
        "import sys\nprint(sum(map(int, input().split())) + int(open(sys.argv[1]).read()))\n";
    workspace.expect(&[("a", "hw/start.py", source, "AC")]);
}

#[test]
fn languages_and_forbidden_names_are_enforced() {
    if !has(&["gcc"]) {
        return;
    }
    let workspace = Workspace::with_sum("languages = ['C']\nforbid = ['qsort']\n");
    workspace.write("submissions/both/p.py", "print(0)");
    workspace.write("submissions/both/old/draft.c", "int main() { qsort(); }");
    let results = workspace.expect(&[
        ("both", "mine.c", C_PROGRAM, "AC"),
        ("ruby", "p.rb", "puts 3", "CE"),
        ("uses-it", "p.c", "// qsort\nint main() { qsort(); }", "CE"),
        ("answers", "1.out", "3", "MISSING"),
    ]);
    assert_has(
        &results.said,
        &["p.c line 2 uses qsort", "1 submission needs review"],
    );
    workspace.write("problems/p/problem.toml", "languages = ['pyhton']\n");
    assert_eq!(workspace.grade("", 2).of("both")["verdict"], "JE");
}

#[test]
fn prompts_and_letter_case_are_forgiven_in_a_maze_but_hedging_is_not() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let settings = "ignore_case = true\nallow_prompts = true\n[maze]\n";
    workspace.problem("p", settings, &[("1", "2 2\n00\n00\n", "")]);
    workspace.expect(&[
        (
            "asks",
            "p.py",
            "input('Size? '); print('It takes 2 steps.'); print('Path:', 'r' + 'd')",
            "AC",
        ),
        (
            "hedges",
            "p.py",
            "print('Steps:', 2); print('D' * 2, 'R' + 'D')",
            "WA",
        ),
    ]);
}

#[test]
fn a_script_under_a_driver_is_found_and_kept_from_starting_itself() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = function_lab();
    let driver = "import struct, adder\nprint(adder.add(*map(int, input().split())))\n";
    workspace.write("problems/p/include/python/main.py", driver);
    workspace.write_all(
        "submissions",
        &[
            ("helper/plus.py", PYTHON_ADD),
            ("renamed/driver.py", driver),
            ("changed/main.py", PYTHON_ADD),
        ],
    );
    let own_main = format!("{PYTHON_ADD}def main():\n    print(input())\nmain()\n");
    let results = workspace.expect(&[
        ("helper", "lab3.py", "from plus import add\n", "AC"),
        ("renamed", "solution.py", PYTHON_ADD, "AC"),
        ("own-main", "adder.py", &own_main, "AC"),
        (
            "loose-code",
            "adder.py",
            &format!("{PYTHON_ADD}a = input()\n"),
            "RTE",
        ),
        ("changed", "adder.py", "def add(a, b): pass\n", "WA"),
    ]);
    assert_has(
        &results.said,
        &[
            "adder.py reads or prints outside",
            "main.py was changed",
            "2 submissions need review",
        ],
    );
}

#[test]
fn the_standard_library_never_stands_in_for_a_students_class() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let driver = "from queue import Queue\nq = Queue()\nq.put(sum(map(int, input().split())))\nprint(q.get())\n";
    workspace.write("problems/p/include/python/main.py", driver);
    let wrong = "class Queue:\n    def put(self, a): pass\n    def get(self): return 0\n";
    let results = workspace.expect(&[
        ("wrong", "lab3.py", wrong, "WA"),
        ("other", "lab3.py", "class Fifo: pass\n", "MISSING"),
    ]);
    assert_has(&results.said, &["driver would not use lab3.py"]);
}

#[test]
fn java_under_a_driver_may_keep_its_package_and_its_main_class() {
    if !has(&["javac"]) {
        return;
    }
    let workspace = Workspace::with_sum("forbid = ['java.util.Stack']\n");
    let driver = "public class Main { public static void main(String[] a) {\n\
        var in = new java.util.Scanner(System.in); System.out.println(Sum.of(in.nextInt(), in.nextInt())); } }";
    workspace.write("problems/p/include/java/Main.java", driver);
    let sum = "class Sum { static int of(int a, int b) { new Stack(); return a + b; } }\n";
    let own_main = "public class Main { public static void main(String[] a) {} }";
    workspace.write(
        "submissions/packaged/Stack.java",
        "package lab2;\nclass Stack {}",
    );
    workspace.expect(&[
        (
            "packaged",
            "Sum.java",
            &format!("package lab2;\nimport java.util.*;\n{sum}"),
            "AC",
        ),
        (
            "one-file",
            "Main.java",
            &format!("{sum}class Stack {{}}\n{own_main}"),
            "AC",
        ),
    ]);
}

#[test]
fn what_the_accepted_solution_fails_with_the_teachers_files_is_a_judge_error() {
    if !has(&["python3", "gcc", "make"]) {
        return;
    }
    let workspace = function_lab();
    workspace.write(
        "problems/p/include/python/main.py",
        "from adder import add\nprint(add(*input().split()))\n",
    );
    workspace.write("problems/p/submissions/accepted/a.py", PYTHON_ADD);
    workspace.expect(&[("a", "adder.py", PYTHON_ADD, "JE")]);
    for makefile in [
        "adder: p.c\n    cc -o adder p.c\n",
        "adder: p.c\n\tno-such-cc -o adder p.c\n",
    ] {
        let workspace = Workspace::with_sum("build = ['make']\nrun = ['./adder']\n");
        workspace.write("problems/p/include/c/Makefile", makefile);
        workspace.write("submissions/a/makefile", "adder: p.c\n\tcc -o adder p.c\n");
        workspace.expect(&[("a", "p.c", C_PROGRAM, "JE")]);
    }
}

#[test]
fn a_project_keeps_its_folders_and_true_names_but_not_its_old_output() {
    if !has(&["gcc", "make"]) {
        return;
    }
    let workspace = Workspace::with_sum("build = ['make']\nrun = ['./bin/adder']\n");
    let makefile = "bin/adder: p.c\n\tcc -c -o obj/p.o p.c && cc -o bin/adder obj/p.o\n";
    workspace.write_all(
        "submissions/a",
        &[("Makefile.txt", makefile), ("obj/p.o", "old")],
    );
    std::fs::create_dir(workspace.path("submissions/a/bin")).unwrap();
    workspace.expect(&[("a", "p.c", C_PROGRAM, "AC")]);
    workspace.run("test p submissions/a", 0);

    workspace.write(
        "problems/p/problem.toml",
        "build = ['make']\nrun = ['./p']\noutput_file = 'out.txt'\n",
    );
    let files = [
        ("a_1_901_Makefile-1", "p: p.c\n"),
        ("a_1_902_p-1.c", "int main(void) {}"),
        ("a_1_903_out.txt", "3\n"),
    ];
    workspace.write_all("canvas", &files);
    assert_eq!(
        workspace
            .grade("--submissions canvas", 0)
            .cases("a (1)", "verdict"),
        "WA WA"
    );
}

#[test]
fn a_solution_that_prompts_gives_no_answers() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("allow_prompts = true\n");
    workspace.write(
        "problems/p/submissions/accepted/a.py",
        "print(sum(map(int, input('Two numbers: ').split())))",
    );
    for command in [
        "solve p --write",
        "test p problems/p/submissions/accepted/a.py --update",
    ] {
        assert_has(&workspace.run(command, 2), &["prints a prompt"]);
    }
}

#[test]
fn an_empty_driver_is_the_problems_fault() {
    let workspace = Workspace::new();
    let files = [
        ("1.in", "1\n"),
        ("1.ans", "1\n"),
        ("include/python/main.py", "\n"),
    ];
    workspace.write_all("problems/p", &files);
    workspace.write("submissions/ann/p.py", "def same(n): return n\n");
    let results = workspace.grade("", 2);
    assert_eq!(results.rows(&["verdict"]), ["JE"]);
    assert_has(&results.said, &["the driver main.py in include/ is empty"]);
}
