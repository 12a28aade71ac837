//! Students keep the `main` with which they tried their functions out. Under a driver it must not
//! get in the way. No line moves.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::file::SourceFile;
use super::java;
use super::placement::is_java;
use super::tokens::{Token, TokenKind, tokens};
use crate::files::{base_name, split_extension};
use crate::program::language::Language;
use crate::text::pattern;

/// In a script: `main()`, `print(main())` or `sys.exit(main())` at the start of a line.
static CALL_OF_MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(main\(\)|[\w.]+\(main\(\)\));?[ \t]*((#|//).*)?$"));
static READS_OR_PRINTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^(print\(|console\.log\(|\w[^\n:]*\b(input|readline|read|readFileSync)\()")
});
static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*package[ \t]+([\w.]+)[ \t]*;"));

/// `index` tells the student's files apart.
pub fn set_aside(file: &mut SourceFile, index: usize, driver: &SourceFile, language: &Language) {
    let suffix = format!("_not_used_{index}");
    file.text = if is_java(&driver.name) {
        beside_java_driver(&file.text, &suffix, driver, language)
    } else if language.links {
        let code = tokens(language, &file.text);
        let found = language.entry.find(&file.text).unwrap_or_default();
        let name = found
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| word.eq_ignore_ascii_case("main"));
        let is_main = |[word, next]: &&[Token; 2]| {
            word.kind == TokenKind::Word && Some(word.text) == name && next.text == "("
        };
        let mains = code
            .array_windows()
            .filter(is_main)
            .map(|[word, _]| span(word));
        with_suffix(&file.text, mains, &suffix)
    } else {
        CALL_OF_MAIN.replace_all(&file.text, "").into_owned()
    };
}

/// Whether a script reads or prints outside its functions, which would come between a driver and its work.
pub fn runs_when_imported(text: &str, language: &Language) -> bool {
    !language.links && READS_OR_PRINTS.is_match(text)
}

/// Without a package that an IDE added, and with no class of the driver's name.
fn beside_java_driver(
    text: &str,
    suffix: &str,
    driver: &SourceFile,
    language: &Language,
) -> String {
    let is_unknown = |package: &regex::Captures| {
        !driver.text.contains(&format!("{}.", &package[1])) && !driver.text.contains(&package[0])
    };
    let text = match PACKAGE.captures(text).filter(is_unknown) {
        Some(package) => text.replacen(&package[0], "", 1),
        None => text.to_owned(),
    };
    let path = java::outline(&driver.text).path;
    let class = split_extension(base_name(&path)).0;
    let code = tokens(language, &text);
    if !code
        .array_windows()
        .any(|[keyword, name]| keyword.text == "class" && name.text == class)
    {
        return text;
    }
    with_suffix(
        &text,
        code.iter().filter(|token| token.text == class).map(span),
        suffix,
    )
}

fn span(token: &Token) -> Range<usize> {
    token.start..token.start + token.text.len()
}

fn with_suffix(text: &str, words: impl Iterator<Item = Range<usize>>, suffix: &str) -> String {
    let mut renamed = String::with_capacity(text.len());
    let mut copied_to = 0;
    for word in words {
        renamed.extend([&text[copied_to..word.end], suffix]);
        copied_to = word.end;
    }
    renamed + &text[copied_to..]
}
