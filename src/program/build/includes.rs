//! The headers that a program includes before it does anything else.

use std::collections::BTreeSet;

use crate::program::source::BuildPlan;

/// The headers that could come precompiled, in the program's order. Standard headers mean the same
/// in any order, but a macro, a pragma, another header or other flags could change what they mean.
pub fn opening_headers(plan: &BuildPlan, units: &[String]) -> Vec<String> {
    let language = &plan.language;
    let Some(entry) = plan.entry_file() else {
        return Vec::new();
    };
    if units.len() != 1 || !plan.is_compiled_as_usual() {
        return Vec::new();
    }
    let included = opening_includes(&entry.text);
    if let Some(header) = &language.precompile
        && included.first() == Some(&header.as_str())
    {
        return vec![header.clone()];
    }
    let is_standard = |header: &&str| {
        language.standard_headers.contains_key(*header)
            && !plan.files.iter().any(|file| file.name == *header)
    };
    let mut seen = BTreeSet::new();
    included
        .into_iter()
        .take_while(is_standard)
        .filter(|header| seen.insert(*header))
        .map(str::to_owned)
        .collect()
}

/// The names in the `#include <...>` lines that only blank lines and comments come before.
fn opening_includes(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = after_comments(code);
    while let Some((name, after)) = split_include(rest) {
        names.push(name);
        // The compiler ignores whatever else stands on the line, even another `#include`.
        let line_end = after.trim_start_matches(BLANKS);
        if !line_end.starts_with(LINE_BREAKS) && !line_end.starts_with("//") {
            break;
        }
        rest = after_comments(line_end);
    }
    names
}

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_BREAKS: [char; 2] = ['\n', '\r'];

fn split_include(code: &str) -> Option<(&str, &str)> {
    let directive = code.strip_prefix('#')?.trim_start_matches(BLANKS);
    let operand = directive
        .strip_prefix("include")?
        .trim_start_matches(BLANKS);
    operand.strip_prefix('<')?.split_once('>')
}

fn after_comments(code: &str) -> &str {
    let mut rest = code.trim_ascii_start();
    while let Some(after) = after_line_comment(rest).or_else(|| after_block_comment(rest)) {
        rest = after.trim_ascii_start();
    }
    rest
}

/// `None` also if a backslash joins the next line to it.
fn after_line_comment(code: &str) -> Option<&str> {
    let (comment, after) = code.strip_prefix("//")?.split_once(LINE_BREAKS)?;
    (!comment.trim_end().ends_with('\\')).then_some(after)
}

/// `None` also if a backslash could join a `*` to a `/`.
fn after_block_comment(code: &str) -> Option<&str> {
    let (comment, after) = code.strip_prefix("/*")?.split_once("*/")?;
    let may_end_sooner = comment
        .split("*\\")
        .skip(1)
        .any(|next| next.trim_start().starts_with(['/', '\\']));
    (!may_end_sooner).then_some(after)
}

#[test]
fn only_what_the_compiler_is_sure_to_include_first_is_listed() {
    for (code, expected) in [
        (
            "#include <a>\r\n\r\n # include<b> // x\n#include <c>",
            "abc",
        ),
        ("/* \\o/ */ // x\n#include <a>\nint x;\n#include <b>", "a"),
        ("#define N\n#include <a>", ""),
        ("// x\r#define N\n#include <a>", ""),
        ("// joined \\\n#include <a>\n", ""),
        ("/* *\\\n/\n#define N /* */\n#include <a>", ""),
        ("#include <a> #include <b>\n", "a"),
        ("#include <a> /*\n#include <b>\n*/", "a"),
        ("#include <a>\n#include \"b\"\n#include <c>", "a"),
    ] {
        assert_eq!(opening_includes(code).concat(), expected, "{code:?}");
    }
}
