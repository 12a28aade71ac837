//! Starting Python programs by forking an interpreter that has already started.

use std::collections::BTreeSet;

use crate::files::split_extension;
use crate::program::source::BuildPlan;
use crate::sandbox::{ForkServerSetup, Request, Sandbox};

const HOOK: (&str, &[u8]) = ("sitecustomize.py", include_bytes!("sitecustomize.py"));

/// Importing these takes a while, and gives the same result each time.
#[rustfmt::skip]
const WORTH_IMPORTING: [&str; 12] = [
    "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions", "functools", "heapq", "re",
    "string", "typing",
];
/// These take no time, and change nothing for the others.
const HARMLESS: [&str; 7] = ["array", "io", "itertools", "math", "os", "sys", "time"];

/// The server for runs of `plan` that are asked for like `request`.
pub fn fork_server(plan: &BuildPlan, request: &Request, sandbox: &Sandbox) -> ForkServerSetup {
    // A program's other files could take the place of any module.
    let is_module = |name: &str| ["py", "pyc", "so"].contains(&split_extension(name).1);
    let brings_modules = plan.data.iter().any(|file| is_module(&file.name));
    let imports = match &plan.files[..] {
        [file] if file.name.starts_with("main.") && !brings_modules => opening_imports(&file.text),
        _ => BTreeSet::new(),
    };
    let mut request = request.clone();
    request.environment.extend([
        format!("PYTHONPATH={}", sandbox.work_folder.display()),
        format!("MAZEJUDGE_IMPORTS={}", Vec::from_iter(imports).join(" ")),
    ]);
    ForkServerSetup {
        request,
        file: HOOK,
    }
}

/// The slow modules that a program imports before it does anything else, so that it cannot tell
/// if that is done for it.
fn opening_imports(code: &str) -> BTreeSet<&str> {
    let is_known = |module: &&str| WORTH_IMPORTING.contains(module) || HARMLESS.contains(module);
    after_docstring(code)
        .split(['\n', '\r'])
        .map(|line| line.split('#').next().unwrap_or_default().trim_end())
        .filter(|line| !line.is_empty())
        .map_while(modules_imported_by)
        .flatten()
        .take_while(is_known)
        .filter(|module| WORTH_IMPORTING.contains(module))
        .collect()
}

fn after_docstring(code: &str) -> &str {
    let mut rest = code.trim_start();
    while let Some((_comment, after)) = rest
        .strip_prefix('#')
        .and_then(|it| it.split_once(['\n', '\r']))
    {
        rest = after.trim_start();
    }
    let after = |quotes| {
        let (text, after) = rest.strip_prefix(quotes)?.split_once(quotes)?;
        (!text.ends_with('\\')).then_some(after)
    };
    after("\"\"\"").or_else(|| after("'''")).unwrap_or(rest)
}

/// `None` unless the line is one whole import statement.
fn modules_imported_by(line: &str) -> Option<Vec<&str>> {
    if line.contains([';', '(', '\\']) {
        return None;
    }
    let clauses = match line.split_once(' ')? {
        ("import", list) => list.split(',').collect(),
        ("from", rest) => vec![rest],
        _ => return None,
    };
    clauses
        .into_iter()
        .map(|clause: &str| clause.split_whitespace().next())
        .collect()
}

#[test]
fn only_imports_that_come_before_all_else_are_made_early() {
    for (code, expected) in [
        (
            "# me\n'''Lab\nimport re'''\nimport sys, heapq as h\r\n\nfrom collections import deque # x",
            "collections heapq",
        ),
        ("import re\nprint(1)\nimport heapq", "re"),
        ("import sys; sys.path.clear()\nimport re", ""),
        ("import numpy, re", ""),
        ("if 0:\n  import re", ""),
        ("'''\\'''\nimport re\n'''", ""),
    ] {
        assert_eq!(
            Vec::from_iter(opening_imports(code)).join(" "),
            expected,
            "{code:?}"
        );
    }
}
