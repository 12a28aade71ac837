//! Telling an archive by its name.

/// Longest first. Those that cannot be opened are here so that the student is told what to send.
#[rustfmt::skip]
const ENDINGS: [&str; 15] = [
    ".tar.bz2", ".tar.zst", ".tar.gz", ".tar.xz", ".zipx", ".tbz2", ".zip", ".tgz", ".txz", ".tar", ".rar", ".bz2",
    ".7z", ".gz", ".xz",
];

/// The name without an archive's ending, if it has one.
pub fn archive_stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

pub fn is_archive(name: &str) -> bool {
    archive_stem(name).is_some()
}
