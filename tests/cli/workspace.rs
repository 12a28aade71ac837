//! A throwaway workspace, and the judge run in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_mazejudge");

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// False, with a word to the reader, if a test must be skipped. Under CI that is a failure.
pub fn available(what: &str, is_there: bool) -> bool {
    assert!(
        is_there || std::env::var_os("CI").is_none(),
        "{what} is missing, and CI is set"
    );
    if !is_there {
        // Not `eprintln!`, which the test harness would swallow.
        writeln!(std::io::stderr(), "skipping a test: {what} is missing").ok();
    }
    is_there
}

pub fn has(tools: &[&str]) -> bool {
    tools
        .iter()
        .all(|tool| available(tool, which::which(tool).is_ok()))
}

type Adjustment = Box<dyn Fn(&mut Command) -> &mut Command>;

pub struct Workspace {
    folder: TempDir,
    adjustments: Vec<Adjustment>,
}

/// A contestant, the file that they hand in, its content, and the verdict that it must get.
pub type Expected<'a> = (&'a str, &'a str, &'a str, &'a str);

impl Workspace {
    pub fn new() -> Workspace {
        Workspace {
            folder: tempfile::tempdir().unwrap(),
            adjustments: Vec::new(),
        }
    }

    /// With a problem `p` that asks for the sum of two numbers.
    pub fn with_sum(settings: &str) -> Workspace {
        let workspace = Workspace::new();
        workspace.problem(
            "p",
            settings,
            &[("1", "1 2\n", "3\n"), ("2", "20 22\n", "42\n")],
        );
        workspace
    }

    pub fn adjust(&mut self, adjustment: impl Fn(&mut Command) -> &mut Command + 'static) {
        self.adjustments.push(Box::new(adjustment));
    }

    pub fn set_variable(&mut self, name: &'static str, value: impl Into<std::ffi::OsString>) {
        let value = value.into();
        self.adjust(move |command| command.env(name, &value));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Writes each file below `folder`.
    pub fn write_all(&self, folder: &str, files: &[(&str, &str)]) {
        files
            .iter()
            .for_each(|(name, content)| self.write(&format!("{folder}/{name}"), content));
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Cases are (name, input, answer); an empty answer is not stored.
    pub fn problem(&self, name: &str, settings: &str, cases: &[(&str, &str, &str)]) {
        self.write(&format!("problems/{name}/problem.toml"), settings);
        for (case, input, answer) in cases {
            self.write(&format!("problems/{name}/{case}.in"), input);
            if !answer.is_empty() {
                self.write(&format!("problems/{name}/{case}.ans"), answer);
            }
        }
    }

    pub fn copy_from_project(&self, names: &[&str]) {
        let copied = Command::new("cp")
            .arg("-r")
            .args(names.iter().map(|name| project().join(name)))
            .arg(self.path(""))
            .status();
        assert!(copied.unwrap().success());
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .env_remove("GITHUB_ACTIONS")
            .stdin(Stdio::null());
        self.adjustments
            .iter()
            .fold(&mut command, |command, adjust| adjust(command));
        command
    }

    /// Returns all that it printed.
    pub fn run(&self, arguments: &str, code: i32) -> String {
        let output = self
            .command(JUDGE)
            .args(arguments.split_whitespace())
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            output.status.code(),
            Some(code),
            "mazejudge {arguments}\n{said}"
        );
        said
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn grade(&self, arguments: &str, code: i32) -> Results {
        let said = self.run(&format!("grade --json out.json {arguments}"), code);
        Results {
            json: self.json("out.json"),
            said,
        }
    }

    /// Hands in each file and checks the verdicts on problem `p`.
    pub fn expect(&self, table: &[Expected]) -> Results {
        table.iter().for_each(|(name, file, content, _)| {
            self.write(&format!("submissions/{name}/{file}"), content)
        });
        let results = self.grade(
            "",
            if table.iter().any(|row| row.3 == "JE") {
                2
            } else {
                0
            },
        );
        for (name, .., verdict) in table {
            assert_eq!(
                results.of(name)["verdict"],
                *verdict,
                "{name}\n{}",
                results.said
            );
        }
        results
    }
}

pub struct Results {
    pub json: Value,
    pub said: String,
}

impl Results {
    pub fn all(&self) -> &[Value] {
        self.json["results"].as_array().unwrap()
    }

    /// A contestant's first result.
    pub fn of(&self, contestant: &str) -> &Value {
        self.all()
            .iter()
            .find(|result| result["contestant"] == contestant)
            .unwrap_or_else(|| panic!("no {contestant}\n{}", self.said))
    }

    /// One field of each of the contestant's cases, as words.
    pub fn cases(&self, contestant: &str, field: &str) -> String {
        self.of(contestant)["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| word(&case[field]))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Some fields of every result, as words.
    pub fn rows(&self, fields: &[&str]) -> Vec<String> {
        self.all()
            .iter()
            .map(|result| {
                fields
                    .iter()
                    .map(|field| word(&result[field]))
                    .collect::<Vec<_>>()
                    .join(" ")
            })
            .collect()
    }
}

fn word(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
