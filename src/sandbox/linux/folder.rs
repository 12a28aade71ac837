//! A sandbox's folder, which the judge and the supervisor both work in.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The two folders of a sandbox that its programs see.
pub const PROGRAM: &str = "program";
pub const WORK: &str = "work";

/// Removes all that `folder` holds. A program's folders may be unreadable, or nested beyond the
/// longest path, so each is unlocked and its own folders are moved up before it goes.
pub fn empty(folder: &Path) -> std::io::Result<()> {
    let mut waiting = vec![folder.to_owned()];
    while let Some(current) = waiting.pop() {
        for entry in fs::read_dir(&current)?.collect::<Result<Vec<_>, _>>()? {
            if entry.file_type()?.is_dir() {
                let moved = folder.join(format!("{:x}", fastrand::u128(..)));
                fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
                fs::rename(entry.path(), &moved)?;
                waiting.push(moved);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        if current != folder {
            fs::remove_dir(current)?;
        }
    }
    Ok(())
}
