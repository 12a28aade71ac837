//! The paths that a program may read. Mounts and Landlock rules are both made from this one list.

use std::path::{Path, PathBuf};

const SYSTEM: [&str; 10] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
];

/// Where people keep their own work inside system folders.
const NEVER: [&str; 2] = ["/usr/src", "/usr/local/src"];

/// There is no /dev/zero: a shared mapping of it holds memory that nothing counts.
pub const DEVICES: [&str; 3] = ["/dev/null", "/dev/random", "/dev/urandom"];

/// The system's folders and `trees`, less all that is `hidden`. Links in the list stand for
/// themselves, not for their targets.
pub fn readable(trees: &[PathBuf], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let hidden: Vec<&Path> = hidden.iter().map(PathBuf::as_path).chain(NEVER.map(Path::new)).collect();
    let mut paths = Vec::new();
    for root in SYSTEM.map(PathBuf::from).iter().chain(trees) {
        add_without(root, &hidden, &mut paths);
    }
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// Landlock cannot subtract, so a folder that holds something hidden is replaced by its other entries.
fn add_without(path: &Path, hidden: &[&Path], paths: &mut Vec<PathBuf>) {
    let Ok(found) = path.symlink_metadata() else { return };
    if hidden.contains(&path) && !SYSTEM.iter().any(|system| path == Path::new(system)) {
        return;
    }
    if found.is_dir() && hidden.iter().any(|secret| secret.starts_with(path) && *secret != path) {
        for entry in std::fs::read_dir(path).into_iter().flatten().flatten() {
            add_without(&entry.path(), hidden, paths);
        }
    } else if found.is_dir() || found.is_file() || found.is_symlink() {
        paths.push(path.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspace_inside_a_toolchain_is_cut_out() {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path();
        for inner in ["bin", "src/app/venv", "src/library"] {
            std::fs::create_dir_all(tree.join(inner)).unwrap();
        }
        let paths = readable(&[tree.to_owned(), tree.join("src/app/venv")], &[tree.join("src/app")]);
        let inside: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(tree).ok()?.to_str()).collect();
        assert_eq!(inside, ["bin", "src/app/venv", "src/library"]);
    }
}
