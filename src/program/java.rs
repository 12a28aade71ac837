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

pub fn outline(source: &str) -> Outline {
    let tokens: Vec<&str> = TOKEN
        .find_iter(source)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with(['/', '"', '\'']))
        .collect();
    let (mut package, mut public, mut first, mut mains) = (String::new(), None, None, Vec::new());
    // For each open brace, the class that it began, if any.
    let (mut scopes, mut declared, mut is_public) = (Vec::<Option<&str>>::new(), None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", name, ..] if scopes.is_empty() => package = format!("{name}."),
            ["public", ..] => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..] => {
                declared = Some(name);
                if scopes.is_empty() {
                    first.get_or_insert(name);
                    public = public.or(is_public.then_some(name));
                }
            }
            ["void", "main", "(", ..] => mains.push(
                scopes
                    .iter()
                    .flatten()
                    .copied()
                    .collect::<Vec<_>>()
                    .join("$"),
            ),
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => {
                scopes.pop();
                is_public = false;
            }
            _ => {}
        }
    }
    // Without a class around `main`, newer Java names one after the file.
    let is_implicit = mains.iter().any(String::is_empty);
    let file = public
        .or(first)
        .filter(|name| !is_implicit && name.len() < 200 && !name.contains('.'))
        .unwrap_or("Main");
    let main = mains
        .iter()
        .min_by_key(|class| (Some(class.as_str()) != public, *class != "Main"));
    let folders: String = package
        .split('.')
        .filter(|part| (1..200).contains(&part.len()))
        .take(16)
        .map(|part| format!("{part}/"))
        .collect();
    Outline {
        path: format!("{folders}{file}.java"),
        main_class: main.map(|class| package + if is_implicit { file } else { class }),
    }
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
