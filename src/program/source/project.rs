//! A submission that is built and started by a problem's own commands, such as `make`.

use std::sync::Arc;

use super::file::{DataFile, SourceFile};
use super::handed_in::{Fit, Source};
use super::included::Included;
use super::placement::PlacedFile;
use super::plan::BuildPlan;
use crate::files::{base_name, split_extension};

/// The folder that holds one of these is the top of a project.
#[rustfmt::skip]
const BUILD_FILES: [&str; 10] = [
    "makefile", "makefile.txt", "gnumakefile", "cmakelists.txt", "cargo.toml", "go.mod", "pom.xml", "build.gradle", "build.xml",
    "package.json",
];

/// Runs its arguments, and fails unless they leave the file `$0`.
const CHECKED_BUILD: &str =
    r#""$@" || exit; test -e "$0" || { echo "error: the build did not make $0"; exit 1; }"#;

/// A problem's own commands. Where one is empty, the language's is used.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    pub build: Vec<String>,
    pub run: Vec<String>,
}

impl Commands {
    pub fn are_given(&self) -> bool {
        !self.run.is_empty()
    }

    /// Those that must be installed on the host.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let programs = [&self.build, &self.run]
            .into_iter()
            .filter_map(|command| command.first());
        programs
            .map(String::as_str)
            .filter(|name| !is_own_file(name) && !name.contains('{'))
    }

    fn names(&self, inner_path: &str) -> bool {
        let mut words = self.build.iter().chain(&self.run);
        words.any(|word| word.trim_start_matches("./") == inner_path)
    }

    fn checked_build(&self) -> Vec<String> {
        let made = self.run.first().filter(|name| is_own_file(name));
        let shell = [
            "/bin/sh",
            "-c",
            CHECKED_BUILD,
            made.map_or(".", String::as_str),
        ];
        shell
            .map(String::from)
            .into_iter()
            .chain(self.build.clone())
            .collect()
    }

    /// `env` searches for the program as a shell would.
    fn searched_run(&self) -> Vec<String> {
        [&["/usr/bin/env".to_owned()], &self.run[..]].concat()
    }
}

fn is_own_file(program: &str) -> bool {
    program.contains('/') && !program.starts_with(['/', '{'])
}

impl Source {
    /// With all the files of its folder, under their own names. `code` and `data` are all that the
    /// student handed in for the problem.
    pub fn into_project(
        self,
        code: &[SourceFile],
        mut data: Vec<DataFile>,
        included: &Included,
        commands: &Commands,
    ) -> Source {
        let names = code
            .iter()
            .map(|file| &file.name)
            .chain(data.iter().map(|file| &file.name));
        let top = self
            .top_folder(&names.map(String::as_str).collect::<Vec<_>>(), commands)
            .to_owned();
        let is_replaced = |inner: &str| {
            let mut names = included
                .code
                .iter()
                .map(|file| &file.name)
                .chain(included.data.iter().map(|file| &file.name));
            names.any(|name| name == inner || (is_a_makefile(name) && is_a_makefile(inner)))
        };
        let inner_name = |name: &str| {
            name.strip_prefix(&top)
                .filter(|inner| !inner.is_empty() && !is_replaced(inner))
                .map(str::to_owned)
        };

        let mut plan = BuildPlan::clone(&self.plan);
        plan.files.clear();
        let mut files = Vec::new();
        for file in code {
            if let Some(name) = inner_name(&file.name) {
                plan.files.push(PlacedFile::as_it_is(file, name));
                files.push(file.clone());
            }
        }
        plan.files
            .extend(included.code.iter().map(|file| PlacedFile {
                is_the_problems: true,
                ..PlacedFile::as_it_is(file, file.name.clone())
            }));
        data.iter_mut()
            .filter(|file| is_a_build_product(file))
            .for_each(leave_only_its_folder);
        plan.data = data
            .into_iter()
            .filter_map(|file| {
                Some(DataFile {
                    name: inner_name(&file.name)?,
                    ..file
                })
            })
            .chain(included.data.iter().cloned())
            .collect();

        let handed_in_data: Vec<String> = plan
            .data
            .iter()
            .map(|file| format!("{top}{}", file.name))
            .collect();
        restore_makefile(&mut plan.data);

        let entry = &self.files[0];
        let sources = self
            .files
            .iter()
            .filter(|file| self.language.is_source(&file.name));
        let unit_names = sources.filter_map(|file| inner_name(&file.name));
        let included_sources = included
            .code
            .iter()
            .filter(|file| self.language.is_source(&file.name));
        plan.units = unit_names
            .chain(included_sources.map(|file| file.name.clone()))
            .map(|name| format!("./{name}"))
            .collect();
        plan.fallback_units.clear();
        plan.entry.file = entry.name[top.len()..].to_owned();
        if !commands.build.is_empty() {
            plan.build_command = commands.checked_build();
        }
        plan.run_command = commands.searched_run();
        plan.is_project = true;
        files.sort_by_key(|file| file.name != entry.name);
        if files.is_empty() {
            files.push(entry.clone());
        }
        Source {
            language: self.language.clone(),
            files,
            spare_names: handed_in_data
                .into_iter()
                .filter(|name| !name.ends_with('/'))
                .collect(),
            fit: Fit {
                has_problems_files: !included.code.is_empty() || !included.data.is_empty(),
                ..Fit::default()
            },
            plan: Arc::new(plan),
        }
    }

