//! `Title_username_attempt_2026-10-02-09-00-00_main.py`, with a receipt for each attempt that is
//! named up to the time.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::claim::Claim;
use super::paths::top;
use crate::intake::content::Content;
use crate::text::{Encoding, decode, pattern};

static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?_.+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(?:_|\.txt$)"));

struct Name<'a> {
    /// Both the title and the username may hold underscores.
    title_and_user: &'a str,
    time: &'a str,
    /// Empty for a receipt.
    file: &'a str,
}

fn parse(path: &str) -> Option<Name<'_>> {
    let found = PREFIX.captures(top(path))?;
    Some(Name {
        title_and_user: found.get(1)?.as_str(),
        time: found.get(2)?.as_str(),
        file: &path[found[0].len()..],
    })
}

pub fn recognises(path: &str) -> bool {
    top(path).contains("_attempt_") && PREFIX.is_match(top(path))
}

pub fn claims(
    paths: &[&str],
    contents: &[&Content],
    encoding: &'static Encoding,
) -> Vec<Option<Claim>> {
    let names: Vec<Option<Name>> = paths.iter().map(|path| parse(path)).collect();
    let mut receipts = Receipts::default();
    for (name, content) in names.iter().zip(contents) {
        if let Some(name @ Name { file: "", .. }) = name
            && let Ok(Some(bytes)) = content.read(1 << 20)
        {
            receipts.add(name, &decode(bytes, encoding).text);
        }
    }
    let titles = names.iter().flatten().map(|name| receipts.title(name));
    let shared_title = titles.reduce(shared_words).unwrap_or_default();
    let claim = |name: &Name, path: &str| {
        let title = if receipts.titles.contains_key(name.title_and_user) {
            receipts.title(name)
        } else {
            shared_title
        };
        let username = &name.title_and_user[title.len()..];
        Claim {
            student: username.to_owned(),
            id: Some(username.to_owned()),
            path: receipts
                .original_names
                .get(path)
                .map_or(name.file, String::as_str)
                .to_owned(),
            attempt: name.time.to_owned(),
            ..Claim::default()
        }
    };
    names
        .iter()
        .zip(paths)
        .map(|(name, path)| Some(claim(name.as_ref()?, path)))
        .collect()
}

/// The start that both have, up to an underscore.
fn shared_words<'a>(a: &'a str, b: &'a str) -> &'a str {
    let words = a
        .split_inclusive('_')
        .zip(b.split_inclusive('_'))
        .take_while(|(a, b)| a == b);
    &a[..words.map(|(word, _)| word.len()).sum()]
}

#[derive(Default)]
struct Receipts<'a> {
    /// By title and username.
    titles: FxHashMap<&'a str, &'a str>,
    /// By the name in the export, which can be mangled.
    original_names: FxHashMap<String, String>,
}

impl<'a> Receipts<'a> {
    fn add(&mut self, name: &Name<'a>, receipt: &str) {
        let first_line = receipt.lines().next().unwrap_or_default().trim_end();
        if let Some((_, username)) = first_line
            .strip_suffix(')')
            .and_then(|line| line.rsplit_once('('))
            && let Some(title) = name.title_and_user.strip_suffix(username)
            && title.ends_with('_')
        {
            self.titles.insert(name.title_and_user, title);
        }
        // Labels are translated, but an original name always comes just before its stored one.
        // A receipt also holds the student's comments, so it speaks only for its own attempt.
        let own = format!("{}_attempt_{}_", name.title_and_user, name.time);
        let values: Vec<&str> = receipt
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.1.trim()))
            .collect();
        for [original, stored] in values.array_windows() {
            if stored.starts_with(&own) && !original.is_empty() && !original.contains(['/', '\\']) {
                self.original_names
                    .insert(stored.to_string(), original.to_string());
            }
        }
    }

    /// With its underscore. Without a receipt, the longest that it could be.
    fn title(&self, name: &Name<'a>) -> &'a str {
        let longest = &name.title_and_user[..name
            .title_and_user
            .trim_end_matches('_')
            .rfind('_')
            .map_or(0, |end| end + 1)];
        self.titles
            .get(name.title_and_user)
            .copied()
            .unwrap_or(longest)
    }
}
