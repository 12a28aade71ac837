//! Simple formulas as HTML, for a page that loads no script. What is not known stays as it is.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::pattern;

#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 51] = [
    ("le", "≤"), ("leq", "≤"), ("leqslant", "≤"), ("ge", "≥"), ("geq", "≥"), ("geqslant", "≥"), ("ne", "≠"), ("neq", "≠"),
    ("lt", "&lt;"), ("gt", "&gt;"), ("times", "×"), ("cdot", "·"), ("pm", "±"), ("div", "÷"), ("ldots", "…"), ("dots", "…"),
    ("cdots", "⋯"), ("to", "→"), ("rightarrow", "→"), ("leftarrow", "←"), ("in", "∈"), ("infty", "∞"), ("sum", "∑"),
    ("prod", "∏"), ("oplus", "⊕"), ("approx", "≈"), ("equiv", "≡"), ("sim", "∼"), ("lfloor", "⌊"), ("rfloor", "⌋"),
    ("lceil", "⌈"), ("rceil", "⌉"), ("pi", "π"), ("ell", "ℓ"), ("alpha", "α"), ("varepsilon", "ε"), ("min", "min"),
    ("max", "max"), ("log", "log"), ("gcd", "gcd"), ("bmod", "mod"), ("left", ""), ("right", ""), ("quad", " "),
    (",", "\u{202f}"), (";", " "), (" ", " "), ("%", "%"), ("_", "&#95;"), ("{", "&#123;"), ("}", "&#125;"),
];

/// Each takes the innermost braces away.
static STRUCTURES: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    [
        (r"\^(?:\{([^{}]*)\}|(\w))", "<sup>$1$2</sup>"),
        (r"_(?:\{([^{}]*)\}|(\w))", "<sub>$1$2</sub>"),
        (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", "($1)/($2)"),
        (r"\\sqrt\{([^{}]*)\}", "√($1)"),
        (r"\\(?:text\w*|math\w+|operatorname)\{([^{}]*)\}", "$1"),
    ]
    .map(|(latex, html)| (pattern(latex), html))
});

pub fn to_html(formula: &str) -> String {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\([a-zA-Z]+|.)"));
    let escaped = formula
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let symbol = |command: &Captures| {
        let known = SYMBOLS.iter().find(|(name, _)| *name == &command[1]);
        known.map_or(&command[0], |(_, symbol)| symbol).to_owned()
    };
    let mut html = COMMAND.replace_all(&escaped, symbol).into_owned();
    while let Some((latex, form)) = STRUCTURES.iter().find(|(latex, _)| latex.is_match(&html)) {
        html = latex.replace_all(&html, *form).into_owned();
    }
    format!("<span class=\"math\">{html}</span>")
}

#[cfg(test)]
mod tests {
    #[test]
    fn bounds_read_as_in_print() {
        assert_eq!(
            super::to_html(r"0 < a_{i_1} \le 2 \cdot 10^5, \frac{n^2}{2} \odd"),
            "<span class=\"math\">0 &lt; a<sub>i<sub>1</sub></sub> ≤ 2 · 10<sup>5</sup>, (n<sup>2</sup>)/(2) \\odd</span>"
        );
    }
}
