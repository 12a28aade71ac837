//! Java wants a file named for its public class and is started by class name; students' files are
//! named anything.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$.]+|[{}(;]"#,
    )
});

#[derive(Debug, PartialEq)]
pub struct Outline {
    /// Where `javac` expects the file.
    pub path: String,
    /// The class that has `main`, as `java` names it.
    pub main_class: Option<String>,
}

/// What a file declares.
#[derive(Default)]
struct Declarations<'a> {
    /// With a final dot, unless it is empty.
    package: String,
    public_class: Option<&'a str>,
    first_class: Option<&'a str>,
    /// The classes that have a `main`. One outside any class has an empty name.
    main_classes: Vec<String>,
}

pub fn outline(source: &str) -> Outline {
    let found = declarations(source);
    // Without a class around `main`, newer Java names one after the file.
    let is_implicit = found.main_classes.iter().any(String::is_empty);
    let file = match found.public_class.or(found.first_class) {
        Some(name) if !is_implicit && name.len() < 200 && !name.contains('.') => name,
        _ => "Main",
    };
    let main = found
        .main_classes
        .iter()
        .min_by_key(|class| (Some(class.as_str()) != found.public_class, *class != "Main"));
    Outline {
        path: format!("{}{file}.java", folders_of(&found.package)),
        main_class: main.map(|class| found.package + if is_implicit { file } else { class }),
    }
}

fn declarations(source: &str) -> Declarations<'_> {
    let tokens: Vec<&str> = TOKEN
        .find_iter(source)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with(['/', '"', '\'']))
        .collect();
    let mut found = Declarations::default();
    // For each open brace, the class that it began, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut is_public = false;
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", name, ..] if scopes.is_empty() => found.package = format!("{name}."),
            ["public", ..] => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..] => {
                declared = Some(name);
                if scopes.is_empty() {
                    found.first_class.get_or_insert(name);
                    if is_public {
                        found.public_class.get_or_insert(name);
                    }
                }
            }
            ["void", "main", "(", ..] => {
                let classes: Vec<&str> = scopes.iter().flatten().copied().collect();
                found.main_classes.push(classes.join("$"));
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => {
                scopes.pop();
                is_public = false;
            }
            _ => {}
        }
    }
    found
}

fn folders_of(package: &str) -> String {
    package
        .split('.')
        .filter(|part| (1..200).contains(&part.len()))
        .take(16)
        .map(|part| format!("{part}/"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_and_main_are_found_past_decoys() {
        for (source, path, main_class) in [
            (
                "class A { void f() { g(\"public class B {\", '{', A.class); } } public final class C { public static void main(String[] a) {} }",
                "C.java",
                Some("C"),
            ),
            (
                "package hw.one; /* public class Old */ class H { public int x; } class 迷宫 { static void main(String... a) {} }",
                "hw/one/H.java",
                Some("hw.one.迷宫"),
            ),
            (
                "public class Outer { static class In { public static void main(String[] a) {} } }",
                "Outer.java",
                Some("Outer$In"),
            ),
            (
                "public record Cell(int row, int col) { }",
                "Cell.java",
                None,
            ),
            ("package ....etc; class A {}", "etc/A.java", None),
        ] {
            assert_eq!(
                outline(source),
                Outline {
                    path: path.into(),
                    main_class: main_class.map(String::from)
                }
            );
        }
    }
}
