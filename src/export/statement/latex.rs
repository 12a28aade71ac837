//! The LaTeX that statements commonly use, as Markdown. Formulas stay as they are.

use std::sync::LazyLock;

use pulldown_cmark::Event;
use regex::Regex;

use super::markdown::parse;
use crate::text::pattern;

/// In order. `ARG` stands for an argument in braces.
#[rustfmt::skip]
const REWRITES: [(&str, &str); 21] = [
    (r"(?m)^[ \t]+", ""),
    (r"(?s)\A.*\\begin\{document\}", ""),
    (r"\\problemnameARG", "# $1\n"),
    (r"\\section\*?ARG", "\n## $1\n"),
    (r"\\(?:sub)+section\*?ARG", "\n### $1\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", "\n## $1\n"),
    (r"\\illustration\{[^}]*\}ARG\s*ARG", "\n![$2](<$1>)\n"),
    (r"\\includegraphics(?:\[[^\]]*\])?ARG", "![](<$1>)"),
    (r"``", "“"),
    (r"''", "”"),
    (r"\\(?:emph|textit)ARG", "*$1*"),
    (r"\\textbfARG", "**$1**"),
    (r"\\(?:texttt|t)ARG", "<code>$1</code>"),
    (r"\\verb\|([^|]*)\|", "`$1`"),
    (r"\\captionARG", "\n$1\n"),
    (r"\\(?:label|vspace)\*?ARG|\\(?:noindent|centering|nextsample|remainingsamples|(?:small|med|big)skip)\b", ""),
    (r"\\(?:begin|end)\{(?:itemize|enumerate|center|figure|Input|Output|Interaction)\}(?:\[[^\]]*\])?", "\n"),
    (r"\\item\b\s*", "- "),
    (r"(?s)\\\[(.*?)\\\]", "$$$$$1$$$$"),
    (r"(?s)\\\(\s*(.*?)\s*\\\)", "$$$1$$"),
    (r"~", "\u{a0}"),
];
const ARGUMENT: &str = r"\{((?:[^{}]|\{[^{}]*\})*)\}";

pub fn to_markdown(latex: &str) -> String {
    // In one pass, since a listing may hold a `%` and a comment may hold a listing.
    static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?sx) \\begin\{(?:verbatim|lstlisting)\}\n?(?<listing>.*?)\\end\{(?:verbatim|lstlisting)\}
                  | (?<escape>\\[\\%]) | %[^\n]*\n? | \\begin\{comment\}.*?\\end\{comment\}
                  | \\iffalse\b.*?\\(?:fi|else)\b | \\end\{document\}.*",
        )
    });
    let (mut markdown, mut prose, mut at) = (String::new(), String::new(), 0);
    for special in SPECIAL.captures_iter(latex) {
        let range = special.get_match().range();
        prose += &latex[at..range.start];
        prose += special.name("escape").map_or("", |escape| escape.as_str());
        at = range.end;
        if let Some(listing) = special.name("listing") {
            markdown += &rewritten(std::mem::take(&mut prose));
            markdown += &format!("\n```\n{}\n```\n", listing.as_str().trim_end());
        }
    }
    markdown + &rewritten(prose + &latex[at..])
}

fn rewritten(prose: String) -> String {
    REWRITES.iter().fold(prose, |text, (latex, markdown)| {
        let latex = pattern(&latex.replace("ARG", ARGUMENT));
        latex.replace_all(&text, *markdown).into_owned()
    })
}

/// One that is left outside formulas.
pub fn first_command(markdown: &str) -> Option<String> {
    let command = pattern(r"\\[a-zA-Z]+");
    parse(markdown).find_map(|event| match event {
        Event::Text(text) => Some(command.find(&text)?.as_str().to_owned()),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_keeps_its_text_and_loses_its_comments() {
        let markdown = to_markdown(
            "\\problemname{Sum}\n% use BFS\nAdd \\emph{two}, 5\\% of \\(n\\). % seed 7\n\\iffalse hint \\fi\n\
             \\section*{Input}\n\\begin{verbatim}\na % b\n\\end{verbatim}\n\\odd $\\le$",
        );
        assert_eq!(
            markdown,
            "# Sum\n\nAdd *two*, 5\\% of $n$. \n\n## Input\n\n\n```\na % b\n```\n\n\\odd $\\le$"
        );
        assert_eq!(first_command(&markdown).as_deref(), Some("\\odd"));
    }
}
