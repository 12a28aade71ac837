//! Compiling Java programs in batches.

use super::expect_as_plain;
use crate::fixtures::sum_java;
use crate::workspace::{Workspace, assert_has, has};

#[test]
fn programs_in_one_batch_know_nothing_of_each_other() {
    if !has(&["javac"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let helper = |offset: u32| format!("class Helper {{ static final int OFFSET = {offset}; }}");
    let uses_helper = sum_java("Main", "if (Helper.OFFSET != 0) return;");
    workspace.write("submissions/has-helper/p/Helper.java", helper(0));
    workspace.write("submissions/other-helper/p/Helper.java", helper(1));
    let unchecked = sum_java("Main", "new java.util.ArrayList().add(1);");
    let [batched, _] = expect_as_plain(
        &workspace,
        "[language.java]\nshortcuts = 'none'",
        &[
            ("has-helper", "p/Main.java", &uses_helper, "AC"),
            ("other-helper", "p/Main.java", &uses_helper, "WA"),
            ("lacks-helper", "p/Main.java", &uses_helper, "CE"),
            (
                "packaged",
                "p.java",
                &format!("package a.b;\n{}", sum_java("Lab", "")),
                "AC",
            ),
            ("unchecked", "p.java", &unchecked, "AC"),
            (
                "throws",
                "p.java",
                &sum_java("Main", "int n = 1 / x.length;"),
                "RTE",
            ),
        ],
    );
    assert_has(
        &batched.of("unchecked").to_string(),
        &["./Main.java uses unchecked"],
    );
}

#[test]
fn a_class_is_compiled_in_a_batch() {
    if !has(&["javac"]) {
        return;
    }
    // With this flag javac writes out the search path, which in a batch is a program's own folder.
    let workspace = Workspace::with_sum("");
    workspace.write("mazejudge.toml", "[language.java]\nflags = ['-verbose']");
    for name in ["A", "B", "C"] {
        workspace.write(&format!("submissions/{name}/p.java"), sum_java(name, ""));
    }
    let results = workspace.grade("-j1 --must-pass", 0);
    assert_has(&results.of("B").to_string(), &["batched-program"]);
}
