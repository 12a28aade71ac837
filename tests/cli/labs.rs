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
    assert!(
        results
            .all()
            .iter()
            .all(|result| result["review"].is_null()),
        "{}",
        results.said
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
