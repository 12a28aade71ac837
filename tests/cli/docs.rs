//! The examples in the README and the docs, run as written.
//!
//! A block marked `file=PATH` is saved there. In a `console` block each `$` line is run, and must
//! succeed and print the lines below it, in order; `...` stands for text that is left out.

use std::path::Path;

use crate::workspace::{JUDGE, Workspace, has, project};

fn follow(page: &str) {
    let mut workspace = Workspace::new();
    workspace.copy_from_project(&["problems", "submissions", "scripts", "docs"]);
    workspace.set_variable(
        "PATH",
        format!(
            "{}:{}",
            Path::new(JUDGE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        ),
    );
    let (text, mut commands) = (std::fs::read_to_string(project().join(page)).unwrap(), 0);
    for (kind, body) in text
        .split("\n```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, path)) = kind.split_once("file=") {
            workspace.write(path, format!("{body}\n"));
        }
        for example in format!("\n{body}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| kind == "console")
        {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let script = format!(
                "exec 2>&1; {}",
                command.replace("cargo run --release --", "mazejudge")
            );
            let output = workspace
                .command("bash")
                .args(["-c", &script])
                .output()
                .unwrap();
            let said = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success(), "{page}: {command}\n{said}");
            let mut lines = said.lines().map(str::trim_end);
            for wanted in shown
                .lines()
                .filter(|line| !line.is_empty() && *line != "...")
            {
                let matches = |line: &str| {
                    wanted
                        .strip_suffix("...")
                        .map_or(line == wanted, |start| line.starts_with(start))
                };
                assert!(
                    lines.any(matches),
                    "{page}: {command}\ndid not print: {wanted}\n{said}"
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 0, "{page} has no examples");
}

macro_rules! pages {
    ($($test:ident: $page:literal needs $tools:expr;)*) => {$(
        #[test]
        fn $test() {
            if has(&$tools) {
                follow($page);
            }
        }
    )*};
}

pages! {
    readme: "README.md" needs ["cc"];
    teachers: "docs/teachers.md" needs ["cc", "g++", "javac", "python3"];
    labs: "docs/labs.md" needs ["python3"];
    students: "docs/students.md" needs ["cc"];
    submissions: "docs/submissions.md" needs ["python3"];
    authors: "docs/authors.md" needs ["cc", "python3"];
    contests: "docs/contests.md" needs ["python3"];
    export: "docs/export.md" needs ["cc"];
    mazes: "docs/mazes.md" needs ["cc", "python3"];
    languages: "docs/languages.md" needs ["pypy3", "perl"];
    ci_and_clusters: "docs/ci-and-clusters.md" needs ["cc"];
}

#[test]
fn each_commands_help_has_an_example_that_parses() {
    let workspace = Workspace::new();
    for command in [
        "grade",
        "test",
        "verify",
        "solve",
        "gen",
        "stress",
        "new",
        "merge",
        "export",
        "doctor",
        "completions",
    ] {
        let help = workspace.run(&format!("{command} --help"), 0);
        let example = help
            .split_once("Example:\n  mazejudge ")
            .unwrap()
            .1
            .split('>')
            .next()
            .unwrap();
        assert!(example.starts_with(command));
        workspace.run(&format!("{example} --help"), 0);
    }
}
