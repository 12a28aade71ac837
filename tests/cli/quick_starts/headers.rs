//! Precompiled headers.

use super::{expect_as_plain, largest_cache_entry};
use crate::workspace::{Workspace, has};

fn program(top: &str, headers: &str, first: &str) -> String {
    let includes: String = headers
        .split(' ')
        .map(|name| format!("#include <{name}>\n"))
        .collect();
    format!(
        "{top}\n{includes}int main() {{ {first} long a, b; std::cin >> a >> b; std::cout << a + b; }}"
    )
}

fn class_that_shares(headers: &str, students: usize) -> Workspace {
    let workspace = Workspace::with_sum("");
    for number in 0..students {
        let source = program("// plain", headers, &format!("int n{number};"));
        workspace.write(&format!("submissions/s{number}/p.cpp"), source);
    }
    workspace
}

#[test]
fn the_whole_library_precompiled_changes_no_meaning() {
    if !has(&["g++"]) {
        return;
    }
    const ALL: &str = "bits/stdc++.h";
    let workspace = class_that_shares(ALL, 5);
    let own_names = "#include <cstdio>\nusing namespace std;\nlong map, set;\nint main() { scanf(\"%ld %ld\", &map, &set); printf(\"%ld\", map + set); }";
    workspace.expect(&[
        (
            "twice",
            "p.cpp",
            &program("#include <bits/stdc++.h>", ALL, ""),
            "AC",
        ),
        (
            "asserts",
            "p.cpp",
            &program("", ALL, "assert(false);"),
            "RTE",
        ),
        (
            "no-asserts",
            "p.cpp",
            &program("#define NDEBUG", ALL, "assert(false);"),
            "AC",
        ),
        ("own-names", "p.cpp", own_names, "AC"),
    ]);
    assert!(
        largest_cache_entry(&workspace) > 20 << 20,
        "nothing was precompiled"
    );
}

#[test]
fn a_shared_set_of_headers_changes_no_verdict_and_no_log() {
    if !has(&["g++"]) {
        return;
    }
    let workspace = class_that_shares("map iostream cassert", 4);
    let uses_map = "std::map<int, int> m;";
    let misuses_map = "std::map<std::istream, int> m; m[std::cin];";
    let as_comment = "// the next line too \\\n#include <map>";
    expect_as_plain(
        &workspace,
        "[language.cpp]\nstandard_headers = {}",
        &[
            (
                "reorders",
                "p.cpp",
                &program("", "cassert set iostream map", uses_map),
                "AC",
            ),
            (
                "asserts",
                "p.cpp",
                &program("", "iostream map cassert", "assert(false);"),
                "RTE",
            ),
            (
                "misuses",
                "p.cpp",
                &program("", "iostream map cassert", misuses_map),
                "CE",
            ),
            (
                "warns",
                "p.cpp",
                &program("", "map cassert iostream", "int z = 1 << 99;"),
                "AC",
            ),
            (
                "forgets",
                "p.cpp",
                &program("", "iostream cassert", uses_map),
                "CE",
            ),
            (
                "comments-out",
                "p.cpp",
                &program(as_comment, "iostream cassert", uses_map),
                "CE",
            ),
            (
                "no-asserts",
                "p.cpp",
                &program("#define NDEBUG", "map iostream cassert", "assert(false);"),
                "AC",
            ),
        ],
    );
    assert!(
        largest_cache_entry(&workspace) > 10 << 20,
        "nothing was precompiled"
    );
}
