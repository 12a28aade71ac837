//! Finding where a source uses a name or a header that a lab forbids.

use super::tokens::{Token, TokenKind, plain_tokens};

/// Before a name, these use it. Any other word there declares it, as in `int sort(`.
const USING_WORDS: [&str; 17] = [
    "return", "new", "else", "in", "import", "and", "or", "not", "if", "elif", "while", "const",
    "static", "typedef", "yield", "extends", "private",
];

/// The first token of the first use.
pub fn first_use<'a>(forbidden: &str, code: &[Token<'a>]) -> Option<Token<'a>> {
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
        .or_else(|| unqualified_use(&wanted, code))
        .map(|place| code[place])
}

fn places_of(wanted: &[Token], code: &[Token]) -> impl Iterator<Item = usize> {
    let is_same = |(a, b): (&Token, &Token)| a.kind == b.kind && a.text == b.text;
    let windows = code.windows(wanted.len().max(1)).enumerate();
    windows
        .filter(move |(_, window)| !wanted.is_empty() && window.iter().zip(wanted).all(is_same))
        .map(|(place, _)| place)
}

/// `queue<int>` is `std::queue` after `using namespace std`, unless the source has its own.
fn unqualified_use(wanted: &[Token], code: &[Token]) -> Option<usize> {
    let (name, before) = wanted.split_last()?;
    let qualifier_end = before
        .iter()
        .rposition(|token| token.kind == TokenKind::Word)?;
    let qualifier = &before[..=qualifier_end];
    let text_at = |place: usize| code.get(place).map_or("", |token| token.text);
    let opens_it = |place: usize| {
        let after = place + qualifier.len();
        let mut rest = code[after..].iter().map(|token| token.text);
        match text_at(after) {
            ";" => {
                text_at(place.wrapping_sub(1)) == "namespace"
                    || text_at(place.wrapping_sub(1)) == "using"
            }
            "import" => true,
            _ => rest
                .find(|text| ![".", ":"].contains(text))
                .is_some_and(|text| ["*", "{"].contains(&text)),
        }
    };
    if name.kind != TokenKind::Word || !places_of(qualifier, code).any(opens_it) {
        return None;
    }
    let mentions = || places_of(std::slice::from_ref(name), code);
    let declares = |place: usize| {
        let previous = &code[place.saturating_sub(1)];
        let is_a_type = ["class", "struct", "def", "fn"].contains(&previous.text);
        let is_a_function = previous.kind == TokenKind::Word
            && !USING_WORDS.contains(&previous.text)
            && text_at(place + 1) == "(";
        is_a_type || is_a_function
    };
    if mentions().any(declares) {
        return None;
    }
    mentions().find(|&place| {
        let previous = text_at(place.wrapping_sub(1));
        let is_a_member =
            previous == "." || (previous == ">" && text_at(place.wrapping_sub(2)) == "-");
        let is_used = ["<", "("].contains(&text_at(place + 1)) || previous == "import";
        is_used && !is_a_member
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
                first_use(forbidden, &code).is_some(),
                is_used,
                "{forbidden} in {text}"
            );
        }
    }
}
