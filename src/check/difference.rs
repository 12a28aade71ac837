//! A diff of the few lines around a mismatch.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::text::{head, spelled_out};

const LINES_BEFORE: usize = 2;
const LINES: usize = 7;
const WIDTH: usize = 72;

/// The offsets are those at which the two texts part.
pub fn around(expected: &[u8], expected_at: usize, output: &[u8], output_at: usize) -> String {
    let old = window(expected, expected_at);
    let new = window(output, output_at);
    let mut lines = vec!["- expected, + found".to_owned()];
    for change in capture_diff_slices(Algorithm::Myers, &old, &new)
        .iter()
        .flat_map(|operation| operation.iter_changes(&old, &new))
    {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        lines.push(format!("{sign} {}", change.value()));
    }
    lines.join("\n")
}

/// The lines around `at`, each cut to a width that keeps `at` in view.
fn window(text: &[u8], at: usize) -> Vec<String> {
    let line_start =
        |end: usize| memchr::memrchr(b'\n', &text[..end]).map_or(0, |newline| newline + 1);
    let mut start = (0..LINES_BEFORE).fold(line_start(at), |start, _| {
        line_start(start.saturating_sub(1))
    });
    let mut lines = Vec::new();
    while start < text.len() && lines.len() < LINES {
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        let from = if (start + WIDTH / 2..=end).contains(&at) {
            at - WIDTH / 3
        } else {
            start
        };
        let shown = spelled_out(
            head(&text[from..end], WIDTH).trim_start_matches(|c| from > start && c == '\u{fffd}'),
        );
        let kept = shown.trim_end_matches(' ');
        lines.push(format!(
            "{}{kept}{}",
            if from > start { "…" } else { "" },
            "·".repeat(shown.len() - kept.len())
        ));
        start = end + 1;
    }
    lines
}
