//! The cache saves work and never changes a verdict.

use crate::fixtures::sum_c;
use crate::workspace::{Workspace, has};

#[test]
fn only_what_changed_runs_again() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let cached = || workspace.grade("", 0).cases("a", "cached");
    let first = workspace.expect(&[
        ("a", "p.c", &sum_c(""), "AC"),
        ("twin", "p.c", &sum_c(""), "AC"),
    ]);
    assert_eq!(
        [
            first.cases("a", "cached"),
            first.cases("twin", "cached"),
            cached()
        ],
        ["false false", "false false", "true true"]
    );
    workspace.problem("p", "time_limit = 3\npoints = 5", &[("2", "1 1\n", "2\n")]);
    assert_eq!(cached(), "true false");
    workspace.write("mazejudge.toml", "[language.c]\nflags = ['-O1']");
    assert_eq!(
        [
            cached(),
            cached(),
            workspace.grade("--no-cache", 0).cases("a", "cached")
        ],
        ["false false", "true true", "false false"]
    );
}

#[test]
fn changed_rules_give_the_new_verdict() {
    if !has(&["cc"]) {
        return;
    }
    let (workspace, program) = (
        Workspace::with_sum(""),
        sum_c("spin(0.15); hold(20); putchar(32);"),
    );
    for (settings, verdict) in [
        ("", "AC"),
        ("time_limit = 0.05", "TLE"),
        ("memory_limit = 16", "MLE"),
        ("compare = 'lines'", "WA"),
        ("time_limit = 1", "AC"),
    ] {
        workspace.problem("p", settings, &[]);
        workspace.expect(&[("a", "p.c", &program, verdict)]);
    }
}

#[test]
fn a_changed_checker_is_asked_again() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::with_sum("checker = 'check.c'");
    workspace.write(
        "problems/p/check.c",
        "#include \"code.h\"\nint main() { return CODE; }",
    );
    for (code, verdict) in [(3, "JE"), (0, "AC"), (1, "WA")] {
        workspace.write("problems/p/code.h", format!("#define CODE {code}"));
        let first = workspace.expect(&[
            ("a", "p.c", &sum_c(""), verdict),
            ("b", "p/1.out", "3", verdict),
            ("b", "p/2.out", "0", verdict),
        ]);
        assert_eq!(first.cases("b", "cached"), "false false");
    }
    assert_eq!(workspace.grade("", 0).cases("b", "cached"), "true true");
}

#[test]
fn a_header_that_is_installed_changed_or_removed_is_noticed() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let library = tempfile::tempdir().unwrap();
    let (folder, header) = (library.path().display(), library.path().join("extra.h"));
    workspace.write(
        "mazejudge.toml",
        format!("[language.c]\nflags = ['-I{folder}']\nreads = ['{folder}']"),
    );
    let program = format!("#include <extra.h>\n{}", sum_c("if (FAILS) return 1;"));
    let expect = |verdict| workspace.expect(&[("a", "p.c", &program, verdict)]);
    expect("CE");
    std::fs::write(&header, "#define FAILS 0").unwrap();
    expect("AC");
    std::fs::write(&header, "#define FAILS 10").unwrap();
    expect("RTE");
    std::fs::remove_file(&header).unwrap();
    expect("CE");
}
