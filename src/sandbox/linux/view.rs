//! The paths that a program may read. Mounts and Landlock rules are both made from this one list.

use std::path::{Component, Path, PathBuf};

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

/// The links that lead to a process's own descriptors.
pub const STREAMS: [&str; 4] = ["/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"];

/// As many as the kernel follows in one path.
const MAX_LINKS: usize = 40;

/// The system's folders and `trees`, less all that is `hidden`. Links in the list stand for
/// themselves, not for their targets.
pub fn readable(trees: &[PathBuf], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let hidden: Vec<&Path> = hidden
        .iter()
        .map(PathBuf::as_path)
        .chain(NEVER.map(Path::new))
        .collect();
    let mut paths = Vec::new();
    for root in SYSTEM {
        add_without(Path::new(root), &hidden, &mut paths);
    }
    for tree in trees {
        let mut links = Vec::new();
        if let Some(real) = resolve(tree, &mut links) {
            add_without(&real, &hidden, &mut paths);
            paths.extend(links);
        }
    }
    for tree in trees
        .iter()
        .filter(|tree| !SYSTEM.iter().any(|system| tree.starts_with(system)))
    {
        paths.extend(links_behind_programs(tree, &paths));
    }
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// The links by which a tree's programs lead into `readable`, as a venv's do to its base Python.
fn links_behind_programs(tree: &Path, readable: &[PathBuf]) -> Vec<PathBuf> {
    let mut needed = Vec::new();
    for program in std::fs::read_dir(tree.join("bin"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let mut links = Vec::new();
        let Some(real) = resolve(&program.path(), &mut links) else {
            continue;
        };
        if readable.iter().any(|path| real.starts_with(path)) {
            needed.extend(links);
        }
    }
    needed
}

/// The real path, with each link on the way to it added to `links`. `None` if they form a loop.
fn resolve(path: &Path, links: &mut Vec<PathBuf>) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        let next = real.join(component);
        real = match next.read_link() {
            Ok(_) if links.len() >= MAX_LINKS => return None,
            Ok(target) => {
                links.push(next);
                resolve(&real.join(target), links)?
            }
            Err(_) => next,
        };
    }
    Some(real)
}

/// Landlock cannot subtract, so a folder that holds something hidden is replaced by its other entries.
fn add_without(path: &Path, hidden: &[&Path], paths: &mut Vec<PathBuf>) {
    let Ok(found) = path.symlink_metadata() else {
        return;
    };
    if hidden.contains(&path) && !SYSTEM.iter().any(|system| path == Path::new(system)) {
        return;
    }
    if found.is_dir()
        && hidden
            .iter()
            .any(|secret| secret.starts_with(path) && *secret != path)
    {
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
    fn a_program_may_reach_its_tree_through_a_link_that_was_not_named() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for inner in ["base", "venv/bin"] {
            std::fs::create_dir_all(root.join(inner)).unwrap();
        }
        for (link, target) in [("current", "base"), ("venv/bin/tool", "../../current/tool")] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        assert!(
            readable(&[root.join("venv"), root.join("base")], &[]).contains(&root.join("current"))
        );
    }

    #[test]
    fn every_link_on_the_way_to_a_tree_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for inner in ["cellar/3.1/lib", "cellar/3.1/other", "opt"] {
            std::fs::create_dir_all(root.join(inner)).unwrap();
        }
        for (link, target) in [
            ("current", "opt/tool"),
            ("opt/tool", "../cellar/3.1"),
            ("loop", "loop"),
        ] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        let paths = readable(&[root.join("current/lib"), root.join("loop")], &[]);
        let inside: Vec<_> = paths
            .iter()
            .filter_map(|path| path.strip_prefix(&root).ok()?.to_str())
            .collect();
        assert_eq!(inside, ["cellar/3.1/lib", "current", "opt/tool"]);
    }

    #[test]
    fn a_workspace_inside_a_toolchain_is_cut_out() {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path();
        for inner in ["bin", "src/app/venv", "src/library"] {
            std::fs::create_dir_all(tree.join(inner)).unwrap();
        }
        let paths = readable(
            &[tree.to_owned(), tree.join("src/app/venv")],
            &[tree.join("src/app")],
        );
        let inside: Vec<_> = paths
            .iter()
            .filter_map(|path| path.strip_prefix(tree).ok()?.to_str())
            .collect();
        assert_eq!(inside, ["bin", "src/app/venv", "src/library"]);
    }
}