    /// The outermost folder around the entry that has a build file or one that the commands name.
    /// Failing that, the one that holds all of the program's sources. It ends in `/` or is empty.
    fn top_folder(&self, names: &[&str], commands: &Commands) -> &str {
        let entry = &self.files[0].name;
        let ends = entry.match_indices('/').map(|(at, _)| at + 1);
        let folders: Vec<&str> = [0]
            .into_iter()
            .chain(ends)
            .map(|end| &entry[..end])
            .collect();
        let is_top = |folder: &&&str| {
            let mut inner = names.iter().filter_map(|name| name.strip_prefix(**folder));
            inner.any(|name| {
                BUILD_FILES.contains(&name.to_lowercase().as_str()) || commands.names(name)
            })
        };
        let holds_all = |folder: &&&str| {
            self.files
                .iter()
                .all(|file| file.name.starts_with(**folder))
        };
        folders
            .iter()
            .find(is_top)
            .or(folders.iter().rfind(holds_all))
            .map_or("", |folder| folder)
    }
}

/// `make` would take what was built on the student's machine for up to date.
fn is_a_build_product(file: &DataFile) -> bool {
    let name = base_name(&file.name);
    let extension = split_extension(name).1.to_lowercase();
    let is_executable = [
        &b"\x7fELF"[..],
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ\x90\0",
    ]
    .iter()
    .any(|magic| file.content.starts_with(magic));
    is_executable
        || name == "CMakeCache.txt"
        || ["o", "obj", "a", "exe", "class", "gch", "pyc"].contains(&extension.as_str())
}

/// A build may count on the folder being there. A name that ends in `/` stands for one.
fn leave_only_its_folder(file: &mut DataFile) {
    file.name
        .truncate(file.name.len() - base_name(&file.name).len());
    file.content.clear();
}

/// `make` takes any of these, and prefers some to others.
fn is_a_makefile(name: &str) -> bool {
    ["makefile", "gnumakefile"].contains(&name.to_lowercase().as_str())
}

/// Notepad saves `Makefile.txt`, and Windows does not mind `MakeFile`.
fn restore_makefile(data: &mut [DataFile]) {
    if data
        .iter()
        .any(|file| ["Makefile", "makefile", "GNUmakefile"].contains(&file.name.as_str()))
    {
        return;
    }
    if let Some(file) = data
        .iter_mut()
        .find(|file| is_a_makefile(file.name.trim_end_matches(".txt")))
    {
        file.name = "Makefile".to_owned();
    }
}
