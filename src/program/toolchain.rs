//! Finding a language's real program behind shims, and proving that it works in the sandbox.

mod libraries;
mod prepare;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Runner;
use super::build::Built;
use super::language::Language;
use super::members::Members;
use super::run::{Invocation, describe_exit};
use super::source::{Source, SourceFile};
use crate::cache::Key;
use crate::files::name_of;
use crate::memo::Memo;
use crate::sandbox::Cell;
use crate::text::head;

/// A language that cannot be used on this host, with the remedy.
#[derive(Clone, Debug)]
pub struct Unavailable(pub String);

impl std::fmt::Display for Unavailable {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

#[derive(Clone)]
pub struct Toolchain {
    pub language: Arc<Language>,
    pub version: String,
    pub tool: String,
    /// Changes whenever the same source might build or run differently.
    pub(super) identity: Key,
    /// What it needs beyond the system's folders.
    pub(super) trees: Vec<PathBuf>,
    pub(super) flags: Vec<String>,
    /// Bytes that the runtime needs for an almost empty program.
    pub(super) idle_memory: u64,
    /// The cell in which the language's `prepare` command has run.
    prepared: Arc<Memo<Cell>>,
}

impl Toolchain {
    pub(super) fn prove(
        runner: &Runner,
        language: &Arc<Language>,
    ) -> Result<Toolchain, Unavailable> {
        let prove = || {
            let found = Toolchain::locate(runner, language)?;
            let key = Key::of(&("self-test", found.identity));
            let (flags, idle_memory) = match runner.cache.get(key) {
                Some(known) => known,
                None => found
                    .choose_flags(runner)
                    .inspect(|passed| runner.cache.put(key, passed))?,
            };
            anyhow::Ok(Toolchain {
                idle_memory,
                ..found.with_flags(flags)
            })
        };
        prove().map_err(|error| Unavailable(format!("{} cannot be used: {error:#}", language.name)))
    }

    fn locate(runner: &Runner, language: &Arc<Language>) -> Result<Toolchain> {
        let on_path = language
            .tool
            .iter()
            .find_map(|name| which::which(name).ok());
        let on_path = on_path.with_context(|| {
            format!(
                "{} is not on PATH; install it, or set `tool` in mazejudge.toml",
                language.tool[0]
            )
        })?;
        let said = language
            .probes
            .iter()
            .map(|arguments| probe(&on_path, arguments))
            .collect::<Result<String>>()?;
        let places = said
            .lines()
            .map(|line| line.strip_prefix("    java.home = ").unwrap_or(line))
            .map(Path::new);
        let places: Vec<&Path> = places
            .filter(|path| path.is_absolute() && path.exists())
            .collect();
        let tool = match places.first() {
            Some(home) if home.is_dir() => home.canonicalize()?.join("bin").join(name_of(&on_path)),
            Some(program) => program
                .parent()
                .unwrap_or(program)
                .canonicalize()?
                .join(name_of(program)),
            None => behind_links(&on_path)?,
        };
        let real = tool
            .canonicalize()
            .with_context(|| format!("cannot find {}", tool.display()))?;
        let mut trees: Vec<PathBuf> = [&tool, &real]
            .map(|program| own_tree(program, &runner.hidden))
            .into();
        trees.extend(
            places
                .iter()
                .skip(1)
                .filter_map(|tree| tree.canonicalize().ok())
                .map(|tree| {
                    if is_shared(&tree, &runner.hidden) {
                        tree.join("lib")
                    } else {
                        tree
                    }
                }),
        );
        // A venv or Homebrew finds its files by the names that it printed, which may lead through links.
        let spelled = places.iter().skip(1).filter(|tree| {
            tree.canonicalize()
                .is_ok_and(|real| real != **tree && trees.contains(&real))
        });
        let spelled: Vec<PathBuf> = spelled.map(PathBuf::from).collect();
        trees.extend(spelled);
        trees.push(tool.clone());
        let installed = libraries::fingerprint(
            language.libraries.iter().chain(&language.reads),
            &trees,
            &runner.hidden,
        );
        trees.extend(language.reads.iter().flat_map(|pattern| matching(pattern)));
        let version = said.lines().find(|line| {
            !line.starts_with([' ', '/'])
                && line.contains(|c: char| c.is_ascii_digit())
                && !line.starts_with("Picked up")
        });
        let (version, file) = (
            version.map_or_else(|| name_of(&real), str::to_owned),
            real.metadata()?,
        );
        let identity = Key::of(&(
            &**language,
            &version,
            &real,
            &trees,
            file.len(),
            file.mtime(),
            installed,
            runner.sandbox()?.layers,
        ));
        let tool = tool.to_str().context("its path is not UTF-8")?.to_owned();
        Ok(Toolchain {
            language: language.clone(),
            version,
            tool,
            identity,
            trees,
            flags: Vec::new(),
            idle_memory: 0,
            prepared: Arc::default(),
        })
    }

