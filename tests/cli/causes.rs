//! Causes that are named on any problem, and the crashing line.

use crate::workspace::{Results, Workspace, assert_has, has};

const SUM: &str = "print(sum(map(int, input().split())))\n";

/// Each source is handed in by a contestant of its own, named after the file.
fn explain(workspace: &Workspace, sources: &[(&str, &str)]) -> Results {
    for (file, source) in sources {
        workspace.write(&format!("submissions/{}/{file}", contestant(file)), source);
    }
    workspace.grade("--feedback notes", 0)
}

fn contestant(file: &str) -> String {
    file.replace('.', "-")
}

/// Rows are a file, its source, and the mistake that must be named, if any.
fn assert_named(table: &[(&str, &str, Option<&str>)]) {
    let workspace = Workspace::with_sum("");
    let sources: Vec<_> = table.iter().map(|row| (row.0, row.1)).collect();
    for run in ["fresh", "cached"] {
        let results = explain(&workspace, &sources);
        for (file, _, mistake) in table {
            let result = results.of(&contestant(file));
            assert_eq!(result["mistake"].as_str(), *mistake, "{run}: {result}");
        }
    }
}

/// Rows are a file, its source, which crashes on line 2, and the cause.
fn assert_crashes(table: &[(&str, &str, &str)]) {
    let workspace = Workspace::with_sum("");
    let sources: Vec<_> = table.iter().map(|row| (row.0, row.1)).collect();
    let results = explain(&workspace, &sources);
    for (file, _, cause) in table {
        let result = results.of(&contestant(file));
        assert_eq!(
            result["location"],
            serde_json::json!({"file": file, "line": 2}),
            "{result}"
        );
        let note = workspace.read(&format!("notes/{}.txt", contestant(file)));
        assert_has(&note, &[&format!("{file} line 2 {cause}")]);
    }
}

#[test]
fn python_mistakes_are_named_only_on_evidence() {
    if !has(&["python3"]) {
        return;
    }
    assert_named(&[
        (
            "prompt.py",
            &SUM.replace("input()", "input('Enter 2 numbers: ')"),
            Some("extra-text"),
        ),
        ("exit.py", &format!("{SUM}exit(1)"), Some("exit-code")),
        (
            "key.py",
            &format!("{SUM}input('Press Enter')"),
            Some("waits-for-key"),
        ),
        ("file.py", "open('in.txt')", Some("opens-files")),
        ("windows.py", "import msvcrt", Some("windows-only")),
        ("endless.py", "def f(): f()\nf()", Some("endless-recursion")),
        ("wrong.py", "print('Sum:', 7)\nexit(1)", None),
        ("loop.py", &format!("while True: {SUM}"), None),
        ("comment.py", "# open('in.txt')\nprint(7)", None),
    ]);
}

#[test]
fn c_mistakes_are_named_only_on_evidence() {
    if !has(&["gcc"]) {
        return;
    }
    let redirect = "freopen(\"in.txt\", \"r\", stdin);";
    assert_named(&[
        (
            "conio.c",
            "#include <conio.h>\nint main() {}",
            Some("windows-only"),
        ),
        (
            "safe.c",
            "#include <stdio.h>\nint main() { int a; scanf_s(\"%d\", &a); }",
            Some("windows-only"),
        ),
        (
            "file.c",
            &format!("#include <stdio.h>\nint main() {{ {redirect} }}"),
            Some("opens-files"),
        ),
        (
            "guarded.c",
            &format!(
                "#include <stdio.h>\nint main() {{\n#ifndef ONLINE_JUDGE\n{redirect}\n#endif\n}}"
            ),
            None,
        ),
        (
            "endless.c",
            "volatile int v;\nvoid f(int n) { f(n + 1); v = n; }\nint main() { f(0); }",
            Some("endless-recursion"),
        ),
    ]);
}

#[test]
fn sanitizers_find_the_line_in_c_and_cpp() {
    if !has(&["gcc", "g++"]) {
        return;
    }
    assert_crashes(&[
        (
            "index.c",
            "int t[4]; volatile long i = 1L << 32;\nint main() { t[i] = 1; return t[0]; }",
            "uses an index outside",
        ),
        (
            "zero.c",
            "volatile int zero;\nint main() { return 7 / zero; }",
            "divides by zero",
        ),
        (
            "at.cpp",
            "#include <vector>\nint main() { return std::vector<int>(1).at(5); }",
            "uses an index outside",
        ),
    ]);
}

#[test]
fn runtimes_give_the_line_in_other_languages() {
    if !has(&["python3", "java", "node", "rustc"]) {
        return;
    }
    assert_crashes(&[
        ("lab.py", "def f():\n  return {}[1]\nf()", "looks up a key"),
        (
            "Lab.java",
            "public class Lab { public static void main(String[] a) {\nInteger.parseInt(\"x\"); } }",
            "reads a number",
        ),
        (
            "lab.js",
            "let a;\nconsole.log(a.b);",
            "uses a value that is not there",
        ),
        (
            "lab.rs",
            "fn main() { let v: Vec<i32> = vec![];\nprintln!(\"{}\", v[1]); }",
            "uses an index outside",
        ),
    ]);
}

#[test]
fn advice_admits_other_failures_and_quotes_no_secret() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let source = "a, b = map(int, input().split())\nif a > 1: raise KeyError('secret%d' % b)\nprint('Sum:', a + b)";
    let results = explain(&workspace, &[("p.py", source)]);
    let note = workspace.read("notes/p-py.txt");
    assert_has(
        &note,
        &[
            "extra-text",
            "does not explain every failure",
            "p.py line 2",
        ],
    );
    assert!(!note.contains("secret22"), "{note}");
    let plain = workspace.grade("", 0);
    assert_eq!(plain.of("p-py")["advice"], results.of("p-py")["advice"]);
    assert!(plain.of("p-py").get("location").is_none());
}

#[test]
fn students_who_share_a_build_each_read_their_own_file_name() {
    if !has(&["gcc"]) {
        return;
    }
    let source = "int main() { return x; }";
    let results = explain(
        &Workspace::with_sum(""),
        &[("a.c", source), ("b.c", source)],
    );
    for file in ["a.c", "b.c"] {
        let message = results.of(&contestant(file))["message"].as_str().unwrap();
        assert!(message.starts_with(&format!("{file}:1:")), "{message}");
    }
}
