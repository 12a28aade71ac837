//! Finding a language's real program behind shims, and the folders that it needs.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::installed::Toolchain;
use super::{glob, libraries};
use crate::cache::Key;
use crate::files::name_of;
use crate::program::language::Language;
use crate::sandbox::Layers;
use crate::text::head;

/// A toolchain that has no flags yet, and has not been tested.
pub fn locate(language: &Arc<Language>, hidden: &[PathBuf], layers: Layers) -> Result<Toolchain> {
    let on_path = find_on_path(language)?;
    let said = language
        .probes
        .iter()
        .map(|arguments| probe(&on_path, arguments))
        .collect::<Result<String>>()?;
    let places = places_in(&said);
    let tool = behind_shims(&on_path, places.first().copied())?;
    let real = tool
        .canonicalize()
        .with_context(|| format!("cannot find {}", tool.display()))?;

    let mut trees = vec![own_tree(&tool, hidden), own_tree(&real, hidden)];
    add_named_trees(&mut trees, places.get(1..).unwrap_or_default(), hidden);
    trees.push(tool.clone());
    let patterns = language.libraries.iter().chain(&language.reads);
    let installed = libraries::fingerprint(patterns, &trees, hidden);
    trees.extend(
        language
            .reads
            .iter()
            .flat_map(|pattern| paths_to_read(pattern)),
    );

    let version = version_in(&said).map_or_else(|| name_of(&real), str::to_owned);
    let file = real.metadata()?;
    let identity = Key::of(&(
        &**language,
        &version,
        &real,
        &trees,
        file.len(),
        file.mtime(),
        installed,
        layers,
    ));
    Ok(Toolchain {
        language: language.clone(),
        version,
        tool: tool.to_str().context("its path is not UTF-8")?.to_owned(),
        identity,
        trees,
        flags: Vec::new(),
        idle_memory: 0,
        uncounted_when_forked: None,
        prepared: Arc::default(),
    })
}

fn find_on_path(language: &Language) -> Result<PathBuf> {
    let found = language
        .tool
        .iter()
        .find_map(|name| which::which(name).ok());
    found.with_context(|| {
        format!(
            "{} is not on PATH; install it, or set `tool` in mazejudge.toml",
            language.tool[0]
        )
    })
}

/// The paths that the probes printed: the real program or its home, then other folders that it needs.
fn places_in(said: &str) -> Vec<&Path> {
    said.lines()
        .map(|line| line.strip_prefix("    java.home = ").unwrap_or(line))
        .map(Path::new)
        .filter(|path| path.is_absolute() && path.exists())
        .collect()
}

fn version_in(said: &str) -> Option<&str> {
    said.lines().find(|line| {
        !line.starts_with([' ', '/'])
            && line.contains(|c: char| c.is_ascii_digit())
            && !line.starts_with("Picked up")
    })
}

/// `named` is the program or the home that the tool gave as its own.
fn behind_shims(on_path: &Path, named: Option<&Path>) -> Result<PathBuf> {
    match named {
        Some(home) if home.is_dir() => Ok(home.canonicalize()?.join("bin").join(name_of(on_path))),
        Some(program) => {
            let folder = program.parent().unwrap_or(program);
            Ok(folder.canonicalize()?.join(name_of(program)))
        }
        None => behind_links(on_path),
    }
}

fn add_named_trees(trees: &mut Vec<PathBuf>, named: &[&Path], hidden: &[PathBuf]) {
    for real in named.iter().filter_map(|tree| tree.canonicalize().ok()) {
        if is_shared(&real, hidden) {
            trees.push(real.join("lib"));
        } else {
            trees.push(real);
        }
    }
    // A venv or Homebrew finds its files by the names that it printed, which may lead through links.
    for &spelled in named {
        if let Ok(real) = spelled.canonicalize()
            && real != spelled
            && trees.contains(&real)
        {
            trees.push(spelled.to_owned());
        }
    }
}

/// Runs outside the sandbox, with the user's environment, because that is what shims go by.
fn probe(tool: &Path, arguments: &[String]) -> Result<String> {
    let output = Command::new(tool)
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {}", tool.display()))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(
        output.status.success(),
        "`{} {}` failed; repair it or install another: {}",
        tool.display(),
        arguments.join(" "),
        head(said.trim().as_bytes(), 300)
    );
    Ok(said + "\n")
}

/// Follows links, but keeps the name where it can: `clang++` is not `clang`.
fn behind_links(on_path: &Path) -> Result<PathBuf> {
    let real = on_path.canonicalize()?;
    let same_name = real.with_file_name(name_of(on_path));
    Ok(
        if same_name.canonicalize().is_ok_and(|found| found == real) {
            same_name
        } else if on_path.starts_with("/usr") {
            on_path.to_owned()
        } else {
            real
        },
    )
}

/// Whether a folder holds the user's own things as well as a toolchain.
fn is_shared(folder: &Path, hidden: &[PathBuf]) -> bool {
    let home = std::env::home_dir()
        .and_then(|home| home.canonicalize().ok())
        .unwrap_or_else(|| "/".into());
    let is_general = ["/", "/opt", "/srv", "/var", "/tmp", "/home", "/mnt"]
        .iter()
        .any(|general| folder == *general);
    is_general
        || home.starts_with(folder)
        || folder == home.join(".local")
        || folder == home.join(".cargo")
        || hidden
            .iter()
            .any(|path| path.canonicalize().is_ok_and(|path| path == folder))
}

/// The folder above a program's `bin`, or else just the program. Homebrew's programs use libraries
/// from all over its prefix.
fn own_tree(program: &Path, hidden: &[PathBuf]) -> PathBuf {
    let cellar = program
        .ancestors()
        .find(|folder| folder.ends_with("Cellar"));
    let prefix = cellar
        .or(program.parent().filter(|folder| folder.ends_with("bin")))
        .and_then(Path::parent);
    prefix
        .filter(|prefix| !is_shared(prefix, hidden))
        .unwrap_or(program)
        .to_owned()
}

/// The paths that fit a pattern in `reads`, and what they link to.
fn paths_to_read(pattern: &str) -> Vec<PathBuf> {
    let start = if pattern.starts_with('/') { "/" } else { "" };
    glob::matching(Path::new(start), pattern)
        .into_iter()
        .flat_map(|path| [path.canonicalize().ok(), Some(path)])
        .flatten()
        .filter(|path| path.is_absolute())
        .collect()
}
