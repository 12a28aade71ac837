//! The names that a source defines and needs, in languages whose files are linked, not imported.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::program::pattern::Pattern;
use crate::text::pattern;

static COMMENT_OR_LITERAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#));
static ON_REQUEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)#\s*if(def|\s+0).*?#\s*(else|endif)"));
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"((?:\w+::)*~?\w+|operator\W+?)\s*\([^;{}]*\)[^;{}()]*\{"));
static PROTOTYPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\w[\w:<>,*& \t]*[ \t*&](\w+|operator\W+?)\s*\([^;{}]*\)\s*;"));
static SHARED_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:extern|static)\b([^;(){}=]*);"));

/// And without literals.
pub fn without_comments(text: &str) -> String {
    COMMENT_OR_LITERAL.replace_all(text, " ").into_owned()
}

/// Nor the blocks that are compiled only on request.
pub fn active_code(text: &str) -> String {
    ON_REQUEST
        .replace_all(&without_comments(text), " ")
        .into_owned()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

fn captures(pattern: &Regex, code: &str) -> Vec<String> {
    pattern
        .captures_iter(code)
        .map(|found| found[1].replace(' ', ""))
        .collect()
}

#[derive(Default)]
pub struct Symbols {
    /// With repeats, since a function can be overloaded.
    defined: Vec<String>,
    declared: Vec<String>,
    /// Variables that are declared here and defined elsewhere.
    promised: FxHashSet<String>,
    mentioned: FxHashSet<String>,
}

impl Symbols {
    /// For a language in which a file offers what `definition` finds, such as classes.
    pub fn by_pattern(text: &str, definition: &Pattern) -> Symbols {
        let code = without_comments(text);
        Symbols {
            defined: definition.find_each(&code).map(str::to_owned).collect(),
            mentioned: words(&code).map(str::to_owned).collect(),
            ..Symbols::default()
        }
    }

    /// For C and its kin, in which a file offers functions and variables.
    pub fn of_functions(text: &str) -> Symbols {
        const KEYWORDS: [&str; 6] = ["if", "for", "while", "switch", "catch", "constexpr"];
        let code = without_comments(text);
        let mut defined = captures(&FUNCTION, &code);
        defined.retain(|name| !KEYWORDS.contains(&name.as_str()));
        let declarations = SHARED_VARIABLE
            .captures_iter(&code)
            .filter_map(|found| found.get(1));
        let variables = declarations
            .flat_map(|list| list.as_str().split(','))
            .filter_map(|one| words(one.split('[').next()?).last());
        Symbols {
            defined,
            declared: captures(&PROTOTYPE, &code),
            promised: variables.map(str::to_owned).collect(),
            mentioned: words(&code).map(str::to_owned).collect(),
        }
    }

    pub fn add(&mut self, other: &Symbols) {
        self.defined.extend(other.defined.iter().cloned());
        self.declared.extend(other.declared.iter().cloned());
        self.promised.extend(other.promised.iter().cloned());
        self.mentioned.extend(other.mentioned.iter().cloned());
    }

    /// Whether `other` defines something that is used here and not defined here.
    pub fn needs(&self, other: &Symbols) -> bool {
        let count =
            |names: &[String], name: &str| names.iter().filter(|known| *known == name).count();
        let is_missing = |name: &String| {
            let is_mentioned = words(name).all(|word| self.mentioned.contains(word));
            is_mentioned && count(&self.defined, name) < count(&self.declared, name).max(1)
        };
        other.defined.iter().any(is_missing)
    }

    /// Whether `other` could define a variable that is only declared here.
    pub fn may_need_variables_of(&self, other: &Symbols) -> bool {
        let repeats_a_function = other.defined.iter().any(|name| self.defined.contains(name));
        !repeats_a_function && !self.promised.is_disjoint(&other.mentioned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_needed_for_what_it_alone_defines() {
        let main = "int add(int a, int b);\nint add(int a);\nextern int grid[9], size;\nstruct Q { int pop(); };\n\
            int add(int a) { if (a) { return twice(a); } }\nint own() { /* draft() */ }\nint main() { own(); }";
        let main = Symbols::of_functions(main);
        for (other, is_needed) in [
            ("int add(int a, int b) { return a + b; }", true),
            ("static long\ntwice(long n)\n{ return 2 * n; }", true),
            ("int Q::pop() const { return 0; }", true),
            ("int size = 3;", true),
            ("int own() { return size; }", false),
            ("int draft() { if (1) { broken", false),
            ("int x = ;", false),
        ] {
            let symbols = Symbols::of_functions(other);
            assert_eq!(
                main.needs(&symbols) || main.may_need_variables_of(&symbols),
                is_needed,
                "{other}"
            );
        }
    }

    #[test]
    fn a_class_is_needed_if_it_is_named_outside_comments_and_strings() {
        let languages = crate::program::Languages::load(None, crate::text::UTF_8).unwrap();
        let of_java = |text| Symbols::by_pattern(text, &languages.named("java").unwrap().defines);
        let main =
            of_java("class Maze { Graph g; Node n; String s = \"Draft\"; } class Node {} // Old");
        let needed = [
            "class Graph {}",
            "class Node {}",
            "class Draft {",
            "class Old {}",
        ]
        .map(|other| main.needs(&of_java(other)));
        assert_eq!(needed, [true, false, false, false]);
    }
}