    fn with_flags(&self, choice: Vec<String>) -> Toolchain {
        let flags = [choice, self.language.flags.clone()].concat();
        Toolchain {
            identity: Key::of(&(self.identity, &flags)),
            flags,
            ..self.clone()
        }
    }

    /// The first choice of flags that passes the self-test, and the memory that the test needed.
    fn choose_flags(&self, runner: &Runner) -> Result<(Vec<String>, u64)> {
        let mut outcome = Ok((Vec::new(), 0));
        for choice in &self.language.flag_choices {
            outcome = Arc::new(self.with_flags(choice.clone()))
                .self_test(runner)
                .map(|memory| (choice.clone(), memory));
            if outcome.is_ok() {
                break;
            }
        }
        outcome.context(
            "it fails its self-test; see `mazejudge doctor`, and repair the install or its entry in mazejudge.toml",
        )
    }

    pub(super) fn self_test(self: Arc<Self>, runner: &Runner) -> Result<u64> {
        let language = &self.language;
        let Some(text) = language.self_test.clone() else {
            return Ok(0);
        };
        let name = format!(
            "main.{}",
            language
                .extensions
                .first()
                .map_or("", |extension| extension.trim_start_matches('.'))
        );
        let source = Source::new(
            language,
            Members::only(vec![SourceFile {
                name,
                text,
                guess: None,
            }]),
        );
        let program = match runner.compile(&self, &source)? {
            Built::Ready(program) => program,
            Built::Failed { log } => bail!("{}", head(log.trim().as_bytes(), 400)),
        };
        let finished = runner.run(
            &program,
            &Invocation::jury(Duration::from_secs(20)),
            b"21\n",
        )?;
        let usage = &finished.measured.usage;
        let (printed, complaint) = (
            head(&finished.stdout, 80),
            head(usage.stderr.as_bytes(), 400),
        );
        ensure!(
            finished.measured.succeeded() && printed.trim() == "42",
            "given 21 it printed {printed:?}, not 42 ({}) {complaint}",
            describe_exit(usage.exit)
        );
        Ok(if language.idle_memory {
            usage.memory
        } else {
            0
        })
    }

    pub(super) fn bin(&self) -> &str {
        self.tool.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// All of a program's environment.
    pub(super) fn environment(&self, work_folder: &Path) -> Vec<String> {
        let work = work_folder.display();
        let fixed = [
            format!("PATH={}:/usr/local/bin:/usr/bin:/bin", self.bin()),
            format!("HOME={work}"),
            format!("TMPDIR={work}"),
            "LANG=C.UTF-8".into(),
        ];
        self.language
            .environment
            .iter()
            .cloned()
            .chain(fixed)
            .collect()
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

/// A path that may end in `*`, and what it links to.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let paths = match pattern.strip_suffix('*') {
        Some(stem) => {
            let folder = stem.rsplit_once('/').map_or("/", |(folder, _)| folder);
            crate::files::children(Path::new(folder))
                .unwrap_or_default()
                .into_iter()
                .filter(|path| path.to_string_lossy().starts_with(stem))
                .collect()
        }
        None => vec![PathBuf::from(pattern)],
    };
    paths
        .into_iter()
        .flat_map(|path| [path.canonicalize().ok(), Some(path)])
        .flatten()
        .filter(|path| path.is_absolute())
        .collect()
}
