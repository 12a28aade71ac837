use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::console;
use super::settings::Settings;
use super::status::Status;
use crate::cache::Cache;
use crate::program::{Built, Invocation, Runner, Source, SourceFile};
use crate::sandbox::{Layers, SandboxPool};
use crate::text::visible;

pub fn run(settings: &Settings) -> Result<Status> {
    let judge = settings.without_cache().judge(Path::new("."), [])?;
    let runner = &judge.runner;
    let line = |name: &str, tried: Result<String>| match tried {
        Ok(detail) => {
            format!("  {name:<12}works  {}", visible(&detail))
                .trim_end()
                .to_owned()
                + "\n"
        }
        Err(error) => format!("  {name:<12}no     {}\n", visible(&format!("{error:#}"))),
    };
    let alone = |layers: Layers, detail: String| SandboxPool::try_layers(layers).map(|()| detail);
    let mut text = String::from("Sandbox\n");
    text += &line(
        "namespaces",
        alone(
            Layers {
                namespaces: true,
                ..Layers::default()
            },
            String::new(),
        ),
    );
    text += &line(
        "landlock",
        SandboxPool::landlock_abi().and_then(|abi| {
            alone(
                Layers {
                    landlock: Some(abi),
                    ..Layers::default()
                },
                format!("ABI {abi}"),
            )
        }),
    );
    text += &line(
        "seccomp",
        alone(
            Layers {
                seccomp: true,
                ..Layers::default()
            },
            String::new(),
        ),
    );
    text += &line(
        "listener",
        SandboxPool::try_listener().map(|()| String::new()),
    );
    let confined = try_to_escape(runner);
    let status = if confined.is_ok() {
        Status::Done
    } else {
        Status::Incomplete
    };
    text += &line("together", confined);
    if let Ok(sandboxes) = runner.sandboxes() {
        for shortcoming in sandboxes.layers.shortcomings() {
            text += &format!("  Without the listener, {shortcoming}.\n");
        }
        let languages: Vec<_> = runner
            .languages
            .iter()
            .filter(|language| !language.extensions.is_empty())
            .collect();
        text += "\nLanguages\n";
        text.par_extend(languages.into_par_iter().map(|language| {
            line(
                &language.name,
                runner
                    .toolchain(language)
                    .map(|found| format!("{} ({})", found.version, found.tool)),
            )
        }));
    }
    let cache = Cache::location().map_or("none: set HOME or XDG_CACHE_HOME".to_owned(), |folder| {
        visible(&folder.to_string_lossy())
    });
    console::say(&format!(
        "{text}\nCache\n  {cache}\nJobs\n  {}\n",
        rayon::current_num_threads()
    ))?;
    Ok(status)
}

/// Has a program in the sandbox try to read a file, made for the purpose, that lies outside.
fn try_to_escape(runner: &Runner) -> Result<String> {
    let layers = runner.sandboxes()?.layers.names();
    let outside = tempfile::NamedTempFile::new()?;
    let script = SourceFile {
        name: "run".into(),
        text: "#!/bin/sh\nif (: <\"$1\"); then echo open; else echo closed; fi\n".into(),
        guess: None,
    };
    let Built::Ready(program) =
        runner.build(&Source::from_files(&runner.languages, vec![script], None)?)?
    else {
        bail!("a shell script does not build")
    };
    let invocation = Invocation {
        arguments: vec![outside.path().display().to_string()],
        ..Invocation::jury(Duration::from_secs(5))
    };
    let finished = runner.run(&program, &invocation, b"")?;
    ensure!(
        finished.stdout != b"open\n",
        "a program can read files outside the sandbox"
    );
    ensure!(
        finished.stdout == b"closed\n",
        "a program does not run: {}",
        finished.measured.usage.stderr.trim()
    );
    Ok(Vec::from_iter(layers).join(", "))
}
