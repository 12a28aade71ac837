//! The names that Moodle, Canvas and Blackboard give to files in their exports.

use std::sync::LazyLock;

use regex::Regex;

use super::Entry;
use crate::files::split_extension;
use crate::outcome::Platform;
use crate::text::{UTF_8, decode, pattern};

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[^/]*/)??([^/]+?)(?:_([0-9]+))?_assignsubmission_(?:file|onlinetext)_?/?(.*)$"));
static BLACKBOARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[^/]*/)?([^/]+?_[^/]+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)$"));
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:([^/]+?)_)??((?i:late)_)?(?:anon_([0-9A-Za-z]+)|([0-9]+))_(?:([0-9]+)_([^/]+)|((?:text|link)\.html))$",
    )
});
static CANVAS_COPY: LazyLock<Regex> = LazyLock::new(|| pattern(r"-([0-9]{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})$"));

/// Whose file this is.
#[derive(Default)]
pub struct Claim {
    pub name: String,
    pub id: Option<String>,
    pub platform: Option<Platform>,
    pub late: bool,
    /// Sorts by time. Only a contestant's last attempt counts.
    pub attempt: String,
    /// The file's own path. Empty for a receipt or a folder.
    pub path: String,
    /// Canvas's number for the upload.
    pub upload: Option<u64>,
}

pub fn is_exported(path: &str) -> bool {
    moodle(path).is_some() || blackboard(path).is_some() || canvas(path).is_some()
}

pub fn moodle(path: &str) -> Option<Claim> {
    let found = path.contains("_assignsubmission_").then(|| MOODLE.captures(path))??;
    let id = found.get(2).map(|id| id.as_str().to_owned());
    let name = id.as_ref().map_or_else(|| found[1].to_owned(), |id| format!("{} ({id})", &found[1]));
    Some(Claim { name, id, platform: Some(Platform::Moodle), path: found[3].to_owned(), ..Claim::default() })
}

pub fn canvas(path: &str) -> Option<Claim> {
    let found = (!path.contains('/')).then(|| CANVAS.captures(path))??;
    let name = found.get(1).map(|name| name.as_str()).or(found.get(3).map(|_| "anonymous"))?;
    let id = found.get(3).or(found.get(4))?.as_str().to_owned();
    let (path, upload) = (
        found.get(6).or(found.get(7))?.as_str().to_owned(),
        found.get(5).and_then(|upload| upload.as_str().parse().ok()),
    );
    Some(Claim {
        name: format!("{name} ({id})"),
        id: Some(id),
        platform: Some(Platform::Canvas),
        late: found.get(2).is_some(),
        path,
        upload,
        ..Claim::default()
    })
}

/// A file name without the `-1` that Canvas adds to a name that has been used before.
pub fn without_canvas_copy_number(path: &str) -> String {
    let (stem, extension) = split_extension(path);
    format!("{}.{extension}", CANVAS_COPY.replace(stem, ""))
}

/// The claim's name is still `<assignment>_<username>`.
fn blackboard(path: &str) -> Option<Claim> {
    let found = path.contains("_attempt_").then(|| BLACKBOARD.captures(path))??;
    Some(Claim {
        name: found[1].to_owned(),
        attempt: found[2].to_owned(),
        path: found.get(3).map_or("", |path| path.as_str()).to_owned(),
        ..Claim::default()
    })
}

/// Both an assignment's title and a username may hold underscores, so where one ends is found
/// from the whole export.
pub struct Blackboard {
    title: String,
    /// (stored name, original name), from the receipts.
    renamed: Vec<(String, String)>,
}

impl Blackboard {
    pub fn survey(entries: &[Entry]) -> Blackboard {
        let claims: Vec<(Claim, &Entry)> =
            entries.iter().filter_map(|entry| Some((blackboard(&entry.path)?, entry))).collect();
        let (mut title, mut renamed) = (claims.first().map_or("", |(claim, _)| claim.name.as_str()), Vec::new());
        for (claim, entry) in &claims {
            let receipt = claim
                .path
                .is_empty()
                .then(|| entry.content.read(1 << 20).ok()?)
                .flatten()
                .map(|bytes| decode(bytes, UTF_8).text)
                .unwrap_or_default();
            let username = receipt
                .lines()
                .next()
                .and_then(|line| line.trim_end().strip_suffix(')')?.rsplit_once('('))
                .map(|(_, username)| username);
            let own_title = username
                .and_then(|username| claim.name.strip_suffix(username))
                .unwrap_or(&claim.name[..claim.name.rfind('_').map_or(0, |at| at + 1)]);
            while !(title.is_empty() || (title.ends_with('_') && own_title.starts_with(title))) {
                title = &title[..title.trim_end_matches('_').rfind('_').map_or(0, |at| at + 1)];
            }
            // Labels are translated, but an original name always comes just before its stored one.
            let values: Vec<&str> = receipt.lines().filter_map(|line| Some(line.split_once(':')?.1.trim())).collect();
            let pairs = values.array_windows().filter(|[original, stored]| {
                stored.starts_with(&claim.name) && !original.contains(['/', '\\']) && !original.starts_with('.')
            });
            renamed.extend(pairs.map(|[original, stored]| (stored.to_string(), original.to_string())));
        }
        Blackboard { title: title.to_owned(), renamed }
    }

    pub fn claim(&self, path: &str) -> Option<Claim> {
        let claim = blackboard(path)?;
        let name = claim.name[self.title.len()..].to_owned();
        let original = self
            .renamed
            .iter()
            .find(|(stored, _)| !claim.path.is_empty() && path.ends_with(stored))
            .map(|(_, original)| original.clone());
        Some(Claim {
            id: Some(name.clone()),
            platform: Some(Platform::Blackboard),
            name,
            path: original.unwrap_or(claim.path),
            ..claim
        })
    }
}
