//! Programs of several files, and files that only lie beside a program.

use crate::fixtures::{SUM_PY, sum_c, sum_java};
use crate::workspace::{Workspace, has};

#[test]
fn files_that_the_text_does_not_seem_to_need_are_still_at_hand() {
    if !has(&["g++", "javac", "python3", "node"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let files = [
        ("namesakes/a/util.py", "def add(a, b): return a + b"),
        (
            "namesakes/b/util.py",
            "def read(): return map(int, input().split())",
        ),
        ("star/pkg/__init__.py", "__all__ = ['one']"),
        ("star/pkg/one.py", SUM_PY),
        ("dotted/math.utils.js", "exports.add = (a, b) => a + b"),
        (
            "namespaces/one.cpp",
            "namespace x { int f() { return 0; } }",
        ),
        (
            "namespaces/two.cpp",
            "namespace y { int f() { return 0; } }",
        ),
        (
            "packages/z/Util.java",
            "package z; public class Util { public static void f() {} }",
        ),
        (
            "packages/y/Util.java",
            "package y; public class Util { public static void g() {} }",
        ),
    ];
    workspace.write_all("submissions", &files);
    let cpp = "#include <iostream>\nnamespace x { int f(); } namespace y { int f(); }\n\
        int main() { int a, b; std::cin >> a >> b; std::cout << a + b + x::f() + y::f(); }";
    let js = "console.log(require('./math.utils').add(...require('fs').readFileSync(0, 'utf8').split(' ').map(Number)))";
    workspace.expect(&[
        (
            "namesakes",
            "main.py",
            "import a.util, b.util\nprint(a.util.add(*b.util.read()))",
            "AC",
        ),
        ("star", "p.py", "from pkg import *", "AC"),
        ("dotted", "p.js", js, "AC"),
        ("namespaces", "p.cpp", cpp, "AC"),
        (
            "packages",
            "P.java",
            &sum_java("P", "z.Util.f(); y.Util.g();"),
            "AC",
        ),
    ]);
}

#[test]
fn a_broken_file_that_only_seems_to_be_needed_costs_nothing() {
    if !has(&["cc", "javac", "python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let files = [
        ("c/notes.c", "void show(int n) { helper(n); }"),
        ("java/Stack.java", "class Stack { broken"),
        ("python/draft.py", "("),
        ("guarded/hello.c", "int main() {}"),
    ];
    workspace.write_all("submissions", &files);
    workspace.expect(&[
        ("c", "p.c", &format!("static int n;\n{}", sum_c("")), "AC"),
        (
            "java",
            "P.java",
            &format!(
                "import java.util.Stack; {}",
                sum_java("P", "new Stack<Long>();")
            ),
            "AC",
        ),
        (
            "python",
            "p.py",
            &format!("# to do: import draft\n{SUM_PY}"),
            "AC",
        ),
        (
            "guarded",
            "p.c",
            &format!("#ifdef __linux__\n{}#endif", sum_c("")),
            "AC",
        ),
    ]);
}

#[test]
fn a_failure_is_for_review_if_another_file_could_be_the_work() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let files = [
        ("attempt/p.py", "print(3)"),
        ("attempt/hello.py", "print(0)"),
        ("renamed/hello.py", "print(0)"),
        ("renamed/p.py.txt", SUM_PY),
        ("stub/p.py", "# write your code here"),
        ("stub/mine.py", SUM_PY),
        ("versions/v1/main.py", "import u"),
        ("versions/v1/u.py", "print(3)"),
        ("versions/v2/main.py", "import u"),
        ("versions/v2/u.py", SUM_PY),
    ];
    workspace.write_all("submissions", &files);
    let results = workspace.grade("", 0);
    assert_eq!(results.rows(&["verdict"]), ["WA"; 4]);
    let for_review: Vec<bool> = results
        .all()
        .iter()
        .map(|result| result["review"].is_string())
        .collect();
    assert_eq!(for_review, [false, true, true, true]);
}
