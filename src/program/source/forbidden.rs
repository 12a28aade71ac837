//! Finding where a source uses a name or a header that a lab forbids.

use super::tokens::{Token, TokenKind, plain_tokens};

/// Before a name, these use it. Any other word there declares it, as in `int sort(`.
const USING_WORDS: [&str; 17] = [
    "return", "new", "else", "in", "import", "and", "or", "not", "if", "elif", "while", "const",
    "static", "typedef", "yield", "extends", "await",
];

/// The first token of the first use. `is_own` tells whether the submission declares a name.
pub fn first_use<'a>(
    forbidden: &str,
    code: &[Token<'a>],
    is_own: impl Fn(&str) -> bool,
) -> Option<Token<'a>> {
    let forbidden = forbidden.trim();
    let header = forbidden.trim_matches(['<', '>', '"']);
    let imported = code
        .iter()
        .find(|token| token.kind == TokenKind::Imported && token.text == header);
    if imported.is_some() || forbidden.starts_with(['<', '"']) {
        return imported.copied();
    }
    let wanted = plain_tokens(forbidden);
    let place = places_of(&wanted, code).next();
    place
        .or_else(|| indirect_use(&wanted, code, is_own))
        .map(|place| code[place])
}

fn places_of(wanted: &[Token], code: &[Token]) -> impl Iterator<Item = usize> {
    let is_same = |(a, b): (&Token, &Token)| a.kind == b.kind && a.text == b.text;
    let windows = code.windows(wanted.len().max(1)).enumerate();
    windows
        .filter(move |(_, window)| !wanted.is_empty() && window.iter().zip(wanted).all(is_same))
        .map(|(place, _)| place)
}

fn text_at<'a>(code: &[Token<'a>], place: Option<usize>) -> &'a str {
    place
        .and_then(|place| code.get(place))
        .map_or("", |token| token.text)
}

/// Whether the code has a type or a function of this name.
pub fn declares(name: &str, code: &[Token]) -> bool {
    places_of(&plain_tokens(name), code).any(|place| {
        let previous = text_at(code, place.checked_sub(1));
        [
            "class",
            "struct",
            "interface",
            "def",
            "fn",
            "function",
            "func",
        ]
        .contains(&previous)
            || is_declaration(place, code)
    })
}

/// As in `void sort(` or `vector<int> queue(`, where a type comes first.
fn is_declaration(place: usize, code: &[Token]) -> bool {
    let Some(previous) = place.checked_sub(1).map(|before| &code[before]) else {
        return false;
    };
    let is_a_type = match previous.text {
        ">" => text_at(code, place.checked_sub(2)) != "-" && opens_statement_with_type(place, code),
        "*" | "&" => opens_statement_with_type(place, code),
        word => previous.kind == TokenKind::Word && !USING_WORDS.contains(&word),
    };
    is_a_type && !code[place].is_first_in_line && text_at(code, Some(place + 1)) == "("
}

/// Tells `int *sort(` from `a = b * max(`.
fn opens_statement_with_type(place: usize, code: &[Token]) -> bool {
    let before = code[..place].iter().rev().take(30);
    let mut statement = before.take_while(|token| {
        ![";", "{", "}"].contains(&token.text) && token.kind != TokenKind::Imported
    });
    statement.all(|token| match token.kind {
        TokenKind::Word => !["return", "cout"].contains(&token.text),
        _ => "<>*&:,".contains(token.text),
    })
}

/// `queue<int>` is `std::queue` after `using namespace std`, unless the submission has its own.
/// `c.deque` is `collections.deque` after `import collections as c`.
fn indirect_use(wanted: &[Token], code: &[Token], is_own: impl Fn(&str) -> bool) -> Option<usize> {
    let (name, before) = wanted
        .split_last()
        .filter(|(name, _)| name.kind == TokenKind::Word)?;
    let qualifier = &before[..=before
        .iter()
        .rposition(|token| token.kind == TokenKind::Word)?];
    let at = |place: usize| text_at(code, Some(place));
    let behind = |place: usize, steps| text_at(code, place.checked_sub(steps));
    let ends = || places_of(qualifier, code).map(|place| place + qualifier.len());
    let aliases: Vec<&str> = ends()
        .filter(|&end| at(end) == "as")
        .map(|end| at(end + 1))
        .collect();
    let opens_it = |end: usize| {
        let mut rest = code[end..].iter().map(|token| token.text);
        match at(end) {
            ";" => ["namespace", "using"].contains(&behind(end, qualifier.len() + 1)),
            "import" => true,
            _ => rest
                .find(|text| ![".", ":"].contains(text))
                .is_some_and(|text| ["*", "{"].contains(&text)),
        }
    };
    let is_open = ends().any(opens_it) && !is_own(name.text);
    places_of(std::slice::from_ref(name), code).find(|&place| match behind(place, 1) {
        "." => aliases.contains(&behind(place, 2)),
        ">" if behind(place, 2) == "-" => false,
        previous => is_open && (["<", "(", "as"].contains(&at(place + 1)) || previous == "import"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Languages;
    use crate::program::source::tokens::tokens;

    #[test]
    fn only_a_real_use_is_found() {
        let languages = Languages::load(None, crate::text::UTF_8).unwrap();
        let open = |text| format!("using namespace std; {text}");
        for (language, forbidden, text, is_used) in [
            ("c", "qsort", "qsort (a);", true),
            ("c", "qsort", "my_qsort(\"qsort\"); // qsort", false),
            ("c", "stdlib.h", "#include<stdlib.h>", true),
            ("cpp", "queue", "#include <queue>", true),
            ("cpp", "queue", "#include \"queue.h\"", false),
            ("cpp", "<queue>", "vector<queue> all;", false),
            ("cpp", "std::queue", "std :: queue<int> q;", true),
            ("cpp", "std::queue", &open("queue<int> q;"), true),
            (
                "cpp",
                "std::queue",
                &open("int queue[9]; queue[0] = 1;"),
                false,
            ),
            (
                "cpp",
                "std::queue",
                &open("struct queue {}; queue<int> q;"),
                false,
            ),
            (
                "cpp",
                "std::sort",
                &open("void sort(); a.sort(); sort();"),
                false,
            ),
            (
                "python",
                "collections.deque",
                "from collections import deque as d",
                true,
            ),
            (
                "python",
                "collections.deque",
                "import collections\nq = deque()",
                false,
            ),
            (
                "cpp",
                "std::sort",
                &open("vector<int> sort(vector<int> v) {} a = sort(b);"),
                false,
            ),
            ("cpp", "std::queue", &open("vector<int> queue(n);"), false),
            ("cpp", "std::max", &open("a = b * max(c, d);"), true),
            (
                "python",
                "heapq.heappush",
                "from heapq import *\nd = n\nheappush(h, d)",
                true,
            ),
            (
                "python",
                "collections.deque",
                "import collections as c\nc.deque()",
                true,
            ),
            ("python", "sorted", "print(f'{sorted(a)}')", true),
            (
                "python",
                "sorted",
                "\"\"\"not\nsorted\"\"\" # sorted",
                false,
            ),
            (
                "java",
                "java.util.LinkedList",
                "import java.util.*; q = new LinkedList<>();",
                true,
            ),
            (
                "javascript",
                "child_process",
                "require(\"child_process\")",
                true,
            ),
        ] {
            let code = tokens(languages.named(language).unwrap(), text);
            assert_eq!(
                first_use(forbidden, &code, |name| declares(name, &code)).is_some(),
                is_used,
                "{forbidden} in {text}"
            );
        }
    }
}
