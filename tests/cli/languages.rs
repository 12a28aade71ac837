//! The habits of each language's honest programs.

use crate::workspace::{Workspace, assert_has, has};

fn sum_cpp(top: &str, first: &str) -> String {
    format!(
        "#include <cstdio>\n{top}\nint main() {{ {first} long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b); }}"
    )
}

#[test]
fn old_and_new_habits_compile() {
    if !has(&["g++", "python3"]) {
        return;
    }
    let uses_std = "#include <iostream>\n#include <set>\n#include <vector>\nusing namespace std;";
    Workspace::with_sum("").expect(&[
        (
            "local",
            "p.cpp",
            &sum_cpp("#ifndef ONLINE_JUDGE\n#error\n#endif", ""),
            "AC",
        ),
        (
            "gets",
            "p.cpp",
            &sum_cpp("", "auto [n] = (int[1]){0}; char s[9]; if (n) gets(s);"),
            "AC",
        ),
        (
            "globals",
            "p.cpp",
            &sum_cpp(
                &format!("{uses_std} int next[2], move[2];"),
                "char s[9]; if (next[0]) gets(s); move[0] = 1;",
            ),
            "AC",
        ),
        (
            "contains",
            "p.cpp",
            &sum_cpp(uses_std, "set<int>().contains(1);"),
            "AC",
        ),
        (
            "aggregate",
            "p.cpp",
            &sum_cpp(
                &format!("{uses_std} struct P {{ int x, y; }};"),
                "vector<P>().emplace_back(1, 2);",
            ),
            "AC",
        ),
        (
            "long-integers",
            "p.py",
            "assert len(str(10 ** 9999)) == 10000\nprint(sum(map(int, input().split())))",
            "AC",
        ),
    ]);
}

#[test]
fn an_error_that_no_standard_cures_is_compiled_once() {
    if !has(&["g++"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    // A second try, which would be under another standard, would succeed.
    let once = |mistake: &str| {
        sum_cpp(
            "",
            &format!("\n#if __cplusplus == 201703L\n{mistake}\n#endif\n"),
        )
    };
    workspace.expect(&[
        ("semicolon", "p.cpp", &once("int x = 1"), "CE"),
        ("undeclared", "p.cpp", &once("total = 1;"), "CE"),
    ]);
}

#[test]
fn go_csharp_and_pascal_get_each_verdict() {
    if !has(&["go", "mono", "mcs", "fpc"]) {
        return;
    }
    let go = |first: &str| {
        format!(
            "package main\nimport \"fmt\"\nfunc main() {{ {first}; var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }}"
        )
    };
    let csharp = |first: &str| {
        format!(
            "using System; using System.Linq; class P {{ static void Main() {{ {first}; Console.WriteLine(Console.ReadLine().Split(' ').Sum(int.Parse)); }} }}"
        )
    };
    let pascal = |top: &str, first: &str| {
        format!("{top} var a, b: longint; begin {first}; read(a, b); writeln(a + b) end.")
    };
    let workspace = Workspace::with_sum("memory_limit = 64\ntime_limit = 10");
    let helpers = [
        ("go/help.go", "package main\nfunc help() {}"),
        (
            "cs/Help.cs",
            "static class Extras { public static void Help(this int n) {} }",
        ),
        (
            "pas/helper.pas",
            "unit helper; interface procedure help; implementation procedure help; begin end; end.",
        ),
    ];
    workspace.write_all("submissions", &helpers);
    let go_fills = |rounds: usize, kept: usize| {
        go(&format!(
            "all := make([][]byte, {kept}); for i := 0; i < {rounds}; i++ {{ m := make([]byte, 1<<20); for j := range m {{ m[j] = 1 }}; all[i%{kept}] = m }}; if len(all[0]) == 0 {{ return }}"
        ))
    };
    let results = workspace.expect(&[
        ("go", "p.go", &go("help()"), "AC"),
        ("go-garbage", "p.go", &go_fills(300, 42), "AC"),
        ("go-hog", "p.go", &go_fills(300, 300), "MLE"),
        ("go-panics", "p.go", &go("var none []int; none[1] = 0"), "RTE"),
        ("go-broken", "p.go", &go("unused := 1"), "CE"),
        ("cs", "p.cs", &csharp("1.Help()"), "AC"),
        (
            "cs-hog",
            "p.cs",
            &csharp("Enumerable.Range(0, 999).Select(n => Enumerable.Repeat(n, 1 << 18).ToArray()).ToList()"),
            "MLE",
        ),
        ("cs-throws", "p.cs", &csharp("int.Parse(\"x\")"), "RTE"),
        ("cs-broken", "p.cs", &csharp("int x = \"\""), "CE"),
        ("pas", "p.pas", &pascal("uses Helper;", "help"), "AC"),
        ("pas-delphi", "p.pas", &pascal("function one: longint; begin result := 1 end;", "one"), "AC"),
        ("pas-divides", "p.pas", &pascal("", "b := 0; a := 1 div b"), "RTE"),
        ("pas-broken", "p.pas", &pascal("", "c := 1"), "CE"),
    ]);
    assert_has(
        &results.said,
        &[
            "panic: runtime error: index out of range",
            "System.FormatException",
            "Runtime error 200",
        ],
    );
}

#[test]
fn java_may_keep_most_of_its_limit_and_make_garbage_too() {
    if !has(&["javac"]) {
        return;
    }
    let churn = "var all = new byte[170000][]; for (int i = 0; i < 4 * all.length; i++) all[i % all.length] = new byte[1000];";
    Workspace::with_sum("time_limit = 20").expect(&[(
        "a",
        "P.java",
        &crate::fixtures::sum_java("P", churn),
        "AC",
    )]);
}

#[test]
fn a_toolchain_may_lie_behind_a_linked_folder() {
    if !has(&["python3"]) {
        return;
    }
    let mut workspace = Workspace::with_sum("");
    let tools = tempfile::tempdir().unwrap();
    let script = "ln -s \"$(python3 -c 'import sys; print(sys.base_prefix)')\" current && current/bin/python3 -B -m venv --without-pip venv";
    assert!(
        workspace
            .command("sh")
            .current_dir(tools.path())
            .args(["-c", script])
            .status()
            .unwrap()
            .success()
    );
    workspace.set_variable("PATH", tools.path().join("venv/bin"));
    workspace.expect(&[("a", "p.py", crate::fixtures::SUM_PY, "AC")]);
}
